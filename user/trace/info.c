// SPDX-License-Identifier: GPL-2.0-only
/* Stores and loads the chunks that describe a trace: its info and its end. */
#include "trace/info.h"

#include <stdio.h>
#include <string.h>

#include "base/cursor.h"
#include "trace/internal.h"

/* Beyond these, converting ticks to time would overflow or mean nothing. */
#define LEAST_CLOCK_HZ 1000ULL
#define MOST_CLOCK_HZ 1000000000000ULL

#define BUDGET_KEY "budget_ppb"
#define BUDGET_UNITS 1e7 /* in a percent */

static const struct {
	const char *key;
	size_t offset;
} info_strings[] = {
	{ "version", offsetof(struct trace_info, version) },
	{ "origin", offsetof(struct trace_info, origin) },
	{ "kernel", offsetof(struct trace_info, kernel) },
	{ "arch", offsetof(struct trace_info, arch) },
	{ "cpu_model", offsetof(struct trace_info, cpu_model) },
	{ "host", offsetof(struct trace_info, host) },
	{ "options", offsetof(struct trace_info, options) },
	{ "clock", offsetof(struct trace_info, clock) },
	{ "cycles", offsetof(struct trace_info, cycles) },
	{ "hook", offsetof(struct trace_info, hook) },
	{ "sample_event", offsetof(struct trace_info, sample_event) },
	{ "build_ids", offsetof(struct trace_info, build_ids) },
	{ "counter0", offsetof(struct trace_info, counters[0]) },
	{ "counter1", offsetof(struct trace_info, counters[1]) },
	{ "counter2", offsetof(struct trace_info, counters[2]) },
	{ "counter3", offsetof(struct trace_info, counters[3]) },
	{ "counter4", offsetof(struct trace_info, counters[4]) },
	{ "counter5", offsetof(struct trace_info, counters[5]) },
};

static const char **info_string(struct trace_info *info, size_t which)
{
	return (const char **)((char *)info + info_strings[which].offset);
}

static int cpu_compare(const void *a, const void *b)
{
	return COMPARE(*(const uint32_t *)a, *(const uint32_t *)b);
}

int trace_cpu_index(const struct trace_info *info, uint32_t cpu)
{
	const uint32_t *found = bsearch(&cpu, info->cpus, info->nr_cpus, sizeof(cpu), cpu_compare);

	return found ? (int)(found - info->cpus) : -1;
}

bool trace_samples_by_timer(const struct trace_info *info)
{
	return info->sample_event && !strcmp(info->sample_event, TRACE_TIMER);
}

static int info_check(const struct trace_info *info, struct error *err)
{
	if (!info->nr_cpus || info->nr_cpus > LPROF_MAX_CPUS)
		return error_set(err, "%u CPUs, where the limit is 1 to %u", info->nr_cpus,
				 LPROF_MAX_CPUS);
	if (!info->cpus)
		return error_set(err, "the list of CPUs is missing");
	for (uint32_t i = 0; i < info->nr_cpus; i++) {
		if (info->cpus[i] >= LPROF_MAX_CPUS || (i && info->cpus[i] <= info->cpus[i - 1]))
			return error_set(err, "CPU %u is out of order or above the limit of %u",
					 info->cpus[i], LPROF_MAX_CPUS - 1);
	}
	if (info->nr_counters > LPROF_MAX_COUNTERS)
		return error_set(err, "%u counters, where the limit is %u", info->nr_counters,
				 LPROF_MAX_COUNTERS);
	/* A zeroed info has no column 0, and means the clock. */
	if (info->cycles_column < TRACE_CYCLES_NONE ||
	    info->cycles_column >= (int32_t)MAX(info->nr_counters, 1))
		return error_set(err, "cycles are in column %d, which is not there",
				 info->cycles_column);
	if (info->clock_hz < LEAST_CLOCK_HZ || info->clock_hz > MOST_CLOCK_HZ)
		return error_set(err, "the clock's rate is not between 1 kHz and 1 THz");
	if (info->budget && !(info->flags & TRACE_STACKS))
		return error_set(err, "it has a budget but no stacks");
	if (info->mode > LPROF_MODE_RING)
		return error_set(err, "unknown buffer mode %u", info->mode);
	return 0;
}

bool payload_add_string(byte_vec *payload, const char *text)
{
	return vec_append(payload, text, text ? strlen(text) + 1 : 1);
}

int info_store(struct trace_info info, byte_vec *payload, struct error *err)
{
	struct lprof_file_info head = {
		.date = info.date,
		.clock_hz = info.clock_hz,
		.text_base = info.text_base,
		.buffer_bytes = info.buffer_bytes,
		.flags = info.flags,
		.mode = info.mode,
		.sample_hz = info.sample_hz,
		.cycles_column = info.cycles_column,
		.nr_counters = info.nr_counters,
		.nr_cpus = info.nr_cpus,
	};
	char budget[32];

	if (info_check(&info, err))
		return -1;
	if (!vec_append(payload, &head, sizeof(head)) ||
	    !vec_append(payload, info.cpus, info.nr_cpus * sizeof(*info.cpus)))
		return error_no_memory(err);
	for (size_t i = 0; i < ARRAY_SIZE(info_strings); i++) {
		const char *value = *info_string(&info, i);

		if (value && (!payload_add_string(payload, info_strings[i].key) ||
			      !payload_add_string(payload, value)))
			return error_no_memory(err);
	}
	snprintf(budget, sizeof(budget), "%.0f", info.budget * BUDGET_UNITS);
	if (info.budget &&
	    (!payload_add_string(payload, BUDGET_KEY) || !payload_add_string(payload, budget)))
		return error_no_memory(err);
	return 0;
}

static int info_load_strings(struct trace *trace, struct cursor *payload, struct error *err)
{
	for (size_t i = 0; i < ARRAY_SIZE(info_strings); i++)
		*info_string(&trace->info, i) = "";
	while (payload->left) {
		const char *key = cursor_string(payload);
		const char *value = cursor_string(payload);

		if (!strcmp(key, BUDGET_KEY))
			trace->info.budget = (double)strtoull(value, NULL, 10) / BUDGET_UNITS;
		for (size_t i = 0; i < ARRAY_SIZE(info_strings); i++) {
			if (!strcmp(key, info_strings[i].key) &&
			    trace_keep_text(trace, value, info_string(&trace->info, i), err))
				return -1;
		}
	}
	return payload->failed ? error_set(err, "the info chunk is too short") : 0;
}

int info_load(struct trace *trace, struct cursor payload, struct error *err)
{
	struct trace_info *info = &trace->info;
	struct lprof_file_info head;
	uint32_t *cpus;

	cursor_copy(&payload, &head, sizeof(head));
	*info = (struct trace_info){
		.date = head.date,
		.clock_hz = head.clock_hz,
		.text_base = head.text_base,
		.buffer_bytes = head.buffer_bytes,
		.flags = head.flags,
		.mode = head.mode,
		.sample_hz = head.sample_hz,
		.cycles_column = head.cycles_column,
		.nr_counters = head.nr_counters,
		.nr_cpus = head.nr_cpus,
		.cpus = cursor_take(&payload, head.nr_cpus * sizeof(*cpus)),
	};
	if (info_check(info, err))
		return -1;
	if (!info->nr_counters && !info->cycles_column)
		info->cycles_column = TRACE_CYCLES_CLOCK;
	cpus = arena_alloc(&trace->file->arena, info->nr_cpus * sizeof(*cpus));
	if (!cpus)
		return error_no_memory(err);
	info->cpus = memcpy(cpus, info->cpus, info->nr_cpus * sizeof(*cpus));
	return info_load_strings(trace, &payload, err) ?: info_check(info, err);
}

_Static_assert(sizeof(struct trace_cpu_summary) == sizeof(struct lprof_file_cpu),
	       "a CPU's summary is stored as it is");

int summary_store(const struct trace_summary *summary, uint32_t nr_cpus, byte_vec *payload,
		  struct error *err)
{
	struct lprof_file_end head = {
		.started = summary->started,
		.stopped = summary->stopped,
		.side_lost = summary->side_lost,
		.stop = summary->stop,
	};

	if (!vec_append(payload, &head, sizeof(head)) ||
	    !vec_append(payload, summary->cpus, nr_cpus * sizeof(*summary->cpus)) ||
	    !payload_add_string(payload, summary->reason))
		return error_no_memory(err);
	return 0;
}

int summary_load(struct trace *trace, struct cursor payload, struct error *err)
{
	struct trace_file *file = trace->file;
	struct lprof_file_end head;
	const char *reason;

	cursor_copy(&payload, &head, sizeof(head));
	cursor_copy(&payload, file->cpu_summaries,
		    trace->info.nr_cpus * sizeof(*file->cpu_summaries));
	reason = cursor_string(&payload);
	if (payload.failed)
		return error_set(err, "the end chunk is too short");
	trace->summary.started = head.started;
	trace->summary.stopped = head.stopped;
	trace->summary.side_lost = head.side_lost;
	trace->summary.stop = head.stop;
	return trace_keep_text(trace, reason, &trace->summary.reason, err);
}
