// SPDX-License-Identifier: GPL-2.0-only
/* Replays any entry or exit, and finds from their contexts where interrupts begin and end. */
#include "profile/replay.h"

static bool frame_has_trait(const struct frame *frame, uint32_t trait)
{
	return !(frame->flags & (FRAME_ANCHOR | FRAME_TRACER)) &&
	       frame->path->function->traits & trait;
}

/* Whether a record belongs to the interrupt whose root is on top, with no call open in it. */
static bool interrupt_goes_on(const struct replay *replay, const struct frame *root, uint32_t info,
			      uint64_t pause)
{
	if (info_level(info) < root->level)
		return false;
	if (root->flags & FRAME_BRACKETED || LPROF_INFO_KIND(info) == LPROF_KIND_EXIT)
		return true;
	return pause <= replay->interrupt_pause_ticks ||
	       (root->level == ROOT_SOFTIRQ && frame_has_trait(root - 1, TRAIT_RUNS_SOFTIRQS));
}

static bool root_is_on_top(const struct task *task)
{
	return task->anchor && task->top->flags & FRAME_ANCHOR && !task->excess;
}

void call_leave_interrupts(struct replay *replay, struct cpu *cpu, uint32_t info, uint64_t time)
{
	struct task *task = cpu->task;

	while (root_is_on_top(task) &&
	       !interrupt_goes_on(replay, task->top, info, time - cpu->time))
		stack_close(replay, task, cpu->time);
}

static bool starts_interrupt(const struct task *task, uint32_t info)
{
	const struct frame *anchor = &task->frames[task->anchor];
	enum root level = info_level(info);

	/* irq_exit_rcu runs softirqs, unless it is returning to one: then that is its own level. */
	if (level == ROOT_SOFTIRQ && anchor->level == ROOT_HARDIRQ)
		return !(anchor->flags & FRAME_OVER_SOFTIRQ);
	return level > anchor->level;
}

static void open_interrupt(struct replay *replay, struct task *task, uint32_t info, bool bracketed,
			   uint64_t time)
{
	uint32_t flags = info & LPROF_IN_SOFTIRQ ? FRAME_OVER_SOFTIRQ : 0;

	/* What was lost may include the start of this interrupt. */
	flags |= bracketed ? FRAME_BRACKETED : task->top->flags & FRAME_LOOSE;
	anchor_open_root(replay, task, bracketed ? ROOT_HARDIRQ : info_level(info), flags, time);
}

void call_enter_interrupt(struct replay *replay, struct cpu *cpu)
{
	if (starts_interrupt(cpu->task, cpu->info))
		open_interrupt(replay, cpu->task, cpu->info, false, cpu->time);
}

static void open_call(struct replay *replay, struct task *task, const struct site *site,
		      const struct lprof_slot *slot, uint32_t flags, uint64_t time)
{
	struct frame *frame = task->top;
	struct path *path = frame->path;

	if (site->traits & TRAIT_TRACER || frame->flags & FRAME_TRACER) {
		flags |= FRAME_TRACER;
	} else {
		path = path_child(&replay->tree, path, PATH_KEY(PATH_CALL, site->function->row.id));
		frame->guess = path->parent == frame->path ? &path->next : &frame->path->first;
		if (site->traits & TRAIT_WAITS && task->idle && !task->anchor)
			flags |= FRAME_WAITING;
	}
	if (site->traits & TRAIT_IRQ_EXIT)
		flags |= FRAME_ENDS_IRQ;

	frame = stack_open(replay, task, path, flags, time);
	if (!frame) {
		task->excess++;
		replay->quality->too_deep++;
		return;
	}
	frame->what = slot->what;
	if (!(flags & (FRAME_TRACER | FRAME_WAITING)))
		frame->context = slot->info & LPROF_IN_INTERRUPT;
}

void call_entry(struct replay *replay, struct cpu *cpu, const struct lprof_slot *slot)
{
	uint64_t time = slot_time_after(slot, cpu->time);
	const struct site *site = replay_site(replay, slot->what, time);
	struct task *task = cpu->task;
	struct segment segment;
	bool bracket;

	if (replay->observer)
		watch_marks(replay, time);
	call_leave_interrupts(replay, cpu, slot->info, time);
	if (task->top == task->frames && task->top->flags & FRAME_LOOSE &&
	    !LPROF_INFO_DEPTH(slot->info) && !(slot->info & LPROF_IN_INTERRUPT) &&
	    !(site->traits & TRAIT_IRQ_ENTER))
		anchor_settle(replay, task);

	segment_read(replay, cpu, slot, time, &segment);
	segment_charge(replay, cpu, &segment,
		       site->traits & TRAIT_VMLINUX ? OVERHEAD_OUTER_VMLINUX : OVERHEAD_OUTER);

	bracket = site->traits & TRAIT_IRQ_ENTER && !(slot->info & LPROF_IN_NMI) &&
		  !frame_has_trait(task->top, TRAIT_IRQ_ENTER);
	if (!task->excess && (bracket || starts_interrupt(task, slot->info)))
		open_interrupt(replay, task, slot->info, bracket, time);
	open_call(replay, task, site, slot, 0, time);
}

static struct frame *find_open_call(const struct task *task, uint32_t what)
{
	for (struct frame *frame = task->top; frame > task->frames; frame--) {
		if (frame->what == what && !(frame->flags & FRAME_ANCHOR))
			return frame;
	}
	return NULL;
}

static void charge_exit(struct replay *replay, struct cpu *cpu, const struct lprof_slot *slot,
			uint64_t time)
{
	struct segment segment;

	segment_read(replay, cpu, slot, time, &segment);
	segment_charge(replay, cpu, &segment, OVERHEAD_INNER);
}

static void close_call(struct replay *replay, struct task *task, uint64_t time)
{
	bool ends_irq = task->top->flags & FRAME_ENDS_IRQ;

	stack_close(replay, task, time);
	if (ends_irq && root_is_on_top(task) && task->top->level == ROOT_HARDIRQ)
		stack_close(replay, task, time);
}

static void exit_without_entry(struct replay *replay, struct cpu *cpu,
			       const struct lprof_slot *slot, uint64_t time)
{
	const struct site *site = replay_site(replay, slot->what, time);
	struct task *task = cpu->task;

	if (task->after_gap)
		replay->quality->entries_lost++;
	else
		replay->quality->stale_exits++;

	if (starts_interrupt(task, slot->info))
		open_interrupt(replay, task, slot->info, false, cpu->time);
	else if (task->top == task->frames && !(task->top->flags & FRAME_LOOSE))
		anchor_restart(replay, task, cpu->time);

	if (task->top->flags & FRAME_LOOSE && !(site->traits & TRAIT_TRACER)) {
		charge_exit(replay, cpu, slot, time);
		anchor_adopt(replay, task, site->function, time);
		if (!LPROF_INFO_DEPTH(slot->info))
			anchor_settle(replay, task);
		return;
	}

	/* All that is known of this call is the segment before its exit. */
	open_call(replay, task, site, slot, FRAME_CUT | FRAME_UNSEEN, cpu->time);
	charge_exit(replay, cpu, slot, time);
	if (task->excess)
		task->excess--;
	else
		close_call(replay, task, time);
}

void call_exit(struct replay *replay, struct cpu *cpu, const struct lprof_slot *slot)
{
	uint64_t time = slot_time_after(slot, cpu->time);
	struct task *task = cpu->task;
	struct frame *frame;

	if (replay->observer)
		watch_marks(replay, time);
	if (task->excess) {
		charge_exit(replay, cpu, slot, time);
		task->excess--;
		return;
	}
	call_leave_interrupts(replay, cpu, slot->info, time);
	frame = find_open_call(task, slot->what);
	if (!frame) {
		exit_without_entry(replay, cpu, slot, time);
		return;
	}
	replay->quality->exits_lost += stack_unwind(replay, task, frame, cpu->time);
	charge_exit(replay, cpu, slot, time);
	close_call(replay, task, time);
}
