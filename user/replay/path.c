// SPDX-License-Identifier: GPL-2.0-only
/* Grows the replay's call tree, and moves subtrees within it. */
#include "replay/path.h"

#include <string.h>

static uint64_t child_key(const struct path *parent, uint32_t key)
{
	return (uint64_t)parent->id << 32 | key;
}

static struct path *path_new(struct path_tree *tree)
{
	size_t bytes = sizeof(struct path) +
		       tree->shape.columns * (sizeof(struct amount) + sizeof(uint64_t));
	struct path *path = tree->spare;
	uint32_t id = path ? path->id : tree->allocated++;

	if (path) {
		tree->spare = path->sibling;
		memset(path, 0, bytes);
	} else {
		path = arena_alloc(&tree->arena, bytes);
	}
	if (!path) {
		tree->failed = true;
		return NULL;
	}
	path->id = id;
	tree->live++;
	return path;
}

static void path_free(struct path_tree *tree, struct path *path)
{
	path->parent = NULL;
	path->sibling = tree->spare;
	tree->spare = path;
	tree->live--;
}

/* An earlier entry's guess may lead to a former sibling, so it is forgotten. */
static bool path_link(struct path_tree *tree, struct path *path, struct path *parent)
{
	union map_value *value = map_insert(&tree->children, child_key(parent, path->key), NULL);

	if (!value) {
		tree->failed = true;
		return false;
	}
	value->pointer = path;
	path->parent = parent;
	path->sibling = parent->child;
	path->next = NULL;
	parent->child = path;
	return true;
}

struct histogram *path_tree_histogram(struct path_tree *tree, uint32_t function_id)
{
	struct histogram **histogram;

	if (function_id >= tree->histograms.len &&
	    !vec_extend(&tree->histograms, function_id + 1 - tree->histograms.len))
		return NULL;
	histogram = &tree->histograms.data[function_id];
	if (!*histogram)
		*histogram = calloc(1, sizeof(**histogram));
	return *histogram;
}

static void path_name(struct path_tree *tree, struct path *path, const struct function *function,
		      bool inside)
{
	path->function = function;
	path->key = PATH_KEY(PATH_CALL, function->id);
	path->outer = function->traits & TRAIT_VMLINUX ? OVERHEAD_OUTER_VMLINUX : OVERHEAD_OUTER;
	path->inside = inside || function->selected;
	if (tree->shape.histograms && (path->inside || !tree->shape.focus) &&
	    !(function->traits & TRAIT_USER)) {
		path->histogram = path_tree_histogram(tree, function->id);
		tree->failed |= !path->histogram;
	}
}

struct path *path_child(struct path_tree *tree, struct path *parent, uint32_t key)
{
	union map_value *value = map_find(&tree->children, child_key(parent, key));
	struct path *pathless = tree->roots[ROOT_PATHLESS], *path;

	if (value)
		return value->pointer;
	if (path_tree_is_full(tree) && parent != pathless)
		return path_child(tree, pathless, key);

	path = path_new(tree);
	if (!path)
		return pathless;
	path->key = key;
	if (PATH_KEY_KIND(key) == PATH_CALL)
		path_name(tree, path, tree->shape.functions->by_id.data[PATH_KEY_ID(key)],
			  parent->inside);
	return path_link(tree, path, parent) ? path : pathless;
}

struct path *path_of_user_stack(struct path_tree *tree, const struct backtrace *stack)
{
	union map_value *value = stack ? map_find(&tree->user_paths, stack->id) : NULL;
	struct path *path;

	if (!stack)
		return tree->roots[ROOT_ALL];
	if (value)
		return value->pointer;
	path = path_child(tree, path_of_user_stack(tree, stack->caller),
			  PATH_KEY(PATH_CALL, stack->function->id));
	value = map_insert(&tree->user_paths, stack->id, NULL);
	if (value)
		value->pointer = path;
	return path;
}

struct path *path_new_unnamed(struct path_tree *tree)
{
	return path_new(tree);
}

/* Has @path, which no parent lists, become or join the child of @parent with its key. */
static void path_graft(struct path_tree *tree, struct path *path, struct path *parent)
{
	union map_value *twin = map_find(&tree->children, child_key(parent, path->key));

	if (twin)
		path_merge(tree, path, twin->pointer);
	else
		path_link(tree, path, parent);
}

void path_attach(struct path_tree *tree, struct path *unnamed, const struct function *function,
		 struct path *parent)
{
	path_name(tree, unnamed, function, parent->inside);
	path_graft(tree, unnamed, parent);
}

void path_add(const struct path_tree *tree, struct path *into, const struct path *from)
{
	into->calls += from->calls;
	into->incomplete += from->incomplete;
	into->resumed += from->resumed;
	into->wall += from->wall;
	off_cpu_add(&into->off, &from->off);
	into->longest = MAX(into->longest, from->longest);
	into->invalid |= from->invalid;
	hooks_add(into->hooks, from->hooks);
	amounts_add(into->self, from->self, tree->shape.columns);
	for (unsigned int column = 0; column < tree->shape.columns; column++)
		path_partial(tree, into)[column] += path_partial(tree, from)[column];
}

void path_merge(struct path_tree *tree, struct path *unnamed, struct path *into)
{
	path_add(tree, into, unnamed);
	for (struct path *child = unnamed->child, *sibling; child; child = sibling) {
		sibling = child->sibling;
		map_remove(&tree->children, child_key(unnamed, child->key));
		path_graft(tree, child, into);
	}
	path_free(tree, unnamed);
}

bool path_has_self(const struct path_tree *tree, const struct path *path)
{
	for (unsigned int column = 0; column < tree->shape.columns; column++) {
		if (path->self[column].raw || path->self[column].overhead)
			return true;
	}
	return false;
}

bool path_is_used(const struct path_tree *tree, const struct path *path)
{
	bool used = path->calls || path->incomplete || path_has_self(tree, path);

	for (const struct path *child = path->child; child && !used; child = child->sibling)
		used = path_is_used(tree, child);
	return used;
}

bool path_tree_init(struct path_tree *tree, const struct tree_shape *shape)
{
	struct path *all;

	*tree = (struct path_tree){ .shape = *shape };
	all = path_new(tree);
	if (!all)
		return false;
	all->function = function_root(shape->functions, ROOT_ALL);
	for (enum root root = 0; root < ARRAY_SIZE(tree->roots); root++) {
		tree->roots[root] = root == ROOT_ALL || root == ROOT_OUTSIDE ?
					    all :
					    path_child(tree, all, PATH_KEY(PATH_CALL, root));
	}
	return !tree->failed;
}

void path_tree_release(struct path_tree *tree)
{
	vec_for_each(histogram, &tree->histograms)
		histogram_free(*histogram);
	vec_free(&tree->histograms);
	map_free(&tree->children);
	map_free(&tree->user_paths);
	arena_free(&tree->arena);
}
