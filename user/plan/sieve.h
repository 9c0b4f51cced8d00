/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Spares the planner's replay most task switches, which on a busy server would otherwise take the
 * whole of a small budget to read. The trace file still gets every one.
 *
 * While nothing is hooked, most of a task's turns on a CPU leave no record but the switch that ends
 * them. The planner needs only their time, so the sieve adds that up and drops the note.
 */
#ifndef LPROF_PLAN_SIEVE_H
#define LPROF_PLAN_SIEVE_H

#include "trace/consumer.h"
#include "trace/info.h"

/* Times are ticks. */
struct sieve_sums {
	uint64_t kept_notes, dropped_notes;
	/* To be added to the replay's work, which charges a dropped stretch to the next task it sees. */
	int64_t work;
	/* The dropped notes of working tasks, and the time inside them. */
	uint64_t working_notes, in_notes;
};

struct sieve {
	struct sieve_cpu *cpus;
	uint32_t slot_bytes, exit_bytes;
	struct sieve_sums sums; /* the caller may reset them */
};

/* Returns false when out of memory. */
bool sieve_init(struct sieve *sieve, const struct trace_info *info);
void sieve_release(struct sieve *sieve);

/* Takes what a consumer's records() takes, and gives @next those that it keeps. */
int sieve_pass(struct sieve *sieve, struct consumer *next, uint32_t index, const void *records,
	       size_t bytes, struct error *err);

#endif
