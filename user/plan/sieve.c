// SPDX-License-Identifier: GPL-2.0-only
/* Drops a switch that directly follows another, and passes on the runs of records in between. */
#include "plan/sieve.h"

#include <stdlib.h>

#include "trace/columns.h"

struct sieve_cpu {
	bool hooked; /* its period lists functions */
	bool switched; /* its last record was a switch */
	uint32_t time; /* the low half of that switch's last reading */
	uint64_t dropped; /* the ticks since the last record that was kept */
};

bool sieve_init(struct sieve *sieve, const struct trace_info *info)
{
	*sieve = (struct sieve){ .cpus = calloc(info->nr_cpus, sizeof(*sieve->cpus)),
				 .slot_bytes = LPROF_SLOT_BYTES(info->nr_counters),
				 .exit_bytes = trace_exit_bytes(info) };
	return sieve->cpus;
}

void sieve_release(struct sieve *sieve)
{
	free(sieve->cpus);
}

/* Returns true if the note is dropped. */
static bool sieve_note(struct sieve *sieve, struct sieve_cpu *cpu, const struct lprof_slot *head)
{
	const struct lprof_note *note = record_note(head, sieve->slot_bytes);
	uint32_t end = record_note_tail(head, sieve->slot_bytes)->time;
	bool is_switch = LPROF_NOTE_TYPE(head->what) == LPROF_NOTE_SWITCH;
	bool works = LPROF_NOTE_ROLE(head->what) == LPROF_ROLE_TRACED && note->pid;
	bool drop = is_switch && cpu->switched && !cpu->hooked && !note->lost &&
		    note->arg != LPROF_SWITCH_DEAD && !record_steps_back(head->time, cpu->time);

	if (drop && works) {
		sieve->sums.work += head->time - cpu->time;
		sieve->sums.in_notes += end - head->time;
		sieve->sums.working_notes++;
	} else if (works) {
		sieve->sums.work -= (int64_t)cpu->dropped;
	}
	if (LPROF_NOTE_TYPE(head->what) == LPROF_NOTE_PERIOD)
		cpu->hooked = LPROF_NOTE_DATA_BYTES(head->what) > sizeof(struct lprof_period_note);
	sieve->sums.dropped_notes += drop;
	sieve->sums.kept_notes += !drop;
	cpu->dropped = drop ? cpu->dropped + (end - cpu->time) : 0;
	cpu->switched = is_switch;
	cpu->time = end;
	return drop;
}

int sieve_pass(struct sieve *sieve, struct consumer *next, uint32_t index, const void *records,
	       size_t bytes, struct error *err)
{
	struct sieve_cpu *cpu = &sieve->cpus[index];
	uint32_t slot_bytes = sieve->slot_bytes;
	size_t passed = 0, at = 0;

	while (at + slot_bytes <= bytes) {
		const struct lprof_slot *slot = record_slot(records, at);
		uint32_t kind = LPROF_INFO_KIND(slot->info), length;

		if (kind <= LPROF_KIND_EXIT) {
			cpu->switched = false;
			at = records_skip_calls(records, at, bytes, slot_bytes, sieve->exit_bytes);
			continue;
		}
		/* The next consumer tells a block's end from a broken note. */
		length = kind == LPROF_KIND_NOTE ?
				 note_checked_bytes(slot, bytes - at, slot_bytes) :
				 0;
		if (!length)
			break;
		if (sieve_note(sieve, cpu, slot)) {
			if (passed < at && next->records(next, index, record_slot(records, passed),
							 at - passed, err))
				return -1;
			passed = at + length;
		}
		at += length;
	}
	return next->records(next, index, record_slot(records, passed), bytes - passed, err);
}
