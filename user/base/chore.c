// SPDX-License-Identifier: GPL-2.0-only
/* Remembers to whom each thread offers its chores. */
#include "base/chore.h"

static __thread struct {
	chore_taker_fn *take;
	void *context;
} taker;

void chore_set_taker(chore_taker_fn *take, void *context)
{
	taker.take = take;
	taker.context = context;
}

bool chore_offer(struct chore *chore)
{
	return taker.take && taker.take(taker.context, chore);
}
