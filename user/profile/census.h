/* SPDX-License-Identifier: GPL-2.0-only */
/* Sums a tally's sampled stacks by call path, by function and by activity. */
#ifndef LPROF_PROFILE_CENSUS_H
#define LPROF_PROFILE_CENSUS_H

#include "replay/sampling.h"

struct sampled {
	double weight, count;
};

struct census_path {
	const struct path *path;
	struct sampled total;
	/*
	 * A leaf's *activity* is the first path on the way to it that has clearly less than all of
	 * the kernel's time. In most loads that is a system call.
	 */
	uint32_t activity;
};

struct census_function {
	struct sampled self, total; /* recursion counts once */
	double late; /* the weight in its total of samples that had to wait for interrupts to come on */
	double share; /* what it has of the activities that it runs in, on average */
	bool anchor; /* in some period, unless it turned out to lie above other anchors */
	double above_anchors, as_anchor; /* the weights that decide this */
	double enclosed, most_enclosed; /* its weight above anchors, and above any one of them */
	uint64_t visit; /* for census_next_function() */
};

struct census {
	struct census_path *paths; /* by id */
	struct census_function *functions; /* by id */
	size_t path_count, function_count;
	struct sampled all, kernel; /* the kernel's are those under a function or an interrupt */
	struct map shares; /* a function and an activity, to the weight that both have */
	struct map anchored; /* the same for a function and the innermost anchor on the stack */
	struct map enclosing; /* the part of that in which the function lies above the anchor */
	const struct map *nested; /* the sampling's */
	struct map chances; /* for each of its pairs, the anchor's calls while both were hooked */
	uint64_t visit;
};

/* Release it even if this returns false, for lack of memory. */
bool census_take(struct census *census, const struct sampling *sampling);
void census_release(struct census *census);

/* Whether a sample's leaf stands for time in a report. The others are user space, entry and idling. */
static inline bool census_has_time(const struct path *leaf)
{
	const struct function *parent = leaf->parent->function;

	return parent->id != ROOT_ALL && parent->id != ROOT_IDLE && !(parent->traits & TRAIT_USER);
}

/* The share of an activity that a function has. */
double census_share(const struct census *census, uint32_t function, uint32_t activity);

/* Whether a function lies above several anchors, none of which has most of its time. */
bool census_is_dispatcher(const struct census *census, uint32_t function);

/* The share of a function that lies in or under an anchor, and under no other further in. */
double census_anchored(const struct census *census, uint32_t function, uint32_t anchor);

/* How many calls a function has for each call of an anchor above or beneath it. 0 if unknown. */
double census_calls_each(const struct census *census, uint32_t function, uint32_t anchor);

/* Goes up from a leaf, and stops at each function of its stack once. NULL at the root. */
const struct path *census_next_function(struct census *census, const struct path *path);

#endif
