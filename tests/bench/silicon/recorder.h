/* SPDX-License-Identifier: GPL-2.0-only */
/* Records this program's calls, and calibration rounds, with the module's own code. */
#ifndef LPROF_SILICON_RECORDER_H
#define LPROF_SILICON_RECORDER_H

#include <stdint.h>

#include "trace/writer.h"

/* How a hook reads the clock. */
enum fence {
	FENCE_MODULE, /* as kmod/arch.h has it */
	FENCE_NONE,
	FENCE_BEFORE,
	FENCE_BOTH,
	FENCE_RDTSCP,
	FENCES,
};

extern enum fence recorder_fence;

/* A reading with a fence on both sides. */
uint64_t recorder_clock(void);

/* Forgets what has been recorded. */
void recorder_reset(void);
/* The next two need the sites to be hooked. */
void recorder_calibrate(enum lprof_phase phase);
void recorder_run(uint64_t (*function)(uint64_t value));

/* Gives @trace the last run, and at most two passes. */
int recorder_write(struct trace_writer *trace, struct error *err);

#endif
