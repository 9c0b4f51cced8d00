// SPDX-License-Identifier: GPL-2.0-only
/*
 * Calls are scaled by the work done. Beneath an anchor, a period's work is measured by the anchor's
 * calls. Elsewhere it is the calibrated CPU time.
 *
 * That is right if a function's periods were typical of the recording, and samples tell how typical
 * they were: they give the share that the function should have had there, going by the activities
 * that ran, and the share that it did have.
 *
 * A few periods have few samples, so a steady load is better left uncorrected. The correction is
 * therefore weighted, by how uneven the function's rate was against how noisy the samples are.
 */
#include "profile/counts.h"

#include <math.h>

#include "base/pace.h"
#include "profile/pool.h"

/* A difference is taken for real from this many standard deviations on. */
#define SURE 3
/* Hooks can inflate a function's own samples by this many times the disturbance. */
#define INFLATION 8
/* The guess that an anchor was as busy in a period as overall is worth this many samples. */
#define PRIOR_SAMPLES 0.25
#define MOSTLY 0.5

/* Sums over a function's periods. */
struct evidence {
	double seen, covered; /* its calls, and the CPU time */
	struct ratio
		rate; /* calls over work; periods count for less where hooks took most of the time */
	double anchored; /* the part of the work that anchors have measured */
	double borrowed; /* the sum of their errors, each times its part */
	double disturbed; /* the ticks that all hooks can have added to the work */
	double weight, weight_weight; /* of all samples */
	double expected,
		scatter; /* the function's part of that by the activities, and its variance */
	double own; /* the weight of those that have it on their stack */
};

struct activity {
	double weight, weight_weight;
};

/* An anchor's calls in one period. */
struct measure {
	uint32_t anchor;
	double calls;
};

struct scaling {
	const struct count_basis *basis;
	struct count *counts;
	bool anchors;
	struct evidence *evidence; /* by function id */
	/* For one period. */
	struct activity *activities; /* by path id */
	u32_vec active;
	VEC(struct measure) measures; /* one for each anchor that has a count */
	double weight; /* of its samples */
	double *own; /* by function id; stale unless the period lists it, or it has a measure */
};

static bool sort_samples(struct scaling *scaling, const struct period *period)
{
	const struct sampling *sampling = scaling->basis->sampling;
	struct census *census = scaling->basis->census;

	vec_for_each(id, &scaling->active)
		scaling->activities[*id] = (struct activity){ 0 };
	scaling->active.len = 0;
	for (uint32_t i = 0; i < period->counts; i++)
		scaling->own[sampling->counts.data[period->first_count + i].function] = 0;
	vec_for_each(measure, &scaling->measures)
		scaling->own[measure->anchor] = 0;
	scaling->weight = 0;

	for (uint32_t i = 0; i < period->samples; i++) {
		struct period_sample sample = sampling->samples.data[period->first_sample + i];
		const struct census_path *leaf = &census->paths[sample.path];
		struct activity *activity = &scaling->activities[leaf->activity];

		if (!sample.weight || leaf->path->function)
			continue;
		if (!activity->weight && !vec_add(&scaling->active, leaf->activity))
			return false;
		scaling->weight += sample.weight;
		activity->weight += sample.weight;
		activity->weight_weight += (double)sample.weight * sample.weight;
		for (const struct path *path = leaf->path;
		     (path = census_next_function(census, path));)
			scaling->own[path->function->id] += sample.weight;
	}
	return true;
}

/* An anchor that is not hooked goes by its samples, as far as the period has enough of them. */
static double guess_calls(const struct scaling *scaling, const struct period *period,
			  uint32_t anchor)
{
	const struct census *census = scaling->basis->census;
	double share = census->functions[anchor].total.weight / census->all.weight;
	double expected = share * period->samples;
	double belief = expected / (expected + PRIOR_SAMPLES), busy = 1;

	if (expected > 0 && scaling->weight > 0)
		busy += belief * (scaling->own[anchor] / scaling->weight / share - 1);
	return busy * scaling->counts[anchor].calls * period->work / scaling->basis->work;
}

/* The planner may have found out only later that a function is an anchor. */
static void take_measures(struct scaling *scaling, const struct period *period)
{
	const struct period_count *counts =
		&scaling->basis->sampling->counts.data[period->first_count];

	vec_for_each(measure, &scaling->measures) {
		uint32_t i = 0;

		while (i < period->counts && counts[i].function != measure->anchor)
			i++;
		measure->calls = i < period->counts ? counts[i].entered :
						      guess_calls(scaling, period, measure->anchor);
	}
}

/*
 * The period's work as far as it concerns one function, in ticks of the average work. Each anchor
 * counts by the calls that it brings the function, or where those are unknown, by the time.
 */
static double measure_work(const struct scaling *scaling, const struct period *period,
			   uint32_t function, struct evidence *sums)
{
	const struct census *census = scaling->basis->census;
	struct {
		double share, overall, seen, error;
	} brought = { 0 };
	double work = 0, rest = 1;

	vec_for_each(measure, &scaling->measures) {
		const struct count *anchor = &scaling->counts[measure->anchor];
		double share = census_anchored(census, function, measure->anchor);
		double each = census_calls_each(census, function, measure->anchor);
		double part;

		rest -= share;
		if (each) {
			brought.share += share;
			brought.overall += each * anchor->calls;
			brought.seen += each * measure->calls;
			brought.error += each * measure->calls * anchor->error;
			continue;
		}
		part = share * measure->calls / anchor->calls * scaling->basis->work;
		sums->borrowed += part * anchor->error;
		work += part;
	}
	if (brought.overall) {
		double each = brought.share * scaling->basis->work / brought.overall;

		work += brought.seen * each;
		sums->borrowed += brought.error * each;
	}
	sums->anchored += work;
	return work + fmax(rest, 0) * period->work;
}

/* A period's samples together stand for its @work, however many they happen to be. */
static void add_samples(struct scaling *scaling, const struct period *period, uint32_t function,
			double work)
{
	struct evidence *sums = &scaling->evidence[function];
	double weight = 0, squares = 0, expected = 0, scatter = 0, scale;

	vec_for_each(id, &scaling->active) {
		weight += scaling->activities[*id].weight;
		squares += scaling->activities[*id].weight_weight;
		expected += scaling->activities[*id].weight *
			    census_share(scaling->basis->census, function, *id);
	}
	if (!weight)
		return;
	vec_for_each(id, &scaling->active)
		scatter +=
			scaling->activities[*id].weight_weight *
			pow(census_share(scaling->basis->census, function, *id) - expected / weight,
			    2);

	scale = work / weight;
	sums->weight += work;
	sums->weight_weight += squares * scale * scale;
	sums->expected += expected * scale;
	/* Samples that are all alike may be so by chance, the more so the fewer they are. */
	sums->scatter += scatter * scale * scale + pow(expected * scale / period->samples, 2);
	sums->own += scaling->own[function] * scale;
}

static void add_count(struct scaling *scaling, const struct period *period,
		      struct period_count count, double hooked_calls)
{
	struct evidence *sums = &scaling->evidence[count.function];
	double trust = 1, calls, work;

	if (scaling->basis->census->functions[count.function].anchor != scaling->anchors)
		return;
	if (scaling->anchors && scaling->basis->disturbance > 0)
		trust = period->work / (period->work + fmax(period->overhead, 0));
	calls = count.entered * trust;
	work = measure_work(scaling, period, count.function, sums) * trust;

	scaling->counts[count.function].periods++;
	scaling->counts[count.function].wall += period->wall;
	sums->seen += count.entered;
	sums->covered += period->work;
	ratio_add(&sums->rate, calls, work);
	sums->disturbed += hooked_calls * scaling->basis->disturbance * trust;
	add_samples(scaling, period, count.function, period->work * trust);
}

static bool gather(struct scaling *scaling)
{
	const struct sampling *sampling = scaling->basis->sampling;
	const struct census *census = scaling->basis->census;

	for (uint32_t id = 0; !scaling->anchors && id < census->function_count; id++) {
		if (census->functions[id].anchor && scaling->counts[id].calls &&
		    !vec_add(&scaling->measures, ((struct measure){ .anchor = id })))
			return false;
	}
	vec_for_each(period, &sampling->periods) {
		const struct period_count *counts = &sampling->counts.data[period->first_count];
		double hooked_calls = 0;

		pace_check();
		if (!sort_samples(scaling, period))
			return false;
		take_measures(scaling, period);
		for (uint32_t i = 0; i < period->counts; i++)
			hooked_calls += counts[i].entered;
		for (uint32_t i = 0; i < period->counts; i++)
			add_count(scaling, period, counts[i], hooked_calls);
	}
	return true;
}

static bool is_anchored(const struct evidence *sums)
{
	return sums->anchored >= MOSTLY * sums->rate.x;
}

/* How many times as busy the function was in its periods as overall, and the variance of that. */
struct excess {
	double ratio, variance;
};

/* Refines @known with a measurement whose variance is @noise, and that can be off by @bias too. */
static struct excess refine(struct excess known, double measured, double noise, double bias)
{
	double difference = measured - known.ratio, belief;

	noise += bias * bias;
	known.variance = fmax(known.variance, difference * difference - SURE * SURE * noise);
	if (!(known.variance + noise > 0))
		return known;
	belief = known.variance / (known.variance + noise);
	return (struct excess){ known.ratio + belief * difference, belief * noise };
}

static struct excess consult_samples(const struct scaling *scaling, uint32_t id,
				     struct excess known)
{
	const struct evidence *sums = &scaling->evidence[id];
	const struct census *census = scaling->basis->census;
	double overall = census->functions[id].total.weight / census->all.weight;
	double expected = sums->expected / sums->weight, own = sums->own / sums->weight;
	/* The variance that a share has for each unit of variance in one sample's. */
	double thinness = sums->weight_weight / pow(sums->weight, 2);
	/* Even if no sample has met the function's activities, one more might have. */
	double noise = sums->scatter / pow(sums->weight * overall, 2) +
		       pow(thinness * census->functions[id].share / overall, 2);
	double disturbed = sums->disturbed / sums->rate.x;
	double inflated = sums->seen * scaling->basis->disturbance / (sums->covered * overall);
	double usual = overall;

	if (!(overall > 0 && sums->weight > 0))
		return known;
	/* Anchors have allowed for the activities already. */
	if (!is_anchored(sums))
		known = refine(known, expected / overall, noise, disturbed);
	else if (expected > 0)
		usual = expected;
	return refine(known, own / usual,
		      fmax(own, usual * known.ratio) * (1 - fmin(own, usual)) * thinness /
			      (usual * usual),
		      disturbed + INFLATION * inflated);
}

static void conclude(const struct scaling *scaling, uint32_t id, double typical)
{
	const struct evidence *sums = &scaling->evidence[id];
	struct count *count = &scaling->counts[id];
	double unseen = fmax(1 - sums->covered / scaling->basis->work, 0);
	struct excess excess = { 1, unseen * ratio_variance(&sums->rate, typical) };
	double disturbed;

	count->seen = count->calls = sums->seen;
	if (unseen < 1e-9)
		return;
	excess = consult_samples(scaling, id, excess);
	/* The calls that were seen are a fact, however untypical their periods. */
	excess.ratio = fmax(excess.ratio, 0.1);
	count->calls =
		fmax(sums->rate.y / sums->rate.x * scaling->basis->work / excess.ratio, sums->seen);
	disturbed =
		unseen * (1 - sums->anchored / sums->rate.x) * sums->disturbed / sums->rate.x / 2;
	count->error = sqrt(excess.variance / pow(excess.ratio, 2) + unseen / sums->seen +
			    pow(disturbed, 2) + pow(sums->borrowed / sums->rate.x, 2));
}

/* Of the functions that have anchors, or of those that lack them. It lasts until the next call. */
static struct pool pool_rates(const struct scaling *scaling, bool anchored, double least_parts)
{
	struct pool pool = { .values = scaling->own };

	for (size_t id = 0; id < scaling->basis->census->function_count; id++) {
		if (is_anchored(&scaling->evidence[id]) == anchored)
			pool_add(&pool, &scaling->evidence[id].rate, least_parts);
	}
	return pool;
}

/* Anchors take most of the unevenness away, which even two periods show. */
static double typical_with_anchors(const struct scaling *scaling, double guess)
{
	struct pool pool = pool_rates(scaling, true, POOL_LEAST_PARTS);

	if (pool.count)
		return pool_typical(&pool, guess);
	pool = pool_rates(scaling, true, POOL_PAIR_PARTS);
	return pool_typical_of_pairs(&pool, guess);
}

bool counts_scale(const struct count_basis *basis, struct count *counts, bool anchors,
		  double *typical)
{
	size_t functions = basis->census->function_count;
	struct scaling scaling = {
		.basis = basis,
		.counts = counts,
		.anchors = anchors,
		.evidence = calloc(functions, sizeof(*scaling.evidence)),
		.activities = calloc(basis->census->path_count, sizeof(*scaling.activities)),
		.own = calloc(functions, sizeof(*scaling.own)),
	};
	bool done = scaling.evidence && scaling.activities && scaling.own && gather(&scaling);

	if (done) {
		struct pool pool = pool_rates(&scaling, false, POOL_LEAST_PARTS);
		double anchored;

		*typical = pool_typical(&pool, *typical);
		anchored = typical_with_anchors(&scaling, *typical);
		for (size_t id = 0; id < functions; id++) {
			const struct evidence *sums = &scaling.evidence[id];

			if (sums->rate.y && sums->rate.parts)
				conclude(&scaling, id, is_anchored(sums) ? anchored : *typical);
		}
	}
	free(scaling.evidence);
	free(scaling.activities);
	free(scaling.own);
	vec_free(&scaling.active);
	vec_free(&scaling.measures);
	return done;
}
