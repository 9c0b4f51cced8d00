/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A recording that is replayed as it arrives, and cut into intervals:
 *
 *	rings -> emitter -> live replay -> a tally for each interval -> their sum, if asked for
 */
#ifndef LPROF_LPROFCTL_TOP_MONITOR_H
#define LPROF_LPROFCTL_TOP_MONITOR_H

#include "device/recording.h"
#include "lprofctl/budget.h"
#include "lprofctl/lookout.h"
#include "lprofctl/top/interval.h"
#include "profile/live.h"

/* It must not move. A zeroed one can be closed. */
struct monitor {
	struct recording recording;
	bool prepared, started;
	struct lookout lookout;
	struct cpu_mask affinity; /* from before the recording narrowed it */

	struct live_source source;
	struct budget budget;
	struct live *live;
	struct consumer *input;
	struct trace_cpu_summary *cpus;

	uint64_t flushed_ns; /* by pace_now_ns(): all that came before has been replayed */
	uint64_t taken_ns; /* the same for the end of the last interval */
	uint64_t taken_cpu_ns;

	bool sums; /* set it to have monitor_sum() */
	struct tally *sum;
	struct interval so_far; /* all intervals together, without a profile */
	uint64_t records, lost; /* in those */
};

/* Does all that can be refused. Nothing is hooked yet. Close it after a failure too. */
int monitor_open(struct monitor *monitor, const struct request *request, struct error *err);
/* Free the intervals' profiles first. */
void monitor_close(struct monitor *monitor);

/* From a start that has succeeded to the stop. */
static inline bool monitor_is_running(const struct monitor *monitor)
{
	return monitor->lookout.posted;
}

/* Hooks the kernel, until a signal waits on the signalfd @signals at the latest. */
int monitor_start(struct monitor *monitor, int signals, struct error *err);
/* Replays all that has been recorded so far. */
int monitor_flush(struct monitor *monitor, struct error *err);
/* Unhooks the kernel, and replays the rest. */
int monitor_stop(struct monitor *monitor, struct error *err);
/*
 * Unhooks it if need be, leaves @outcome for "lprofctl stop" and "status", and lets the next
 * recording begin. The profiles stay valid.
 */
void monitor_release_device(struct monitor *monitor, int status, const char *outcome);

/* Ends an interval at the last flush. The caller frees its profile. */
int monitor_take(struct monitor *monitor, struct interval *interval, struct error *err);
/* The same for the sum of those taken so far, of which there must be one. */
int monitor_sum(struct monitor *monitor, struct interval *interval, struct error *err);

/* The CPU time that this process has used. */
uint64_t monitor_cpu_ns(void);

#endif
