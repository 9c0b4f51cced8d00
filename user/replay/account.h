/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The one place where a cost is added to the sums. Each cost goes to an owner on its CPU, to the
 * running task's row, and to the call path of the frame that it lay in.
 */
#ifndef LPROF_REPLAY_ACCOUNT_H
#define LPROF_REPLAY_ACCOUNT_H

#include "replay/engine.h"

enum owner account_owner_of(const struct task *task, const struct frame *frame);

/* Adds a cost to the CPU's and the running task's rows. The fast loop adds whole runs at once. */
static inline void account_to_owner(struct cpu *cpu, enum owner owner, const struct cost *cost,
				    unsigned int columns)
{
	struct task_sums *sums = &cpu->task->sums;

	amounts_add(cpu->sums->owners[owner], cost->columns, columns);
	if (cpu->task->works)
		amounts_add(cpu->sums->work, cost->columns, columns);
	if (owner == OWNER_KERNEL)
		cost_add(&sums->kernel, cost, columns);
	else if (owner == OWNER_OUTSIDE || owner == OWNER_IDLE)
		cost_add(&sums->outside, cost, columns);
	else if (owner <= OWNER_NMI && cpu->task->interrupts)
		cost_add(cpu->task->interrupts, cost, columns);
}

/* Adds a segment's cost to one of the running task's frames, and to that frame's owner. */
void account_segment(struct engine *engine, struct cpu *cpu, struct frame *frame,
		     const struct cost *cost);
/* Adds an event's summed fields to the innermost frame that is not the tracer's. */
void account_fields(struct engine *engine, struct cpu *cpu, const uint64_t *values);
/* Adds a wait to the wait column of the same frame, if there is such a column. */
void account_wait(struct engine *engine, struct task *task, const struct off_cpu *off);

/* What the task's unnamed bottom frame has spent turns out to be @owner's, or stays outside. */
void account_confirm_provisional(struct engine *engine, struct task *task, enum owner owner);
void account_drop_provisional(struct engine *engine, struct task *task);

#endif
