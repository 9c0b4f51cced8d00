/* SPDX-License-Identifier: GPL-2.0-only */
/* One CPU's part in a recording. */
#ifndef LPROF_CPU_H
#define LPROF_CPU_H

#include <linux/percpu.h>

#include "missed.h"
#include "ring.h"
#include "writer.h"

struct lprof_recording;

/* Unless it says otherwise, a member changes only on its own CPU, inside a note. */
struct lprof_cpu {
	struct lprof_writer writer;
	struct lprof_recording *recording; /* NULL unless this CPU is traced */
	struct lprof_ring ring;
	struct task_struct *task; /* at the last note; for comparing only */
	u32 stint;
	u32 next_stint; /* of the task that is being switched in */
	pid_t next_pid; /* likewise */
	struct lprof_late_wakeup late_wakeup; /* likewise, on its way into a note */
	u32 counts[LPROF_MAX_COUNTERS]; /* at the last note */
	u32 max_depth;
	u32 samples; /* taken so far */
	local_t missed[LPROF_MISS_KINDS]; /* counted by hooks */
	bool idle; /* read by the tick */
	bool stale; /* it went offline, which took its perf events away */
	bool given_up; /* they could not be opened again, and a warning has said so */
	bool calibrating;
	bool note_in_nmi; /* of the one that is being written */
	bool unflushed; /* the present flush has yet to succeed here */
	u64 flushed_to; /* nohz_full: its position after the last flush, by the flusher */
	u64 watched; /* the records, lost ones included, that the watchdog has seen */

	/* The calibration pass's. A sample is put together in the scratch block too. */
	void *scratch;
	u32 round;
};

DECLARE_PER_CPU(struct lprof_cpu, lprof_cpus);

static __always_inline struct lprof_cpu *lprof_this_cpu(void)
{
	return raw_cpu_ptr(&lprof_cpus);
}

int lprof_cpus_init(void);
void lprof_cpus_exit(void);

/* These need lprof_lock. */
int lprof_cpus_create(struct lprof_recording *recording, struct lprof_setup *setup);
void lprof_cpus_destroy(struct lprof_recording *recording);
void lprof_cpus_start(struct lprof_recording *recording);
void lprof_cpus_stop(struct lprof_recording *recording);
void lprof_cpus_open_gates(struct lprof_recording *recording);
void lprof_cpus_close_gates(struct lprof_recording *recording);
/* Publishes all that has been recorded so far, while the hooks are in. */
void lprof_cpus_flush(struct lprof_recording *recording);
/* Once nothing can be writing any more. */
void lprof_cpus_publish(struct lprof_recording *recording);
/* Brings CPUs that have been offline back into the recording. */
void lprof_cpus_revive(struct lprof_recording *recording);

/* For the health check. A CPU that was offline at SETUP has no ring. */
void lprof_cpus_warn_of_latecomers(struct lprof_recording *recording);

#endif
