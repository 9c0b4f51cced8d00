// SPDX-License-Identifier: GPL-2.0-only
/*
 * Opens and closes the frames of a task's stack.
 *
 * Where a task's records begin, it may be inside calls whose entries were not seen. So its bottom
 * frame starts out loose: it and its callees are summed in a private subtree. An exit without an
 * entry names that subtree's root, and a new loose path takes it as a child. When no unseen call
 * can be left, the subtree is merged into the shared tree.
 */
#include <string.h>

#include "profile/replay.h"

#define STACK_FIRST_FRAMES 4
#define ANCHOR_MOST_ADOPTIONS 255

_Static_assert(STACK_MOST_FRAMES + ANCHOR_MOST_ADOPTIONS + 3 < PROFILE_MAX_DEPTH,
	       "the tree's depth must stay within what callers are promised");

bool stack_grow(struct replay *replay, struct task *task)
{
	uint32_t capacity = task->capacity ? 2 * task->capacity : STACK_FIRST_FRAMES;
	size_t top = task->frames ? task->top - task->frames : 0;
	void *grown;

	if (task->capacity &&
	    (capacity > STACK_MOST_FRAMES || replay->tasks.frames > TASKS_MOST_FRAMES))
		return false;
	if (replay->observer) {
		grown = reallocarray(task->details, capacity, sizeof(*task->details));
		if (!grown)
			goto no_memory;
		task->details = grown;
	}
	grown = reallocarray(task->frames, capacity, sizeof(*task->frames));
	if (!grown)
		goto no_memory;
	task->frames = grown;
	task->top = task->frames + top;
	replay->tasks.frames += capacity - task->capacity;
	task->capacity = capacity;
	return true;

no_memory:
	replay_no_memory(replay);
	return false;
}

static void frame_start(const struct replay *replay, struct task *task, struct path *path,
			uint32_t flags, uint64_t time)
{
	struct frame *frame = task->top;

	if (!task->selected)
		flags |= FRAME_CUT | FRAME_ABSENT;
	else if (time < replay->from)
		flags |= FRAME_CUT;
	frame->path = path;
	frame->guess = &path->first;
	frame->what = 0;
	frame->context = CONTEXT_NONE;
	frame->flags = flags;
	frame->start = time;
	for (unsigned int column = 0; column < replay->columns; column++)
		frame->net[column] = task->net[column];
	if (task->details)
		task->details[frame - task->frames] =
			(struct frame_detail){ .start_cpu = task->last_cpu->number };
}

/* Where an anchor's calls belong in the shared tree. */
static struct path *anchor_home(const struct replay *replay, const struct task *task,
				const struct frame *anchor)
{
	return replay->tree.roots[anchor == task->frames && task->idle ? ROOT_IDLE : anchor->level];
}

static void anchor_loosen(struct replay *replay, struct frame *anchor)
{
	struct path *loose = path_new_loose(&replay->tree);

	anchor->flags &= ~FRAME_LOOSE;
	if (!loose)
		return;
	loose->inside = anchor->path->inside;
	anchor->path = loose;
	anchor->guess = &loose->first;
	anchor->flags |= FRAME_LOOSE;
}

void stack_restart(struct replay *replay, struct task *task, uint64_t time)
{
	struct frame *bottom = task->frames;

	bottom->level = ROOT_ALL;
	bottom->adoptions = 0;
	frame_start(replay, task, anchor_home(replay, task, bottom), FRAME_ANCHOR | FRAME_CUT,
		    time);
	anchor_loosen(replay, bottom);
}

struct frame *stack_open(struct replay *replay, struct task *task, struct path *path,
			 uint32_t flags, uint64_t time)
{
	if (task->excess ||
	    (task->top == task->frames + task->capacity - 1 && !stack_grow(replay, task)))
		return NULL;
	task->top++;
	frame_start(replay, task, path, flags, time);
	if (replay->observer)
		watch_entered(replay, task);
	return task->top;
}

struct frame *stack_open_root(struct replay *replay, struct task *task, enum root level,
			      uint32_t flags, uint64_t time)
{
	struct frame *root =
		stack_open(replay, task, replay->tree.roots[level], flags | FRAME_ANCHOR, time);

	if (!root)
		return NULL;
	root->level = level;
	root->adoptions = 0;
	root->outer_anchor = task->anchor;
	task->anchor = root - task->frames;
	if (flags & FRAME_LOOSE)
		anchor_loosen(replay, root);
	return root;
}

/* Counts the top frame, which ends at @time, as a call of @function on its path. */
static void frame_count(struct replay *replay, struct task *task, struct function *function,
			uint64_t time)
{
	struct frame *frame = task->top;
	struct path *path = frame->path;
	unsigned int column = replay->histogram_column;
	bool complete = !(frame->flags & FRAME_CUT) && time <= replay->until;

	if (frame->flags & FRAME_ABSENT || time < replay->from || frame->start > replay->until)
		return;
	path->wall += window_overlap(replay, frame->start, time);
	if (replay->observer)
		watch_completed(replay, task, function, time, complete);
	if (!complete) {
		path->incomplete++;
		task->sums.incomplete += !task->anchor;
		for (column = 0; column < replay->columns; column++)
			path_partial(&replay->tree, path)[column] +=
				task->net[column] - frame->net[column];
		return;
	}
	path->calls++;
	task->sums.calls += !task->anchor;
	if (path->histogram && !(frame->flags >> FRAME_INVALID_SHIFT >> column & 1) &&
	    !histogram_add(path->histogram,
			   replay_histogram_value(replay, task->net[column] - frame->net[column])))
		replay_no_memory(replay);
}

/* The bottom frame's own segments were not a function's after all. */
static void bottom_disown(struct replay *replay, struct task *task)
{
	struct path *path = task->frames->path;

	for (unsigned int column = 0; column < replay->readings; column++) {
		task->net[column] -= charge_net(path->self[column]);
		path->self[column] = (struct charge){ 0 };
	}
	memset(path->paid, 0, sizeof(path->paid));
	path->invalid = 0;
	task->claims.len = 0;
	if (task->details)
		memset(task->details->self.columns, 0, replay->readings * sizeof(struct charge));
}

static void charges_move(struct charge *from, struct charge *to, const struct charge *charges,
			 unsigned int columns)
{
	for (unsigned int column = 0; column < columns; column++) {
		from[column].raw -= charges[column].raw;
		from[column].overhead -= charges[column].overhead;
	}
	if (to)
		charges_add(to, charges, columns);
}

static void bottom_claim(struct replay *replay, struct task *task, enum profile_owner owner)
{
	enum profile_owner before = task->idle ? PROFILE_OWNER_IDLE : PROFILE_OWNER_OUTSIDE;

	vec_for_each(claim, &task->claims) {
		charges_move(claim->cpu->owners[before], claim->cpu->owners[owner], claim->columns,
			     replay->readings);
		charges_move(task->sums.outside.columns,
			     owner == PROFILE_OWNER_KERNEL ? task->sums.kernel.columns : NULL,
			     claim->columns, replay->readings);
	}
	task->claims.len = 0;
}

void stack_settle(struct replay *replay, struct task *task)
{
	struct frame *anchor = task->top;
	struct path *home = anchor_home(replay, task, anchor);

	if (!(anchor->flags & FRAME_LOOSE))
		return;
	if (anchor == task->frames) {
		bottom_disown(replay, task);
		anchor->path->sleeping = anchor->path->preempted = 0;
	}
	path_merge(&replay->tree, anchor->path, home);
	anchor->path = home;
	anchor->guess = &home->first;
	anchor->flags &= ~FRAME_LOOSE;
}

void stack_adopt(struct replay *replay, struct task *task, struct function *function, uint64_t time)
{
	struct frame *anchor = task->top;
	struct path *named = anchor->path;
	bool bottom = anchor == task->frames;
	/* The interrupted code cannot have run since the records began. */
	bool interrupt = bottom && function->traits & TRAIT_IRQ_EXIT;

	if (bottom && task->idle && function->traits & TRAIT_WAITS)
		bottom_disown(replay, task);
	else if (bottom)
		bottom_claim(replay, task,
			     interrupt ? PROFILE_OWNER_HARDIRQ : PROFILE_OWNER_KERNEL);
	anchor->flags |= FRAME_CUT;
	frame_count(replay, task, function, time);
	if (interrupt) {
		path_attach(&replay->tree, named, function, replay->tree.roots[ROOT_HARDIRQ]);
		stack_restart(replay, task, time);
		return;
	}

	anchor->path = anchor_home(replay, task, anchor);
	anchor->flags &= ~FRAME_LOOSE;
	if (anchor->adoptions < ANCHOR_MOST_ADOPTIONS) {
		anchor->adoptions++;
		anchor_loosen(replay, anchor);
	}
	anchor->guess = &anchor->path->first;
	if (anchor->flags & FRAME_LOOSE) {
		anchor->path->sleeping = named->sleeping;
		anchor->path->preempted = named->preempted;
	}
	path_attach(&replay->tree, named, function, anchor->path);
	if (task->details) {
		struct frame_detail *detail = &task->details[anchor - task->frames];

		bill_add(&detail->callees, &detail->self, replay->columns);
		detail->self = (struct bill){ 0 };
	}
}

void stack_close(struct replay *replay, struct task *task, uint64_t time)
{
	struct frame *frame = task->top;

	if (frame->flags & FRAME_LOOSE)
		stack_settle(replay, task);
	if (!(frame->flags & FRAME_TRACER))
		frame_count(replay, task, frame->path->function, time);
	if (frame->flags & FRAME_ANCHOR) {
		/* For the frames below, the interrupt took no time. */
		memcpy(task->net, frame->net, replay->columns * sizeof(*task->net));
		task->anchor = frame->outer_anchor;
	} else if (task->details) {
		struct frame_detail *detail = &task->details[frame - task->frames];

		bill_add(&detail[-1].callees, &detail->self, replay->columns);
		bill_add(&detail[-1].callees, &detail->callees, replay->columns);
	}
	task->top--;
}

uint64_t stack_unwind(struct replay *replay, struct task *task, struct frame *keep, uint64_t time)
{
	uint64_t calls = 0;

	task->excess = 0;
	while (task->top > keep) {
		calls += !(task->top->flags & (FRAME_ANCHOR | FRAME_TRACER));
		task->top->flags |= FRAME_CUT;
		stack_close(replay, task, time);
	}
	return calls;
}

uint64_t stack_clear(struct replay *replay, struct task *task, uint64_t time)
{
	uint64_t calls = stack_unwind(replay, task, task->frames, time);

	stack_settle(replay, task);
	task->wait_count = 0;
	return calls;
}

void stack_add_absence(struct task *task, uint64_t ticks)
{
	uint64_t preempted = task->reason == LPROF_SWITCH_PREEMPTED ? ticks : 0;
	uint64_t sleeping = ticks - preempted;

	task->sums.sleeping += sleeping;
	task->sums.preempted += preempted;
	for (struct frame *frame = task->frames; frame <= task->top; frame++) {
		if (frame->flags & FRAME_TRACER ||
		    (frame == task->frames && !(frame->flags & FRAME_LOOSE)))
			continue;
		frame->path->sleeping += sleeping;
		frame->path->preempted += preempted;
		if (task->details) {
			task->details[frame - task->frames].sleeping += sleeping;
			task->details[frame - task->frames].preempted += preempted;
		}
	}
}

void stack_select(struct task *task, bool selected)
{
	if (task->selected == selected)
		return;
	task->selected = selected;
	for (struct frame *frame = task->frames; frame <= task->top; frame++)
		frame->flags = (frame->flags | FRAME_CUT) & ~FRAME_ABSENT;
}
