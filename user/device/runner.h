/* SPDX-License-Identifier: GPL-2.0-only */
/* Decides, for one of the reader's threads, whether it has to hurry and on which CPUs it runs. */
#ifndef LPROF_DEVICE_RUNNER_H
#define LPROF_DEVICE_RUNNER_H

#include "device/rings.h"
#include "device/seats.h"

/* Fill in the first three. Each function below takes the runner of the calling thread. */
struct runner {
	struct seats *seats;
	const struct cpu_group *home; /* for its masks */
	/* If set, the thread hurries even at rest while one of these fills. */
	const struct rings *streaming;

	const struct cpu_mask *affinity;
	struct sitter sitter;
	const struct rings *rings;
	const u32_vec *indexes;
	bool working;
	uint64_t checked_ns; /* when its last slice ended */
};

/* Paces the thread (base/pace.h) from now on. */
void runner_settle(struct runner *runner);

/* It now works on the rings at @indexes. Without any, it helps a thread that is behind. */
void runner_work(struct runner *runner, const struct rings *rings, const u32_vec *indexes);
void runner_rest(struct runner *runner);

bool runner_lags(const struct runner *runner);

#endif
