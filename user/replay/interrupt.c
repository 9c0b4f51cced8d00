// SPDX-License-Identifier: GPL-2.0-only
/* Opens and closes the root frames of interrupts. */
#include "replay/interrupt.h"

#include "replay/base.h"
#include "replay/reader_wake.h"
#include "replay/stack.h"

/*
 * Nothing marks where an interrupt without brackets ends. A pause this long between two of its
 * frames is taken to mean that they belong to different ones.
 */
#define INTERRUPT_PAUSE_US 20

static bool frame_has_trait(const struct frame *frame, uint32_t trait)
{
	return !(frame->flags & (FRAME_BASE | FRAME_TRACER)) &&
	       frame->path->function->traits & trait;
}

/* Whether a record belongs to the interrupt whose root is on top, with no call open in it. */
static bool interrupt_goes_on(const struct engine *engine, const struct frame *root, uint32_t info,
			      uint64_t pause)
{
	if (info_level(info) < root->level)
		return false;
	if (root->flags & FRAME_BRACKETED || LPROF_INFO_KIND(info) == LPROF_KIND_EXIT)
		return true;
	return pause <= engine_us_to_ticks(engine, INTERRUPT_PAUSE_US) ||
	       (root->level == ROOT_SOFTIRQ && frame_has_trait(root - 1, TRAIT_RUNS_SOFTIRQS));
}

static bool root_is_on_top(const struct task *task)
{
	return task->base && task->top->flags & FRAME_BASE && !task->excess;
}

void interrupt_leave(struct engine *engine, struct cpu *cpu, uint32_t info, uint64_t time)
{
	struct task *task = cpu->task;

	while (root_is_on_top(task) &&
	       !interrupt_goes_on(engine, task->top, info, time - cpu->time))
		stack_close(engine, task, cpu->time);
}

static bool starts_interrupt(const struct task *task, uint32_t info)
{
	const struct frame *base = &task->frames[task->base];
	enum root level = info_level(info);

	/* irq_exit_rcu runs softirqs, unless it is returning to one: then that is its own level. */
	if (level == ROOT_SOFTIRQ && base->level == ROOT_HARDIRQ)
		return !(base->flags & FRAME_OVER_SOFTIRQ);
	return level > base->level;
}

static void open_interrupt(struct engine *engine, struct task *task, uint32_t info, bool bracketed,
			   uint64_t time)
{
	uint32_t flags = info & LPROF_IN_SOFTIRQ ? FRAME_OVER_SOFTIRQ : 0;

	/* What was lost may include the start of this interrupt. */
	flags |= bracketed ? FRAME_BRACKETED : task->top->flags & FRAME_UNNAMED;
	base_open_root(engine, task, bracketed ? ROOT_HARDIRQ : info_level(info), flags, time);
}

bool interrupt_enter(struct engine *engine, struct task *task, uint32_t info, uint64_t time)
{
	if (!starts_interrupt(task, info))
		return false;
	open_interrupt(engine, task, info, false, time);
	return true;
}

void interrupt_enter_call(struct engine *engine, struct task *task, uint32_t info, uint32_t traits,
			  uint64_t time)
{
	/* irq_enter calls irq_enter_rcu, and the two are one bracket. */
	bool bracket = traits & TRAIT_IRQ_ENTER && !(info & LPROF_IN_NMI) &&
		       !frame_has_trait(task->top, TRAIT_IRQ_ENTER);

	if (bracket)
		reader_wake_begin_interrupt(task->cpu);
	if (!task->excess && (bracket || starts_interrupt(task, info)))
		open_interrupt(engine, task, info, bracket, time);
}

void interrupt_close_bracket(struct engine *engine, struct task *task, uint64_t time)
{
	reader_wake_end_interrupt(task->cpu, time);
	if (root_is_on_top(task) && task->top->level == ROOT_HARDIRQ)
		stack_close(engine, task, time);
}
