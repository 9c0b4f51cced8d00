/* SPDX-License-Identifier: GPL-2.0-only */
/* What a trace says about itself: shared by the writer and the reader. */
#ifndef LPROF_TRACE_INFO_H
#define LPROF_TRACE_INFO_H

#include <stdbool.h>
#include <stdint.h>

#include <lprof/device.h>
#include <lprof/record.h>

/* trace_info.cycles_column when the "cycles" metric is the clock's own ticks, or is absent. */
#define TRACE_CYCLES_CLOCK (-1)
#define TRACE_CYCLES_NONE (-2)

#define TRACE_CALLS (1U << 0) /* entries and exits are recorded */
#define TRACE_FILTERED (1U << 1) /* -f or -n: only some functions are hooked */
#define TRACE_PRUNED (1U << 2) /* -g or --depth: hooks turn calls away */
#define TRACE_SOME_TASKS (1U << 3) /* -p, or a command without -a */
#define TRACE_IMPORTED (1U << 4) /* converted from "origin"; holds no calibration */
/* Imported text without timestamps: durations are real, the time between them is unknown. */
#define TRACE_NO_TIMESTAMPS (1U << 5)
/* A later file of a rotation: an exit without an entry ends a call from an earlier file. */
#define TRACE_CONTINUED (1U << 6)
#define TRACE_STACKS (1U << 7) /* samples have weights and stacks */
#define TRACE_WAKEUPS (1U << 8) /* a sleep can be split into blocked and runnable */
#define TRACE_HANDOFFS (1U << 9) /* migrations, work items and block requests are recorded */
/* Every CPU is recorded, so a task that is not seen again has not run again. */
#define TRACE_ALL_CPUS (1U << 10)
#define TRACE_USER_STACKS (1U << 11)
#define TRACE_RETVALS (1U << 12) /* each exit is followed by a return value */

/* The writer takes NULL for "". The reader's strings are safe text, and never NULL. */
struct trace_info {
	const char *version; /* of lprof */
	const char *origin; /* "lprof", "trace.dat" or "function_graph text" */
	const char *kernel; /* uname -r */
	const char *arch; /* uname -m */
	const char *cpu_model;
	const char *host;
	const char *options; /* the command line */
	const char *clock; /* such as "TSC" */
	const char *cycles; /* what the "cycles" metric is, such as "TSC cycles" */
	const char *hook; /* "fgraph" or "trampoline"; "" in an import and in release 0.1 */
	const char *sample_event; /* what drives the samples */
	const char *build_ids; /* "vmlinux=HEX ext4=HEX", of what was loaded at the start */
	uint64_t date; /* seconds since 1970, or 0 */
	uint64_t clock_hz; /* not 0 */
	uint64_t text_base; /* for lprof_address() */
	uint64_t buffer_bytes; /* per CPU */
	double budget; /* in percent; 0 unless the hooks move from period to period */
	uint32_t flags; /* TRACE_* */
	uint32_t mode; /* enum lprof_mode */
	uint32_t sample_hz;
	int32_t cycles_column; /* a counter column, or TRACE_CYCLES_* */
	uint32_t nr_counters;
	const char *counters[LPROF_MAX_COUNTERS];
	/* At least one CPU, in rising order. An "index" is a position in this array. */
	uint32_t nr_cpus;
	const uint32_t *cpus;
};

/* Where an event's format has the arguments of its printf(), up to the end. */
#define TRACE_PRINT_FORMAT_LABEL "\nprint fmt: "

struct trace_event_format {
	uint32_t id;
	const char *system;
	const char *text; /* tracefs's "format" file, perhaps with enumerators made numbers */
};

struct trace_cpu_summary {
	uint64_t records; /* written to the ring, overwritten ones included */
	uint64_t lost;
	uint64_t skipped;
	uint64_t overwritten;
};

/* The end of a trace that was finished. */
struct trace_summary {
	uint32_t stop; /* enum lprof_stop */
	const char *reason; /* in words, if the reader knows more, as with --max-size */
	uint64_t started; /* by the clock */
	uint64_t stopped;
	uint64_t side_lost;
	const struct trace_cpu_summary *cpus; /* by index; the writer takes NULL for zeroes */
};

/* The length of an exit record. */
static inline uint32_t trace_exit_bytes(const struct trace_info *info)
{
	return LPROF_SLOT_BYTES(info->nr_counters) +
	       (info->flags & TRACE_RETVALS ? LPROF_RETVAL_BYTES : 0);
}

/* The index of CPU number @cpu, or -1 if it was not traced. */
int trace_cpu_index(const struct trace_info *info, uint32_t cpu);

#define TRACE_TIMER "timer" /* as the sample_event */
bool trace_samples_by_timer(const struct trace_info *info);

#endif
