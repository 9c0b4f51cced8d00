/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Keeps each wake-up until its task is switched in. They go by PID, since a task that has slept
 * from before the recording is woken before the replay knows it.
 */
#ifndef LPROF_REPLAY_WAKEUP_H
#define LPROF_REPLAY_WAKEUP_H

#include "replay/engine.h"

/*
 * The one that the task's return needs; the first and last of the next stint, which can come before
 * that return is replayed; and one from a CPU that the replay has let run ahead of the others.
 */
#define WAKEUPS_KEPT 4

struct wakeup {
	bool seen;
	uint32_t stint; /* the one that it leads to */
	uint64_t time;
	uint64_t cookie; /* these two are set only for an observer of waits */
	struct actor waker;
};

struct wakeups {
	/*
	 * The latest first. An early one found the task on a CPU. Most of those cancel a sleep before
	 * it begins, but one that races with the switch is all the wake-up that the sleep gets.
	 */
	struct wakeup asleep[WAKEUPS_KEPT], early[WAKEUPS_KEPT];
	uint64_t migrated; /* when it last left a run queue for another, */
	uint32_t migrated_from; /* and which CPU's */
};

/* Replays the note at cpu.slot: a fork, or any from LPROF_NOTE_WAKEUP on. */
void wakeup_note_handoff(struct engine *engine, struct cpu *cpu);
/* Replays the wake-up that an LPROF_NOTE_SWITCH may carry. */
void wakeup_note_late(struct engine *engine, struct cpu *cpu);

/* NULL if the PID has had none. */
struct wakeups *wakeup_find(const struct engine *engine, uint32_t pid);
/* The one that found the task asleep and led to stint number @stint, or NULL. @wakeups may be NULL. */
const struct wakeup *wakeup_of_stint(const struct wakeups *wakeups, uint32_t stint);
/* The time of the PID's latest wake-up of either kind, or 0. */
uint64_t wakeup_latest(const struct engine *engine, uint32_t pid);
void wakeup_forget(struct engine *engine, uint32_t pid);
void wakeup_forget_all(struct engine *engine);

#endif
