/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A span lies between two events of one task. An end belongs to the latest begin that has none, so
 * spans nest. A begin that never gets one lasts until the task's next begin, and is incomplete:
 *
 *	events		B   B   E   E       B           B   E
 *	spans		|-----------|       |...........|---|
 *			    |---|             incomplete
 *
 * Where there are spans, a task is selected only while it is in one.
 */
#ifndef LPROF_REPLAY_SPAN_H
#define LPROF_REPLAY_SPAN_H

#include "replay/engine.h"

/* A begin that is buried under half as many is incomplete, and so is one beyond all tasks' limit. */
#define TASK_MOST_SPANS 4096U
#define TASKS_MOST_SPANS (1U << 16)

/* These two are for the running task, at the CPU's last reading. */
void span_begin(struct engine *engine, struct cpu *cpu, const struct event_hit *hit);
void span_end(struct engine *engine, struct cpu *cpu, const struct event_hit *hit);

/* The task's records end, or have a gap, at task.left. */
void span_abandon_all(struct engine *engine, struct task *task);

#endif
