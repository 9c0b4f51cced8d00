/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The periods of a sampled replay. Hooked calls are summed in the tally's call tree as always, but
 * each period has other hooks and so another tree. At its end the sums move to tally.sampling.
 */
#ifndef LPROF_REPLAY_PERIOD_H
#define LPROF_REPLAY_PERIOD_H

#include "replay/engine.h"

/* Replays an LPROF_NOTE_PERIOD. The first CPU's note of each number begins the period for all. */
void period_note(struct engine *engine, struct cpu *cpu);
/* Ends the period as far as this tally goes. The same functions stay hooked. */
void period_close(struct engine *engine);
/*
 * The reader has preempted @task. Its short open calls are not timed, since that one switch would
 * be scaled up as if every so many calls had one.
 */
void period_spare_calls(const struct engine *engine, struct task *task);
void period_release(struct open_period *period);

/*
 * A call that begins in a period that lists no functions has found ftrace changing the set. x86
 * then reaches a hook through a breakpoint, at a cost that calibration has not seen.
 */
static inline bool period_times_new_calls(const struct open_period *period)
{
	return period->listed.len || !period->number;
}

#endif
