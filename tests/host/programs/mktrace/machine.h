/* SPDX-License-Identifier: GPL-2.0-only */
/* An imaginary traced machine whose hooks cost exactly what they are told to. A tick is 1 ns. */
#ifndef MKTRACE_MACHINE_H
#define MKTRACE_MACHINE_H

#include "base/map.h"
#include "trace/builder.h"

#define MACHINE_MOST_CPUS 16
#define MACHINE_COLUMNS (1 + LPROF_MAX_COUNTERS)
#define MACHINE_TEXT 0xffffffff81000000ULL
#define MACHINE_START 1000000ULL

/* Nanoseconds, then each counter. */
struct cost {
	uint64_t of[MACHINE_COLUMNS];
};

struct task {
	uint32_t pid, stint, depth;
};

struct cpu {
	struct trace_builder records;
	struct task idle, *task;
};

struct machine {
	/* Settings, which machine_start() fixes. */
	struct trace_info info;
	uint32_t cpu_numbers[MACHINE_MOST_CPUS];
	struct cost inner, outer;
	uint64_t jitter;
	bool calibrates;

	struct trace_writer *writer;
	struct cpu cpus[MACHINE_MOST_CPUS], *cpu;
	struct trace_cpu_summary summaries[MACHINE_MOST_CPUS];
	struct strmap addresses, event_ids;
	struct map tasks;
	struct arena arena;
	struct error err;
};

/* Exits with the machine's error unless @status is 0. */
void machine_check(struct machine *machine, int status);
/* Exits if @pointer is NULL. */
void *must(void *pointer);

void machine_start(struct machine *machine, int fd);
void machine_stop(struct machine *machine);

/* The address of "name", "name#2" or "name@module", which gets a symbol at its first use. */
uint64_t machine_address(struct machine *machine, const char *spec, uint32_t flags);

void machine_spend(struct trace_builder *records, const struct cost *cost);
void machine_enter(struct machine *machine, struct trace_builder *records, uint64_t address);
void machine_leave(struct machine *machine, struct trace_builder *records, uint64_t address);
/* Writes the current CPU's records out, once there are enough of them. */
void machine_drain(struct machine *machine);

struct task *machine_task(struct machine *machine, uint32_t pid, uint32_t tgid, const char *comm);
void machine_switch(struct machine *machine, enum lprof_switch reason, struct task *next);

/* In calibrate.c: the batches of one CPU, at its present time. */
void machine_calibrate(struct machine *machine, uint32_t index, enum lprof_phase phase);

#endif
