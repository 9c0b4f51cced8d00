/* SPDX-License-Identifier: GPL-2.0-only */
/* Scales the calls that were counted in a function's periods to the whole recording. */
#ifndef LPROF_PROFILE_COUNTS_H
#define LPROF_PROFILE_COUNTS_H

#include "profile/census.h"

struct count {
	uint32_t periods; /* in which it was hooked */
	double seen; /* the calls that were entered in those */
	double wall; /* their length, in ticks */
	double calls; /* in the whole recording; 0 if none was seen */
	double error; /* of that: one standard deviation, as a fraction */
	double by_samples; /* its sampled time over the cost of a timed call; 0 unless that is known well */
	bool in_step; /* it is a multiple of an anchor's; see lockstep.h */
};

struct count_basis {
	const struct sampling *sampling;
	struct census *census;
	double work; /* of the whole recording, in ticks */
	double disturbance; /* the ticks that a hooked call can cost beyond what is subtracted */
};

/*
 * @counts has one for each function id, zero at first. Fills in those of the anchors, or with those
 * known, of all other functions. *@typical is a guess of how uneven their rates are (see pool.h), and
 * is updated. Returns false when out of memory.
 */
bool counts_scale(const struct count_basis *basis, struct count *counts, bool anchors,
		  double *typical);

#endif
