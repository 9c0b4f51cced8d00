// SPDX-License-Identifier: GPL-2.0-only
/* Starts, names and settles the frames that calls stand on. */
#include "replay/base.h"

#include <string.h>

#include "replay/account.h"
#include "replay/frame.h"

/*
 * Gives the base a subtree of its own. It stays in the shared tree at the limit of paths, and where
 * the callers that matter are those of the samples.
 */
static void base_detach(struct engine *engine, struct frame *base)
{
	struct path_tree *tree = &engine->tally->tree;
	bool stays = path_tree_is_full(tree) || engine->config.sampled;
	struct path *unnamed = stays ? NULL : path_new_unnamed(tree);

	base->flags &= ~FRAME_UNNAMED;
	if (!unnamed)
		return;
	unnamed->inside = base->path->inside;
	base->path = unnamed;
	base->guess = &unnamed->first;
	base->flags |= FRAME_UNNAMED;
}

void base_restart(struct engine *engine, struct task *task, uint64_t time)
{
	struct frame *bottom = task->frames;

	bottom->level = ROOT_ALL;
	bottom->calls_named = 0;
	task->user_stack = NULL;
	frame_start(engine, task, base_home(engine, task, bottom), FRAME_BASE | FRAME_CUT, time);
	base_detach(engine, bottom);
}

void base_open_root(struct engine *engine, struct task *task, enum root level, uint32_t flags,
		    uint64_t time)
{
	struct frame *root = frame_open(engine, task, engine->tally->tree.roots[level],
					flags | FRAME_BASE, time);

	if (!root)
		return;
	root->level = level;
	root->calls_named = 0;
	root->outer_base = task->base;
	task->base = root - task->frames;
	if (flags & FRAME_UNNAMED)
		base_detach(engine, root);
}

/* The bottom frame's own segments were not a function's after all. */
static void bottom_forget_self(struct engine *engine, struct task *task)
{
	struct path *path = task->frames->path;

	for (unsigned int column = 0; column < engine->columns; column++) {
		if (engine_sums_field(engine, column))
			continue;
		task->net[column] -= amount_net(path->self[column]);
		path->self[column] = (struct amount){ 0 };
		if (task->details)
			task->details->self.columns[column] = (struct amount){ 0 };
	}
	memset(path->hooks, 0, sizeof(path->hooks));
	path->invalid = 0;
	account_drop_provisional(engine, task);
}

void base_settle(struct engine *engine, struct task *task)
{
	struct frame *base = task->top;
	struct path *home = base_home(engine, task, base);

	if (!(base->flags & FRAME_UNNAMED))
		return;
	if (base == task->frames) {
		bottom_forget_self(engine, task);
		base->path->off = (struct off_cpu){ 0 };
	}
	path_merge(&engine->tally->tree, base->path, home);
	base->path = home;
	base->guess = &home->first;
	base->flags &= ~FRAME_UNNAMED;
}

void base_name_call(struct engine *engine, struct task *task, const struct function *function,
		    uint32_t flags, uint64_t time)
{
	struct frame *base = task->top;
	struct path *named = base->path;
	bool bottom = base == task->frames;
	/* If this ends an interrupt, all that has run since the records began was in it. */
	bool interrupt = bottom && function->traits & TRAIT_IRQ_EXIT;

	if (bottom && task->idle && function->traits & TRAIT_WAITS)
		bottom_forget_self(engine, task);
	else if (bottom)
		account_confirm_provisional(engine, task, interrupt ? OWNER_HARDIRQ : OWNER_KERNEL);
	base->flags |= FRAME_CUT | flags;
	frame_count(engine, task, function, time);
	base->flags &= ~flags;
	if (task->values)
		task->values[base - task->frames] = (struct frame_values){ 0 };
	if (interrupt) {
		path_attach(&engine->tally->tree, named, function,
			    engine->tally->tree.roots[ROOT_HARDIRQ]);
		base_restart(engine, task, time);
		return;
	}

	base->path = base_home(engine, task, base);
	base->flags &= ~FRAME_UNNAMED;
	if (base->calls_named < BASE_MOST_CALLS_NAMED) {
		base->calls_named++;
		base_detach(engine, base);
	}
	base->guess = &base->path->first;
	if (base->flags & FRAME_UNNAMED)
		base->path->off = named->off;
	path_attach(&engine->tally->tree, named, function, base->path);
	if (task->details) {
		struct frame_detail *detail = &task->details[base - task->frames];

		cost_add(&detail->callees, &detail->self, engine->columns);
		detail->self = (struct cost){ 0 };
	}
}
