/* SPDX-License-Identifier: GPL-2.0-only */
/* A profile while it is being built: what lasts from one trace's replay to the next. */
#ifndef LPROF_PROFILE_DRAFT_H
#define LPROF_PROFILE_DRAFT_H

#include "profile/function.h"
#include "trace/reader.h"

/* Systematic errors add up, and random ones add as variances. */
struct doubt {
	double bias, variance;
};

struct function_sums {
	struct profile_cost *cost; /* each of these by metric */
	double *complete; /* the sum of the complete calls' totals, and in the end their mean */
	struct doubt *self, *total;
	double hook_ns;
};

/* A row of events, locks or samples, while nodes still move and so go by their index. */
struct tally {
	uint32_t node;
	union {
		struct profile_event event;
		struct profile_lock lock;
		struct profile_sample sample;
	};
};

typedef VEC(struct tally) tally_vec;

struct draft {
	struct profile profile;
	const struct profile_options *options;
	struct function_table functions;
	struct arena arena;

	VEC(struct profile_node) nodes;
	u32_vec parents; /* by node */
	VEC(struct profile_cost) costs; /* by node, then metric */
	struct map children; /* a parent and a function's id, to a node */
	tally_vec events, locks, samples;
	struct strmap tallies; /* a node and what is counted, to an index into one of those */

	VEC(struct profile_task) tasks;
	VEC(struct profile_cpu) cpus;
	VEC(struct profile_mark) marks;
	struct profile_source *sources;

	uint64_t next_task_id;
	uint64_t records_done, records_in_all;
	double magnitude; /* of all that draft_round() has seen */
};

/* With the magnitudes of all its values adding up to less, no sum in a profile can overflow. */
#define DRAFT_MOST_MAGNITUDE 0x1p61

/* Rounds a value on its way into the profile. */
int64_t draft_round(struct draft *draft, double value);
double doubt_value(struct doubt doubt);

/* These return false or NULL when out of memory. */
struct function_sums *draft_function_sums(struct draft *draft, struct function *function);
/* Finds or adds the child of node @parent. The root is the node that is added first. */
bool draft_node(struct draft *draft, uint32_t parent, struct function *function, uint32_t *node);
/* Finds the row of @rows for this node and @label, or adds one that is otherwise zero. */
struct tally *draft_tally(struct draft *draft, tally_vec *rows, uint32_t node, const char *label);
/* Sums the functions' rows, sorts everything and fills in draft.profile. */
bool draft_finish(struct draft *draft);

/* Chooses the metrics that all the traces have. */
int metrics_choose(struct draft *draft, struct error *err);
/* The column of @trace that a metric is read from, or -1. */
int metrics_column(const struct draft *draft, const struct trace *trace, unsigned int metric);

/* Checks before the replay that the selection can match, and after it that it did. */
int selection_check(const struct draft *draft, struct error *err);
int selection_verify(const struct draft *draft, struct error *err);
bool selection_has_cpu(const struct profile_selection *selection, uint32_t cpu);
bool selection_has_task(const struct profile_selection *selection, uint32_t pid, uint32_t tgid,
			const char *comm);

#endif
