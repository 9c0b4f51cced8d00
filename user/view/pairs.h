/* SPDX-License-Identifier: GPL-2.0-only */
/* Finds the same functions in two profiles, which may come from different builds of a kernel. */
#ifndef LPROF_VIEW_PAIRS_H
#define LPROF_VIEW_PAIRS_H

#include "view/view.h"

/* One of the two is NULL for a function that only the other profile has. */
struct pair {
	const struct profile_function *before, *after;
};

typedef VEC(struct pair) pair_vec;

/* Pairs the listed functions with complete calls of job->baseline and job->profile. */
int pairs_match(pair_vec *pairs, const struct view_job *job, struct error *err);

#endif
