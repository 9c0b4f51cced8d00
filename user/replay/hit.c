// SPDX-License-Identifier: GPL-2.0-only
/* Adds the hits of trace events as leaves of the call tree. */
#include "replay/hit.h"

#include "replay/account.h"
#include "replay/frame.h"
#include "replay/interrupt.h"
#include "replay/lock.h"
#include "replay/notify.h"
#include "replay/span.h"
#include "replay/user_stack.h"

static void event_count(struct engine *engine, struct cpu *cpu, const struct event_hit *hit)
{
	const struct event *event = hit->event;
	struct event_data data = hit->data;
	struct task *task = cpu->task;
	struct path *parent = task->top->path;
	bool selected = task->selected && window_has(&engine->window, cpu->time);
	uint64_t address = field_number(event->lock_address, data), sums[MAX_SUMS];

	if (event->role == EVENT_LOCK_BEGIN)
		lock_begin(task, address, field_number(event->lock_flags, data), cpu->time);
	else if (event->role == EVENT_LOCK_END)
		lock_end(engine, cpu, address, selected);
	if (!selected)
		return;

	if (frame_skip_tracer(task->top) == task->frames)
		user_stack_count(engine, cpu->user_stack);
	if (engine->config.sampled && cpu->user_stack)
		parent = path_of_user_stack(&engine->tally->tree, cpu->user_stack);
	path_child(&engine->tally->tree, parent,
		   PATH_KEY(PATH_EVENT, event - engine->config.events->events.data))
		->calls++;
	for (unsigned int sum = 0; sum < engine->config.events->sum_count; sum++)
		sums[sum] = field_number(event->sums[sum], data);
	if (engine->config.events->sum_count)
		account_fields(engine, cpu, sums);
	notify_event(engine, cpu, hit);
}

void hit_event(struct engine *engine, struct cpu *cpu)
{
	const struct lprof_note *note = engine_note(engine, cpu);
	const struct event_hit hit = {
		.table = engine->config.events,
		.event = event_find(engine->config.events, note->arg),
		.data = { record_note_data(cpu->slot, engine->slot_bytes),
			  LPROF_NOTE_DATA_BYTES(cpu->slot->what) },
		.time = cpu->time,
		.task = &cpu->task->identity,
	};

	if (!hit.event) {
		engine->tally->quality.malformed++;
		return;
	}
	/* The event may be all that is seen of an interrupt. */
	interrupt_enter(engine, cpu->task, cpu->info, cpu->time);
	/* Both of a span's events are inside it. */
	if (hit.event->begins && hit.event->ends)
		span_end(engine, cpu, &hit);
	if (hit.event->begins)
		span_begin(engine, cpu, &hit);
	event_count(engine, cpu, &hit);
	if (hit.event->ends && !hit.event->begins)
		span_end(engine, cpu, &hit);
}
