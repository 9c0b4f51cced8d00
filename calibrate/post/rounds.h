/* SPDX-License-Identifier: GPL-2.0-only */
/* Collects one CPU's calibration batches, and turns each round into a sample of every cost. */
#ifndef LPROF_CALIBRATE_ROUNDS_H
#define LPROF_CALIBRATE_ROUNDS_H

#include "base/vec.h"
#include "calibrate/post/batch.h"

/* Beyond this many on one CPU, or its share of all, periodic rounds are thinned out evenly. */
#define ROUNDS_MOST 1024U
#define ROUNDS_MOST_IN_ALL (1U << 19)

/*
 * A round samples each enum overhead_kind, and two more. The two outer kinds and ROUND_NESTED
 * hold inner + outer, which a coarse clock measures far better than either part.
 */
#define ROUND_NESTED OVERHEAD_KINDS
#define ROUND_OVERLAP (OVERHEAD_KINDS + 1) /* how much less a call costs that ends in a stall */
#define ROUND_TERMS (OVERHEAD_KINDS + 2)

struct round {
	uint64_t time;
	uint32_t phase; /* enum lprof_phase */
	uint32_t attempted; /* a bit for each term whose batch was run */
	uint32_t turns; /* of its shortest batch */
	double *terms; /* [column][ROUND_TERMS]; NaN where there is no sample */
};

struct rounds {
	unsigned int columns, most;
	bool retvals; /* exits carry them; set it after rounds_init() */
	VEC(struct round) kept;
	uint32_t seen;
	uint32_t clock_step;

	bool latest_only;
	unsigned int thinned; /* one round in 2^thinned is kept */
	struct round open;
	uint32_t open_number;
	uint32_t open_kinds; /* a bit for each enum lprof_batch that has come */
	struct batch_turn batches[LPROF_BATCH_KINDS];
};

/* For one of @cpus. */
void rounds_init(struct rounds *rounds, unsigned int columns, uint32_t cpus);
/* Makes room by dropping the oldest periodic round, so that the fit follows the present. */
void rounds_keep_latest(struct rounds *rounds, unsigned int most);
/* Batches come in the order they ran. These two return false when out of memory. */
bool rounds_add(struct rounds *rounds, const struct trace_batch *batch);
bool rounds_finish(struct rounds *rounds);
void rounds_release(struct rounds *rounds);

#endif
