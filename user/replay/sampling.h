/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The part of a tally that a sampled profile is estimated from: the tree of sampled stacks, and
 * what the hooks counted and timed in each period. docs/budget.md says how they are put together.
 */
#ifndef LPROF_REPLAY_SAMPLING_H
#define LPROF_REPLAY_SAMPLING_H

#include "base/ratio.h"
#include "replay/path.h"

/* A function matters if it has this share of the kernel's time, its callees included. */
#define SAMPLING_MATTERS 0.005
/* Calls are timed only in a period where the hooks beneath them cost less than this share of them. */
#define SAMPLING_MOST_BENEATH 0.3
/* A stack, its interrupted function, [interrupts off] and its root. */
#define SAMPLING_MOST_DEPTH (LPROF_SAMPLE_MAX_CALLERS + 4)
/* Of counts and samples together. Further periods are not counted, as if they hooked nothing. */
#define SAMPLING_MOST_ENTRIES (1U << 24)
/* Beyond so many pairs, the anchors' shares of a function go by its time instead of its calls. */
#define SAMPLING_MOST_NESTED (1U << 18)

struct period_count {
	uint32_t function; /* its id */
	uint32_t entered;
};

struct period_sample {
	uint32_t path; /* the id of its leaf among the stacks */
	uint32_t weight;
};

/* A stretch in which every call of some functions was recorded. */
struct period {
	double work, overhead, wall; /* in ticks */
	uint32_t first_count, counts; /* one for each of those functions */
	uint32_t anchors; /* the first so many of those; see plan/anchors.h */
	uint32_t first_sample, samples;
};

/* The complete calls of one function that ended in periods where they could be timed. */
struct timed_calls {
	uint64_t calls, wall;
	struct off_cpu off;
	uint64_t hooks[HOOK_KINDS];
	uint32_t invalid; /* a bit per column */
	double sum[MAX_COLUMNS]; /* of their calibrated totals */
	double total[MAX_COLUMNS]; /* the same, with recursion counted once */
	struct ratio mean; /* ticks over calls, with a part for each period */
	struct histogram histogram;
};

struct sampling {
	/* Calls are functions with a hook site. A sample's leaf has weights as its wall. */
	struct path_tree stacks;
	/* With user stacks, the same samples under those. Only the reported tree comes from it. */
	struct path_tree whole_stacks;
	/* Those that interrupted work, and not the tracer, an idle task or the reader. */
	uint64_t work_samples, work_weight;
	uint64_t nmi_samples;
	/* What so many samples cost, from the first instruction of their interrupts to the last. */
	uint64_t priced_samples;
	double sample_ticks;
	uint64_t reader_ns;
	double wall; /* the ticks of all periods, with hooks or without */

	VEC(struct period) periods;
	VEC(struct period_count) counts;
	VEC(struct period_sample) samples;
	VEC(struct timed_calls *) timed; /* by function id; may be short, or hold NULL */
	/* A function and the innermost anchor above its calls, to how many of them were entered. */
	struct map nested;
};

/* NULL when out of memory. */
struct sampling *sampling_new(const struct function_table *functions);
void sampling_free(struct sampling *sampling);

/* Finds or adds a function's. NULL when out of memory. */
struct timed_calls *sampling_timed(struct sampling *sampling, uint32_t function_id);
/* These two return false when out of memory. */
bool sampling_add_nested(struct sampling *sampling, uint64_t pair, uint64_t calls);
bool sampling_merge(struct sampling *into, const struct sampling *from);

static inline uint64_t sampling_pair(uint32_t function, uint32_t other)
{
	return (uint64_t)function << 32 | other;
}

static inline bool sampling_is_full(const struct sampling *sampling)
{
	return sampling->counts.len + sampling->samples.len >= SAMPLING_MOST_ENTRIES;
}

/* 0 if there was none. */
static inline double sampling_sample_ticks(const struct sampling *sampling)
{
	return sampling->priced_samples ? sampling->sample_ticks / sampling->priced_samples : 0;
}

#endif
