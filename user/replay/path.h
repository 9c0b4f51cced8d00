/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A tally's call tree. A path is one node of it.
 *
 * Events, lock waits and samples are counted in leaves of the same tree, so that they follow
 * their call path when it is moved under a caller whose entry was lost.
 */
#ifndef LPROF_REPLAY_PATH_H
#define LPROF_REPLAY_PATH_H

#include "replay/backtrace.h"
#include "replay/cost.h"
#include "replay/function.h"
#include "replay/histogram.h"
#include "replay/off_cpu.h"

/* Further calls are filed under [too many paths], by function alone. */
#define PATHS_MOST (1U << 20)

/* A walk over a tree gives a paced thread (base/pace.h) the chance to pause about this often. */
#define PATHS_BETWEEN_PAUSES 256

/* A path's key tells it from its siblings: a kind, and an id of that kind. */
enum path_kind {
	PATH_CALL, /* a function's id */
	PATH_SAMPLE, /* a spot's id */
	PATH_EVENT, /* an index into the event table */
	PATH_LOCK, /* an index into the lock table */
};

#define PATH_KEY(kind, id) ((uint32_t)(id) << 2 | (kind))
#define PATH_KEY_KIND(key) ((enum path_kind)((key)&3))
#define PATH_KEY_ID(key) ((key) >> 2)

struct path {
	struct path *parent, *child, *sibling;
	const struct function *function; /* NULL unless it is a call whose function is known */
	uint32_t id, key;
	uint16_t invalid; /* a bit per column */
	bool inside; /* it or an ancestor is a selected function */
	bool was_open; /* at either end of the present period; see period.h */
	int32_t opened; /* how many more of its calls are open at the end than at the start */
	uint64_t incomplete;
	struct off_cpu off; /* like wall, with that of its callees */
	uint64_t resumed; /* of its calls: those that began in an earlier file */
	uint64_t longest; /* a lock's */
	struct path *successor; /* while the tally is taken: the same path in the next one */

	/*
	 * The rest is what a plain call touches. Code repeats itself, so the callee entered first
	 * and the sibling entered next on the last visit are good guesses for this one.
	 */
	uint32_t what; /* the hook site that a guess of this path stands for */
	uint32_t outer; /* the enum overhead_kind of its entry */
	struct path *first, *next;
	struct histogram *histogram; /* NULL if its calls are not to be in one */
	uint64_t calls, wall; /* or, for the other kinds, the count and the wait */
	uint64_t hooks[HOOK_KINDS];
	struct amount self[]; /* by column, and followed by path_partial() */
};

/* What all the trees of one replay have in common. */
struct tree_shape {
	const struct function_table *functions;
	unsigned int columns;
	bool histograms;
	bool focus; /* only the selected functions and their callees get histograms */
};

struct path_tree {
	struct tree_shape shape;
	bool failed; /* memory ran out, and some calls were filed as pathless for that reason */
	struct path *roots[ROOT_PATHLESS + 1]; /* ROOT_ALL stands in for ROOT_OUTSIDE */
	struct map children;
	struct map user_paths; /* by the id of a backtrace */
	VEC(struct histogram *) histograms; /* by function id; may be short, or hold NULL */
	struct arena arena;
	struct path *spare;
	uint32_t allocated, live;
};

/* By column, the part of the path's net total that belongs to none of its complete calls. */
static inline uint64_t *path_partial(const struct path_tree *tree, const struct path *path)
{
	return (uint64_t *)&path->self[tree->shape.columns];
}

/* Release it even if this returns false, for lack of memory. */
bool path_tree_init(struct path_tree *tree, const struct tree_shape *shape);
void path_tree_release(struct path_tree *tree);

static inline bool path_tree_is_full(const struct path_tree *tree)
{
	return tree->live >= PATHS_MOST;
}

/* Finds or adds a function's histogram. NULL when out of memory. */
struct histogram *path_tree_histogram(struct path_tree *tree, uint32_t function_id);

/* Finds or adds a child. It is never NULL, but may have another parent at the limit. */
struct path *path_child(struct path_tree *tree, struct path *parent, uint32_t key);

/* Finds or adds the path of a user stack, which is the root if @stack is NULL. */
struct path *path_of_user_stack(struct path_tree *tree, const struct backtrace *stack);

/* A path without parent or function, for a caller that is not known yet. NULL without memory. */
struct path *path_new_unnamed(struct path_tree *tree);
/* Says which function an unnamed path is, and makes it @parent's child or merges it with that. */
void path_attach(struct path_tree *tree, struct path *unnamed, const struct function *function,
		 struct path *parent);
/* Adds an unnamed path's values and descendants to @into, and frees it. */
void path_merge(struct path_tree *tree, struct path *unnamed, struct path *into);

/* Adds the values of one path, which may be another tree's, but not its descendants. */
void path_add(const struct path_tree *tree, struct path *into, const struct path *from);

/* Whether it or a descendant holds anything. */
bool path_is_used(const struct path_tree *tree, const struct path *path);
bool path_has_self(const struct path_tree *tree, const struct path *path);

#endif
