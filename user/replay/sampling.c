// SPDX-License-Identifier: GPL-2.0-only
/* Makes, frees and merges the sampled part of a tally. */
#include "replay/sampling.h"

struct sampling *sampling_new(const struct function_table *functions)
{
	struct sampling *sampling = calloc(1, sizeof(*sampling));
	const struct tree_shape shape = { .functions = functions };

	if (sampling && path_tree_init(&sampling->stacks, &shape) &&
	    path_tree_init(&sampling->whole_stacks, &shape))
		return sampling;
	sampling_free(sampling);
	return NULL;
}

void sampling_free(struct sampling *sampling)
{
	if (!sampling)
		return;
	vec_for_each(timed, &sampling->timed) {
		if (*timed)
			histogram_release(&(*timed)->histogram);
	}
	vec_free(&sampling->timed);
	vec_free(&sampling->periods);
	vec_free(&sampling->counts);
	vec_free(&sampling->samples);
	map_free(&sampling->nested);
	path_tree_release(&sampling->stacks);
	path_tree_release(&sampling->whole_stacks);
	free(sampling);
}

struct timed_calls *sampling_timed(struct sampling *sampling, uint32_t function_id)
{
	struct timed_calls **timed;

	if (function_id >= sampling->timed.len &&
	    !vec_extend(&sampling->timed, function_id + 1 - sampling->timed.len))
		return NULL;
	timed = &sampling->timed.data[function_id];
	if (!*timed)
		*timed = arena_alloc(&sampling->stacks.arena, sizeof(**timed));
	return *timed;
}

static bool merge_timed(struct timed_calls *into, const struct timed_calls *from)
{
	into->calls += from->calls;
	into->wall += from->wall;
	off_cpu_add(&into->off, &from->off);
	into->invalid |= from->invalid;
	ratio_merge(&into->mean, &from->mean);
	hooks_add(into->hooks, from->hooks);
	for (unsigned int column = 0; column < MAX_COLUMNS; column++) {
		into->sum[column] += from->sum[column];
		into->total[column] += from->total[column];
	}
	return histogram_add(&into->histogram, &from->histogram);
}

/* Sets any @ids[id of a path of the other tree] to that of the same path in @tree. */
static void merge_stacks(struct path_tree *tree, struct path *into, const struct path *from,
			 uint32_t *ids)
{
	if (ids)
		ids[from->id] = into->id;
	path_add(tree, into, from);
	for (const struct path *child = from->child; child; child = child->sibling)
		merge_stacks(tree, path_child(tree, into, child->key), child, ids);
}

static bool merge_period(struct sampling *into, const struct sampling *from, struct period period,
			 const uint32_t *ids)
{
	const struct period_count *counts = &from->counts.data[period.first_count];

	for (uint32_t i = 0; i < period.samples; i++) {
		struct period_sample sample = from->samples.data[period.first_sample + i];

		sample.path = ids[sample.path];
		if (!vec_add(&into->samples, sample))
			return false;
	}
	period.first_sample = into->samples.len - period.samples;
	period.first_count = into->counts.len;
	return vec_append(&into->counts, counts, period.counts) && vec_add(&into->periods, period);
}

bool sampling_add_nested(struct sampling *sampling, uint64_t pair, uint64_t calls)
{
	union map_value *value = map_find(&sampling->nested, pair);

	if (!value && sampling->nested.len >= SAMPLING_MOST_NESTED)
		return true;
	value = value ?: map_insert(&sampling->nested, pair, NULL);
	if (value)
		value->number += calls;
	return value;
}

bool sampling_merge(struct sampling *into, const struct sampling *from)
{
	uint32_t *ids = calloc(from->stacks.allocated, sizeof(*ids));
	bool done = ids;

	into->work_samples += from->work_samples;
	into->work_weight += from->work_weight;
	into->nmi_samples += from->nmi_samples;
	into->priced_samples += from->priced_samples;
	into->sample_ticks += from->sample_ticks;
	into->reader_ns += from->reader_ns;
	into->wall += from->wall;
	if (done)
		merge_stacks(&into->stacks, into->stacks.roots[ROOT_ALL],
			     from->stacks.roots[ROOT_ALL], ids);
	merge_stacks(&into->whole_stacks, into->whole_stacks.roots[ROOT_ALL],
		     from->whole_stacks.roots[ROOT_ALL], NULL);
	for (size_t i = 0; done && i < from->periods.len && !sampling_is_full(into); i++)
		done = merge_period(into, from, from->periods.data[i], ids);
	for (size_t id = 0; done && id < from->timed.len; id++) {
		struct timed_calls *sum = from->timed.data[id] ? sampling_timed(into, id) : NULL;

		done = !from->timed.data[id] || (sum && merge_timed(sum, from->timed.data[id]));
	}
	map_for_each(entry, &from->nested)
		done = done && sampling_add_nested(into, entry->key, entry->value.number);
	free(ids);
	return done && !into->stacks.failed && !into->whole_stacks.failed;
}
