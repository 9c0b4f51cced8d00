// SPDX-License-Identifier: GPL-2.0-only
/* Pairs exits with entries, also where one of the two is missing. */
#include "replay/call.h"

#include <string.h>

#include "replay/base.h"
#include "replay/choice.h"
#include "replay/frame.h"
#include "replay/interrupt.h"
#include "replay/period.h"
#include "replay/segment.h"
#include "replay/stack.h"
#include "replay/user_stack.h"

/* The fast loop keeps the guesses, except under an observer of every call, when it never runs. */
static struct path *callee_path(struct engine *engine, struct frame *frame, uint32_t key)
{
	struct path *path = *frame->guess;

	if (!path || path->key != key || path->parent != frame->path)
		path = path_child(&engine->tally->tree, frame->path, key);
	if (engine_observes_every_call(engine))
		*frame->guess = path;
	frame->guess = path->parent == frame->path ? &path->next : &frame->path->first;
	return path;
}

/* The hit of a uprobe is a trap from user space and the return to it, and often a second such pair. */
static bool serves_uprobe(struct task *task, uint32_t traits)
{
	task->trapped = traits & (TRAIT_UPROBE | TRAIT_TRAP) ||
			(task->trapped && traits & (TRAIT_RESUMES | TRAIT_TRACER));
	return task->trapped;
}

static void open_call(struct engine *engine, struct task *task, const struct site *site,
		      const struct lprof_slot *slot, uint32_t flags, uint64_t time)
{
	struct frame *frame = task->top;
	struct path *path = frame->path;
	uint64_t number = 0;

	if ((frame == task->frames && (serves_uprobe(task, site->traits) || task->controls)) ||
	    site->traits & TRAIT_TRACER || frame->flags & FRAME_TRACER) {
		flags |= FRAME_TRACER;
	} else {
		path = callee_path(engine, frame, PATH_KEY(PATH_CALL, site->function->id));
		if (frame == task->frames)
			user_stack_count(engine, task->user_stack);
		if (site->traits & TRAIT_WAITS && task->idle && !task->base)
			flags |= FRAME_WAITING;
		if (engine_chooses_calls(engine) &&
		    task_call_is_candidate(task, frame, site->function) &&
		    choice_enter(engine, &number))
			flags |= FRAME_CHOSEN;
	}
	if (site->traits & TRAIT_IRQ_EXIT)
		flags |= FRAME_ENDS_IRQ;
	if (!period_times_new_calls(&engine->period))
		flags |= FRAME_UNTYPICAL;

	if (flags & FRAME_CHOSEN)
		stack_count_chosen(engine, task, 1, time);
	frame = frame_open(engine, task, path, flags, time);
	if (!frame) {
		if (flags & FRAME_CHOSEN)
			stack_count_chosen(engine, task, -1, time);
		task->excess++;
		engine->tally->quality.too_deep++;
		return;
	}
	frame->what = slot->what;
	if (task->values)
		task->values[frame - task->frames] =
			(struct frame_values){ { .prototype = site->prototype }, number };
	if (!(flags & (FRAME_TRACER | FRAME_WAITING)))
		frame->context = slot->info & LPROF_IN_INTERRUPT;
}

void call_entry(struct engine *engine, struct cpu *cpu, const struct lprof_slot *slot)
{
	uint64_t time = segment_end_time(engine, cpu, slot);
	const struct site *site = sites_find(&engine->sites, slot->what, time);
	struct task *task = cpu->task;
	struct segment segment;

	engine->latest = MAX(engine->latest, time);
	interrupt_leave(engine, cpu, slot->info, time);
	/* A task's call at depth 0 has no unseen caller. */
	if (task->top == task->frames && task->top->flags & FRAME_UNNAMED &&
	    !LPROF_INFO_DEPTH(slot->info) && !(slot->info & LPROF_IN_INTERRUPT) &&
	    !(site->traits & TRAIT_IRQ_ENTER))
		base_settle(engine, task);

	segment_read(engine, cpu, slot, time, &segment);
	segment_charge(engine, cpu, &segment,
		       site->traits & TRAIT_VMLINUX ? OVERHEAD_OUTER_VMLINUX : OVERHEAD_OUTER);

	interrupt_enter_call(engine, task, slot->info, site->traits, time);
	open_call(engine, task, site, slot, 0, time);
}

static struct frame *find_open_call(const struct task *task, uint32_t what)
{
	for (struct frame *frame = task->top; frame > task->frames; frame--) {
		if (frame->what == what && !(frame->flags & FRAME_BASE))
			return frame;
	}
	return NULL;
}

void call_arguments(const struct engine *engine, const struct cpu *cpu)
{
	const struct task *task = cpu->task;
	struct call_values *values;

	if (!task->values || task->excess || task->top->flags & FRAME_BASE ||
	    task->top->what != engine_note(engine, cpu)->arg)
		return;
	values = &task->values[task->top - task->frames].values;
	values->registers = MIN(LPROF_NOTE_DATA_BYTES(cpu->slot->what) / sizeof(uint64_t),
				ARRAY_SIZE(values->arguments));
	memcpy(values->arguments, record_note_data(cpu->slot, engine->slot_bytes),
	       values->registers * sizeof(uint64_t));
}

/* Gives the top frame the return value of its exit. */
static void keep_result(const struct engine *engine, const struct task *task,
			const struct lprof_slot *slot)
{
	struct call_values *values;

	if (!task->values || engine->exit_bytes == engine->slot_bytes)
		return;
	values = &task->values[task->top - task->frames].values;
	values->has_result = true;
	values->result = record_retval(slot, engine->slot_bytes);
}

static void charge_exit(struct engine *engine, struct cpu *cpu, const struct lprof_slot *slot,
			uint64_t time)
{
	struct segment segment;

	segment_read(engine, cpu, slot, time, &segment);
	segment_charge(engine, cpu, &segment, OVERHEAD_INNER);
}

static void close_call(struct engine *engine, struct task *task, const struct lprof_slot *slot,
		       uint64_t time)
{
	bool ends_irq = task->top->flags & FRAME_ENDS_IRQ;

	keep_result(engine, task, slot);
	stack_close(engine, task, time);
	if (ends_irq)
		interrupt_close_bracket(engine, task, time);
}

static void exit_without_entry(struct engine *engine, struct cpu *cpu,
			       const struct lprof_slot *slot, uint64_t time)
{
	const struct site *site = sites_find(&engine->sites, slot->what, time);
	struct task *task = cpu->task;
	bool continued = engine->config.info->flags & TRACE_CONTINUED;
	uint32_t resumed = continued && !task->after_gap ? FRAME_RESUMED : 0;

	if (resumed)
		engine->tally->quality.resumed_calls++;
	else if (task->after_gap)
		engine->tally->quality.entries_lost++;
	else
		engine->tally->quality.stale_exits++;

	if (!interrupt_enter(engine, task, slot->info, cpu->time) && task->top == task->frames &&
	    !(task->top->flags & FRAME_UNNAMED))
		base_restart(engine, task, cpu->time);

	if (task->top->flags & FRAME_UNNAMED && !(site->traits & TRAIT_TRACER)) {
		if (task->values)
			task->values[task->top - task->frames].values.prototype = site->prototype;
		keep_result(engine, task, slot);
		charge_exit(engine, cpu, slot, time);
		base_name_call(engine, task, site->function, resumed, time);
		if (!LPROF_INFO_DEPTH(slot->info))
			base_settle(engine, task);
		return;
	}

	/* All that is known of this call is the segment before its exit. */
	open_call(engine, task, site, slot, FRAME_CUT | FRAME_UNSEEN | resumed, cpu->time);
	charge_exit(engine, cpu, slot, time);
	if (task->excess)
		task->excess--;
	else
		close_call(engine, task, slot, time);
}

void call_exit(struct engine *engine, struct cpu *cpu, const struct lprof_slot *slot)
{
	uint64_t time = segment_end_time(engine, cpu, slot);
	struct task *task = cpu->task;
	struct frame *frame;

	engine->latest = MAX(engine->latest, time);
	if (task->excess) {
		charge_exit(engine, cpu, slot, time);
		task->excess--;
		return;
	}
	interrupt_leave(engine, cpu, slot->info, time);
	frame = find_open_call(task, slot->what);
	if (!frame) {
		exit_without_entry(engine, cpu, slot, time);
		return;
	}
	engine->tally->quality.exits_lost += stack_unwind(engine, task, frame, cpu->time);
	charge_exit(engine, cpu, slot, time);
	close_call(engine, task, slot, time);
}
