/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The slow path: writes notes, in any context.
 *
 * Between begin and end, interrupts are off and the gate is busy, so the note has the
 * CPU's state to itself. Hooks turn every call away meanwhile, so the caller may use
 * traceable functions, and an NMI's calls are skipped whole. The time is the tracer's.
 */
#ifndef LPROF_NOTE_H
#define LPROF_NOTE_H

#include "cpu.h"

struct lprof_reading {
	struct lprof_time time;
	u32 counts[LPROF_MAX_COUNTERS];
};

struct lprof_draft {
	struct lprof_cpu *cpu; /* NULL if this CPU cannot take a note now */
	unsigned long flags;
	pid_t pid;
	struct lprof_reading head;
};

/* Whether this CPU would record an entry in @context, were it given one. It writes nothing. */
bool lprof_note_would_record(const struct lprof_cpu *cpu, u32 context);

/* Reads the clock and the counters of this CPU. */
void lprof_note_read(const struct lprof_cpu *cpu, struct lprof_reading *reading);

/* Always pair the two. */
void lprof_note_begin(struct lprof_draft *draft);
void lprof_note_end(struct lprof_draft *draft, enum lprof_note_type type, u32 arg, const void *data,
		    u32 bytes);
void lprof_note_write(enum lprof_note_type type, u32 arg, const void *data, u32 bytes);

/* Opens the gate of this CPU, which is off. Interrupts must be off too. */
void lprof_note_start(struct lprof_cpu *cpu);

enum lprof_sync {
	LPROF_SYNC_DONE, /* try the fast path again */
	LPROF_SYNC_FULL, /* the record is dropped, and has been counted */
	LPROF_SYNC_UNWANTED,
};

/* A hook's detour, for a record with this @info that the fast path could not take. */
enum lprof_sync lprof_note_sync(u32 info);

#endif
