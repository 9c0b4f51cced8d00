/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A profile: every number that a view or an export shows, from one replay of each trace.
 *
 * All of it is read-only and lasts until profile_free(). Arrays called "cost" have one element
 * for each of the profile's metrics. Calibrated values are signed and are never clamped here.
 * Times are nanoseconds, and instants count from the start of their own trace.
 * docs/calibration.md has the rules.
 */
#ifndef LPROF_PROFILE_PROFILE_H
#define LPROF_PROFILE_PROFILE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <lprof/record.h>

#include "base/error.h"
#include "profile/off_cpu.h"
#include "replay/cost.h"
#include "replay/key.h"
#include "replay/off_cpu.h"
#include "replay/owner.h"
#include "replay/quality.h"

#define PROFILE_MAX_SUMS MAX_SUMS
#define PROFILE_MAX_METRICS (2 + LPROF_MAX_COUNTERS + PROFILE_MAX_SUMS)
/* No node is deeper, so it is safe to recurse over the tree. */
#define PROFILE_MAX_DEPTH 1024
#define PROFILE_COMM_BYTES SAFE_COMM_BYTES

struct histogram;
struct profile_observer;
struct trace;

enum profile_metric_kind {
	PROFILE_METRIC_NS, /* metric 0, which is on-CPU time, and any metric of waiting */
	PROFILE_METRIC_TICKS, /* "cycles" from the clock, when no counter has that name */
	PROFILE_METRIC_COUNTER,
	PROFILE_METRIC_SUM, /* an event's field; it has no overhead */
};

struct profile_metric {
	const char *name;
	enum profile_metric_kind kind;
	/* Set for latency, blocked and runnable. A profile has one only if chosen; CPUs have none. */
	enum wait_column wait;
};

/*
 * One metric of a call path or function. A node's total is exactly its self plus its children's
 * totals, and a function's self is exactly the sum of its nodes'. So is its total, unless sampled.
 * Without calibration, self and
 * total equal the raw values and the uncertainties are 0.
 */
struct profile_cost {
	int64_t self, total;
	int64_t raw_self, raw_total;
	int64_t self_uncertainty, total_uncertainty;
};

static inline bool profile_below_resolution(int64_t value, int64_t uncertainty)
{
	return value < 0 || (uncertainty > 0 && value <= uncertainty);
}

/* How a row's values came about. Without any of these, every call was recorded. */
enum profile_basis {
	PROFILE_SAMPLED = 1 << 0, /* they are estimates, from samples and from some of the calls */
	PROFILE_UNCOUNTED = 1 << 1, /* its calls are unknown */
	PROFILE_UNTIMED = 1 << 2, /* so are its wall and off-CPU times, and its percentiles */
};

/* What nodes and functions have in common. A recursive function's inclusive values count once. */
struct profile_stats {
	uint64_t calls; /* complete ones, and the resumed */
	uint64_t resumed; /* they began in an earlier file, so their cost is unknown */
	uint64_t incomplete; /* entry or exit not seen, or cut by the selection */
	int64_t wall_ns; /* entry to exit, never calibrated */
	struct profile_off_cpu off; /* on-CPU is cost[0].total */
	uint64_t self_hooks, total_hooks; /* the hook runs and notes whose cost lay in it */
	uint32_t invalid; /* bit m: metric m misses a stretch somewhere in the total */
	uint32_t basis; /* enum profile_basis */
	const struct profile_cost *cost;
};

/* The calls that means and percentiles are of. */
static inline uint64_t profile_timed_calls(const struct profile_stats *stats)
{
	return stats->calls - stats->resumed;
}

enum profile_function_kind {
	PROFILE_FUNCTION_KERNEL,
	PROFILE_FUNCTION_UNNAMED, /* no symbol covers it: the name is its address */
	/*
	 * [all], [hardirq], [softirq], [nmi], [idle], [outside], [too many paths]; the module is "".
	 * An interrupt root's calls are the interrupts, and its self is what lay between its
	 * frames. [idle] holds the idle tasks' work but not their waiting. [outside] holds events
	 * and samples that no hooked function surrounds, and no time.
	 */
	PROFILE_FUNCTION_ROOT,
	/* A frame of a user stack. It has no self and no calls; its total is the kernel's cost. */
	PROFILE_FUNCTION_USER,
};

struct profile_function {
	const char *name, *module;
	uint32_t id; /* small and unique, but not an index into profile.functions */
	uint32_t ordinal; /* tells apart statics that share name and module; from 0, by address */
	bool ambiguous; /* there is such another */
	const char *const *aliases; /* its other names */
	uint32_t alias_count;
	uint64_t address; /* in the first trace that has it */
	enum profile_function_kind kind;
	bool selected; /* it matches selection.functions, or there are none */
	bool brackets_irq; /* irq_enter_rcu or irq_exit_rcu, which every recording hooks */
	bool shared; /* another tracer shares its hook site, so too little is subtracted */

	/* The rest is set when the profile is complete. */
	uint32_t index; /* in profile.functions */
	struct profile_stats stats;
	const double *mean; /* per metric: the total of one complete call; 0 without calls */
	const struct histogram *histogram; /* of those totals, in profile.metric; may be NULL */
	const struct profile_node *nodes; /* its call paths, linked by next_of_function */
	int64_t hook_ns; /* what its own hooks added to the run, even if not calibrating */
	uint64_t samples; /* taken at an address inside it */
	/* With PROFILE_SAMPLED: how many calls the estimates rest on, and how far off "calls" may be. */
	uint64_t timed_calls;
	int64_t calls_uncertainty;
};

static inline bool profile_is_user(const struct profile_function *function)
{
	return function->kind == PROFILE_FUNCTION_USER;
}

/* It is neither a root nor a frame of a user stack. */
static inline bool profile_is_kernels(const struct profile_function *function)
{
	return function->kind < PROFILE_FUNCTION_ROOT;
}

/* A call path. Children come in descending order of their total in profile.metric. */
struct profile_node {
	const struct profile_function *function;
	const struct profile_node *parent, *child, *sibling, *next_of_function;
	uint32_t index; /* in profile.nodes, where a parent precedes its children */
	uint16_t depth; /* the root's is 0 */
	bool recursive; /* an ancestor is the same function */
	struct profile_stats stats;
};

/* The same caller and callee occur further up, and that node's total has this one's in it. */
static inline bool profile_repeats_edge(const struct profile_node *node)
{
	if (!node->recursive)
		return false;
	if (node->function == node->parent->function)
		return true;
	for (const struct profile_node *up = node->parent; up->parent; up = up->parent)
		if (up->function == node->function &&
		    up->parent->function == node->parent->function)
			return true;
	return false;
}

/* One life of a PID. Each CPU has its own idle task. */
struct profile_task {
	uint32_t pid, tgid;
	char comm[PROFILE_COMM_BYTES]; /* the latest name, as safe text */
	struct container container; /* the latest */
	uint32_t trace : 32 - PROFILE_MAX_METRICS; /* an index into profile.sources */
	uint32_t invalid : PROFILE_MAX_METRICS; /* bit m: metric m misses a stretch of the total */
	/* Above 1: past the limit on rows, tasks of one name share a row, with PID 0. */
	uint32_t tasks;
	uint64_t calls, incomplete, switches, migrations;
	struct profile_off_cpu off;
	/* self: in hooked functions. total: that and outside them. Neither has interrupts. */
	const struct profile_cost *cost;
};

/* One constant of one metric on one CPU, over the whole recording. */
struct profile_constant {
	double value; /* per hook run */
	double spread; /* the standard deviation of the batch means that were kept */
	double drift; /* how far the period that differs most is from the value */
	double uncertainty;
	uint32_t samples, rejected; /* batches kept and not; both 0 if it was not measured */
};

struct profile_cpu {
	uint32_t trace, cpu;
	uint64_t records, lost;
	/* Last reading minus first, within the time range. The owners add up to it exactly. */
	int64_t elapsed[PROFILE_MAX_METRICS];
	int64_t owners[OWNERS][PROFILE_MAX_METRICS];
	int64_t invalid_ns[PROFILE_MAX_METRICS]; /* time for which the metric is unknown */

	/* These are there whether or not they were subtracted. */
	struct profile_constant constants[OVERHEAD_KINDS][PROFILE_MAX_METRICS];
	uint32_t rounds, periods;
	bool borrowed; /* it has no usable samples, so it took another CPU's constants */
};

/* Hits of one trace event on one call path. */
struct profile_event {
	const struct profile_node *node;
	const char *name; /* "system:event" */
	uint64_t count;
};

/* Waits for one lock on one call path. */
struct profile_lock {
	const struct profile_node *node;
	uint64_t address;
	const char *symbol; /* "name" or "name+0x10"; NULL if the lock is not static */
	const char *kind; /* "spinlock", "mutex", "rwsem:read", ... */
	uint64_t count;
	int64_t wait_ns, max_wait_ns;
};

/* Samples that interrupted one call path at addresses in one function. */
struct profile_sample {
	const struct profile_node *node;
	/* node->function, or code without a hook that it ran, or the root called [user]. */
	const struct profile_function *function;
	uint32_t offset; /* into that function with options.sample_offsets, else SAMPLE_NO_OFFSET */
	uint64_t count;
	double weight; /* in proportion to their time, even where the rate of sampling varied */
};

struct profile_mark {
	uint32_t trace;
	int64_t time_ns;
	const char *text;
};

struct profile_source {
	struct trace *trace;
	int64_t duration_ns; /* from the first reading of any CPU to the last */
	bool has_calibration; /* it holds a usable calibration pass */
	bool sampled; /* its call paths come from samples, */
	double weight_ns; /* a unit of whose weight stands for this much time */
};

/* Of the traces whose call paths come from samples. Times are nanoseconds. */
struct profile_sampling {
	bool used; /* there is such a trace */
	double budget; /* the highest, in percent; 0 if none had one */
	/* The CPU time of the recorded tasks, what tracing added to that, and the reader's own. */
	double work_ns, tracer_ns, reader_ns;
	uint64_t samples; /* those that the times rest on */
	uint64_t periods; /* with hooks */
	double sample_ns; /* the cost of one */
	bool unpriced; /* that lacks the way into the interrupt and back */
	bool blind; /* no sample came by NMI, so none saw code with interrupts off */
	/* The functions that matter, and how many of them have had a period, and timed calls. */
	uint32_t wanted, hooked, timed;
	double counted_self_ns; /* of all functions whose calls were counted */
};

struct profile {
	bool calibrated;
	/* A filter has left the work of interrupts unhooked, so it all counts for their brackets. */
	bool narrow;
	bool has_wakeups; /* in all of its traces, so that waits split into blocked and runnable */
	bool has_user_stacks, has_values; /* some of its traces do, or may */
	struct profile_metric metrics[PROFILE_MAX_METRICS]; /* those that all traces have */
	unsigned int metric_count;
	unsigned int metric; /* the index of options.metric */

	const struct profile_node *root; /* [all]: nodes[0]; its total is the whole profile's */
	const struct profile_node *nodes;
	size_t node_count;
	/* Each function that has a node or a sample, by descending self in profile.metric. */
	const struct profile_function *const *functions;
	size_t function_count;

	const struct profile_task *tasks; /* by descending self in profile.metric */
	size_t task_count;
	const struct profile_cpu *cpus; /* the selected ones, by trace and number */
	size_t cpu_count;
	const struct profile_event *events; /* by descending count */
	size_t event_count;
	const struct profile_lock *locks; /* by descending wait */
	size_t lock_count;
	const struct profile_sample *samples; /* by descending count */
	size_t sample_count;
	const struct profile_mark *marks; /* by trace and time */
	size_t mark_count;
	const struct profile_source *sources;
	size_t source_count;
	struct quality quality;
	struct profile_sampling sampling;
	double disturbed_ns; /* what hooks can have added to the total beyond their constants */
};

/* All zero selects everything. Each list is a union, and the lists intersect. */
struct profile_selection {
	/* Globs, which also match a clone's base name and aliases. They set function.selected. */
	const char *const *functions;
	size_t function_count;
	/*
	 * Keep only the selected functions' calls and what they call: the outermost ones become
	 * the children of the root, or of their user stacks. Without it the tree stays whole, as a
	 * view of callers needs. Task and CPU rows ignore it.
	 */
	bool focus;
	bool failed; /* keep only those of their calls that return an error */
	bool may_miss; /* it is no error if a function, a task or the range is not there */

	const uint32_t *pids; /* each matches a thread, or all threads of a process */
	size_t pid_count;
	const char *const *comms; /* globs, against the name that a task had at the time */
	size_t comm_count;
	const uint32_t *ns_pids; /* as pids, in each task's own PID namespace */
	size_t ns_pid_count;
	const char *const *cgroups; /* paths from the root, each with all that lie below it */
	size_t cgroup_count;
	const uint32_t *cpus;
	size_t cpu_count;

	const char *span_begin, *span_end; /* events; both or neither is NULL */
	struct key_rule key; /* of the spans, or without any, of the selected functions' calls */

	int64_t from_ns, until_ns; /* until_ns 0: to the end */
	/* The first marker with this text, and the first after it with that one. May be NULL. */
	const char *from_mark, *until_mark;
};

/* What profile_options.by names a part of. */
enum profile_grouping {
	PROFILE_GROUPS_NOTHING,
	PROFILE_GROUPS_EVENTS,
	PROFILE_GROUPS_SPANS,
	PROFILE_GROUPS_TASKS,
	PROFILE_GROUPS_CALLS,
};

/* The strings must outlive the profile. */
struct profile_options {
	bool calibrate;
	/* --overhead: nanoseconds a call, in place of a calibration pass. Implies calibrate. */
	bool overhead_given;
	double inner_ns, outer_ns;

	bool samples; /* take call paths from the samples' stacks, even if calls were recorded */
	bool sample_offsets; /* give each sampled instruction a row of its own */
	const char *metric; /* for histograms and the order of rows; NULL: the first sum, or ns */
	bool hooked_calls; /* of a sampled trace, only the calls that were hooked will be shown */
	bool needs_retvals; /* it is an error if a trace lacks them */
	bool no_histograms; /* a sixth faster, for those who show no percentiles */
	const char *const *sums; /* "SYSTEM:EVENT.FIELD" or "EVENT.FIELD": a metric of that name */
	size_t sum_count;
	struct profile_selection selection;
	enum profile_grouping groups;
	struct key_rule by;

	const struct profile_observer *observer; /* may be NULL */
	/* Called about every million records with the fraction done. May be NULL. */
	void (*progress)(void *context, double done);
	void *progress_context;
};

/*
 * Replays the traces, which must outlive the profile, and merges them. It is an error to
 * calibrate a trace that has no calibration pass, to name a metric, event or marker that is not
 * there, or to select nothing; the message suggests near names.
 */
int profile_build(struct profile **profile, struct trace *const *traces, size_t trace_count,
		  const struct profile_options *options, struct error *err);
void profile_free(struct profile *profile);

/* How many times as long tracing has made a sampled profile's work, at most. 0 without any. */
static inline double profile_slowdown(const struct profile *profile)
{
	const struct profile_sampling *sampling = &profile->sampling;

	return sampling->work_ns > 0 ?
		       1 + (sampling->tracer_ns + sampling->reader_ns) / sampling->work_ns :
		       0;
}

/* The index of the metric with this name, or -1. */
int profile_metric_find(const struct profile *profile, const char *name);

/* The function of this profile that is the same as one of another profile, or NULL. */
const struct profile_function *profile_function_find(const struct profile *profile,
						     const struct profile_function *like);

#endif
