// SPDX-License-Identifier: GPL-2.0-only
/* Counts missed calls, and names the first few functions that they were calls of. */
#include "missed.h"
#include "note.h"
#include "state.h"

static const char *const reasons[LPROF_MISS_KINDS] = {
	[LPROF_MISS_SHARED] = "another tracer had the same hook site",
	[LPROF_MISS_DEEP] = "the stack was too low for the trampoline",
};

static void remember(unsigned long *sites, unsigned long site)
{
	unsigned long held;
	unsigned int i;

	for (i = 0; i < LPROF_MISSED_NAMES; i++) {
		held = READ_ONCE(sites[i]) ?: cmpxchg(&sites[i], 0, site);
		if (!held || held == site)
			return;
	}
}

void lprof_missed_count(enum lprof_miss kind, unsigned long site)
{
	struct lprof_cpu *cpu;
	u32 context;

	preempt_disable_notrace();
	cpu = lprof_this_cpu();
	context = lprof_context();
	lprof_writer_turn_away(&cpu->writer, context);
	if (lprof_note_would_record(cpu, context)) {
		local_inc(&cpu->missed[kind]);
		remember(cpu->recording->missed.sites[kind], site);
	}
	preempt_enable_notrace();
}

u64 lprof_missed_calls(const struct lprof_recording *recording, enum lprof_miss kind)
{
	unsigned int id;
	u64 calls = 0;

	for_each_cpu(id, recording->cpus)
		calls += local_read(&per_cpu(lprof_cpus, id).missed[kind]);
	return calls;
}

void lprof_missed_name_new(struct lprof_recording *recording)
{
	struct lprof_missed *missed = &recording->missed;
	enum lprof_miss kind;
	unsigned long site;

	for (kind = 0; kind < LPROF_MISS_KINDS; kind++) {
		while (missed->named[kind] < LPROF_MISSED_NAMES &&
		       (site = READ_ONCE(missed->sites[kind][missed->named[kind]]))) {
			missed->named[kind]++;
			lprof_warn(&recording->side, LPROF_WARNING_LOSS,
				   "calls of %ps are missing, as %s", (void *)site, reasons[kind]);
		}
	}
}

void lprof_missed_conclude(struct lprof_recording *recording)
{
	enum lprof_miss kind;
	u64 calls;

	lprof_missed_name_new(recording);
	for (kind = 0; kind < LPROF_MISS_KINDS; kind++) {
		calls = lprof_missed_calls(recording, kind);
		if (calls)
			lprof_warn(
				&recording->side, LPROF_WARNING_LOSS,
				"in all, %llu %s missing, as %s; --hook fgraph has no such limit",
				calls, calls == 1 ? "call is" : "calls are", reasons[kind]);
	}
}
