/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What it costs the work that the reader wakes on its CPU: the timer's interrupt, the scheduler, and
 * on PREEMPT_RT the thread that runs timers. None of that has a hook, so it passes for work. The
 * reader wakes most often where hooks leave the least real work to be done, so counts that were
 * scaled by such a period's work would come out too low.
 */
#ifndef LPROF_REPLAY_READER_WAKE_H
#define LPROF_REPLAY_READER_WAKE_H

#include "replay/engine.h"

/* Any longer, and other work has come in between. */
#define READER_WAKE_MOST_US 25

static inline void reader_wake_begin_interrupt(struct cpu *cpu)
{
	cpu->wake = (struct reader_wake){ .work_before = amount_calibrated(cpu->sums->work[0]) };
}

static inline void reader_wake_end_interrupt(struct cpu *cpu, uint64_t time)
{
	cpu->wake.interrupt_end = time;
}

/* Before the CPU moves on to the reading of the switch. */
static inline void reader_wake_preempt(struct cpu *cpu)
{
	cpu->wake.preempted |= cpu->time == cpu->wake.interrupt_end;
}

/* The reader arrives. In a period with hooks, what has gone into waking it becomes overhead. */
static inline void reader_wake_finish(const struct engine *engine, struct cpu *cpu)
{
	double most = (double)engine_us_to_ticks(engine, READER_WAKE_MOST_US);
	double ticks = amount_calibrated(cpu->sums->work[0]) - cpu->wake.work_before;

	if (engine->period.listed.len && cpu->wake.preempted && ticks > 0 && ticks <= most)
		cpu->sums->work[0].overhead += overhead_to_fixed(ticks);
	cpu->wake = (struct reader_wake){ 0 };
}

#endif
