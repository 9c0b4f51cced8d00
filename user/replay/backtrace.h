/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A user stack, or a task's open calls at one moment. Paths of the call tree move and merge, but a
 * backtrace lasts as long as its table, and equal ones are the same pointer. NULL is the empty one.
 */
#ifndef LPROF_REPLAY_BACKTRACE_H
#define LPROF_REPLAY_BACKTRACE_H

#include "replay/function.h"

/* Further ones are their innermost call alone, under [too many paths]. */
#define BACKTRACES_MOST (1U << 20)

struct backtrace {
	const struct backtrace *caller;
	const struct function *function;
	uint32_t id; /* from 1 */
	uint16_t depth; /* from 1 */
	bool inside; /* it has a selected function */
	bool incomplete; /* it is, or begins with, a user stack that could not be finished */
};

/* All zero is empty. */
struct backtraces {
	struct map by_key;
	struct arena arena;
	bool failed; /* memory ran out */
};

void backtraces_release(struct backtraces *table);

/* Finds or adds the backtrace in which @caller has called @function. */
const struct backtrace *backtrace_extend(struct backtraces *table,
					 const struct function_table *functions,
					 const struct backtrace *caller,
					 const struct function *function);

static inline uint32_t backtrace_id(const struct backtrace *backtrace)
{
	return backtrace ? backtrace->id : 0;
}

#endif
