// SPDX-License-Identifier: GPL-2.0-only
/* Finds the wake-up that ended a wait, and adds the wait's parts to the task and its open calls. */
#include "replay/wait.h"

#include "replay/account.h"
#include "replay/notify.h"
#include "replay/period.h"
#include "replay/reader_time.h"
#include "replay/stack.h"
#include "replay/wakeup.h"

/* On PREEMPT_RT a thread that runs the reader's timer comes first, and hooks may slow that too. */
#define READER_FOLLOWS_US 100

/* Of a sleep that leads to stint number @stint. NULL if it is unknown. */
static const struct wakeup *find_wakeup(const struct engine *engine, const struct task *task,
					const struct replay_wait *wait, uint32_t stint)
{
	const struct wakeups *wakeups = wakeup_find(engine, task->identity.pid);
	const struct wakeup *asleep = wakeup_of_stint(wakeups, stint);
	/* Only the task's return proves that a wake-up from before the switch was the last. */
	uint64_t earliest = wait->facts.open ? task->left : task->arrived;

	if (asleep || !wakeups)
		return asleep;
	for (size_t i = 0; i < ARRAY_SIZE(wakeups->early); i++) {
		const struct wakeup *early = &wakeups->early[i];

		if (early->seen && early->time <= wait->end &&
		    early->time >= MAX(earliest, engine->blind_until))
			return early;
	}
	return NULL;
}

bool wait_lacks_wakeup(const struct engine *engine, const struct task *task, uint32_t stint)
{
	return engine_has_wakeups(engine) && task->reason == LPROF_SWITCH_SLEEPING &&
	       !wakeup_of_stint(wakeup_find(engine, task->identity.pid), stint);
}

static void wait_take_wakeup(struct replay_wait *wait, const struct wakeup *wakeup)
{
	wait->woken = MAX(wait->start, MIN(wakeup->time, wait->end));
	wait->facts.end = WAIT_WOKEN;
	wait->facts.waker = wakeup->waker;
	wait->facts.cookie = wakeup->cookie;
}

static void wait_find_end(struct engine *engine, const struct task *task, struct replay_wait *wait,
			  uint32_t stint)
{
	const struct wakeup *wakeup;

	if (task->reason == LPROF_SWITCH_PREEMPTED) {
		wait->facts.end = WAIT_PREEMPTED;
		wait->woken = wait->start;
		return;
	}
	wait->facts.sleep_flags = task->sleep_flags;
	wakeup = find_wakeup(engine, task, wait, stint);
	if (wakeup) {
		wait_take_wakeup(wait, wakeup);
		return;
	}
	wait->woken = wait->end;
	wait->facts.end = wait->facts.open ? WAIT_STILL_BLOCKED : WAIT_UNKNOWN;
	engine->tally->quality.unknown_wakers += engine_has_wakeups(engine) && !wait->facts.open &&
						 !task->idle;
}

/* Only the last migration is kept, so the task is taken to have been on at most two run queues. */
static void wait_find_migration(const struct engine *engine, const struct task *task,
				struct replay_wait *wait, const struct cpu *cpu)
{
	const struct wakeups *wakeups = wakeup_find(engine, task->identity.pid);

	wait->migrated = wait->woken;
	wait->facts.first_cpu = cpu->number;
	if (wakeups && wakeups->migrated > wait->woken && wakeups->migrated <= wait->end) {
		wait->migrated = wakeups->migrated;
		wait->facts.first_cpu = wakeups->migrated_from;
	}
}

static uint64_t time_behind_reader(const struct engine *engine, const struct replay_wait *wait,
				   const struct cpu *cpu)
{
	const struct window *window = &engine->window;
	uint64_t migrated = window_clamp(window, wait->migrated);
	uint64_t ticks = reader_time_between(cpu, migrated, window_clamp(window, wait->end));
	int first = wait->migrated > wait->woken ?
			    trace_cpu_index(engine->config.info, wait->facts.first_cpu) :
			    -1;

	if (first >= 0)
		ticks += reader_time_between(&engine->cpus[first],
					     window_clamp(window, wait->woken), migrated);
	return ticks;
}

/* An idle task is always runnable, but never kept waiting: all of its time counts as blocked. */
static void wait_count(struct engine *engine, struct task *task, struct replay_wait *wait,
		       const struct cpu *cpu, bool preempted)
{
	uint64_t ticks = window_overlap(&engine->window, wait->start, wait->end);
	struct off_cpu *off = &wait->off;

	wait_find_migration(engine, task, wait, cpu);
	wait->facts.selected = task->selected && wait->end >= engine->window.from &&
			       wait->start <= engine->window.until;
	wait->facts.traced = task->role == LPROF_ROLE_TRACED && !task->idle;
	if (wait->facts.selected) {
		*(preempted ? &off->preempted : &off->sleeping) = ticks;
		off->open = wait->facts.open ? ticks : 0;
		if (engine_has_wakeups(engine) && !task->idle) {
			off->runnable = window_overlap(&engine->window, wait->woken, wait->end);
			off->reader = time_behind_reader(engine, wait, cpu);
		}
		stack_add_off_cpu(task, off);
		account_wait(engine, task, off);
	}
	if (!task->idle)
		notify_waited(engine, task, cpu, wait);
}

static bool preempted_for_reader(const struct engine *engine, const struct task *task,
				 const struct replay_wait *wait)
{
	uint64_t soon = wait->start + engine_us_to_ticks(engine, READER_FOLLOWS_US);

	return task->reason == LPROF_SWITCH_PREEMPTED &&
	       reader_time_between(task->last_cpu, wait->start, MIN(soon, wait->end));
}

void wait_end(struct engine *engine, struct cpu *cpu, struct task *task)
{
	struct replay_wait wait = { .start = task->left, .end = MAX(task->left, cpu->time) };

	if (engine->config.sampled && engine->config.info->budget &&
	    preempted_for_reader(engine, task, &wait))
		period_spare_calls(engine, task);
	wait_find_end(engine, task, &wait, engine_note(engine, cpu)->stint);
	wait_count(engine, task, &wait, cpu, task->reason == LPROF_SWITCH_PREEMPTED);
}

uint64_t wait_known_since(const struct engine *engine, const struct cpu *cpu)
{
	const struct lprof_note *note = engine_note(engine, cpu);
	const struct wakeup *wakeup = wakeup_of_stint(wakeup_find(engine, note->pid), note->stint);

	if (!note->pid || !wakeup)
		return cpu->time;
	return MIN(MAX(wakeup->time, engine->origin), cpu->time);
}

void wait_end_first(struct engine *engine, struct cpu *cpu, uint64_t since)
{
	struct replay_wait wait = { .start = since, .end = cpu->time, .facts.first = true };
	struct task *task = cpu->task;

	wait.facts.unseen_before = engine->config.info->flags & TRACE_ALL_CPUS &&
				   !engine->blind_until;
	wait_take_wakeup(&wait,
			 wakeup_of_stint(wakeup_find(engine, task->identity.pid), task->stint));
	/* A task that has just been forked has never slept. */
	wait_count(engine, task, &wait, cpu, !task->stint);
}

/* The last time at which no CPU could have run a task unrecorded. */
static uint64_t stop_time(const struct engine *engine)
{
	uint64_t stop = engine->stopped ?: engine->latest;

	for (uint32_t index = 0; index < engine->config.info->nr_cpus; index++) {
		if (engine->cpus[index].started && !engine->cpus[index].stopped)
			stop = MIN(stop, engine->cpus[index].time);
	}
	return stop;
}

void wait_end_at_stop(struct engine *engine)
{
	uint64_t stop = stop_time(engine);

	map_for_each(entry, &engine->tasks.by_pid) {
		struct task *task = entry->value.pointer;
		struct replay_wait wait = { .start = task->left, .end = stop, .facts.open = true };

		if (task->cpu || task->broken || task->left >= stop)
			continue;
		if (!(engine->config.info->flags & TRACE_ALL_CPUS) ||
		    task->left < engine->blind_until) {
			engine->tally->quality.uncounted_waits += task->selected &&
								  task->top > task->frames;
			continue;
		}
		wait_find_end(engine, task, &wait, task->stint + 1);
		wait_count(engine, task, &wait, task->last_cpu,
			   task->reason == LPROF_SWITCH_PREEMPTED);
		engine->tally->quality.open_waits += wait.facts.selected && wait.facts.traced;
		task->ever_selected |= wait.facts.selected;
		task->left = stop;
	}
}
