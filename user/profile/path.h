/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The call tree of the trace that is being replayed.
 *
 * Events, lock waits and samples are counted in leaves of the same tree, so that they follow
 * their call path when it is moved under a caller whose entry was lost.
 */
#ifndef LPROF_PROFILE_PATH_H
#define LPROF_PROFILE_PATH_H

#include "profile/charge.h"
#include "profile/function.h"

/* Further calls are filed under [too many paths], by function alone. */
#define PATHS_MOST (1U << 20)

/* A path's key tells it from its siblings: a kind, and an id of that kind. */
enum path_kind {
	PATH_CALL, /* a function's id */
	PATH_SAMPLE, /* the same */
	PATH_EVENT, /* an index into the event table */
	PATH_LOCK, /* an index into the lock table */
};

#define PATH_KEY(kind, id) ((uint32_t)(id) << 2 | (kind))
#define PATH_KEY_KIND(key) ((enum path_kind)((key)&3))
#define PATH_KEY_ID(key) ((key) >> 2)

struct path {
	struct path *parent, *child, *sibling;
	struct function *function; /* NULL unless it is a call whose function is known */
	uint32_t id, key;
	uint16_t invalid; /* a bit per column */
	bool inside; /* it or an ancestor is a selected function */
	bool used; /* see path_mark_used() */
	uint64_t incomplete, sleeping, preempted;
	uint64_t longest; /* a lock's */

	/*
	 * The rest is what a plain call touches. Code repeats itself, so the callee entered first
	 * and the sibling entered next on the last visit are good guesses for this one.
	 */
	uint32_t what; /* the hook site that a guess of this path stands for */
	uint32_t outer; /* the enum overhead_kind of its entry */
	struct path *first, *next;
	struct histogram *histogram; /* NULL if its calls are not to be in one */
	uint64_t calls, wall; /* or, for the other kinds, the count and the wait */
	uint64_t paid[PAID_KINDS];
	struct charge self[]; /* by column, and followed by path_partial() */
};

struct path_tree {
	struct function_table *functions;
	unsigned int columns;
	bool focus;
	bool no_histograms;
	bool failed; /* memory ran out, and some calls were filed as pathless for that reason */
	struct path *roots[ROOT_PATHLESS + 1]; /* ROOT_ALL stands in for ROOT_OUTSIDE */
	struct map children;
	struct arena arena;
	struct path *spare;
	uint32_t allocated, live;
};

/* By column, the net totals of the incomplete calls. */
static inline uint64_t *path_partial(const struct path_tree *tree, struct path *path)
{
	return (uint64_t *)&path->self[tree->columns];
}

bool path_tree_init(struct path_tree *tree, struct function_table *functions, unsigned int columns,
		    bool focus);
void path_tree_release(struct path_tree *tree);

/* Finds or adds a child. It is never NULL, but may have another parent at the limit. */
struct path *path_child(struct path_tree *tree, struct path *parent, uint32_t key);

/* A path without parent or function, for a caller that is not known yet. NULL at the limit. */
struct path *path_new_loose(struct path_tree *tree);
/* Says which function a loose path is, and makes it @parent's child or merges it with that. */
void path_attach(struct path_tree *tree, struct path *loose, struct function *function,
		 struct path *parent);
/* Adds a loose path's values and descendants to @into, and frees it. */
void path_merge(struct path_tree *tree, struct path *loose, struct path *into);

/* Sets "used" on each path that holds something or has a descendant that does. */
bool path_mark_used(const struct path_tree *tree, struct path *path);
bool path_has_self(const struct path_tree *tree, const struct path *path);

#endif
