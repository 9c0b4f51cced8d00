// SPDX-License-Identifier: GPL-2.0-only
/* Turns a trace's user frames into backtraces, and moves a task's bottom frame from one to the next. */
#include "replay/user_stack.h"

#include <lprof/file.h>
#include <lprof/unwind.h>

#include "base/text.h"
#include "replay/base.h"
#include "replay/frame.h"
#include "trace/reader.h"

static const struct function *frame_function(struct function_table *table, struct cursor *names,
					     uint32_t flags)
{
	char name[TRACE_MOST_NAME_BYTES + 1], module[TRACE_MOST_NAME_BYTES + 1];

	text_sanitize(name, sizeof(name), cursor_string(names));
	text_sanitize(module, sizeof(module), cursor_string(names));
	return function_intern_user(table, name, module, flags & LPROF_FRAME_INCOMPLETE);
}

/* Each file of a rotation numbers its frames afresh, and a live replay may be given them all. */
int user_stack_add_frame(struct engine *engine, struct cursor body, struct error *err)
{
	const struct backtrace *caller, *added;
	struct lprof_side_user_frame frame;
	const struct function *function;

	if (!engine->config.backtraces)
		return 0;
	cursor_copy(&body, &frame, sizeof(frame));
	function = frame_function(engine->config.functions, &body, frame.flags);
	if (body.failed || frame.caller >= frame.id || frame.id > engine->user_frames.len + 1)
		return error_set(err, "%s has a user frame that makes no sense",
				 engine->config.name);
	caller = frame.caller ? engine->user_frames.data[frame.caller - 1] : NULL;
	if (frame.id > LPROF_FILE_MAX_USER_FRAMES ||
	    (caller && caller->depth > LPROF_MAX_USER_FRAMES))
		return error_set(err, "the trace goes beyond the limit of %u user frames, %u deep",
				 LPROF_FILE_MAX_USER_FRAMES, LPROF_MAX_USER_FRAMES + 1);

	if (!function)
		return error_no_memory(err);
	engine->tally->quality.excess_user_frames += function->id == ROOT_UNKNOWN;
	added = backtrace_extend(engine->config.backtraces, engine->config.functions, caller,
				 function);
	engine->user_frames.len = frame.id - 1;
	if (engine->config.backtraces->failed || !vec_add(&engine->user_frames, added))
		return error_no_memory(err);
	return 0;
}

/* A uprobe's hit is delivered by calls that are the tracer's, and those have the bottom's path. */
static void move_bottom(struct engine *engine, struct task *task, const struct backtrace *stack)
{
	struct frame *top = task->top;
	struct path *home;

	if (frame_skip_tracer(top) != task->frames)
		return;
	task->top = task->frames;
	base_settle(engine, task);
	task->top = top;

	task->user_stack = stack;
	home = base_home(engine, task, task->frames);
	for (struct frame *frame = task->frames; frame <= top; frame++) {
		frame->path = home;
		frame->guess = &home->first;
	}
}

void user_stack_note(struct engine *engine, struct cpu *cpu)
{
	uint32_t id = engine_note(engine, cpu)->arg;

	cpu->user_stack = NULL;
	if (!engine->config.backtraces)
		return;
	if (id > engine->user_frames.len)
		engine->tally->quality.malformed++;
	else if (id)
		cpu->user_stack = engine->user_frames.data[id - 1];
	if (!(cpu->info & LPROF_IN_INTERRUPT) && !engine->config.sampled)
		move_bottom(engine, cpu->task, cpu->user_stack);
}
