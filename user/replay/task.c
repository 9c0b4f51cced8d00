// SPDX-License-Identifier: GPL-2.0-only
/* Creates, names and ends tasks. */
#include "replay/task.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "replay/account.h"
#include "replay/frame.h"
#include "replay/span.h"
#include "replay/stack.h"
#include "replay/wakeup.h"

#define CONTROL_NAME "lprofctl"

static bool task_take_name(struct task *task, const struct task_name *name)
{
	if (!name)
		return false;
	text_sanitize(task->identity.comm, sizeof(task->identity.comm), name->comm);
	task->identity.tgid = name->tgid;
	task->identity.container = name->container;
	return true;
}

bool task_update_name(struct engine *engine, struct task *task, uint64_t time)
{
	const struct task_name *name = names_advance(&engine->names, &task->name, time);

	if (name && engine->config.rows_by_cgroup && task->last_cpu &&
	    name->container.cgroup != task->identity.container.cgroup) {
		task->ever_selected |= task->selected && window_has(&engine->window, time);
		task_add_row(engine, task);
	}
	return task_take_name(task, name);
}

/*
 * The module knows only the reader. A task that keeps this name to its end is one of the other
 * commands; the child of "record" has it too, but only until it runs its own.
 */
static bool task_controls(const struct engine *engine, struct task *task)
{
	const struct filter *filter = &engine->config.filter;

	if (strcmp(task->identity.comm, CONTROL_NAME) != 0 || filter->pid_count ||
	    filter->comm_count || engine->config.info->flags & (TRACE_SOME_TASKS | TRACE_IMPORTED))
		return false;
	return !names_will_change(&engine->names, &task->name);
}

void task_set_role(const struct engine *engine, struct task *task, enum lprof_role role)
{
	task->recorded |= role == LPROF_ROLE_TRACED || role == LPROF_ROLE_READER;
	task->controls = role == LPROF_ROLE_TRACED && task_controls(engine, task);
	task->role = task->controls ? LPROF_ROLE_READER : role;
}

struct task *task_find(const struct engine *engine, uint32_t pid)
{
	union map_value *value = map_find(&engine->tasks.by_pid, pid);

	return value ? value->pointer : NULL;
}

static bool task_register(struct engine *engine, struct task *task, uint32_t pid, uint64_t time)
{
	union map_value *value = map_insert(&engine->tasks.by_pid, pid, NULL);

	if (!value)
		return false;
	value->pointer = task;
	task->identity.pid = task->identity.tgid = pid;
	task_take_name(task, names_follow(&engine->names, &task->name, pid, time));
	return true;
}

static void task_free(struct engine *engine, struct task *task)
{
	engine->tasks.frames -= task->capacity;
	account_drop_provisional(engine, task);
	vec_free(&task->spans);
	vec_free(&task->surveyed_spans);
	free(task->interrupts);
	free(task->narrowed);
	free(task->frames);
	free(task->details);
	free(task->values);
	free(task);
}

static bool task_make_span_sums(const struct engine *engine, struct task *task)
{
	if (engine_narrows_spans(engine)) {
		task->narrowed = calloc(2, sizeof(*task->narrowed));
		return task->narrowed;
	}
	if (engine->config.observer.span)
		task->interrupts = calloc(1, sizeof(*task->interrupts));
	return task->interrupts || !engine->config.observer.span;
}

struct task *task_new(struct engine *engine, struct cpu *cpu)
{
	const struct lprof_note *note = engine_note(engine, cpu);
	struct task *task = calloc(1, sizeof(*task));

	if (!task)
		return NULL;
	if (engine->tasks.by_pid.len >= TASKS_MOST_LIVE) {
		task_end_waiting(engine);
		engine->tally->quality.forgotten_tasks +=
			TASKS_MOST_LIVE - engine->tasks.by_pid.len;
	}
	task->idle = !note->pid;
	task->overrun = note->overrun;
	task->after_gap = engine->seen_loss;
	task->identity.id = (*engine->config.next_task_id)++;
	if (task->idle)
		snprintf(task->identity.comm, SAFE_COMM_BYTES, "swapper/%" PRIu32, cpu->number);
	else
		text_copy(task->identity.comm, SAFE_COMM_BYTES, "[unknown]");

	if (!task_make_span_sums(engine, task) || !frame_make_room(engine, task) ||
	    !(task->idle || task_register(engine, task, note->pid, cpu->next_time))) {
		task_free(engine, task);
		return NULL;
	}
	if (task->idle)
		cpu->idle = task;
	return task;
}

void task_add_row(struct engine *engine, struct task *task)
{
	static const struct task_sums nothing;
	struct tally_task row;

	if (!task->ever_selected || !task->recorded ||
	    (task->tallied && !memcmp(&task->sums, &nothing, sizeof(nothing))))
		return;
	row = (struct tally_task){
		.identity = task->identity,
		.tasks = 1,
		.known = task->tallied,
		.sums = task->sums,
	};
	if (!tally_add_task(engine->tally, &row))
		engine_no_memory(engine);
	task->sums = nothing;
	task->tallied = true;
}

void task_end(struct engine *engine, struct task *task)
{
	const struct replay_observer *observer = &engine->config.observer;

	engine->tally->quality.never_returned += stack_clear(engine, task, task->left);
	span_abandon_all(engine, task);
	task_add_row(engine, task);
	if (observer->task_ended)
		observer->task_ended(observer->context, &task->identity);
	names_unfollow(&engine->names, &task->name, task->reason == LPROF_SWITCH_DEAD);
	if (task->reason == LPROF_SWITCH_DEAD)
		wakeup_forget(engine, task->identity.pid);
	if (task->idle)
		task->last_cpu->idle = NULL;
	else
		map_remove(&engine->tasks.by_pid, task->identity.pid);
	task_free(engine, task);
}

void task_end_waiting(struct engine *engine)
{
	struct task *ending = NULL, *task;

	/* Ending a task changes the map, so they are listed first. */
	map_for_each(entry, &engine->tasks.by_pid) {
		task = entry->value.pointer;
		if (task->cpu)
			continue;
		task->next_ending = ending;
		ending = task;
	}
	while ((task = ending)) {
		ending = task->next_ending;
		task_end(engine, task);
	}
}

void task_change_pid(struct engine *engine, struct task *task, uint32_t pid, uint64_t time)
{
	struct task *leader = task_find(engine, pid);
	uint32_t old = task->identity.pid;

	/* The kernel swaps the two PIDs, so a leader that is still dying goes on under the other. */
	if (leader) {
		map_find(&engine->tasks.by_pid, old)->pointer = leader;
		leader->identity.pid = old;
		names_unfollow(&engine->names, &leader->name, false);
	} else {
		map_remove(&engine->tasks.by_pid, old);
	}
	names_unfollow(&engine->names, &task->name, true);
	/* This cannot need memory: it takes the leader's entry, or the room that was just freed. */
	task_register(engine, task, pid, time);
}
