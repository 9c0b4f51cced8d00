// SPDX-License-Identifier: GPL-2.0-only
/* Charges the segments before and inside a note, notices gaps, and does what its type asks. */
#include "replay/note.h"

#include "replay/call.h"
#include "replay/hit.h"
#include "replay/interrupt.h"
#include "replay/period.h"
#include "replay/reader_wake.h"
#include "replay/sample.h"
#include "replay/segment.h"
#include "replay/stint.h"
#include "replay/task.h"
#include "replay/user_stack.h"
#include "replay/wakeup.h"

static enum overhead_kind note_overhead(uint32_t type)
{
	switch (type) {
	case LPROF_NOTE_SYNC:
	case LPROF_NOTE_TRIGGER:
		return OVERHEAD_DETOUR;
	case LPROF_NOTE_USER_STACK:
	case LPROF_NOTE_USER_COPY:
		return OVERHEAD_USER_STACK;
	case LPROF_NOTE_SWITCH:
	case LPROF_NOTE_FORK:
	case LPROF_NOTE_EXEC:
	case LPROF_NOTE_RENAME:
	case LPROF_NOTE_EXIT:
		return OVERHEAD_PROBE;
	case LPROF_NOTE_EVENT:
		return OVERHEAD_EVENT;
	case LPROF_NOTE_WAKEUP ... LPROF_NOTE_REQUEST_DONE:
		return OVERHEAD_LONE_PROBE;
	case LPROF_NOTE_ARGUMENTS:
		return OVERHEAD_ARGUMENTS;
	default:
		return OVERHEAD_NONE;
	}
}

/* The pieces of a copied user stack follow one another, with only the tracer between them. */
static void note_charge(struct engine *engine, struct cpu *cpu, const struct segment *segment,
			uint32_t type)
{
	enum overhead_kind kind = note_overhead(type);

	if (cpu->copies_stack && kind == OVERHEAD_USER_STACK)
		segment_give(engine, cpu, segment, OWNER_TRACER);
	else
		segment_charge(engine, cpu, segment, kind);
}

/* Whether something unknown lies between the CPU's last reading and its next note. */
static bool cpu_has_gap(const struct engine *engine, const struct cpu *cpu)
{
	return cpu->started &&
	       (cpu->stopped || engine_note(engine, cpu)->lost || cpu->next_time < cpu->time ||
		LPROF_NOTE_TYPE(cpu->slot->what) == LPROF_NOTE_START);
}

void note_approach(struct engine *engine, struct cpu *cpu)
{
	cpu->next_time = (uint64_t)engine_note(engine, cpu)->time_high << 32 | cpu->slot->time;
	if (cpu->task && cpu_has_gap(engine, cpu))
		stint_end(engine, cpu, true);
	else if (cpu->task)
		stint_check(engine, cpu);
}

static void note_cross_gap(struct engine *engine, struct cpu *cpu)
{
	struct segment segment;

	if (cpu->next_time < cpu->time)
		engine->tally->quality.backward_readings++;
	engine->tally->quality.gaps++;
	engine->seen_loss = engine->lacks_stints = true;
	segment_read(engine, cpu, cpu->slot, cpu->next_time, &segment);
	segment_give(engine, cpu, &segment, OWNER_GAP);
}

static void note_switch(struct engine *engine, struct cpu *cpu, uint32_t arg)
{
	uint32_t how = LPROF_SWITCH_HOW(arg);

	cpu->leaving = true;
	cpu->task->reason = how <= LPROF_SWITCH_DEAD ? how : LPROF_SWITCH_SLEEPING;
	cpu->task->sleep_flags = arg - how;
	engine->stopped = 0;
	wakeup_note_late(engine, cpu);
}

static void note_act(struct engine *engine, struct cpu *cpu, const struct lprof_note *note)
{
	struct task *task = cpu->task;

	if ((int32_t)(note->overrun - task->overrun) > 0)
		engine->tally->quality.too_deep += note->overrun - task->overrun;
	task->overrun = note->overrun;

	switch (LPROF_NOTE_TYPE(cpu->slot->what)) {
	case LPROF_NOTE_STOP:
		cpu->stopped = true;
		engine->stopped = engine->stopped ?: cpu->time;
		break;
	case LPROF_NOTE_SWITCH:
		note_switch(engine, cpu, note->arg);
		break;
	case LPROF_NOTE_FORK:
	case LPROF_NOTE_WAKEUP ... LPROF_NOTE_REQUEST_DONE:
		wakeup_note_handoff(engine, cpu);
		break;
	case LPROF_NOTE_EVENT:
		hit_event(engine, cpu);
		break;
	case LPROF_NOTE_SAMPLE:
		sample_replay(engine, cpu);
		break;
	case LPROF_NOTE_ARGUMENTS:
		call_arguments(engine, cpu);
		break;
	case LPROF_NOTE_USER_STACK:
		user_stack_note(engine, cpu);
		return;
	case LPROF_NOTE_PERIOD:
		period_note(engine, cpu);
		/* fall through */
	case LPROF_NOTE_TICK:
		if (state_interrupt_of_note(cpu))
			state_interrupt_of_note(cpu)->flags |= FRAME_SERVES_TRACER;
		break;
	}
	cpu->user_stack = NULL;
}

void note_replay(struct engine *engine, struct cpu *cpu)
{
	const struct lprof_slot *head = cpu->slot;
	const struct lprof_slot *tail = record_note_tail(head, engine->slot_bytes);
	const struct lprof_note *note = engine_note(engine, cpu);
	bool gap = cpu_has_gap(engine, cpu), unbroken = cpu->started && !gap;
	uint64_t time = cpu->next_time;
	struct segment segment;

	engine->latest = MAX(engine->latest, time);
	cpu->sums->records++;
	if (gap) {
		note_cross_gap(engine, cpu);
	} else if (!cpu->started) {
		cpu->tally_start = time;
		segment_begin(engine, cpu, head, time);
	}
	/* Nothing runs on a CPU that is offline, or before the recording has started. */
	if (!unbroken && (note->lost || LPROF_NOTE_TYPE(head->what) != LPROF_NOTE_START))
		engine->blind_until = MAX(engine->blind_until, time);
	cpu->started = true;
	cpu->stopped = false;
	cpu->lost += note->lost;
	while (time > cpu->period->until)
		cpu->period++;
	if (!cpu->task)
		stint_begin(engine, cpu, !unbroken);
	if (!cpu->task)
		return;

	task_set_role(engine, cpu->task, LPROF_NOTE_ROLE(head->what));
	cpu->task->works = engine->config.sampled && cpu->task->role == LPROF_ROLE_TRACED &&
			   !cpu->task->idle;
	if (unbroken) {
		if (LPROF_NOTE_TYPE(head->what) == LPROF_NOTE_SWITCH &&
		    LPROF_SWITCH_HOW(note->arg) == LPROF_SWITCH_PREEMPTED)
			reader_wake_preempt(cpu);
		interrupt_leave(engine, cpu, head->info, time);
		segment_read(engine, cpu, head, time, &segment);
		note_charge(engine, cpu, &segment, LPROF_NOTE_TYPE(head->what));
	} else if (LPROF_NOTE_TYPE(head->what) == LPROF_NOTE_SYNC) {
		/* The records resume at a hook, which may be deep in an interrupt. */
		interrupt_enter(engine, cpu->task, cpu->info, cpu->time);
	}
	cpu->copies_stack = LPROF_NOTE_TYPE(head->what) == LPROF_NOTE_USER_COPY;
	note_act(engine, cpu, note);
	segment_read(engine, cpu, tail, segment_end_time(engine, cpu, tail), &segment);
	segment_give(engine, cpu, &segment, OWNER_TRACER);
	stint_update_name(engine, cpu);
	cpu->slot = record_slot(tail, engine->slot_bytes);
}
