/* SPDX-License-Identifier: GPL-2.0-only */
/* Trace events and samples, which reach the call stream through perf. */
#ifndef LPROF_EVENTS_H
#define LPROF_EVENTS_H

#include <linux/perf_event.h>

#include <lprof/device.h>

struct lprof_events {
	struct perf_event_attr *attrs;
	char **filters; /* beside the attrs; NULL for an event that has none */
	unsigned int count;
	bool traced; /* some are trace events, and not only samples */
	u32 sample_hz;
	u64 fixed_period; /* of the samples, under a budget; otherwise perf keeps their frequency */
	u32 throttled_hz; /* the rate that perf has held the samples to, or 0 */
	struct perf_event **open; /* "count" for each CPU number */
};

/* Destroy it after a failure too. */
int lprof_events_create(struct lprof_events *events, const struct cpumask *cpus,
			struct lprof_start *start);
void lprof_events_destroy(struct lprof_events *events);

/* @failed is as in struct lprof_start. */
int lprof_events_open_cpu(struct lprof_events *events, unsigned int cpu, u64 *failed, char *error);
void lprof_events_close_cpu(struct lprof_events *events, unsigned int cpu);

/* Only in a budgeted recording. */
int lprof_events_set_sample_period(struct lprof_events *events, u64 period);

#endif
