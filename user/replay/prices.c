// SPDX-License-Identifier: GPL-2.0-only
/* Sorts calibration batches by CPU, and lends a model to each CPU that has none of its own. */
#include "replay/prices.h"

#include "calibrate/post/estimator.h"
#include "calibrate/post/robust.h"
#include "trace/message.h"

#define MOST_SAMPLE_COSTS 64
#define SAMPLE_OUTLIER 3

bool prices_init(struct prices *prices, const struct trace_info *info,
		 const struct overhead_model *given, bool live)
{
	*prices = (struct prices){ .info = info, .given = given, .stale = true };
	prices->rounds = calloc(info->nr_cpus, sizeof(*prices->rounds));
	prices->models = calloc(info->nr_cpus, sizeof(*prices->models));
	for (uint32_t index = 0; prices->rounds && index < info->nr_cpus; index++) {
		rounds_init(&prices->rounds[index], 1 + info->nr_counters, info->nr_cpus);
		prices->rounds[index].retvals = info->flags & TRACE_RETVALS;
		if (live)
			rounds_keep_latest(&prices->rounds[index], PRICES_LIVE_ROUNDS);
	}
	return prices->rounds && prices->models;
}

static void prices_drop_rounds(struct prices *prices)
{
	for (uint32_t index = 0; prices->rounds && index < prices->info->nr_cpus; index++)
		rounds_release(&prices->rounds[index]);
	free(prices->rounds);
	prices->rounds = NULL;
}

void prices_release(struct prices *prices)
{
	prices_drop_rounds(prices);
	for (uint32_t index = 0; prices->models && index < prices->info->nr_cpus; index++)
		overhead_model_release(&prices->models[index]);
	free(prices->models);
}

int prices_add_batch(struct prices *prices, const struct lprof_side *header, struct cursor body,
		     struct error *err)
{
	struct trace_batch batch;
	int usable = message_batch(prices->info, header, body, &batch, err);

	if (usable <= 0 || !prices->rounds)
		return MIN(usable, 0);
	prices->stale = true;
	return rounds_add(&prices->rounds[batch.index], &batch) ? 0 : error_no_memory(err);
}

/* A plain mean: a core that is shared has two speeds, and a recording has some of each. */
void prices_add_sample(struct prices *prices, struct cursor body)
{
	struct sample_price *price = &prices->sample;
	struct lprof_side_sample_cost cost;
	double wholes[MOST_SAMPLE_COSTS];
	size_t count = 0;

	for (struct cursor ahead = body; !price->count && count < MOST_SAMPLE_COSTS &&
					 cursor_copy(&ahead, &cost, sizeof(cost));)
		wholes[count++] = cost.whole;
	if (count)
		price->most = SAMPLE_OUTLIER * robust_average(wholes, count, 0).mean;

	/* The start's many follow each other so closely that they count for one. */
	while (cursor_copy(&body, &cost, sizeof(cost))) {
		if (cost.whole > price->most)
			continue;
		price->count++;
		price->hooked = cost.flags & LPROF_SAMPLE_COST_HOOKED;
		for (unsigned int column = 0; column < OVERHEAD_MAX_COLUMNS; column++)
			price->outside[column] +=
				(cost.outside[column] - price->outside[column]) / price->count;
	}
	if (count)
		price->count = MIN(price->count, 1);
}

/* A recording without calls measures only its notes. */
static bool model_is_usable(const struct prices *prices, const struct overhead_model *model)
{
	return overhead_measured(model, OVERHEAD_INNER) ||
	       (!(prices->info->flags & TRACE_CALLS) && overhead_measured(model, OVERHEAD_PROBE));
}

static bool model_refit(struct overhead_model *model, const struct rounds *rounds)
{
	struct overhead_model fitted;

	if (model->periods && model->rounds == rounds->seen)
		return true;
	if (!estimator_fit(&fitted, rounds))
		return false;
	overhead_model_release(model);
	*model = fitted;
	return true;
}

int prices_update(struct prices *prices, bool final, struct error *err)
{
	if (!prices->rounds || (!prices->stale && !final))
		return 0;
	prices->stale = false;
	prices->fallback = NULL;
	for (uint32_t index = 0; index < prices->info->nr_cpus; index++) {
		struct overhead_model *model = &prices->models[index];
		struct rounds *rounds = &prices->rounds[index];

		if ((final && !rounds_finish(rounds)) || !model_refit(model, rounds))
			return error_no_memory(err);
		if (!prices->fallback && model_is_usable(prices, model))
			prices->fallback = model;
	}
	if (final)
		prices_drop_rounds(prices);
	return 1;
}

bool prices_are_borrowed(const struct prices *prices, uint32_t index)
{
	return !prices->given && prices->fallback &&
	       !model_is_usable(prices, &prices->models[index]);
}

const struct overhead_model *prices_model(const struct prices *prices, uint32_t index)
{
	if (prices->given)
		return prices->given;
	return prices_are_borrowed(prices, index) ? prices->fallback : &prices->models[index];
}
