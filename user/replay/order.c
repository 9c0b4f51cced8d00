// SPDX-License-Identifier: GPL-2.0-only
/* Keeps the CPUs in a heap by the time of their next note, and searches it when that is not enough. */
#include "replay/order.h"

#include "replay/task.h"
#include "replay/wait.h"
#include "replay/wakeup.h"

/* How far clocks are taken to disagree when a stint may simply be missing, and at the very most. */
#define LIKELY_SKEW_MS 1
#define LIVE_MOST_SKEW_MS 100

enum turn {
	TURN_READY,
	TURN_FIRST_SEEN, /* the task's first note so far, though not its first stint ever */
	TURN_EARLY, /* its previous stint has not ended, or has not been seen */
};

static void heap_set(struct order *order, uint32_t place, struct cpu *cpu)
{
	order->heap[place] = cpu;
	cpu->place = place;
}

static void heap_sift(struct order *order, uint32_t place, struct cpu *cpu)
{
	struct cpu **heap = order->heap;

	for (; place && cpu->next_time < heap[(place - 1) / 2]->next_time; place = (place - 1) / 2)
		heap_set(order, place, heap[(place - 1) / 2]);
	for (uint32_t child; (child = 2 * place + 1) < order->count; place = child) {
		if (child + 1 < order->count && heap[child + 1]->next_time < heap[child]->next_time)
			child++;
		if (cpu->next_time <= heap[child]->next_time)
			break;
		heap_set(order, place, heap[child]);
	}
	heap_set(order, place, cpu);
}

void order_put(struct order *order, struct cpu *cpu)
{
	heap_sift(order, cpu->queued ? cpu->place : order->count++, cpu);
	cpu->queued = true;
}

void order_remove(struct order *order, struct cpu *cpu)
{
	if (!cpu->queued)
		return;
	cpu->queued = false;
	if (cpu->place < --order->count)
		heap_sift(order, cpu->place, order->heap[order->count]);
}

/*
 * A task that is switched out writes a few more records. After them, its CPU may write nothing for
 * a long time, and a live replay cannot wait for that.
 */
static bool has_left_quietly(const struct engine *engine, const struct cpu *cpu, uint64_t horizon)
{
	return cpu->starved && (cpu->leaving || cpu->stopped) && horizon > cpu->time &&
	       horizon - cpu->time > engine_ms_to_ticks(engine, LIKELY_SKEW_MS);
}

static enum turn turn_of(const struct engine *engine, const struct cpu *cpu, uint64_t horizon)
{
	const struct lprof_note *note = engine_note(engine, cpu);
	const struct task *task;

	if (cpu->task || !note->pid)
		return TURN_READY;
	task = task_find(engine, note->pid);
	if (!task)
		return note->stint ? TURN_FIRST_SEEN : TURN_READY;
	if (task->cpu && !has_left_quietly(engine, task->cpu, horizon))
		return TURN_EARLY;
	return (int32_t)(note->stint - task->stint) > 1 ? TURN_EARLY : TURN_READY;
}

/* A task's return must not overtake the CPU that has yet to replay its wake-up. */
static bool needs_waking(const struct engine *engine, const struct cpu *cpu)
{
	const struct lprof_note *note = engine_note(engine, cpu);
	const struct task *task = cpu->task || !note->pid ? NULL : task_find(engine, note->pid);

	return task && wait_lacks_wakeup(engine, task, note->stint);
}

static bool can_overtake(const struct engine *engine, const struct cpu *cpu,
			 const struct cpu *first)
{
	switch (LPROF_NOTE_TYPE(cpu->slot->what)) {
	case LPROF_NOTE_WORK_QUEUE ... LPROF_NOTE_REQUEST_DONE:
		/* The steps of a work item or request are paired in the order of their replay. */
		return false;
	case LPROF_NOTE_WAKEUP:
		/* Only a few of a task's wake-ups are kept, so they must not pile up before it runs. */
		if (wakeup_latest(engine, LPROF_WOKEN_PID(engine_note(engine, cpu)->arg)) >
		    first->next_time)
			return false;
		break;
	}
	return !needs_waking(engine, cpu);
}

/* The earliest other CPU that can run, no more than @reach ticks after the first. */
static struct cpu *find_ready(const struct order *order, const struct engine *engine,
			      uint64_t reach, uint64_t horizon)
{
	struct cpu *ready = NULL;

	for (uint32_t place = 1; place < order->count; place++) {
		struct cpu *cpu = order->heap[place];
		enum turn turn;

		if (cpu->next_time - order->heap[0]->next_time > reach ||
		    (ready && cpu->next_time >= ready->next_time))
			continue;
		/* Without a limit, the first CPU cannot go on until another has. */
		if (reach != UINT64_MAX && !can_overtake(engine, cpu, order->heap[0]))
			continue;
		turn = turn_of(engine, cpu, horizon);
		if (turn == TURN_READY || (turn == TURN_FIRST_SEEN && reach == UINT64_MAX))
			ready = cpu;
	}
	return ready;
}

/* Of the notes of the first CPU's task, the one with the lowest stint. */
static struct cpu *find_first_stint(const struct order *order, const struct engine *engine)
{
	struct cpu *first = order->heap[0];

	for (uint32_t place = 1; place < order->count; place++) {
		const struct lprof_note *note = engine_note(engine, order->heap[place]);
		const struct lprof_note *best = engine_note(engine, first);

		if (note->pid == best->pid && (int32_t)(note->stint - best->stint) < 0)
			first = order->heap[place];
	}
	return first;
}

static bool is_before(const struct cpu *cpu, uint64_t horizon, uint64_t margin)
{
	return horizon == HORIZON_NONE ||
	       (cpu->next_time < horizon && horizon - cpu->next_time > margin);
}

struct cpu *order_choose(const struct order *order, const struct engine *engine, uint64_t horizon)
{
	struct cpu *first = order->heap[0], *ready;
	uint64_t reach = UINT64_MAX;
	const struct task *task;

	if (!is_before(first, horizon, 0))
		return NULL;
	if (turn_of(engine, first, horizon) == TURN_READY)
		return first;
	task = task_find(engine, engine_note(engine, first)->pid);
	if (task && task->cpu && task->cpu->queued)
		return task->cpu;

	/* A task that is still on a starved CPU is not missing a stint: its records are late. */
	if (!task || (engine->lacks_stints && !task->cpu))
		reach = engine_ms_to_ticks(engine, LIKELY_SKEW_MS);
	ready = find_ready(order, engine, reach, horizon);
	if (ready && is_before(ready, horizon, 0))
		return ready;
	if (!is_before(first, horizon, MIN(reach, engine_ms_to_ticks(engine, LIVE_MOST_SKEW_MS))))
		return NULL;
	return find_first_stint(order, engine);
}
