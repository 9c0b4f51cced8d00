/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The state of the one recording, which its parts share. They include this, and never recording.h:
 * recording.c calls them, and what they need of it they ask for with a review.
 */
#ifndef LPROF_STATE_H
#define LPROF_STATE_H

#include <linux/wait.h>
#include <linux/workqueue.h>

#include "compat/compat.h"
#include "events.h"
#include "filter.h"
#include "health.h"
#include "lock.h"
#include "memory.h"
#include "missed.h"
#include "modules.h"
#include "period.h"
#include "pmu/counters.h"
#include "side.h"
#include "tasks.h"
#include "tick.h"
#include "wakeups.h"
#include "watchdog.h"

enum lprof_pause {
	LPROF_PAUSE_NONE,
	LPROF_PAUSE_ASKED, /* the trigger has fired, and each CPU stops at its next note */
	LPROF_PAUSE_COMPLETE, /* all have stopped and published; the hooks stay in */
};

/* Changes under lprof_lock, and only while nothing is hooked, but for the atomics. */
struct lprof_recording {
	enum lprof_state state;
	atomic_t stop; /* enum lprof_stop; the first reason stays */
	atomic_t pause; /* enum lprof_pause */
	bool trigger_pauses;
	enum lprof_mode mode;
	u32 slot_bytes;
	u32 exit_bytes; /* from START on */
	u64 buffer_bytes;
	u64 started, stopped;
	bool hooked;
	bool user_stacks; /* from START on */
	pid_t reader_tgid;
	struct pid *reader;
	cpumask_var_t cpus;

	struct lprof_memory memory;
	struct lprof_side_ring side;
	struct lprof_counters counters;
	struct lprof_module_watch modules;
	struct lprof_missed missed;

	/* From START to the stop. */
	struct lprof_filter filter;
	struct lprof_tasks tasks;
	struct lprof_wakeups wakeups;
	struct lprof_events events;
	struct lprof_periods periods;
	struct lprof_tick tick;
	struct lprof_health health;
	struct lprof_watchdog watchdog;
};

/* The reader in poll(), and whoever waits for it to go. */
extern wait_queue_head_t lprof_waiters;

bool lprof_recording_wants_reader(const struct lprof_recording *recording);

/* Safe anywhere. Each CPU stops at its next note, and the tick has the hooks removed. */
static inline void lprof_recording_halt(struct lprof_recording *recording, enum lprof_stop why)
{
	atomic_cmpxchg(&recording->stop, LPROF_STOP_NONE, why);
}

static inline bool lprof_recording_halted(const struct lprof_recording *recording)
{
	return atomic_read(&recording->stop) != LPROF_STOP_NONE;
}

/* Safe anywhere, like a halt. */
static inline void lprof_recording_fire_trigger(struct lprof_recording *recording)
{
	if (recording->trigger_pauses)
		atomic_cmpxchg(&recording->pause, LPROF_PAUSE_NONE, LPROF_PAUSE_ASKED);
	else
		lprof_recording_halt(recording, LPROF_STOP_TRIGGER);
}

/* Has a worker complete a halt or a pause, end a lease, or mend CPUs and filter. Not for hooks or NMIs. */
void lprof_recording_review(void);
/* That worker runs @review. */
int lprof_reviews_init(work_func_t review);
void lprof_reviews_exit(void);

#endif
