// SPDX-License-Identifier: GPL-2.0-only
/* Grows stacks within their limits, and decides whether a call was complete. */
#include "replay/frame.h"

#include "replay/notify.h"

#define TASKS_MOST_FRAMES (1U << 20) /* of all stacks together */
#define STACK_FIRST_FRAMES 4

bool frame_make_room(struct engine *engine, struct task *task)
{
	uint32_t capacity = task->capacity ? 2 * task->capacity : STACK_FIRST_FRAMES;
	size_t top = task->frames ? task->top - task->frames : 0;
	void *grown;

	if (task->capacity &&
	    (capacity > STACK_MOST_FRAMES || engine->tasks.frames > TASKS_MOST_FRAMES))
		return false;
	if (engine_observes_calls(engine)) {
		grown = reallocarray(task->details, capacity, sizeof(*task->details));
		if (!grown)
			goto no_memory;
		task->details = grown;
	}
	if (engine->keeps_values) {
		grown = reallocarray(task->values, capacity, sizeof(*task->values));
		if (!grown)
			goto no_memory;
		task->values = grown;
	}
	grown = reallocarray(task->frames, capacity, sizeof(*task->frames));
	if (!grown)
		goto no_memory;
	task->frames = grown;
	task->top = task->frames + top;
	engine->tasks.frames += capacity - task->capacity;
	task->capacity = capacity;
	return true;

no_memory:
	engine_no_memory(engine);
	return false;
}

void frame_start(const struct engine *engine, struct task *task, struct path *path, uint32_t flags,
		 uint64_t time)
{
	struct frame *frame = task->top;

	if (!task->selected)
		flags |= FRAME_CUT | FRAME_ABSENT;
	else if (!window_has(&engine->window, time))
		flags |= FRAME_CUT;
	frame->path = path;
	frame->guess = &path->first;
	frame->what = 0;
	frame->context = CONTEXT_NONE;
	frame->flags = flags;
	frame->start = time;
	for (unsigned int column = 0; column < engine->columns; column++)
		frame->net[column] = task->net[column];
	if (task->details)
		task->details[frame - task->frames] =
			(struct frame_detail){ .start_cpu = task->last_cpu->number };
	if (task->values)
		task->values[frame - task->frames] = (struct frame_values){ 0 };
}

struct frame *frame_open(struct engine *engine, struct task *task, struct path *path,
			 uint32_t flags, uint64_t time)
{
	if (task->excess ||
	    (task->top == task->frames + task->capacity - 1 && !frame_make_room(engine, task)))
		return NULL;
	task->top++;
	frame_start(engine, task, path, flags, time);
	if (engine_observes_calls(engine))
		notify_entered(engine, task);
	return task->top;
}

/* So that the files of a rotation add up, a call that spans a cut counts where it returns. */
static void count_partial(const struct engine *engine, struct task *task, uint64_t time)
{
	const struct frame *frame = task->top;

	if (frame->flags & FRAME_RESUMED && task->selected &&
	    window_has(&engine->window, frame->start) && time <= engine->window.until) {
		frame->path->calls++;
		frame->path->resumed++;
		task->sums.calls += !task->base;
	} else {
		frame->path->incomplete++;
		task->sums.incomplete += !task->base;
	}
}

void frame_count(struct engine *engine, struct task *task, const struct function *function,
		 uint64_t time)
{
	struct frame *frame = task->top;
	struct path *path = frame->path;
	unsigned int column = engine->config.histogram_column;
	bool complete = !(frame->flags & FRAME_CUT) && time <= engine->window.until;

	/* A call cannot end before the range that it began in, whatever its last CPU's clock says. */
	if (frame->start >= engine->window.from)
		time = MAX(time, engine->window.from);
	if (frame->flags & FRAME_ABSENT || time < engine->window.from ||
	    frame->start > engine->window.until)
		return;
	if (!(frame->flags & FRAME_UNTYPICAL))
		path->wall += window_overlap(&engine->window, frame->start, time);
	if (engine_observes_calls(engine))
		notify_completed(engine, task, function, time, complete);
	if (!complete || frame->flags & FRAME_UNTYPICAL) {
		count_partial(engine, task, time);
		for (column = 0; column < engine->columns; column++)
			path_partial(&engine->tally->tree, path)[column] +=
				task->net[column] - frame->net[column];
		return;
	}
	path->calls++;
	task->sums.calls += !task->base;
	if (unlikely(task->narrowed))
		task->narrowed[!!task->base].calls += function->selected;
	if (!path->histogram || frame->flags >> FRAME_INVALID_SHIFT >> column & 1)
		return;
	engine_queue_total(engine, path->histogram,
			   task->net[column] - frame->net[column] +
				   (engine_counts_latency(engine) ? task->net[0] - frame->net[0] :
								    0));
}
