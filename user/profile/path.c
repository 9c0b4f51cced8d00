// SPDX-License-Identifier: GPL-2.0-only
/* Grows the replay's call tree, and moves subtrees within it. */
#include "profile/path.h"

#include <string.h>

static uint64_t child_key(const struct path *parent, uint32_t key)
{
	return (uint64_t)parent->id << 32 | key;
}

static struct path *path_new(struct path_tree *tree)
{
	size_t bytes =
		sizeof(struct path) + tree->columns * (sizeof(struct charge) + sizeof(uint64_t));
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

static void path_name(struct path_tree *tree, struct path *path, struct function *function,
		      bool inside)
{
	path->function = function;
	path->key = PATH_KEY(PATH_CALL, function->row.id);
	path->outer = function->traits & TRAIT_VMLINUX ? OVERHEAD_OUTER_VMLINUX : OVERHEAD_OUTER;
	path->inside = inside || function->row.selected;
	if (!tree->no_histograms && (path->inside || !tree->focus)) {
		path->histogram = function_histogram(tree->functions, function);
		tree->failed |= !path->histogram;
	}
}

struct path *path_child(struct path_tree *tree, struct path *parent, uint32_t key)
{
	union map_value *value = map_find(&tree->children, child_key(parent, key));
	struct path *pathless = tree->roots[ROOT_PATHLESS], *path;

	if (value)
		return value->pointer;
	if (tree->live >= PATHS_MOST && parent != pathless)
		return path_child(tree, pathless, key);

	path = path_new(tree);
	if (!path)
		return pathless;
	path->key = key;
	if (PATH_KEY_KIND(key) == PATH_CALL)
		path_name(tree, path, tree->functions->by_id.data[PATH_KEY_ID(key)],
			  parent->inside);
	return path_link(tree, path, parent) ? path : pathless;
}

struct path *path_new_loose(struct path_tree *tree)
{
	return tree->live < PATHS_MOST ? path_new(tree) : NULL;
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

void path_attach(struct path_tree *tree, struct path *loose, struct function *function,
		 struct path *parent)
{
	path_name(tree, loose, function, parent->inside);
	path_graft(tree, loose, parent);
}

void path_merge(struct path_tree *tree, struct path *loose, struct path *into)
{
	into->calls += loose->calls;
	into->incomplete += loose->incomplete;
	into->wall += loose->wall;
	into->sleeping += loose->sleeping;
	into->preempted += loose->preempted;
	into->longest = MAX(into->longest, loose->longest);
	into->invalid |= loose->invalid;
	paid_add(into->paid, loose->paid);
	charges_add(into->self, loose->self, tree->columns);
	for (unsigned int column = 0; column < tree->columns; column++)
		path_partial(tree, into)[column] += path_partial(tree, loose)[column];

	for (struct path *child = loose->child, *sibling; child; child = sibling) {
		sibling = child->sibling;
		map_remove(&tree->children, child_key(loose, child->key));
		path_graft(tree, child, into);
	}
	path_free(tree, loose);
}

bool path_has_self(const struct path_tree *tree, const struct path *path)
{
	for (unsigned int column = 0; column < tree->columns; column++) {
		if (path->self[column].raw || path->self[column].overhead)
			return true;
	}
	return false;
}

bool path_mark_used(const struct path_tree *tree, struct path *path)
{
	path->used = path->calls || path->incomplete || path_has_self(tree, path);
	for (struct path *child = path->child; child; child = child->sibling)
		path->used |= path_mark_used(tree, child);
	return path->used;
}

bool path_tree_init(struct path_tree *tree, struct function_table *functions, unsigned int columns,
		    bool focus)
{
	struct path *all;

	*tree = (struct path_tree){ .functions = functions, .columns = columns, .focus = focus };
	all = path_new(tree);
	if (!all)
		return false;
	all->function = function_root(functions, ROOT_ALL);
	for (enum root root = 0; root < ARRAY_SIZE(tree->roots); root++) {
		tree->roots[root] = root == ROOT_ALL || root == ROOT_OUTSIDE ?
					    all :
					    path_child(tree, all, PATH_KEY(PATH_CALL, root));
	}
	return !tree->failed;
}

void path_tree_release(struct path_tree *tree)
{
	map_free(&tree->children);
	arena_free(&tree->arena);
}
