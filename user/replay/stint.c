// SPDX-License-Identifier: GPL-2.0-only
/* Moves tasks on and off CPUs, and carries their open calls from one stint to the next. */
#include "replay/stint.h"

#include "replay/base.h"
#include "replay/interrupt.h"
#include "replay/notify.h"
#include "replay/reader_time.h"
#include "replay/reader_wake.h"
#include "replay/span.h"
#include "replay/stack.h"
#include "replay/task.h"
#include "replay/wait.h"

void stint_end(struct engine *engine, struct cpu *cpu, bool broken)
{
	struct task *task = cpu->task;

	/* Only where softirqs are threads can a task be switched out inside one. */
	interrupt_leave(engine, cpu, cpu->info & LPROF_IN_SOFTIRQ, cpu->time);
	if (!cpu->leaving) {
		task->reason = broken ? LPROF_SWITCH_PREEMPTED : LPROF_SWITCH_SLEEPING;
		task->sleep_flags = 0;
	}
	if (task_is_reader(task) && !reader_time_add_stint(cpu))
		engine_no_memory(engine);
	notify_switched(engine, cpu);
	task->sums.switches += (cpu->leaving || !broken) && task->selected &&
			       window_has(&engine->window, cpu->time);
	task->ever_selected |= task->selected && task->arrived <= engine->window.until &&
			       cpu->time >= engine->window.from;
	task->left = cpu->time;
	task->broken = broken;
	task->cpu = NULL;
	cpu->task = NULL;
	cpu->leaving = false;
	if (task->reason == LPROF_SWITCH_DEAD)
		task_end(engine, task);
}

static bool task_is_admitted(const struct engine *engine, const struct task *task)
{
	return task->cpu->selected && filter_has_task(&engine->config.filter, &task->identity);
}

/* Its name, its PID or its cgroup has changed in mid-stint. */
static void task_select_again(const struct engine *engine, struct task *task)
{
	stack_admit(engine, task, task_is_admitted(engine, task), task->cpu->time);
}

/* A thread that execs carries on, without a switch, under its leader's PID. */
static bool takes_leaders_pid(const struct cpu *cpu, const struct lprof_note *note)
{
	const struct observed_task *identity = &cpu->task->identity;

	if (cpu->leaving || !note->pid || !identity->pid || note->stint != cpu->task->stint)
		return false;
	return note->pid == identity->tgid ||
	       (LPROF_NOTE_TYPE(cpu->slot->what) == LPROF_NOTE_EXEC && note->arg == identity->pid);
}

void stint_check(struct engine *engine, struct cpu *cpu)
{
	const struct lprof_note *note = engine_note(engine, cpu);
	struct task *task = cpu->task;

	if (note->pid != task->identity.pid && takes_leaders_pid(cpu, note)) {
		task_change_pid(engine, task, note->pid, cpu->next_time);
		task_select_again(engine, task);
	} else if (note->pid != task->identity.pid || note->stint != task->stint) {
		stint_end(engine, cpu, false);
	}
}

void stint_update_name(struct engine *engine, struct cpu *cpu)
{
	if (task_update_name(engine, cpu->task, cpu->time))
		task_select_again(engine, cpu->task);
}

/* The task that a note names, if it has been seen before. It is on no CPU afterwards. */
static struct task *task_recall(struct engine *engine, struct cpu *cpu)
{
	const struct lprof_note *note = engine_note(engine, cpu);
	struct task *task = note->pid ? task_find(engine, note->pid) : cpu->idle;

	if (task && task->cpu) {
		/* In a live replay, its last CPU may have written no note since it left. */
		bool quiet = task->cpu->starved;

		engine->tally->quality.malformed += !quiet;
		stint_end(engine, task->cpu, !quiet || !task->cpu->leaving || task->cpu->stopped);
		task = task_find(engine, note->pid);
	}
	/* Its own fork can seem to come late, from a CPU whose clock is ahead. */
	if (task && note->stint != task->stint + 1 &&
	    names_pid_is_reused(&engine->names, &task->name, cpu->next_time)) {
		task_end(engine, task);
		task = NULL;
	}
	return task;
}

/* The task's first segment starts at the CPU's last reading. */
void stint_begin(struct engine *engine, struct cpu *cpu, bool broken)
{
	const struct lprof_note *note = engine_note(engine, cpu);
	struct task *task = task_recall(engine, cpu);
	bool known = task, skipped = task && note->stint - task->stint > 1;
	uint64_t since;

	if (!known) {
		task = task_new(engine, cpu);
	} else if (broken || skipped || task->broken) {
		engine->tally->quality.task_gaps++;
		engine->tally->quality.exits_lost += stack_clear(engine, task, task->left);
		span_abandon_all(engine, task);
		engine->lacks_stints |= skipped;
		task->after_gap = true;
		known = false;
	} else {
		wait_end(engine, cpu, task);
	}
	if (!task) {
		engine_no_memory(engine);
		return;
	}

	cpu->task = task;
	task->cpu = cpu;
	task_update_name(engine, task, cpu->next_time);
	if (known) {
		stack_admit(engine, task, task_is_admitted(engine, task), task->left);
	} else {
		task->admitted = task_is_admitted(engine, task);
		task->selected = engine_selects(engine, task);
	}
	task->sums.migrations += task->last_cpu && task->last_cpu != cpu && task->selected &&
				 window_has(&engine->window, cpu->time);
	task->last_cpu = cpu;
	task->stint = note->stint;
	task->arrived = cpu->time;
	task->role = LPROF_NOTE_ROLE(cpu->slot->what);
	if (task_is_reader(task))
		reader_wake_finish(engine, cpu);
	if (known)
		return;
	since = broken ? cpu->time : wait_known_since(engine, cpu);
	base_restart(engine, task, since);
	if (since < cpu->time)
		wait_end_first(engine, cpu, since);
}
