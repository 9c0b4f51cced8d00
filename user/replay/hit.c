// SPDX-License-Identifier: GPL-2.0-only
/* Adds the hits of trace events as leaves of the call tree. */
#include "replay/hit.h"

#include "replay/account.h"
#include "replay/frame.h"
#include "replay/interrupt.h"
#include "replay/lock.h"
#include "replay/notify.h"
#include "replay/user_stack.h"

static struct event_data note_data(const struct engine *engine, const struct cpu *cpu)
{
	return (struct event_data){ record_note_data(cpu->slot, engine->slot_bytes),
				    LPROF_NOTE_DATA_BYTES(cpu->slot->what) };
}

static void event_count(struct engine *engine, struct cpu *cpu, struct event *event)
{
	struct event_data data = note_data(engine, cpu);
	struct task *task = cpu->task;
	struct path *parent = task->top->path;
	bool selected = task->selected && window_has(&engine->window, cpu->time);
	uint64_t address = event_number(event->lock_address, data), sums[MAX_SUMS];

	if (event->role == EVENT_LOCK_BEGIN)
		lock_begin(task, address, event_number(event->lock_flags, data), cpu->time);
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
		sums[sum] = event_number(event->sums[sum], data);
	if (engine->config.events->sum_count)
		account_fields(engine, cpu, sums);
	notify_event(engine, cpu, event, data);
}

void hit_event(struct engine *engine, struct cpu *cpu)
{
	const struct lprof_note *note = engine_note(engine, cpu);
	struct event *event = event_find(engine->config.events, note->arg);

	if (!event) {
		engine->tally->quality.malformed++;
		return;
	}
	/* The event may be all that is seen of an interrupt. */
	interrupt_enter(engine, cpu->task, cpu->info, cpu->time);
	event_count(engine, cpu, event);
}
