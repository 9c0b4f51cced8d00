// SPDX-License-Identifier: GPL-2.0-only
/* Walks the tree of stacks once for the paths' totals, and then goes up from each leaf. */
#include "profile/census.h"

#include "base/pace.h"

#define ACTIVITY_MOST_SHARE 0.6
#define DISPATCHED 0.25

static void sampled_add(struct sampled *sum, struct sampled more)
{
	sum->weight += more.weight;
	sum->count += more.count;
}

static struct sampled sum_paths(struct census *census, const struct path *path)
{
	struct census_path *row = &census->paths[path->id];

	row->path = path;
	row->total = (struct sampled){ (double)path->wall, (double)path->calls };
	for (const struct path *child = path->child; child; child = child->sibling)
		sampled_add(&row->total, sum_paths(census, child));
	if (!path->function && census_has_time(path))
		sampled_add(&census->kernel, row->total);
	return row->total;
}

/* Returns the weight of the path's samples that have an anchor at or beneath it. */
static double weigh_anchors(struct census *census, const struct path *path)
{
	struct census_function *function = &census->functions[path->function->id];
	double beneath = 0, total = census->paths[path->id].total.weight;

	for (const struct path *child = path->child; child; child = child->sibling)
		beneath += child->function ? weigh_anchors(census, child) : 0;
	if (!function->anchor)
		return beneath;
	function->above_anchors += beneath;
	function->as_anchor += total;
	return total;
}

/* The planner's first anchors can be dispatchers, whose mix of calls differs in each period. */
static void demote_outer_anchors(struct census *census, const struct path *root)
{
	weigh_anchors(census, root);
	for (size_t id = 0; id < census->function_count; id++) {
		struct census_function *function = &census->functions[id];

		function->anchor &= function->above_anchors <= function->as_anchor / 2;
	}
}

const struct path *census_next_function(struct census *census, const struct path *path)
{
	census->visit += !path->function;
	for (path = path->parent; path->parent; path = path->parent) {
		struct census_function *function = &census->functions[path->function->id];

		if (function->visit != census->visit) {
			function->visit = census->visit;
			return path;
		}
	}
	return NULL;
}

static bool share_add(struct map *shares, const struct path *call, uint32_t of, uint64_t weight)
{
	union map_value *share = map_insert(shares, sampling_pair(call->function->id, of), NULL);

	if (share)
		share->number += weight;
	return share;
}

static bool add_leaf(struct census *census, struct census_path *leaf)
{
	uint32_t anchor = ROOT_ALL;
	const struct path *path;
	bool above = false, late = leaf->path->parent->function->id == ROOT_IRQS_OFF;

	leaf->activity = leaf->path->id;
	for (path = leaf->path->parent; path->parent; path = path->parent) {
		if (census->paths[path->id].total.weight <=
		    ACTIVITY_MOST_SHARE * census->kernel.weight)
			leaf->activity = path->id;
		if (anchor == ROOT_ALL && census->functions[path->function->id].anchor)
			anchor = path->function->id;
	}
	if (!census_has_time(leaf->path))
		return true;

	sampled_add(&census->functions[leaf->path->parent->function->id].self, leaf->total);
	for (path = leaf->path; (path = census_next_function(census, path));) {
		if (!share_add(&census->shares, path, leaf->activity, leaf->path->wall) ||
		    !share_add(&census->anchored, path, anchor, leaf->path->wall) ||
		    (above && !share_add(&census->enclosing, path, anchor, leaf->path->wall)))
			return false;
		above |= path->function->id == anchor;
		sampled_add(&census->functions[path->function->id].total, leaf->total);
		census->functions[path->function->id].late += late ? leaf->total.weight : 0;
	}
	return true;
}

static void average_shares(struct census *census)
{
	map_for_each(entry, &census->shares) {
		struct census_function *function = &census->functions[entry->key >> 32];
		double weight = (double)entry->value.number;

		if (weight)
			function->share += weight / function->total.weight * weight /
					   census->paths[(uint32_t)entry->key].total.weight;
	}
}

static void sum_enclosed(struct census *census)
{
	map_for_each(entry, &census->enclosing) {
		struct census_function *function = &census->functions[entry->key >> 32];

		function->enclosed += (double)entry->value.number;
		function->most_enclosed =
			fmax(function->most_enclosed, (double)entry->value.number);
	}
}

static bool add_chances(struct census *census, const struct period_count *counts,
			const struct period *period)
{
	for (uint32_t anchor = 0; anchor < period->anchors; anchor++) {
		census->functions[counts[anchor].function].anchor = true;
		for (uint32_t i = 0; i < period->counts; i++) {
			uint64_t pair = sampling_pair(counts[i].function, counts[anchor].function);
			union map_value *chances;

			if (!map_find(census->nested, pair))
				continue;
			chances = map_insert(&census->chances, pair, NULL);
			if (!chances)
				return false;
			chances->number += counts[anchor].entered;
		}
	}
	return true;
}

bool census_take(struct census *census, const struct sampling *sampling)
{
	*census = (struct census){
		.nested = &sampling->nested,
		.path_count = sampling->stacks.allocated,
		.function_count = sampling->stacks.shape.functions->by_id.len,
	};
	census->paths = calloc(census->path_count, sizeof(*census->paths));
	census->functions = calloc(census->function_count, sizeof(*census->functions));
	if (!census->paths || !census->functions)
		return false;
	vec_for_each(period, &sampling->periods) {
		pace_check();
		if (!add_chances(census, &sampling->counts.data[period->first_count], period))
			return false;
	}
	census->all = sum_paths(census, sampling->stacks.roots[ROOT_ALL]);
	demote_outer_anchors(census, sampling->stacks.roots[ROOT_ALL]);
	for (size_t id = 0; id < census->path_count; id++) {
		const struct path *path = census->paths[id].path;

		if (id % PATHS_BETWEEN_PAUSES == 0)
			pace_check();
		if (path && !path->function && !add_leaf(census, &census->paths[id]))
			return false;
	}
	average_shares(census);
	sum_enclosed(census);
	return true;
}

void census_release(struct census *census)
{
	free(census->paths);
	free(census->functions);
	map_free(&census->shares);
	map_free(&census->anchored);
	map_free(&census->enclosing);
	map_free(&census->chances);
}

double census_share(const struct census *census, uint32_t function, uint32_t activity)
{
	const union map_value *share = map_find(&census->shares, sampling_pair(function, activity));

	return share && share->number ?
		       (double)share->number / census->paths[activity].total.weight :
		       0;
}

bool census_is_dispatcher(const struct census *census, uint32_t function)
{
	const struct census_function *sampled = &census->functions[function];

	return sampled->enclosed - sampled->most_enclosed > DISPATCHED * sampled->total.weight;
}

double census_anchored(const struct census *census, uint32_t function, uint32_t anchor)
{
	const union map_value *share = map_find(&census->anchored, sampling_pair(function, anchor));

	return share && share->number ?
		       (double)share->number / census->functions[function].total.weight :
		       0;
}

double census_calls_each(const struct census *census, uint32_t function, uint32_t anchor)
{
	uint64_t pair = sampling_pair(function, anchor);
	const union map_value *above = map_find(&census->enclosing, pair);
	const union map_value *chances = map_find(&census->chances, pair);

	if (above && above->number)
		return (double)above->number / census->functions[anchor].total.weight;
	if (!chances || !chances->number)
		return 0;
	return (double)map_find(census->nested, pair)->number / (double)chances->number;
}
