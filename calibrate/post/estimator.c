// SPDX-License-Identifier: GPL-2.0-only
/*
 * Fits constants to calibration rounds. A period has few rounds, so its own average is noisier
 * than the whole recording's. It gets its own only where the two differ by more than noise could
 * explain, as they do when the CPU changes speed.
 */
#include "calibrate/post/estimator.h"

#include <math.h>

#include "calibrate/post/robust.h"

#define PERIOD_ROUNDS 8 /* periodic ones; the start and the stop are a period each */
#define PERIOD_LEAST_SAMPLES 3
#define DRIFT_STANDARD_ERRORS 3
#define UNCERTAINTY_STANDARD_ERRORS 2
#define DISTURBED_SHARE 0.75

struct fit {
	const struct rounds *rounds;
	struct overhead_model *model;
	size_t starts[ROUNDS_MOST + 2]; /* each period's first round, then the end */
	double values[ROUNDS_MOST];
	double turns; /* of the shortest batch */
};

static size_t fit_split_periods(struct fit *fit)
{
	const struct round *rounds = fit->rounds->kept.data;
	size_t count = 1;

	for (size_t i = 1; i < fit->rounds->kept.len; i++) {
		if (rounds[i].phase != rounds[i - 1].phase ||
		    (rounds[i].phase == LPROF_PHASE_PERIODIC &&
		     i - fit->starts[count - 1] == PERIOD_ROUNDS))
			fit->starts[count++] = i;
	}
	fit->starts[count] = fit->rounds->kept.len;
	return count;
}

/* How far the clock's step alone can move one round's sample from another's. */
static double fit_rounding(const struct fit *fit, unsigned int term, unsigned int column)
{
	double step = column ? 0 : fit->rounds->clock_step;

	switch (term) {
	case OVERHEAD_INNER:
	case OVERHEAD_DETOUR:
	case OVERHEAD_PROBE:
	case OVERHEAD_BARE_PROBE:
	case OVERHEAD_LONE_PROBE:
	case OVERHEAD_EVENT:
	case OVERHEAD_ARGUMENTS:
	case OVERHEAD_USER_STACK:
		/* These sum spans, which all round the same way if a turn is in step with the clock. */
		return step * ((term == OVERHEAD_INNER ? 1 : 3) + 2.5 / fit->turns);
	default:
		return step * 2.5 / fit->turns;
	}
}

static struct robust fit_average(struct fit *fit, unsigned int term, unsigned int column,
				 size_t first, size_t end)
{
	size_t count = 0;

	for (size_t i = first; i < end; i++) {
		double value = fit->rounds->kept.data[i].terms[column * ROUND_TERMS + term];

		if (!isnan(value))
			fit->values[count++] = value;
	}
	return robust_average(fit->values, count, fit_rounding(fit, term, column));
}

static double standard_error(const struct robust *average)
{
	return average->kept ? average->spread / sqrt(average->kept) : 0;
}

static bool fit_has_drifted(const struct robust *local, const struct robust *whole, double rounding)
{
	return local->kept >= PERIOD_LEAST_SAMPLES &&
	       fabs(local->mean - whole->mean) > DRIFT_STANDARD_ERRORS *
							 fmax(local->spread, rounding / 2) /
							 sqrt(local->kept);
}

static void fit_constant(struct fit *fit, enum overhead_kind kind, unsigned int column)
{
	struct overhead_model *model = fit->model;
	struct overhead_estimate *estimate = &model->estimates[kind][column];
	size_t count = fit->rounds->kept.len;
	struct robust whole = fit_average(fit, kind, column, 0, count);
	double errors = 0, previous = NAN;

	for (size_t i = 0; i < model->period_count; i++) {
		size_t first = fit->starts[i], end = fit->starts[i + 1];
		struct robust used = fit_average(fit, kind, column, first, end);
		double error;

		if (!fit_has_drifted(&used, &whole, fit_rounding(fit, kind, column)))
			used = whole;
		error = UNCERTAINTY_STANDARD_ERRORS * standard_error(&used);
		/* Nothing says when, between two periods, the cost changed. */
		if (i)
			error += fabs(used.mean - previous);
		previous = used.mean;
		errors += error * (end - first);
		estimate->drift = fmax(estimate->drift, fabs(used.mean - whole.mean));
		model->periods[i].cost[kind][column] = overhead_to_fixed(used.mean);
	}

	estimate->value = whole.mean;
	estimate->spread = whole.spread;
	estimate->uncertainty = count ? errors / count : 0;
	estimate->samples = whole.kept;
	vec_for_each(round, &fit->rounds->kept)
		estimate->rejected += round->attempted >> kind & 1;
	estimate->rejected -= estimate->samples;
}

/* The outer kinds were fitted as inner + outer. */
static void fit_separate_outer(struct overhead_model *model, unsigned int column)
{
	struct overhead_estimate *vmlinux = &model->estimates[OVERHEAD_OUTER_VMLINUX][column];
	double inner = model->estimates[OVERHEAD_INNER][column].value;

	model->estimates[OVERHEAD_OUTER][column].value -= inner;
	if (vmlinux->samples)
		vmlinux->value -= inner;
	for (size_t i = 0; i < model->period_count; i++) {
		int64_t(*cost)[OVERHEAD_MAX_COLUMNS] = model->periods[i].cost;

		if (!vmlinux->samples)
			cost[OVERHEAD_OUTER_VMLINUX][column] = cost[OVERHEAD_OUTER][column];
		cost[OVERHEAD_OUTER][column] -= cost[OVERHEAD_INNER][column];
		cost[OVERHEAD_OUTER_VMLINUX][column] -= cost[OVERHEAD_INNER][column];
	}
}

static void fit_column(struct fit *fit, unsigned int column)
{
	struct overhead_model *model = fit->model;
	const struct overhead_estimate *call = &model->estimates[OVERHEAD_OUTER][column];
	struct robust nested = fit_average(fit, ROUND_NESTED, column, 0, fit->rounds->kept.len);
	struct robust overlap = fit_average(fit, ROUND_OVERLAP, column, 0, fit->rounds->kept.len);
	double disagreement;

	for (unsigned int kind = 0; kind < OVERHEAD_KINDS; kind++)
		fit_constant(fit, kind, column);

	/* A cost that depends on the shape of the calls will differ as much in real ones. */
	disagreement = nested.kept && call->samples ? fabs(nested.mean - call->value) : 0;
	for (unsigned int kind = 0; kind < OVERHEAD_KINDS; kind++) {
		if (model->estimates[kind][column].samples)
			model->estimates[kind][column].uncertainty += disagreement;
	}
	/* A core runs the exit hook while a call's last instructions wait, and no record shows it. */
	model->estimates[OVERHEAD_INNER][column].uncertainty += fabs(overlap.mean);
	/* Where the speed of such a core varies, calls need not run at the rounds' average. */
	model->disturbance[column] =
		DISTURBED_SHARE * fabs(overlap.mean) + fmin(fabs(overlap.mean), call->spread);
	model->knows_disturbance |= !column && overlap.kept;
	model->noise[column] = call->spread * sqrt(fit->turns);
	fit_separate_outer(model, column);
}

static bool fit_model(struct fit *fit)
{
	const struct rounds *rounds = fit->rounds;
	struct overhead_model *model = fit->model;

	model->rounds = rounds->seen;
	model->period_count = fit_split_periods(fit);
	model->periods = calloc(model->period_count, sizeof(*model->periods));
	if (!model->periods)
		return false;
	for (size_t i = 1; i < model->period_count; i++) {
		const struct round *next = &rounds->kept.data[fit->starts[i]];

		model->periods[i - 1].until = next[-1].time / 2 + next->time / 2;
	}
	model->periods[model->period_count - 1].until = UINT64_MAX;

	fit->turns = UINT32_MAX;
	vec_for_each(round, &rounds->kept)
		fit->turns = fmin(fit->turns, round->turns);
	for (unsigned int column = 0; column < rounds->columns; column++)
		fit_column(fit, column);
	if (model->estimates[OVERHEAD_INNER][0].spread > 0)
		model->clock_step = rounds->clock_step;
	return true;
}

bool estimator_fit(struct overhead_model *model, const struct rounds *rounds)
{
	struct fit fit = { .rounds = rounds, .model = model };

	*model = (struct overhead_model){ 0 };
	return fit_model(&fit);
}
