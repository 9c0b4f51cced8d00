/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What a replay tells as it goes, in ticks and columns. profile/observer.h has the same in metrics,
 * and says in which order it comes.
 */
#ifndef LPROF_REPLAY_OBSERVER_H
#define LPROF_REPLAY_OBSERVER_H

#include "replay/event_text.h"
#include "replay/facts.h"
#include "replay/off_cpu.h"
#include "replay/values.h"
#include "replay/window.h"

struct replay_place {
	struct observed_task *task;
	uint32_t cpu; /* its number */
	uint64_t time; /* moved into the window, if it was outside */
};

struct replay_call {
	struct replay_place at;
	const struct function *function;
	uint32_t depth;
	bool inside, selected;
	bool *expand; /* for entered() */
	const struct backtrace *user_stack;

	/* The rest is for completed(). */
	bool announced, complete;
	uint32_t start_cpu;
	uint64_t start, wall;
	struct off_cpu off;
	uint32_t invalid; /* a bit per column */
	const struct cost *self, *callees;
	const struct call_values *values;
	const struct backtrace *backtrace;
};

struct replay_event {
	struct replay_place at;
	const struct event_hit *hit;
	const struct backtrace *user_stack;
	const struct backtrace *backtrace; /* with replay_observer.paths */
	uint32_t depth;
	bool inside;
};

/* What a task has spent in the kernel's functions, or in the selected ones. */
struct kernel_sums {
	struct cost self, total;
	uint64_t calls;
	uint64_t sampled_self, sampled_total; /* the weights of its samples */
};

struct span_sums {
	struct kernel_sums kernel;
	struct amount outside; /* ticks */
	struct off_cpu off;
};

struct replay_span {
	struct replay_place at; /* of its end */
	const char *name, *key;
	uint64_t start;
	bool complete, encloses_calls;
	struct span_sums sums;
};

struct replay_switch {
	struct replay_place at;
	uint64_t start;
	enum lprof_switch reason;
	bool reader;
};

/* The times of these three are not moved into the window. */
struct replay_handoff {
	struct observed_task *task;
	uint64_t time;
	const struct handoff_facts *facts;
	uint64_t *cookie;
};

struct replay_wait {
	struct observed_task *task;
	uint64_t start, woken, migrated, end;
	struct off_cpu off; /* as far as it is selected */
	struct wait_facts facts;
};

struct replay_long_call {
	struct observed_task *task;
	uint64_t start, end;
	const struct backtrace *backtrace;
};

/*
 * Each callback is a subscription, and may be NULL. Only entered() and completed() keep the replay
 * out of its fast loop, unless "outermost" is set. A result other than 0 stops the replay, whose
 * call then returns it.
 */
struct replay_observer {
	void *context;
	bool outermost, paths;
	uint64_t long_call_ticks;
	/* Before the rest. @origin is the first reading of any CPU. It may narrow @window. */
	int (*began)(void *context, uint64_t origin, struct window *window, struct error *err);
	int (*entered)(void *context, const struct replay_call *call);
	int (*completed)(void *context, const struct replay_call *call);
	int (*event)(void *context, const struct replay_event *event);
	int (*span)(void *context, const struct replay_span *span);
	int (*switched)(void *context, const struct replay_switch *change);
	int (*ran)(void *context, const struct replay_switch *stint);
	int (*handoff)(void *context, const struct replay_handoff *handoff);
	int (*waited)(void *context, const struct replay_wait *wait);
	int (*long_call)(void *context, const struct replay_long_call *call);
	/* For every task, even after a failure. */
	void (*task_ended)(void *context, struct observed_task *task);
};

#endif
