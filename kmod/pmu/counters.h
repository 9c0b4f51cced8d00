/* SPDX-License-Identifier: GPL-2.0-only */
/* The counter columns of one CPU: setting them up, and reading them from a hook. */
#ifndef LPROF_COUNTERS_H
#define LPROF_COUNTERS_H

#include <linux/perf_event.h>
#include <linux/sched.h>

#include <lprof/device.h>
#include <lprof/record.h>

#ifdef CONFIG_X86_64
#include "pmu/x86.h"
#else
#include "pmu/arm64.h"
#endif

/*
 * A column reads a pinned perf event, or else the sum of two tallies that the kernel
 * keeps in every task. Those cost the traced paths nothing, unlike perf's software
 * events. The bias joins one task's tallies to the next's, into a count for the CPU.
 */
struct lprof_column {
	struct perf_event *event;
	u16 tallies[2]; /* offsets into struct task_struct */
	u32 bias;
};

static __always_inline u32 lprof_column_read(const struct lprof_column *column)
{
	const char *task = (const char *)current;

	if (likely(column->event))
		return lprof_pmu_read(column->event);
	return (*(const unsigned long *)(task + column->tallies[0]) +
		*(const unsigned long *)(task + column->tallies[1]) + column->bias) &
	       LPROF_COUNT_MASK;
}

/* What user space asked for. */
struct lprof_counters {
	struct lprof_counter *list;
	unsigned int count;
	unsigned int columns;
};

int lprof_counters_init(struct lprof_counters *counters, struct lprof_setup *setup);
void lprof_counters_destroy(struct lprof_counters *counters);

/* Fills @columns for @cpu. On failure, says in @failed which one it was. */
int lprof_columns_open(struct lprof_column *columns, const struct lprof_counters *counters,
		       unsigned int cpu, u32 *failed, char *error);
void lprof_columns_close(struct lprof_column *columns);

#endif
