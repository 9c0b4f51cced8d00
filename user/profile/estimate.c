// SPDX-License-Identifier: GPL-2.0-only
/* Puts samples, counts and timed calls together, function by function. */
#include "profile/estimate.h"

#include "profile/histogram.h"
#include "profile/lockstep.h"
#include "profile/pool.h"

/* Where an interrupt lands is not quite where the time goes: two samplers differ by this much. */
#define SKID 0.03
/* A sample's cost is measured in a loop, and in real work it can differ by this much. */
#define SAMPLE_COST_ERROR 0.2
/* Beyond so many standard deviations, two estimates cannot both be right. */
#define CONTRADICTION 3
/* Timed calls overrule samples only if they are this exact. */
#define TRUSTED_ERROR 0.1
/* Of the variance among a function's calls, this share is taken to lie between its periods. */
#define MIX_UNEVENNESS 0.1
#define ALWAYS_HOOKED 2
/* On a shared core, it took more periods than this before more of them helped. */
#define PERIODS_A_SPEED 32

struct uncertainty estimates_sampling_error(const struct estimates *estimates, struct sampled part)
{
	double time = part.weight * estimates->scale;
	/* The samples share out a measured whole, so a large part of it is known well. */
	double rest = fmax(1 - part.count / estimates->work_samples, 1 / estimates->work_samples);

	if (!part.count || !estimates->work_samples)
		return (struct uncertainty){ 0 };
	return (struct uncertainty){ estimates->bias * time, time * time * rest / part.count };
}

static double deviation(struct uncertainty error)
{
	return sqrt(error.variance + error.bias * error.bias / 4);
}

/* Mixes two errors of one value, the second with this weight. */
static struct uncertainty mix(struct uncertainty a, struct uncertainty b, double weight)
{
	return (struct uncertainty){
		a.bias * (1 - weight) + b.bias * weight,
		a.variance * (1 - weight) * (1 - weight) + b.variance * weight * weight,
	};
}

/* The variance of one call's cost over the square of the mean. Outliers can take it up to 1 only. */
static double diversity(const struct timed_calls *timed)
{
	double count = 0, sum = 0, squares = 0;
	struct histogram_bucket bucket;

	for (size_t cursor = 0; histogram_next(&timed->histogram, &cursor, &bucket);) {
		double value = (double)bucket.low / 2 + (double)bucket.high / 2;

		count += (double)bucket.count;
		sum += (double)bucket.count * value;
		squares += (double)bucket.count * value * value;
	}
	return sum > 0 ? fmin(fmax(squares * count / (sum * sum) - 1, 0), 1) : 0;
}

/* The error of the total that so many calls have, if the timed ones stand for them. */
static struct uncertainty timing_error(const struct estimates *estimates,
				       const struct timed_calls *timed, double calls)
{
	struct uncertainty error =
		source_uncertainty(estimates->source, 0, timed->hooks, timed->calls);
	double scale = calls / (double)timed->calls / estimates->source->tick_ns;
	double others =
		fmax(calls - (double)timed->calls, 0) * timed->total[0] / (double)timed->calls;
	/* Cheap and dear calls come from different callers, whose mix changes with the load. */
	double unevenness = estimates->unevenness + MIX_UNEVENNESS * diversity(timed);

	return (struct uncertainty){
		error.bias * scale,
		error.variance * scale * scale +
			others * others * ratio_variance(&timed->mean, unevenness),
	};
}

/* A call that is timed well lets the samples correct its count too. */
static void refine_count(struct count *count, double hooked, double sampled, double others)
{
	double variance = pow(count->error * hooked, 2);
	double weight = variance / (variance + others * others);

	if (count->in_step || !(hooked > 0 && weight > 0))
		return;
	count->calls = fmax(count->calls * (1 + weight * (sampled / hooked - 1)), count->seen);
	count->error *= sqrt(1 - weight);
}

/* The time of the samples that are known to have come on time. Some kernels cannot tell. */
static double punctual_time(const struct estimates *estimates, const struct sampling *sampling,
			    const struct census_function *function)
{
	if (!sampling->nmi_samples && !estimates->census.functions[ROOT_IRQS_OFF].late)
		return 0;
	return (function->total.weight - function->late) * estimates->scale;
}

/* @least is the time for which samples have surely found the function running. */
static void weigh(const struct estimates *estimates, struct estimate *estimate, bool anchor,
		  double least)
{
	const struct timed_calls *timed = estimate->timed;
	struct count *count = &estimate->count;
	double sampled = estimate->total, sampled_deviation = deviation(estimate->error);
	double hooked = count->calls * timed->total[0] / (double)timed->calls;
	struct uncertainty timing = timing_error(estimates, timed, count->calls), error = timing;
	double apart, weight;

	if (deviation(timing) < TRUSTED_ERROR * hooked)
		count->by_samples = count->calls * sampled / hooked;
	error.variance += pow(count->error * hooked, 2);
	apart = hypot(sampled_deviation, deviation(error));
	if (!(apart > 0))
		return;
	if (count->in_step && sampled - hooked > CONTRADICTION * apart)
		return;
	if (fabs(hooked - sampled) > CONTRADICTION * apart) {
		/*
		 * Samples miss code that runs with interrupts off, and callers that have jumped. An
		 * anchor is seldom either, and its count is the more often wrong.
		 */
		if (deviation(error) < TRUSTED_ERROR / (anchor ? 2 : 1) * hooked) {
			/* Below that, the timed calls were a cheaper mix than the others. */
			estimate->total = fmax(hooked, least);
			if (hooked > least)
				estimate->error = error;
			return;
		}
		if (count->in_step ||
		    (!anchor && (sampled < hooked || deviation(timing) > count->error * hooked)))
			return;
		/* Its periods were less typical than they seemed. */
		count->error = fabs(sampled / hooked - 1);
		error.variance = timing.variance + pow(sampled - hooked, 2);
		apart = hypot(sampled_deviation, deviation(error));
	}
	refine_count(count, hooked, sampled, hypot(sampled_deviation, deviation(timing)));
	weight = pow(sampled_deviation / apart, 2);
	estimate->total += weight * (hooked - sampled);
	estimate->error = mix(estimate->error, error, weight);
}

static void estimate_function(struct estimates *estimates, const struct sampling *sampling,
			      uint32_t id)
{
	const struct census_function *sampled = &estimates->census.functions[id];
	struct estimate *estimate = &estimates->functions[id];
	double self = sampled->self.weight * estimates->scale;

	estimate->total = sampled->total.weight * estimates->scale;
	estimate->error = estimates_sampling_error(estimates, sampled->total);
	if (estimate->count.calls && id < sampling->timed.len)
		estimate->timed = sampling->timed.data[id];
	/* A dispatcher's timed calls are another mix than its calls overall. */
	if (estimate->timed && !census_is_dispatcher(&estimates->census, id))
		weigh(estimates, estimate, sampled->anchor,
		      punctual_time(estimates, sampling, sampled));
	estimate->self_kept = self > estimate->total ? fmax(estimate->total, 0) / self : 1;
}

/* The other functions are scaled by the anchors' best counts, which their own timing refines. */
static bool estimate_some(struct estimates *estimates, const struct sampling *sampling,
			  struct count *counts, bool anchors)
{
	const struct count_basis basis = { .sampling = sampling,
					   .census = &estimates->census,
					   .work = estimates->work,
					   .disturbance = estimates->source->disturbance[0] };

	if (!counts_scale(&basis, counts, anchors, &estimates->rate_unevenness))
		return false;
	for (size_t id = 0; id < estimates->census.function_count; id++) {
		if (estimates->census.functions[id].anchor != anchors)
			continue;
		estimates->functions[id].count = counts[id];
		estimate_function(estimates, sampling, id);
		counts[id] = estimates->functions[id].count;
	}
	return true;
}

static void pool_timings(struct pool *pool, const struct sampling *sampling, double least_parts)
{
	vec_for_each(timed, &sampling->timed) {
		if (*timed)
			pool_add(pool, &(*timed)->mean, least_parts);
	}
}

static bool find_unevenness(struct estimates *estimates, const struct sampling *sampling)
{
	struct pool pool = { .values = calloc(sampling->timed.len + 1, sizeof(double)) };

	if (!pool.values)
		return false;
	pool_timings(&pool, sampling, POOL_LEAST_PARTS);
	estimates->unevenness = pool_typical(&pool, POOL_GUESS);
	/* The hooks that bracket interrupts are timed in every period, and are not typical. */
	if (pool.count <= ALWAYS_HOOKED) {
		pool.count = 0;
		pool_timings(&pool, sampling, POOL_PAIR_PARTS);
		estimates->unevenness = pool_typical_of_pairs(&pool, POOL_GUESS);
	}
	free(pool.values);
	return true;
}

/*
 * Counts take the speed of the work in a few short periods for its speed throughout. A processor
 * that shares its core, or changes its clock, keeps one speed for a whole run of periods, so their
 * agreement does not show how far off that is. The cost of a hook, which is measured all along, does.
 */
static void allow_for_speed(struct estimates *estimates, const struct sampling *sampling)
{
	const struct source *source = estimates->source;
	double error;

	if (!(source->call_ticks > 0) || !source->trace->info.budget)
		return;
	error = source->unsteadiness / source->call_ticks /
		sqrt(fmax((double)sampling->periods.len / PERIODS_A_SPEED, 1));
	for (size_t id = 0; id < estimates->census.function_count; id++) {
		struct count *count = &estimates->functions[id].count;

		if (count->calls)
			count->error =
				hypot(count->error, error * (1 - count->seen / count->calls));
	}
}

bool estimates_make(struct estimates *estimates, const struct source *source,
		    const struct tally *tally)
{
	const struct sampling *sampling = tally->sampling;
	struct count *counts;
	bool done;

	*estimates = (struct estimates){
		.source = source,
		.bias = SKID,
		.rate_unevenness = POOL_GUESS,
		.work = fmax(amount_calibrated(tally_work(tally, 0)), 0),
		.work_samples = (double)sampling->work_samples,
	};
	if (!census_take(&estimates->census, sampling) || !find_unevenness(estimates, sampling))
		return false;
	if (estimates->work > 0)
		estimates->bias += SAMPLE_COST_ERROR * sampling_sample_ticks(sampling) *
				   estimates->work_samples / estimates->work;
	if (sampling->work_weight)
		estimates->scale = estimates->work / (double)sampling->work_weight;
	else if (trace_samples_by_timer(&source->trace->info))
		estimates->scale = 1 / source->tick_ns;

	counts = calloc(estimates->census.function_count, sizeof(*counts));
	estimates->functions =
		calloc(estimates->census.function_count, sizeof(*estimates->functions));
	done = counts && estimates->functions && estimate_some(estimates, sampling, counts, true) &&
	       estimate_some(estimates, sampling, counts, false) &&
	       lockstep_apply(&estimates->census, sampling, counts);
	for (size_t id = 0; done && id < estimates->census.function_count; id++) {
		if (!counts[id].in_step)
			continue;
		estimates->functions[id].count = counts[id];
		estimate_function(estimates, sampling, id);
	}
	if (done)
		allow_for_speed(estimates, sampling);
	free(counts);
	return done;
}

void estimates_release(struct estimates *estimates)
{
	census_release(&estimates->census);
	free(estimates->functions);
}
