// SPDX-License-Identifier: GPL-2.0-only
/*
 * Lays the older tree over the newer, a level at a time. An older path whose function the caller
 * no longer calls is a stray. It goes under a new callee that calls that function; or, if its own
 * callees have turned up, they take its place; or else it is gone.
 */
#include "compare/tree.h"

#include <math.h>

#include "compare/moves.h"

/* Through so many levels of one-sided functions is a callee looked for. */
#define MOST_BYPASSED 3

struct aligner {
	struct diff_tree *tree;
	struct pairs *pairs;
	const struct runs *runs;
};

/* Where the newer side has a function's cost that no older path accounts for yet. */
struct opening {
	struct branch *branch;
	double total;
};

struct openings {
	struct map by_pair;
	struct arena arena;
};

static struct branch *branch_find(const struct level *level, const struct pair *pair)
{
	union map_value *value = map_find(&level->by_pair, (uintptr_t)pair);

	return value ? value->pointer : NULL;
}

static struct branch *branch_get(struct aligner *aligner, struct level *level, struct pair *pair)
{
	union map_value *value = map_insert(&level->by_pair, (uintptr_t)pair, NULL);
	struct branch *branch;
	struct diff_node *node;

	if (!value || value->pointer)
		return value ? value->pointer : NULL;
	node = arena_alloc(&aligner->tree->arena, sizeof(*node));
	branch = node ? calloc(1, sizeof(*branch)) : NULL;
	if (!branch || !vec_add(&level->branches, branch)) {
		free(branch);
		return NULL;
	}
	node->pair = pair;
	node->parent = level->caller->node;
	node->depth = node->parent->depth + 1;
	node->index = aligner->tree->node_count++;
	branch->node = node;
	return value->pointer = branch;
}

static void node_add(const struct level *level, struct diff_node *node, int side,
		     const struct profile_node *path)
{
	node->present[side] = true;
	node->counted[side] = !(path->stats.basis & PROFILE_UNCOUNTED);
	node->self[side] += level_cost(level, side, path, false);
	node->calls[side] +=
		(double)path->stats.calls / (double)level->pairs->profile[side]->source_count;
}

static void branch_count(const struct aligner *aligner, struct branch *branch,
			 const struct profile_node *path)
{
	const struct measure *total = &aligner->runs[BEFORE].nodes[path->index];

	branch->before.value += total->value;
	branch->before.squares += total->squares;
	branch->before.bias += total->bias;
}

static bool add_callees(node_vec *paths, const struct profile_node *caller)
{
	for (const struct profile_node *child = caller->child; child; child = child->sibling) {
		if (!vec_add(paths, child))
			return false;
	}
	return true;
}

static bool attach(struct aligner *aligner, struct level *level, const struct profile_node *path)
{
	struct branch *branch = branch_get(aligner, level, level_pair(level, BEFORE, path));

	if (!branch)
		return false;
	node_add(level, branch->node, BEFORE, path);
	branch_count(aligner, branch, path);
	return add_callees(&branch->callees, path);
}

/* Notes @path as a place for strays, and what is @levels further down. The largest place wins. */
static bool openings_add(struct openings *openings, const struct level *level,
			 struct branch *branch, const struct profile_node *path,
			 unsigned int levels)
{
	double total = level_cost(level, AFTER, path, true) * level->scale;
	union map_value *value =
		map_insert(&openings->by_pair, (uintptr_t)level_pair(level, AFTER, path), NULL);
	struct opening *opening;

	if (value && !value->pointer)
		value->pointer = arena_alloc(&openings->arena, sizeof(*opening));
	if (!value || !value->pointer)
		return false;
	opening = value->pointer;
	total -= branch->before.value;
	if (!opening->branch || total > opening->total)
		*opening = (struct opening){ branch, total };
	for (path = levels ? path->child : NULL; path; path = path->sibling) {
		if (!openings_add(openings, level, branch, path, levels - 1))
			return false;
	}
	return true;
}

static const struct opening *opening_for(const struct openings *openings, const struct level *level,
					 const struct profile_node *path)
{
	union map_value *value =
		map_find(&openings->by_pair, (uintptr_t)level_pair(level, BEFORE, path));

	return value ? value->pointer : NULL;
}

/* How much of the cost of a stray's callees the newer side has room for. */
static double turned_up(const struct openings *openings, const struct level *level,
			const struct profile_node *stray, unsigned int levels)
{
	double sum = 0;

	for (const struct profile_node *path = stray->child; path && levels; path = path->sibling) {
		const struct opening *opening = opening_for(openings, level, path);
		double below = opening ? 0 : turned_up(openings, level, path, levels - 1);

		if (opening)
			sum += fmax(fmin(level_cost(level, BEFORE, path, true), opening->total), 0);
		else if (below > 0)
			sum += below + level_cost(level, BEFORE, path, false);
	}
	return sum;
}

/* No compiler has put a root or a user function between two of the kernel's, or taken one out. */
static bool is_fixed(const struct profile_node *path)
{
	return !profile_is_kernels(path->function);
}

/* May add further strays. */
static bool place_stray(struct aligner *aligner, struct level *level,
			const struct openings *openings, const struct profile_node *stray,
			node_vec *strays)
{
	const struct opening *opening = opening_for(openings, level, stray);
	struct branch *branch = branch_find(level, level_pair(level, BEFORE, stray));
	double callees =
		level_cost(level, BEFORE, stray, true) - level_cost(level, BEFORE, stray, false);

	if ((branch && branch->after) || is_fixed(stray))
		return attach(aligner, level, stray);
	if (opening) {
		opening->branch->node->bypassed = true;
		branch_count(aligner, opening->branch, stray);
		return vec_add(&opening->branch->callees, stray);
	}
	if (callees <= 0 || turned_up(openings, level, stray, MOST_BYPASSED) < callees / 2)
		return attach(aligner, level, stray);

	branch = branch_get(aligner, level, level_pair(level, BEFORE, stray));
	if (!branch)
		return false;
	node_add(level, branch->node, BEFORE, stray);
	branch->node->bypassed = true;
	return add_callees(strays, stray);
}

static bool place_strays(struct aligner *aligner, struct level *level, node_vec *strays)
{
	struct openings openings = { 0 };
	bool good = true;

	for (size_t i = 0; good && i < level->branches.len; i++) {
		struct branch *branch = level->branches.data[i];
		bool is_new = !branch->node->present[BEFORE] && !is_fixed(branch->after);

		good = openings_add(&openings, level, branch, branch->after,
				    is_new ? MOST_BYPASSED : 0);
	}
	for (size_t i = 0; good && i < strays->len; i++)
		good = place_stray(aligner, level, &openings, strays->data[i], strays);
	map_free(&openings.by_pair);
	arena_free(&openings.arena);
	return good;
}

static bool level_fill(struct aligner *aligner, struct level *level)
{
	const struct branch *caller = level->caller;
	const struct profile_node *path = caller->after ? caller->after->child : NULL;
	node_vec strays = { 0 };
	bool good = true;

	for (; path; path = path->sibling) {
		struct branch *branch = branch_get(aligner, level, level_pair(level, AFTER, path));

		if (!branch)
			return false;
		branch->after = path;
		node_add(level, branch->node, AFTER, path);
	}
	for (size_t i = 0; good && i < caller->callees.len; i++) {
		path = caller->callees.data[i];
		if (branch_find(level, level_pair(level, BEFORE, path)))
			good = attach(aligner, level, path);
		else
			good = vec_add(&strays, path);
	}
	good = good && (!strays.len || place_strays(aligner, level, &strays));
	vec_free(&strays);
	return good;
}

static int compare_changes(const void *left, const void *right)
{
	const struct diff_node *a = (*(struct branch *const *)left)->node;
	const struct diff_node *b = (*(struct branch *const *)right)->node;

	return COMPARE(fabs(b->total[AFTER] - b->total[BEFORE]), fabs(a->total[AFTER] - a->total[BEFORE])) ?:
		       COMPARE(a->index, b->index);
}

static void level_finish(const struct aligner *aligner, struct level *level)
{
	const struct branch *caller = level->caller;
	struct measure before = caller->before, after = { 0 };
	struct diff_node *node = caller->node, **link = &node->child;

	node->total[BEFORE] = node->self[BEFORE];
	node->total[AFTER] = node->self[AFTER];
	vec_sort(&level->branches, compare_changes);
	vec_for_each(branch, &level->branches) {
		*link = (*branch)->node;
		node->total[BEFORE] += (*link)->total[BEFORE];
		node->total[AFTER] += (*link)->total[AFTER];
		link = &(*link)->sibling;
	}
	if (caller->after)
		after = aligner->runs[AFTER].nodes[caller->after->index];
	before.runs = aligner->pairs->profile[BEFORE]->source_count;
	after.runs = aligner->pairs->profile[AFTER]->source_count;
	node->uncertainty = measure_uncertainty(&before, &after, USUAL_CHANCE);
}

static bool align(struct aligner *aligner, const struct branch *caller, double scale)
{
	const struct diff_node *node = caller->node;
	struct level level = { .pairs = aligner->pairs, .caller = caller, .scale = scale };
	bool good;

	if (node->calls[BEFORE] > 0 && node->calls[AFTER] > 0)
		level.scale = node->calls[BEFORE] / node->calls[AFTER];
	good = level_fill(aligner, &level);
	map_free(&level.by_pair);
	if (good)
		moves_find(&level);
	vec_for_each(branch, &level.branches)
		good = good && align(aligner, *branch, level.scale);
	if (good)
		level_finish(aligner, &level);
	vec_for_each(branch, &level.branches) {
		vec_free(&(*branch)->callees);
		free(*branch);
	}
	vec_free(&level.branches);
	return good;
}

bool diff_tree_build(struct diff_tree *tree, struct pairs *pairs, const struct runs *runs)
{
	struct aligner aligner = { .tree = tree, .pairs = pairs, .runs = runs };
	struct branch all = { .after = pairs->profile[AFTER]->root };
	const struct level top = { .pairs = pairs };
	bool good;

	diff_tree_release(tree);
	vec_for_each(pair, &pairs->list) {
		pair->moved = pair->hosted = 0;
		pair->host = NULL;
	}
	all.node = tree->root = arena_alloc(&tree->arena, sizeof(*tree->root));
	if (!all.node)
		return false;
	tree->node_count = 1;
	all.node->pair = level_pair(&top, AFTER, all.after);
	node_add(&top, all.node, BEFORE, pairs->profile[BEFORE]->root);
	node_add(&top, all.node, AFTER, all.after);
	branch_count(&aligner, &all, pairs->profile[BEFORE]->root);
	good = add_callees(&all.callees, pairs->profile[BEFORE]->root) && align(&aligner, &all, 1);
	vec_free(&all.callees);
	return good;
}

void diff_tree_release(struct diff_tree *tree)
{
	arena_free(&tree->arena);
	*tree = (struct diff_tree){ 0 };
}
