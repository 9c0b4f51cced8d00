/* SPDX-License-Identifier: GPL-2.0-only */
/* A profile while it is being built: the tallies of one recording after another are added to it. */
#ifndef LPROF_PROFILE_BUILDER_H
#define LPROF_PROFILE_BUILDER_H

#include "profile/profile.h"
#include "replay/backtrace.h"
#include "replay/histogram.h"

/* Systematic errors add up, and random ones add as variances. */
struct uncertainty {
	double bias, variance;
};

/* What the sampled traces of a profile say of a function. Times are nanoseconds. */
struct scaled {
	double ns, counted_ns, timed_ns; /* its samples' in all, where counted, and where timed */
	double calls, calls_variance; /* where counted */
	double wall_ns; /* where timed */
	struct off_cpu off_ns; /* likewise */
	uint64_t periods, timed_calls;
	uint32_t invalid;
	double correction[PROFILE_MAX_METRICS]; /* its total less that of its nodes */
	double nodes_ns, calls_owed; /* while calls are shared out */
};

/* A function's row, and what goes into it. */
struct function_row {
	struct profile_function row;
	struct histogram *histogram;
	uint32_t open; /* while a tree is walked: how many ancestors are this function */

	/* These are set once it has a node or a sample. The arrays are by metric. */
	struct profile_cost *cost;
	double *complete; /* the sum of the complete calls' totals, and in the end their mean */
	struct uncertainty *self, *total;
	double hook_ns;
	struct scaled *scaled; /* NULL unless a sampled trace has it */
};

/* A row of events, locks or samples, while nodes still move and so go by their index. */
struct leaf {
	uint32_t node;
	union {
		struct profile_event event;
		struct profile_lock lock;
		struct profile_sample sample;
	};
};

typedef VEC(struct leaf) leaf_vec;

struct builder {
	struct profile profile;
	const struct profile_options *options;
	struct function_table *functions; /* a live replay's, or the next member */
	struct function_table own_functions;
	struct backtraces backtraces; /* for an observer */
	VEC(struct function_row *) rows; /* by function id; may be short, or hold NULL */
	struct keys keys, cgroups;
	struct strmap names; /* of events and locks */
	struct arena arena;

	VEC(struct profile_node) nodes;
	u32_vec parents; /* by node */
	VEC(struct profile_cost) costs; /* by node, then metric */
	VEC(double) sampled_ns; /* by node: the time of the samples under it; may be short */
	struct map children; /* a parent and a function's id, to a node */
	leaf_vec events, locks, samples;
	struct strmap leaves; /* a node and what is counted, to an index into one of those */

	VEC(struct profile_task) tasks;
	VEC(struct profile_cpu) cpus;
	VEC(struct profile_mark) marks;
	struct profile_source *sources;

	uint64_t next_task_id;
	double magnitude; /* of all that builder_round() has seen */
};

/* With the magnitudes of all its values adding up to less, no sum in a profile can overflow. */
#define BUILDER_MOST_MAGNITUDE 0x1p61

/* The caller gives each source its trace. If @functions is NULL, it has a table of its own. */
struct builder *builder_new(const struct profile_options *options, size_t source_count,
			    struct function_table *functions, struct error *err);
void builder_free(struct builder *builder);

/* Rounds a value on its way into the profile. */
int64_t builder_round(struct builder *builder, double value);
double uncertainty_value(struct uncertainty error);

/* The row of a function that has a node or a sample, or NULL. */
struct function_row *builder_listed(const struct builder *builder, uint32_t function_id);

/* The rest return false or NULL when out of memory. This finds or adds a function's row. */
struct function_row *builder_function(struct builder *builder, const struct function *function);
/* The same, and has it listed in the profile. */
struct function_row *builder_list(struct builder *builder, const struct function *function);
/* Finds or adds the child of node @parent. The root is the node that is added first. */
bool builder_node(struct builder *builder, uint32_t parent, struct function_row *function,
		  uint32_t *node);
/* Finds or adds the node of [all], or of a root under it. */
struct function_row *builder_root(struct builder *builder, enum root root, uint32_t *node);
/* Finds or adds it. */
struct scaled *builder_scaled(struct builder *builder, struct function_row *function);
bool builder_add_sampled(struct builder *builder, uint32_t node, double ns);
/* Finds the row of @rows for this node and @label, or adds one that is otherwise zero. */
struct leaf *builder_leaf(struct builder *builder, leaf_vec *rows, uint32_t node,
			  const char *label);

#endif
