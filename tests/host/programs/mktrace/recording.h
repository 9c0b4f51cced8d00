/* SPDX-License-Identifier: GPL-2.0-only */
/* A recording of simulated CPUs, with its tasks and symbols. Notes are free, and a tick is 1 ns. */
#ifndef MKTRACE_RECORDING_H
#define MKTRACE_RECORDING_H

#include "base/map.h"
#include "tests/support/machine.h"

#define RECORDING_MOST_CPUS 16
#define RECORDING_TEXT 0xffffffff81000000ULL
#define HOOK_OFFSET 4U /* into a function */
#define RECORDING_START 1000000ULL

struct task {
	uint32_t pid, stint, depth, role;
	struct lprof_side_task message;
	uint32_t ns_pid;
};

struct cpu {
	struct machine machine;
	struct task idle, *task;
	uint32_t handler; /* counts the changes of context */
	bool has_arguments; /* for the next entry: */
	uint64_t arguments[6];
};

struct recording {
	/* Settings, which recording_start() fixes. */
	struct trace_info info;
	uint32_t cpu_numbers[RECORDING_MOST_CPUS];
	uint32_t inner_ns, outer_ns;
	uint32_t hook_counts[OVERHEAD_KINDS][LPROF_MAX_COUNTERS];
	uint64_t jitter;
	bool calibrates, containers;

	struct trace_writer *writer;
	struct cpu cpus[RECORDING_MOST_CPUS], *cpu;
	struct trace_cpu_summary summaries[RECORDING_MOST_CPUS];
	uint32_t periods;
	struct strmap addresses, event_ids, prints, user_frames;
	struct map tasks;
	struct arena arena;
	struct error err;
};

/* Exits with the recording's error unless @status is 0. */
void recording_check(struct recording *recording, int status);
/* Exits if @pointer is NULL. */
void *must(void *pointer);

void recording_start(struct recording *recording, int fd);
void recording_stop(struct recording *recording);

/* The address of "name", "name#2" or "name@module", which gets a symbol at its first use. */
uint64_t recording_address(struct recording *recording, const char *spec, uint32_t flags);

/* Writes the current CPU's records out, once there are enough of them. */
void recording_drain(struct recording *recording);

struct task *recording_task(struct recording *recording, uint32_t pid, uint32_t tgid,
			    const char *comm);
/* Says that the task is in @cgroup from @time on. */
void recording_place(struct recording *recording, const struct task *task, uint64_t time,
		     const char *cgroup);
void recording_switch(struct recording *recording, uint32_t reason, struct task *next);

#endif
