// SPDX-License-Identifier: GPL-2.0-only
/* Describes calls, events, switches and waits from the state of a task's stack. */
#include "replay/notify.h"

#include <string.h>

static struct replay_place place_of(const struct engine *engine, struct task *task, uint64_t time)
{
	return (struct replay_place){
		.task = &task->identity,
		.cpu = task->last_cpu->number,
		.time = window_clamp(&engine->window, time),
	};
}

/* Whether the top frame is, or is called by, a selected function. */
static bool is_inside(const struct engine *engine, const struct task *task)
{
	return task->top->path->inside || !engine->config.functions->glob_count;
}

/* An interrupt's calls belong to no user stack. */
static const struct backtrace *user_stack_of(const struct task *task)
{
	return task->base ? NULL : task->user_stack;
}

/* The tracer's frames are not counted, though an interrupt may lie above them. */
static uint32_t depth_below(const struct task *task, const struct frame *end)
{
	uint32_t depth = 0;

	for (const struct frame *frame = task->frames + 1; frame < end; frame++)
		depth += !(frame->flags & FRAME_TRACER);
	return depth;
}

/* The calls above @base. Under a budget the few that are hooked would pass for the whole path. */
static const struct backtrace *backtrace_above(struct engine *engine, const struct task *task,
					       const struct frame *base)
{
	const struct function_table *functions = engine->config.functions;
	struct backtraces *table = engine->config.backtraces;
	const struct backtrace *backtrace = NULL;

	if (engine->config.info->budget)
		return NULL;
	/* Outside any call, the task may have moved on from the stack of its last one. */
	if (base == task->frames && task->top > base && !(base[1].flags & FRAME_BASE))
		backtrace = task->user_stack;
	for (const struct frame *frame = base + 1; frame <= task->top; frame++) {
		if (!(frame->flags & FRAME_TRACER))
			backtrace = backtrace_extend(
				table, functions, backtrace,
				frame->flags & FRAME_BASE ? function_root(functions, frame->level) :
							    frame->path->function);
	}
	if (table->failed)
		engine_no_memory(engine);
	return backtrace;
}

/* The open calls of the task itself, or of its innermost interrupt with that one's root. */
static const struct backtrace *backtrace_of_context(struct engine *engine, const struct task *task)
{
	return backtrace_above(engine, task, task->frames + task->base - !!task->base);
}

/* Whether --function, and any choice by values, take in the top frame's call of @function. */
static bool is_selected(const struct engine *engine, const struct task *task,
			const struct function *function)
{
	if (engine_chooses_calls(engine))
		return task->top->flags & FRAME_CHOSEN;
	return task_call_is_candidate(task, task->top > task->frames ? task->top - 1 : NULL,
				      function);
}

/* For an observer of outermost calls: whether it wants the call that has just been entered. */
static bool outermost_admits(const struct engine *engine, struct task *task)
{
	if (task->outermost)
		return task->expanded;
	if (task->top->flags & FRAME_BASE || !is_selected(engine, task, task->top->path->function))
		return false;
	task->outermost = task->top - task->frames;
	return true;
}

void notify_entered(struct engine *engine, struct task *task)
{
	const struct replay_observer *observer = &engine->config.observer;
	struct frame *frame = task->top;
	struct replay_call call;

	if (frame->flags & (FRAME_TRACER | FRAME_ABSENT | FRAME_UNSEEN) || engine->status ||
	    !window_has(&engine->window, frame->start) ||
	    (engine->config.focus && !frame->path->inside) ||
	    (observer->outermost && !outermost_admits(engine, task)))
		return;
	frame->flags |= FRAME_ANNOUNCED;
	if (!observer->entered)
		return;
	call = (struct replay_call){
		.at = place_of(engine, task, frame->start),
		.function = frame->path->function,
		.depth = depth_below(task, frame),
		.inside = is_inside(engine, task),
		.selected = is_selected(engine, task, frame->path->function),
		.expand = &task->expanded,
		.user_stack = user_stack_of(task),
	};
	engine->status = observer->entered(observer->context, &call);
}

/* The fast loop keeps no details, so of a call that it ran only the calibrated total is known. */
static void summarise(const struct engine *engine, const struct task *task,
		      struct frame_detail *detail)
{
	detail->self = detail->callees = (struct cost){ 0 };
	for (unsigned int column = 0; column < engine->columns; column++)
		detail->callees.columns[column].overhead =
			task->top->net[column] - task->net[column];
}

/* For an observer of outermost calls: whether it wants the call that is ending. */
static bool outermost_releases(const struct engine *engine, struct task *task,
			       const struct function *function)
{
	if (!(task->top->flags & FRAME_ANNOUNCED))
		return !task->outermost && is_selected(engine, task, function);
	if (task->top == task->frames + task->outermost) {
		if (!task->expanded)
			summarise(engine, task, &task->details[task->outermost]);
		task->outermost = 0;
		task->expanded = false;
	}
	return true;
}

void notify_completed(struct engine *engine, struct task *task, const struct function *function,
		      uint64_t time, bool complete)
{
	const struct replay_observer *observer = &engine->config.observer;
	const struct frame *frame = task->top;
	const struct frame_detail *detail = &task->details[frame - task->frames];
	bool inside = is_inside(engine, task) || function->selected;
	/* A base whose call is being named stays open, for the call around that one. */
	bool being_named = frame->flags & FRAME_UNNAMED;
	struct replay_call call;

	if (observer->outermost && !outermost_releases(engine, task, function))
		return;
	if (!observer->completed || engine->status || (engine->config.focus && !inside))
		return;
	call = (struct replay_call){
		.at = place_of(engine, task, time),
		.function = function,
		.depth = depth_below(task, frame + being_named),
		.inside = inside,
		.selected = is_selected(engine, task, function),
		.user_stack = user_stack_of(task),
		.announced = frame->flags & FRAME_ANNOUNCED && !being_named,
		.complete = complete,
		.start_cpu = detail->start_cpu,
		.start = window_clamp(&engine->window, frame->start),
		.wall = window_overlap(&engine->window, frame->start, time),
		.off = detail->off,
		.invalid = frame->flags >> FRAME_INVALID_SHIFT,
		.self = &detail->self,
		.callees = &detail->callees,
	};
	/* The fast loop keeps no values either. */
	if (task->values && (call.announced || !observer->outermost))
		call.values = &task->values[frame - task->frames].values;
	if (observer->paths && call.values && values_possible_error(call.values) && !being_named)
		call.backtrace = backtrace_of_context(engine, task);
	if (!engine->status)
		engine->status = observer->completed(observer->context, &call);
}

void notify_switched(struct engine *engine, struct cpu *cpu)
{
	const struct replay_observer *observer = &engine->config.observer;
	struct task *task = cpu->task;
	struct replay_switch change = {
		.at = { &task->identity, cpu->number, cpu->time },
		.start = task->arrived,
		.reason = task->reason,
		.reader = task_is_reader(task),
	};

	if (observer->ran && !engine->status)
		engine->status = observer->ran(observer->context, &change);
	if (!observer->switched || engine->status || !task->selected ||
	    cpu->time < engine->window.from || task->arrived > engine->window.until)
		return;
	change.at = place_of(engine, task, cpu->time);
	change.start = window_clamp(&engine->window, task->arrived);
	engine->status = observer->switched(observer->context, &change);
}

void notify_event(struct engine *engine, struct cpu *cpu, const struct event_hit *hit)
{
	const struct replay_observer *observer = &engine->config.observer;
	struct task *task = cpu->task;
	struct replay_event event;

	if (!observer->event || engine->status ||
	    (engine->config.focus && !is_inside(engine, task)))
		return;
	event = (struct replay_event){
		.at = place_of(engine, task, cpu->time),
		.hit = hit,
		.user_stack = cpu->user_stack ?: user_stack_of(task),
		.depth = depth_below(task, task->top + 1),
		.inside = is_inside(engine, task),
	};
	if (observer->paths && event.depth && !engine->config.info->budget)
		event.backtrace = backtrace_of_context(engine, task);
	else if (observer->paths)
		event.backtrace = event.user_stack;
	if (!engine->status)
		engine->status = observer->event(observer->context, &event);
}

void notify_long_call(struct engine *engine, struct task *task, uint64_t time)
{
	const struct replay_observer *observer = &engine->config.observer;
	struct replay_long_call call = { &task->identity, task->top->start, time, NULL };

	if (!observer->long_call || engine->status || task->idle)
		return;
	call.backtrace = backtrace_above(engine, task, task->frames);
	if (call.backtrace && !engine->status)
		engine->status = observer->long_call(observer->context, &call);
}

void notify_describe(struct engine *engine, const struct task *task, enum root level,
		     struct actor *actor)
{
	const struct frame *base = level == ROOT_ALL ? task->frames : &task->frames[task->base];
	const struct frame *top = task->top;

	while (top->flags & FRAME_TRACER)
		top--;
	*actor = (struct actor){
		.task_id = task->identity.id,
		.pid = task->identity.pid,
		.cpu = task->last_cpu->number,
		.level = level,
		.shown = top->flags & FRAME_ANNOUNCED,
		/* An interrupt of a task outside -p has no frames. */
		.backtrace = base->level == level ? backtrace_above(engine, task, base) : NULL,
	};
	memcpy(actor->comm, task->identity.comm, sizeof(actor->comm));
}

uint64_t notify_handoff(struct engine *engine, struct cpu *cpu, const struct handoff_facts *facts)
{
	const struct replay_observer *observer = &engine->config.observer;
	uint64_t cookie = 0;
	struct replay_handoff handoff = { &cpu->task->identity, cpu->time, facts, &cookie };

	if (observer->handoff && !engine->status)
		engine->status = observer->handoff(observer->context, &handoff);
	return cookie;
}

void notify_waited(struct engine *engine, struct task *task, const struct cpu *cpu,
		   struct replay_wait *wait)
{
	const struct replay_observer *observer = &engine->config.observer;

	if (!observer->waited)
		return;
	wait->task = &task->identity;
	notify_describe(engine, task, ROOT_ALL, &wait->facts.waiter);
	wait->facts.waiter.cpu = cpu->number;
	if (!engine->status)
		engine->status = observer->waited(observer->context, wait);
}
