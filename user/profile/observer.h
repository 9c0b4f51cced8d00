/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Watches a replay, for output that is streamed and not summed.
 *
 * Each task's callbacks come in its own order, and so do each CPU's; different CPUs are only
 * roughly in step, and traces follow one another. What the selection leaves out and the tracer's
 * own frames are not reported. Functions last as long as the profile, though their statistics
 * are not there yet; other arguments last for the callback.
 */
#ifndef LPROF_PROFILE_OBSERVER_H
#define LPROF_PROFILE_OBSERVER_H

#include "profile/profile.h"
#include "replay/event_text.h"
#include "replay/facts.h"
#include "replay/values.h"

/* Where and when something happened. */
struct observed_place {
	struct observed_task *task; /* for an interrupt, the one that it landed on */
	uint32_t trace, cpu;
	int64_t time_ns;
};

/*
 * Calls nest properly within a task, interrupts included: an interrupt is a call of a
 * PROFILE_FUNCTION_ROOT function, whose cost stays out of the calls around it.
 */
struct observed_call {
	struct observed_place at; /* of the entry in entered(), of the exit in completed() */
	const struct profile_function *function;
	uint32_t depth; /* the task's open calls around it, reported or not */
	bool inside; /* it is, or is called by, a selected function */
	/*
	 * Its function is selected, or it is the outermost call under a selected user function. Where
	 * calls are selected by their values, it has those too.
	 */
	bool selected;
	bool *expand; /* see profile_observer.outermost */
	const struct backtrace *user_stack; /* beneath the task's outermost call, or NULL */

	/* The rest is for completed(). */
	bool announced; /* entered() was called for it; not so if its entry is missing */
	bool complete; /* otherwise the values cover only the part that was seen */
	uint32_t start_cpu;
	int64_t start_ns, wall_ns;
	struct profile_off_cpu off;
	uint32_t invalid; /* bit m: metric m misses a stretch */
	const struct profile_cost *cost; /* per metric */
	const struct call_values *values; /* NULL if the trace has none */
	const struct backtrace *backtrace; /* with paths, if it may have returned an error */
};

struct observed_event {
	struct observed_place at;
	const char *name; /* "system:event" */
	const struct event_hit *hit; /* for event_describe(), which takes time */
	const char
		*key; /* with PROFILE_GROUPS_EVENTS, if it has one; it lasts as the profile does */
	const struct backtrace *user_stack; /* or NULL */
	const struct backtrace *backtrace; /* with paths: that and its open calls */
	uint32_t depth; /* as a call made at this point would have */
	bool inside;
};

/* A span has ended at at.time_ns, or has turned out to have no end. */
struct observed_span {
	struct observed_place at;
	const char *name; /* of the event that began it */
	const char *key; /* as an event's, with PROFILE_GROUPS_SPANS */
	bool complete; /* otherwise the values cover only the part that was seen */
	bool encloses_calls; /* no call was open at either end */
	int64_t start_ns, wall_ns;
	int64_t outside_ns; /* on the CPU, outside hooked functions and interrupts */
	struct profile_off_cpu off;

	/* These are of all functions, or with selection.functions, of those. */
	uint64_t calls;
	const struct profile_cost *cost; /* per metric */
	double sampled_self, sampled_total; /* the weights of its samples; see profile_source */
};

/* A task leaves a CPU, or its records there end. It had run since start_ns. */
struct observed_switch {
	struct observed_place at;
	int64_t start_ns;
	enum lprof_switch reason;
	bool reader; /* the task is lprof's own */
};

struct observed_handoff {
	struct observed_place at;
	const struct handoff_facts *facts;
	uint64_t *cookie; /* of a wake-up or a fork: set it, and waited() gets it back */
};

/* A task was blocked from start_ns to woken_ns, and then runnable until at.time_ns. */
struct observed_wait {
	struct observed_place at;
	int64_t start_ns, woken_ns;
	int64_t migrated_ns; /* when it left facts.first_cpu for at.cpu, or woken_ns */
	struct profile_off_cpu off; /* as far as it is selected */
	const struct wait_facts *facts;
};

struct observed_long_call {
	struct observed_task *task;
	uint32_t trace;
	int64_t start_ns, end_ns;
	const struct backtrace *backtrace;
};

/*
 * Any callback may be NULL, and without entered() and completed() the replay is several times
 * faster. To stop the replay, return non-zero: profile_build() then fails with that value and
 * leaves its error alone, and task_ended() is still called for every task.
 */
struct profile_observer {
	void *context;
	/*
	 * Report only the outermost calls of selected functions, which keeps the replay fast. Of their
	 * costs, only "total" is then right. To get all of one, and the calls inside it, have entered()
	 * set *expand.
	 */
	bool outermost;
	bool paths; /* events and errors are to have backtraces, which last as long as the profile */
	int64_t long_call_ns; /* the least wall time for long_call() */

	/* Before the rest. Only calibrated, the metrics and the sources' traces are set. */
	int (*begin)(void *context, const struct profile *profile);
	int (*entered)(void *context, const struct observed_call *call);
	/* Every call that was entered is completed, if only by a gap or the trace's end. */
	int (*completed)(void *context, const struct observed_call *call);
	int (*event)(void *context, const struct observed_event *event);
	int (*span)(void *context, const struct observed_span *span);
	int (*switched)(void *context, const struct observed_switch *change);
	int (*mark)(void *context, const struct profile_mark *mark);
	void (*task_ended)(void *context, struct observed_task *task);

	/*
	 * A wait's cause can lie anywhere, so these four ignore the selection. Their backtraces last as
	 * long as the profile.
	 */
	int (*ran)(void *context, const struct observed_switch *stint);
	int (*handoff)(void *context, const struct observed_handoff *handoff);
	int (*waited)(void *context, const struct observed_wait *wait);
	int (*long_call)(void *context, const struct observed_long_call *call);
};

#endif
