// SPDX-License-Identifier: GPL-2.0-only
/*
 * Orders the CPUs so that each task's stints are replayed one after another.
 *
 * The earliest note goes first, unless its task's previous stint has not been seen. Then the
 * clocks may disagree, so other CPUs run in the hope of reaching that stint. Or it was never
 * recorded; so when no other CPU can run, the note goes anyway.
 */
#include "profile/replay.h"

/* How far ahead to look in a trace that is known to lack stints. */
#define PATIENCE_PER_SECOND 1000

enum turn {
	TURN_READY,
	TURN_STRANGER, /* the task's first note so far, though not its first stint ever */
	TURN_EARLY,
};

static void queue_sift(struct replay *replay, uint32_t place)
{
	struct cpu **queue = replay->queue, *cpu = queue[place];

	for (; place && cpu->next_time < queue[(place - 1) / 2]->next_time; place = (place - 1) / 2)
		queue[place] = queue[(place - 1) / 2];
	for (uint32_t child; (child = 2 * place + 1) < replay->queued; place = child) {
		if (child + 1 < replay->queued &&
		    queue[child + 1]->next_time < queue[child]->next_time)
			child++;
		if (cpu->next_time <= queue[child]->next_time)
			break;
		queue[place] = queue[child];
	}
	queue[place] = cpu;
}

void order_add(struct replay *replay, struct cpu *cpu)
{
	replay->queue[replay->queued++] = cpu;
	queue_sift(replay, replay->queued - 1);
}

void order_update(struct replay *replay, uint32_t place)
{
	if (!replay->queue[place]->slot)
		replay->queue[place] = replay->queue[--replay->queued];
	if (place < replay->queued)
		queue_sift(replay, place);
}

static const struct lprof_note *next_note(const struct replay *replay, uint32_t place)
{
	return record_note(replay->queue[place]->slot, replay->trace->slot_bytes);
}

static enum turn turn_of(const struct replay *replay, uint32_t place)
{
	const struct lprof_note *note = next_note(replay, place);
	const struct task *task;

	if (replay->queue[place]->task || !note->pid)
		return TURN_READY;
	task = task_find(replay, note->pid);
	if (!task)
		return note->stint ? TURN_STRANGER : TURN_READY;
	return task->cpu || (int32_t)(note->stint - task->stint) > 1 ? TURN_EARLY : TURN_READY;
}

uint32_t order_choose(struct replay *replay)
{
	enum turn first = turn_of(replay, 0);
	const struct lprof_note *wanted = next_note(replay, 0);
	uint32_t earliest_stint = 0, ready = 0;
	uint64_t patience = UINT64_MAX;
	const struct task *task;

	if (first == TURN_READY)
		return 0;
	task = task_find(replay, wanted->pid);
	if (first == TURN_STRANGER || replay->expect_skips)
		patience = replay->trace->info.clock_hz / PATIENCE_PER_SECOND;

	for (uint32_t place = 1; place < replay->queued; place++) {
		const struct lprof_note *note = next_note(replay, place);
		const struct cpu *cpu = replay->queue[place];
		enum turn turn;

		if (task && task->cpu == cpu)
			return place;
		if (note->pid == wanted->pid &&
		    (int32_t)(note->stint - next_note(replay, earliest_stint)->stint) < 0)
			earliest_stint = place;
		if (cpu->next_time - replay->queue[0]->next_time > patience ||
		    (ready && cpu->next_time >= replay->queue[ready]->next_time))
			continue;
		turn = turn_of(replay, place);
		if (turn == TURN_READY || (turn == TURN_STRANGER && patience == UINT64_MAX))
			ready = place;
	}
	return ready ?: earliest_stint;
}
