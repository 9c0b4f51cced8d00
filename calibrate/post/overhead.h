/* SPDX-License-Identifier: GPL-2.0-only */
/* The constants of the overhead model: what each kind of hook run adds to the segment before it. */
#ifndef LPROF_CALIBRATE_OVERHEAD_H
#define LPROF_CALIBRATE_OVERHEAD_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <lprof/record.h>

/* A column is what a slot holds a reading of: the clock, then each counter. */
#define OVERHEAD_MAX_COLUMNS (1 + LPROF_MAX_COUNTERS)

enum overhead_kind {
	OVERHEAD_INNER, /* an exit: the part of a call's hooks between its two readings */
	OVERHEAD_OUTER, /* an entry: the rest, which lands in the caller */
	OVERHEAD_OUTER_VMLINUX, /* the same, where vmlinux reaches its hooks by a shorter way */
	OVERHEAD_REJECTED, /* a call that the entry hook turned away */
	OVERHEAD_DETOUR, /* a note that a hook wrote */
	OVERHEAD_PROBE, /* a note that a tracepoint's probe wrote */
	OVERHEAD_EVENT, /* a recorded trace event */
	OVERHEAD_BARE_PROBE, /* a probe's note with no hooked helper around it, if that differs */
	OVERHEAD_LONE_PROBE, /* the same where the tracepoint has no other probe, as for a wake-up */
	OVERHEAD_ARGUMENTS, /* the note of a call's arguments, which lies inside that call */
	OVERHEAD_USER_STACK, /* the note of a user stack */
	OVERHEAD_KINDS,
};

/* "inner", "outer", "outer_vmlinux", "rejected", "detour", "probe", "event", ... */
const char *overhead_kind_name(enum overhead_kind kind);

/* Constants are subtracted in fixed point, so that fractions add up without drifting. */
#define OVERHEAD_FRACTION_BITS 16
#define OVERHEAD_ONE (1LL << OVERHEAD_FRACTION_BITS)

/* The constants for one stretch of one CPU's recording. */
struct overhead_period {
	uint64_t until; /* by the clock */
	int64_t cost[OVERHEAD_KINDS][OVERHEAD_MAX_COLUMNS];
};

/* One constant over the whole recording, in its column's units. */
struct overhead_estimate {
	double value;
	double spread; /* the standard deviation of the rounds that were kept */
	double drift; /* the furthest that a period's constant lies from the value */
	/*
	 * An error in inner is the opposite error in outer, and cancels over a whole call. So the
	 * two outer kinds give the uncertainty of inner + outer here.
	 */
	double uncertainty;
	uint32_t samples, rejected;
};

/* One CPU's overhead. A kind without samples costs 0, but outer stands in for vmlinux's. */
struct overhead_model {
	struct overhead_period *periods; /* at least one, and the last never ends */
	size_t period_count;
	struct overhead_estimate estimates[OVERHEAD_KINDS][OVERHEAD_MAX_COLUMNS];
	double noise[OVERHEAD_MAX_COLUMNS]; /* the standard deviation of one call's overhead */
	/* What a hooked call can cost beyond its constants, by keeping code from overlapping. */
	double disturbance[OVERHEAD_MAX_COLUMNS];
	bool knows_disturbance; /* without the batches that show it, it is 0 */
	double clock_step; /* in ticks; 0 if the clock showed no rounding */
	uint32_t rounds;
};

/* A model from a known cost of the clock's column. Returns false when out of memory. */
bool overhead_model_init(struct overhead_model *model, double inner, double outer);
void overhead_model_release(struct overhead_model *model);

static inline bool overhead_measured(const struct overhead_model *model, enum overhead_kind kind)
{
	return model->estimates[kind][0].samples;
}

/* What its two hooks add to one call of a function in vmlinux. */
static inline double overhead_call(const struct overhead_model *model, unsigned int column)
{
	bool shorter = overhead_measured(model, OVERHEAD_OUTER_VMLINUX);

	return model->estimates[OVERHEAD_INNER][column].value +
	       model->estimates[shorter ? OVERHEAD_OUTER_VMLINUX : OVERHEAD_OUTER][column].value;
}

int64_t overhead_to_fixed(double value);

#endif
