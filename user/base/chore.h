/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Lets a thread that is behind give a piece of its work to an idle one. The code that has the work
 * does not know the threads: whoever runs those says, for each, how an idle one is found.
 */
#ifndef LPROF_BASE_CHORE_H
#define LPROF_BASE_CHORE_H

#include <stdbool.h>

/* Embed one, and find your own object from it. */
struct chore {
	void (*run)(struct chore *self);
};

/* Returns whether another thread will run @chore. That one must have no other work before it. */
typedef bool chore_taker_fn(void *context, struct chore *chore);

/* The calling thread's chores are offered to @take from now on, or to nobody if that is NULL. */
void chore_set_taker(chore_taker_fn *take, void *context);

/* Returns false if the caller has to do the work itself. */
bool chore_offer(struct chore *chore);

#endif
