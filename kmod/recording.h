/* SPDX-License-Identifier: GPL-2.0-only */
/* The one recording, from SETUP until its reader lets go of the device. */
#ifndef LPROF_RECORDING_H
#define LPROF_RECORDING_H

#include <linux/wait.h>

#include "events.h"
#include "filter.h"
#include "health.h"
#include "memory.h"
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

/* Changes under recording.c's lock, and only while nothing is hooked, but for the atomics. */
struct lprof_recording {
	enum lprof_state state;
	atomic_t stop; /* enum lprof_stop; the first reason stays */
	atomic_t pause; /* enum lprof_pause */
	bool trigger_pauses;
	enum lprof_mode mode;
	u32 slot_bytes;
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

/* The ioctls. They take the lock themselves. */
struct lprof_recording *lprof_recording_create(struct lprof_setup *setup);
void lprof_recording_destroy(struct lprof_recording *recording);
int lprof_recording_start(struct lprof_recording *recording, struct lprof_start *start);
int lprof_recording_flush(struct lprof_recording *recording);
int lprof_recording_resume(struct lprof_recording *recording);
int lprof_recording_period(struct lprof_recording *recording, const struct lprof_period *period);
int lprof_recording_stop(void);
int lprof_recording_wait(void);
int lprof_recording_status(struct lprof_status *status);
int lprof_recording_mark(const struct lprof_text *mark);
int lprof_recording_report(const struct lprof_text *report);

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
int lprof_recording_init(void);
void lprof_recording_exit(void);

#endif
