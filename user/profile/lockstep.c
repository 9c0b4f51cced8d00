// SPDX-License-Identifier: GPL-2.0-only
/*
 * Most kernel functions run a whole number of times in a system call. A few hundred calls show that
 * number exactly, where the function's own few samples would only add noise to its count.
 */
#include "profile/lockstep.h"

#include "base/pace.h"

/* Two counts agree by chance in at most this share of cases, or they are not taken to agree. */
#define MOST_CHANCE 0.05
/* A function with this share of its samples under the anchor follows it anyway, and needs less proof. */
#define BENEATH 0.9
#define MOST_CHANCE_BENEATH 0.25
/* A count that is further from the multiple, in standard deviations, has had other callers too. */
#define MOST_APART 3
/* What those may add and go unnoticed. */
#define UNNOTICED 0.04

struct step {
	uint32_t anchor; /* its id */
	uint32_t times; /* 0 until a period has shown it */
	bool broken;
};

/* A period begins and ends in the middle of a call, so the counts can be one turn apart. */
static bool keeps_step(uint32_t calls, uint32_t anchor_calls, uint32_t times)
{
	return fabs(calls - (double)times * anchor_calls) <= times;
}

/* Of the anchors that this period shows the function to follow, takes the one counted best. */
static void find_step(const struct census *census, const struct count *all,
		      const struct period_count *anchors, uint32_t anchor_count,
		      struct period_count count, struct step *step)
{
	double best = all[count.function].error;

	for (const struct period_count *anchor = anchors; anchor < anchors + anchor_count;
	     anchor++) {
		const struct count *known = &all[anchor->function];
		double times = anchor->entered ? round((double)count.entered / anchor->entered) : 0;
		double chance = census_anchored(census, count.function, anchor->function) >=
						BENEATH ?
					MOST_CHANCE_BENEATH :
					MOST_CHANCE;

		if (!times || !known->calls || known->error >= best ||
		    2 * times + 1 > chance * anchor->entered ||
		    !keeps_step(count.entered, anchor->entered, (uint32_t)times))
			continue;
		best = known->error;
		*step = (struct step){ .anchor = anchor->function, .times = (uint32_t)times };
	}
}

static void check_step(const struct period_count *anchors, uint32_t anchor_count,
		       struct period_count count, struct step *step)
{
	for (uint32_t i = 0; i < anchor_count; i++) {
		if (anchors[i].function == step->anchor)
			step->broken |= !keeps_step(count.entered, anchors[i].entered, step->times);
	}
}

static void walk_periods(const struct census *census, const struct count *all,
			 const struct sampling *sampling, struct step *steps, bool checking)
{
	vec_for_each(period, &sampling->periods) {
		const struct period_count *counts = &sampling->counts.data[period->first_count];

		pace_check();
		for (uint32_t i = 0; i < period->counts; i++) {
			struct step *step = &steps[counts[i].function];

			if (checking && step->times)
				check_step(counts, period->anchors, counts[i], step);
			else if (!checking && !step->times)
				find_step(census, all, counts, period->anchors, counts[i], step);
		}
	}
}

/* A count from periods that were not typical can be far off too, and then the samples decide. */
static bool contradicts(const struct count *count, double multiple)
{
	if (count->by_samples &&
	    fabs(multiple - count->by_samples) < fabs(count->calls - count->by_samples))
		return false;
	return fabs(multiple - count->calls) >
	       MOST_APART * count->error * fmax(multiple, count->calls);
}

static void follow(const struct census *census, struct count *all, const struct step *steps,
		   bool anchors)
{
	for (size_t id = 0; id < census->function_count; id++) {
		const struct count *anchor = &all[steps[id].anchor];
		struct count *count = &all[id];
		double calls = steps[id].times * anchor->calls;

		if (census->functions[id].anchor != anchors || !steps[id].times ||
		    steps[id].broken || contradicts(count, calls))
			continue;
		count->calls = fmax(calls, count->seen);
		count->error = fmin(count->error, hypot(anchor->error, UNNOTICED));
		count->in_step = true;
	}
}

bool lockstep_apply(const struct census *census, const struct sampling *sampling,
		    struct count *counts)
{
	struct step *steps = calloc(census->function_count, sizeof(*steps));

	if (!steps)
		return false;
	walk_periods(census, counts, sampling, steps, false);
	walk_periods(census, counts, sampling, steps, true);
	follow(census, counts, steps, true);
	follow(census, counts, steps, false);
	free(steps);
	return true;
}
