// SPDX-License-Identifier: GPL-2.0-only
/* Pops frames, and gives off-CPU time to every call that was open during it. */
#include "replay/stack.h"

#include <string.h>

#include "replay/base.h"
#include "replay/choice.h"
#include "replay/frame.h"
#include "replay/notify.h"

/* The kernel's code that delivers lprof's own interrupts is no part of the work. */
static void discount_interrupt(struct engine *engine, struct task *task, uint64_t time)
{
	const struct frame *root = task->top;

	if (root->flags & FRAME_SAMPLE)
		engine->tally->sampling->sample_ticks += (double)(time - MIN(time, root->start));
	for (unsigned int column = 0; task->works && column < engine->readings; column++)
		task->last_cpu->sums->work[column].overhead +=
			task->net[column] - root->net[column];
}

void stack_close(struct engine *engine, struct task *task, uint64_t time)
{
	struct frame *frame = task->top;

	if (frame->flags & FRAME_UNNAMED)
		base_settle(engine, task);
	if (!(frame->flags & (FRAME_TRACER | FRAME_BASE)) &&
	    time - frame->start >= engine->long_call)
		notify_long_call(engine, task, time);
	if (!(frame->flags & FRAME_TRACER))
		frame_count(engine, task, frame->path->function, time);
	if (frame->flags & FRAME_BASE) {
		if (frame->flags & FRAME_SERVES_TRACER)
			discount_interrupt(engine, task, time);
		/* For the frames below, the interrupt took no time. */
		memcpy(task->net, frame->net, engine->columns * sizeof(*task->net));
		task->base = frame->outer_base;
	} else if (task->details) {
		struct frame_detail *detail = &task->details[frame - task->frames];

		cost_add(&detail[-1].callees, &detail->self, engine->columns);
		cost_add(&detail[-1].callees, &detail->callees, engine->columns);
	}
	if (frame->flags & FRAME_CHOSEN && engine->config.survey->taking)
		choice_judge(engine, task);
	task->top--;
	if (frame->flags & FRAME_CHOSEN)
		stack_count_chosen(engine, task, -1, time);
}

uint64_t stack_unwind(struct engine *engine, struct task *task, struct frame *keep, uint64_t time)
{
	uint64_t calls = 0;

	task->excess = 0;
	while (task->top > keep) {
		calls += !(task->top->flags & (FRAME_BASE | FRAME_TRACER));
		task->top->flags |= FRAME_CUT;
		stack_close(engine, task, time);
	}
	return calls;
}

uint64_t stack_clear(struct engine *engine, struct task *task, uint64_t time)
{
	uint64_t calls = stack_unwind(engine, task, task->frames, time);

	base_settle(engine, task);
	task->wait_count = 0;
	return calls;
}

void stack_add_off_cpu(struct task *task, const struct off_cpu *off)
{
	off_cpu_add(&task->sums.off, off);
	for (struct frame *frame = task->frames; frame <= task->top; frame++) {
		if (frame->flags & FRAME_TRACER ||
		    (frame == task->frames && !(frame->flags & FRAME_UNNAMED)))
			continue;
		if (!(frame->flags & FRAME_UNTYPICAL))
			off_cpu_add(&frame->path->off, off);
		if (task->details)
			off_cpu_add(&task->details[frame - task->frames].off, off);
	}
}

void stack_reselect(const struct engine *engine, struct task *task, uint64_t time)
{
	if (task->selected == engine_selects(engine, task))
		return;
	task->ever_selected |= task->selected && window_has(&engine->window, time);
	task->selected = !task->selected;
	for (struct frame *frame = task->frames; frame <= task->top; frame++)
		frame->flags = (frame->flags | FRAME_CUT) & ~FRAME_ABSENT;
}

void stack_count_chosen(const struct engine *engine, struct task *task, int change, uint64_t time)
{
	engine->tally->quality.chosen_calls += change > 0;
	task->chosen_calls += change;
	stack_reselect(engine, task, time);
}

void stack_admit(const struct engine *engine, struct task *task, bool admitted, uint64_t time)
{
	if (task->admitted == admitted)
		return;
	task->admitted = admitted;
	vec_for_each(span, &task->spans) {
		span->cut = true;
		span->absent = false;
	}
	stack_reselect(engine, task, time);
}
