/* SPDX-License-Identifier: GPL-2.0-only */
/* Records one workload into WORKLOAD-MODE.bin, as lprofctl would, and times the same work untraced. */
#ifndef LPROF_KERNEL_RUN_H
#define LPROF_KERNEL_RUN_H

#include "guest.h"
#include "image.h"
#include "trace/reader.h"
#include "watcher.h"

struct run {
	struct trace *trace;
	double operations, calls;
	/* Neither the planner nor the report is told these. */
	double true_ns;
	double recorded_ns; /* with the reader's CPU time, and the moves of the hooks */
};

/* With every function hooked. */
struct run run_full(struct guest *guest, const struct image *image, uint32_t workload,
		    bool trampoline);
/*
 * Until the work would have taken about so many seconds untraced. In between, it lets @watcher see
 * the untraced work, so that the two meet the same moods of the host.
 */
struct run run_budgeted(struct guest *guest, const struct image *image, uint32_t workload,
			double percent, double seconds, struct watcher *watcher);

#endif
