/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Time that a task spends switched out, in ticks. It is divided in two ways:
 *
 *	switched out         woken           switched in
 *	     |------------- sleeping -------------|         or all preempted
 *	     |---- blocked ----|---- runnable ----|         or all runnable
 */
#ifndef LPROF_REPLAY_OFF_CPU_H
#define LPROF_REPLAY_OFF_CPU_H

#include <stdint.h>

struct off_cpu {
	uint64_t sleeping, preempted;
	uint64_t runnable; /* of those two; the rest is blocked. 0 without wake-ups. */
	uint64_t reader; /* of runnable: lprof's reader held the CPU */
	uint64_t open; /* of the first two: in waits that had not ended at the stop */
};

static inline void off_cpu_add(struct off_cpu *sum, const struct off_cpu *off)
{
	sum->sleeping += off->sleeping;
	sum->preempted += off->preempted;
	sum->runnable += off->runnable;
	sum->reader += off->reader;
	sum->open += off->open;
}

static inline void off_cpu_subtract(struct off_cpu *sum, const struct off_cpu *off)
{
	sum->sleeping -= off->sleeping;
	sum->preempted -= off->preempted;
	sum->runnable -= off->runnable;
	sum->reader -= off->reader;
	sum->open -= off->open;
}

/* Which off-CPU time gets a column, after those of the summed fields. */
enum wait_column {
	WAIT_COLUMN_NONE,
	WAIT_COLUMN_ALL, /* which with the clock's column makes latency */
	WAIT_COLUMN_BLOCKED,
	WAIT_COLUMN_RUNNABLE,
};

#endif
