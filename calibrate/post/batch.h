/* SPDX-License-Identifier: GPL-2.0-only */
/* Reduces the records of one calibration batch to what an average turn of its loop cost. */
#ifndef LPROF_CALIBRATE_BATCH_H
#define LPROF_CALIBRATE_BATCH_H

#include "calibrate/post/overhead.h"
#include "trace/reader.h"

/* All per turn. A column is NaN if it had an invalid reading, or if the batch is spoilt. */
struct batch_turn {
	double total[OVERHEAD_MAX_COLUMNS];
	double spans[OVERHEAD_MAX_COLUMNS]; /* the part inside top-level calls and notes */
	double notes[OVERHEAD_MAX_COLUMNS]; /* the part inside notes, at any level */
	double calls, rejected; /* at the top level */
};

/* Also folds each step of the clock into their greatest common divisor, *clock_step. */
void batch_measure(const struct trace_batch *batch, unsigned int columns, bool retvals,
		   struct batch_turn *turn, uint32_t *clock_step);

/* What stands for a batch that was not run. */
void batch_spoil(struct batch_turn *turn);

#endif
