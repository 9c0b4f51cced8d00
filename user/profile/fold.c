// SPDX-License-Identifier: GPL-2.0-only
/* Adds a replayed trace's call tree to the draft, in the profile's metrics and whole numbers. */
#include <inttypes.h>
#include <stdio.h>

#include "profile/replay.h"

struct fold {
	struct replay *replay;
	struct draft *draft;
	/* What rounding has left over, for the next node: no subtree is then off by more than 1. */
	double calibrated_rest[PROFILE_MAX_METRICS], raw_rest[PROFILE_MAX_METRICS];
};

static int64_t fold_round(struct fold *fold, double value, double *rest)
{
	int64_t rounded = value ? draft_round(fold->draft, value + *rest) : 0;

	*rest += value - rounded;
	return rounded;
}

static struct profile_cost *fold_cost(const struct fold *fold, uint32_t node, unsigned int metric)
{
	return &fold->draft->costs.data[(size_t)node * fold->draft->profile.metric_count + metric];
}

static void doubt_add(struct doubt *sum, struct doubt doubt)
{
	sum->bias += doubt.bias;
	sum->variance += doubt.variance;
}

static void fold_self(struct fold *fold, const struct path *path, struct function *function,
		      uint32_t node)
{
	struct profile_stats *stats = &fold->draft->nodes.data[node].stats;
	struct replay *replay = fold->replay;

	stats->calls += path->calls;
	stats->incomplete += path->incomplete;
	stats->wall_ns += rows_ns(replay, path->wall);
	stats->sleeping_ns += rows_ns(replay, path->sleeping);
	stats->preempted_ns += rows_ns(replay, path->preempted);
	stats->self_hooks += paid_hooks(path->paid);
	stats->invalid |= rows_metric_mask(replay, path->invalid);
	if (function->row.kind != PROFILE_FUNCTION_ROOT)
		function->sums->hook_ns += (path->calls + path->incomplete) *
					   replay->pricing.call_ticks * replay->tick_ns;

	for (unsigned int m = 0; m < fold->draft->profile.metric_count; m++) {
		struct doubt doubt = pricing_doubt(replay, m, path->paid, paid_hooks(path->paid));
		struct charge self = path->self[replay->metrics[m].column];
		struct profile_cost *cost = fold_cost(fold, node, m);
		double scale = replay->metrics[m].scale;

		cost->self += fold_round(fold, charge_calibrated(self) * scale,
					 &fold->calibrated_rest[m]);
		cost->raw_self += fold_round(fold, charge_raw(self) * scale, &fold->raw_rest[m]);
		cost->self_uncertainty += draft_round(fold->draft, doubt_value(doubt));
		doubt_add(&function->sums->self[m], doubt);
	}
}

/* The totals themselves are summed from the rounded values, once all traces are in. */
static void fold_total(struct fold *fold, struct path *path, struct function *function,
		       uint32_t node, const struct bill *total)
{
	struct replay *replay = fold->replay;

	for (unsigned int m = 0; m < fold->draft->profile.metric_count; m++) {
		struct doubt doubt =
			pricing_doubt(replay, m, total->paid, path->calls + path->incomplete);
		unsigned int column = replay->metrics[m].column;
		double partial = fixed_value(path_partial(&replay->tree, path)[column]);

		fold_cost(fold, node, m)->total_uncertainty +=
			draft_round(fold->draft, doubt_value(doubt));
		if (!function->open)
			doubt_add(&function->sums->total[m], doubt);
		function->sums->complete[m] +=
			(charge_calibrated(total->columns[column]) - partial) *
			replay->metrics[m].scale;
	}
}

static bool fold_event(struct fold *fold, const struct path *path, uint32_t node)
{
	const char *name = fold->replay->events.events.data[PATH_KEY_ID(path->key)].name;
	struct tally *tally = draft_tally(fold->draft, &fold->draft->events, node, name);

	if (!tally)
		return false;
	tally->event.name = name;
	tally->event.count += path->calls;
	return true;
}

static bool fold_lock(struct fold *fold, const struct path *path, uint32_t node)
{
	const struct profile_lock *lock = &fold->replay->locks.data[PATH_KEY_ID(path->key)];
	int64_t longest = rows_ns(fold->replay, path->longest);
	struct tally *tally;
	char label[512];

	/* A static lock has another address after each boot. */
	snprintf(label, sizeof(label), "%s %" PRIx64 " %s", lock->kind,
		 lock->symbol ? 0 : lock->address, lock->symbol ?: "");
	tally = draft_tally(fold->draft, &fold->draft->locks, node, label);
	if (!tally)
		return false;
	if (!tally->lock.count)
		tally->lock = *lock;
	tally->lock.count += path->calls;
	tally->lock.wait_ns += rows_ns(fold->replay, path->wall);
	tally->lock.max_wait_ns = MAX(tally->lock.max_wait_ns, longest);
	return true;
}

static struct function *sample_function(const struct fold *fold, const struct path *path)
{
	return fold->draft->functions.by_id.data[PATH_KEY_ID(path->key)];
}

static bool fold_sample(struct fold *fold, const struct path *path, uint32_t node)
{
	struct function *function = sample_function(fold, path);
	struct tally *tally;
	char label[16];

	snprintf(label, sizeof(label), "%" PRIu32, function->row.id);
	tally = draft_tally(fold->draft, &fold->draft->samples, node, label);
	if (!tally || !draft_function_sums(fold->draft, function))
		return false;
	tally->sample.function = &function->row;
	tally->sample.count += path->calls;
	function->row.samples += path->calls;
	return true;
}

static bool fold_outside_node(struct fold *fold, uint32_t *node)
{
	return draft_node(fold->draft, 0, function_root(&fold->draft->functions, ROOT_OUTSIDE),
			  node);
}

/* Those that would be the root's go to [outside]. */
static bool fold_tally(struct fold *fold, const struct path *path, uint32_t node)
{
	if (!node && !fold_outside_node(fold, &node))
		return false;
	if (PATH_KEY_KIND(path->key) == PATH_EVENT)
		return fold_event(fold, path, node);
	if (PATH_KEY_KIND(path->key) == PATH_LOCK)
		return fold_lock(fold, path, node);
	return fold_sample(fold, path, node);
}

static bool fold_call(struct fold *fold, struct path *path, uint32_t parent, struct bill *sum);

/*
 * Folds what is under @path into @node, and adds its cost to @sum. Unless @inside, the path is
 * outside the focus, and is only searched for selected functions.
 */
static bool fold_children(struct fold *fold, struct path *path, uint32_t node, bool inside,
			  struct bill *sum)
{
	for (struct path *child = path->child; child; child = child->sibling) {
		enum path_kind kind = PATH_KEY_KIND(child->key);
		bool done = true;

		if (!child->used)
			continue;
		if (kind == PATH_CALL && (inside || child->function->row.selected))
			done = fold_call(fold, child, node, sum);
		else if (kind == PATH_CALL)
			done = fold_children(fold, child, node, false, sum);
		else if (inside ||
			 (kind == PATH_SAMPLE && sample_function(fold, child)->row.selected))
			done = fold_tally(fold, child, node);
		if (!done)
			return false;
	}
	return true;
}

static bool fold_call(struct fold *fold, struct path *path, uint32_t parent, struct bill *sum)
{
	struct function *function = path->function;
	unsigned int columns = fold->replay->columns;
	struct bill total = { 0 };
	uint32_t node;
	bool done;

	if (!draft_node(fold->draft, parent, function, &node))
		return false;
	if (path->parent == fold->replay->tree.roots[ROOT_PATHLESS])
		fold->replay->quality->pathless_calls += path->calls + path->incomplete;
	fold_self(fold, path, function, node);
	charges_add(total.columns, path->self, columns);
	paid_add(total.paid, path->paid);

	function->open++;
	done = fold_children(fold, path, node, true, &total);
	function->open--;
	fold_total(fold, path, function, node, &total);
	bill_add(sum, &total, columns);
	return done;
}

bool fold_tree(struct replay *replay)
{
	struct fold fold = { .replay = replay, .draft = replay->draft };
	struct path_tree *tree = &replay->tree;
	struct path *all = tree->roots[ROOT_ALL];
	struct bill total = { 0 };
	uint32_t node;

	path_mark_used(tree, all);
	if (!fold_children(&fold, all, 0, !tree->focus, &total))
		return false;
	fold_total(&fold, all, all->function, 0, &total);

	/* The root's own cost is the sums of the events that no call surrounded. */
	if (tree->focus || !path_has_self(tree, all))
		return true;
	if (!fold_outside_node(&fold, &node))
		return false;
	fold_self(&fold, all, function_root(tree->functions, ROOT_OUTSIDE), node);
	return true;
}
