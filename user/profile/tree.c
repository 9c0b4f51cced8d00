// SPDX-License-Identifier: GPL-2.0-only
/* Walks a tally's paths, and rounds their values so that the tree still adds up. */
#include "profile/tree.h"

#include "base/pace.h"
#include "profile/leaves.h"
#include "replay/base.h"

_Static_assert(PATH_MOST_DEPTH < PROFILE_MAX_DEPTH,
	       "the tree's depth must stay within what callers are promised");

struct walk {
	struct source *source;
	struct builder *builder;
	const struct tally *tally;
	const struct event_table *events;
	/* What rounding has left over, for the next node: no subtree is then off by more than 1. */
	double calibrated_rest[PROFILE_MAX_METRICS], raw_rest[PROFILE_MAX_METRICS];
};

static int64_t walk_round(struct walk *walk, double value, double *rest)
{
	int64_t rounded = value ? builder_round(walk->builder, value + *rest) : 0;

	*rest += value - rounded;
	return rounded;
}

static struct profile_cost *walk_cost(const struct walk *walk, uint32_t node, unsigned int metric)
{
	return &walk->builder->costs
			.data[(size_t)node * walk->builder->profile.metric_count + metric];
}

static void uncertainty_add(struct uncertainty *sum, struct uncertainty error)
{
	sum->bias += error.bias;
	sum->variance += error.variance;
}

static void walk_self(struct walk *walk, const struct path *path, struct function_row *function,
		      uint32_t node)
{
	struct profile_stats *stats = &walk->builder->nodes.data[node].stats;
	struct source *source = walk->source;
	struct profile_off_cpu off = source_off_cpu(source, &path->off);

	stats->calls += path->calls;
	stats->resumed += path->resumed;
	stats->incomplete += path->incomplete;
	stats->wall_ns += source_ns(source, path->wall);
	profile_off_cpu_add(&stats->off, &off);
	stats->self_hooks += hooks_total(path->hooks);
	stats->invalid |= source_metric_mask(source, path->invalid);
	if (function->row.kind != PROFILE_FUNCTION_ROOT)
		function->hook_ns +=
			(path->calls + path->incomplete) * source->call_ticks * source->tick_ns;

	for (unsigned int m = 0; m < walk->builder->profile.metric_count; m++) {
		struct uncertainty error =
			source_uncertainty(source, m, path->hooks, hooks_total(path->hooks));
		struct amount self = source_amount(source, m, path->self);
		struct profile_cost *cost = walk_cost(walk, node, m);
		double scale = source->metrics[m].scale;

		cost->self += walk_round(walk, amount_calibrated(self) * scale,
					 &walk->calibrated_rest[m]);
		cost->raw_self += walk_round(walk, amount_raw(self) * scale, &walk->raw_rest[m]);
		cost->self_uncertainty += builder_round(walk->builder, uncertainty_value(error));
		uncertainty_add(&function->self[m], error);
	}
}

/* The totals themselves are summed from the rounded values, once all traces are in. */
static void walk_total(struct walk *walk, const struct path *path, struct function_row *function,
		       uint32_t node, const struct cost *total)
{
	struct source *source = walk->source;

	for (unsigned int m = 0; m < walk->builder->profile.metric_count; m++) {
		struct uncertainty error =
			source_uncertainty(source, m, total->hooks, path->calls + path->incomplete);
		const uint64_t *partials = path_partial(&walk->tally->tree, path);
		double partial = fixed_value(partials[source->metrics[m].column] +
					     (source->metrics[m].with_clock ? partials[0] : 0));

		walk_cost(walk, node, m)->total_uncertainty +=
			builder_round(walk->builder, uncertainty_value(error));
		if (!function->open)
			uncertainty_add(&function->total[m], error);
		function->complete[m] +=
			(amount_calibrated(source_amount(source, m, total->columns)) - partial) *
			source->metrics[m].scale;
	}
}

static bool walk_call(struct walk *walk, const struct path *path, uint32_t parent, bool inside,
		      struct cost *sum);

static bool leads_to_focus(const struct walk *walk, const struct path *path)
{
	if (PATH_KEY_KIND(path->key) != PATH_CALL)
		return path->calls && leaves_is_selected(walk->builder, path);
	if (path->function->selected)
		return path_is_used(&walk->tally->tree, path);
	for (const struct path *child = path->child; child; child = child->sibling) {
		if (leads_to_focus(walk, child))
			return true;
	}
	return false;
}

/*
 * Adds what is under @path to @node, and adds its cost to @sum. Unless @inside, the path is
 * outside the focus, and is only searched for selected functions. These keep their user stacks.
 */
static bool walk_children(struct walk *walk, const struct path *path, uint32_t node, bool inside,
			  struct cost *sum)
{
	for (const struct path *child = path->child; child; child = child->sibling) {
		enum path_kind kind = PATH_KEY_KIND(child->key);
		bool done = true;

		if (!path_is_used(&walk->tally->tree, child))
			continue;
		if (kind == PATH_CALL && (inside || child->function->selected))
			done = walk_call(walk, child, node, true, sum);
		else if (kind == PATH_CALL && child->function->traits & TRAIT_USER)
			done = !leads_to_focus(walk, child) ||
			       walk_call(walk, child, node, false, sum);
		else if (kind == PATH_CALL)
			done = walk_children(walk, child, node, false, sum);
		else if (inside || leaves_is_selected(walk->builder, child))
			done = leaves_add(walk->source, walk->tally, walk->events, child, node);
		if (!done)
			return false;
	}
	return true;
}

static bool walk_call(struct walk *walk, const struct path *path, uint32_t parent, bool inside,
		      struct cost *sum)
{
	struct function_row *function = builder_list(walk->builder, path->function);
	unsigned int columns = walk->tally->tree.shape.columns;
	struct cost total = { 0 };
	uint32_t node;
	bool done;

	if (path->id % PATHS_BETWEEN_PAUSES == 0)
		pace_check();
	if (!function || !builder_node(walk->builder, parent, function, &node))
		return false;
	if (path->parent == walk->tally->tree.roots[ROOT_PATHLESS])
		walk->builder->profile.quality.pathless_calls += path->calls + path->incomplete;
	if (inside) {
		walk_self(walk, path, function, node);
		amounts_add(total.columns, path->self, columns);
		hooks_add(total.hooks, path->hooks);
	}

	function->open++;
	done = walk_children(walk, path, node, inside, &total);
	function->open--;
	walk_total(walk, path, function, node, &total);
	cost_add(sum, &total, columns);
	return done;
}

bool tree_add(struct source *source, const struct tally *tally, const struct event_table *events)
{
	struct walk walk = {
		.source = source, .builder = source->builder, .tally = tally, .events = events
	};
	const struct path *all = tally->tree.roots[ROOT_ALL];
	bool focus = tally->tree.shape.focus;
	struct cost total = { 0 };
	uint32_t node;
	struct function_row *function = builder_root(walk.builder, ROOT_ALL, &node);

	if (!function || !walk_children(&walk, all, node, !focus, &total))
		return false;
	walk_total(&walk, all, function, node, &total);
	walk.builder->profile.disturbed_ns +=
		(double)total.hooks[HOOK_EXIT] * source->disturbance[0] * source->tick_ns;

	/* The root's own cost is the sums of the events that no call surrounded. */
	if (focus || !path_has_self(&tally->tree, all))
		return true;
	function = builder_root(walk.builder, ROOT_OUTSIDE, &node);
	if (function)
		walk_self(&walk, all, function, node);
	return function;
}
