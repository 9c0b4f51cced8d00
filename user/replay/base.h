/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The frames that are no calls: the bottom of a stack, and the root of each interrupt.
 *
 * Where a task's records begin, it may be inside calls whose entries were not seen. So its bottom
 * frame starts out unnamed, and it and its callees are summed in a subtree that hangs nowhere. An
 * exit without an entry names that subtree's root, and a new unnamed path takes it as a child. When
 * no unseen call can be left, the base is settled: its subtree is merged into the shared tree.
 *
 *	records:   >g <g           <read              <sys_read, at depth 0
 *
 *	           ?               ?                  [all]
 *	           `- g            `- read            `- sys_read
 *	                              `- g               `- read
 *	                                                    `- g
 */
#ifndef LPROF_REPLAY_BASE_H
#define LPROF_REPLAY_BASE_H

#include <lprof/unwind.h>

#include "replay/engine.h"

/* The deepest that a path can be: a full stack, under unseen calls and a user stack. */
#define BASE_MOST_CALLS_NAMED 255
#define PATH_MOST_DEPTH (LPROF_MAX_USER_FRAMES + STACK_MOST_FRAMES + BASE_MOST_CALLS_NAMED + 4)

/* Starts an empty stack, on which any number of unseen calls may be open. */
void base_restart(struct engine *engine, struct task *task, uint64_t time);
void base_open_root(struct engine *engine, struct task *task, enum root level, uint32_t flags,
		    uint64_t time);
/* The unnamed base on top turns out to have been a call of @function with @flags, which has ended. */
void base_name_call(struct engine *engine, struct task *task, const struct function *function,
		    uint32_t flags, uint64_t time);
/* The base on top turns out to stand for no more calls. */
void base_settle(struct engine *engine, struct task *task);

/* Where a base's calls belong in the shared tree. */
static inline struct path *base_home(const struct engine *engine, const struct task *task,
				     const struct frame *base)
{
	struct path_tree *tree = &engine->tally->tree;

	if (base > task->frames)
		return tree->roots[base->level];
	return task->idle ? tree->roots[ROOT_IDLE] : path_of_user_stack(tree, task->user_stack);
}

#endif
