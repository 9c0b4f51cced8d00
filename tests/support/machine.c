// SPDX-License-Identifier: GPL-2.0-only
/* Spends a hook's cost, then takes its reading. */
#include "tests/support/machine.h"

#define LOOP_WORK 3
#define STAMP_WORK 21
#define BODY_WORK 5
#define POINTER_WORK 2
#define CHAIN_WORK 80

void machine_spend(struct machine *cpu, uint64_t units, const uint32_t *counts)
{
	cpu->now += units;
	for (uint32_t i = 0; i < LPROF_MAX_COUNTERS; i++)
		cpu->counts[i] += counts[i];
}

static void machine_run(struct machine *cpu, uint64_t units, uint32_t rate)
{
	uint32_t counts[LPROF_MAX_COUNTERS];

	for (uint32_t i = 0; i < LPROF_MAX_COUNTERS; i++)
		counts[i] = units * (rate + i);
	machine_spend(cpu, units, counts);
}

void machine_work(struct machine *cpu, uint64_t units)
{
	machine_run(cpu, units, MACHINE_WORK_COUNTS);
}

static void machine_hook(struct machine *cpu, enum overhead_kind kind)
{
	if (cpu->hook_counts)
		machine_spend(cpu, cpu->costs[kind], cpu->hook_counts[kind]);
	else
		machine_run(cpu, cpu->costs[kind], MACHINE_HOOK_COUNTS);
}

void machine_reject(struct machine *cpu, uint32_t calls)
{
	cpu->out.rejected += calls;
	while (calls--)
		machine_hook(cpu, OVERHEAD_REJECTED);
}

/* Returns whether there is room for the record. */
static bool machine_read(struct machine *cpu)
{
	cpu->out.time = cpu->now / (cpu->step ?: 1);
	for (uint32_t i = 0; i < LPROF_MAX_COUNTERS; i++)
		cpu->out.counters[i] = cpu->counts[i] & LPROF_COUNT_MASK;
	if (cpu->counter_lost)
		cpu->out.counters[0] = LPROF_COUNT_INVALID;
	cpu->out.lost += cpu->dropping;
	return !cpu->dropping;
}

void machine_entry(struct machine *cpu, uint64_t address, bool vmlinux)
{
	machine_hook(cpu, vmlinux ? OVERHEAD_OUTER_VMLINUX : OVERHEAD_OUTER);
	if (machine_read(cpu))
		trace_builder_entry(&cpu->out, address);
	else
		cpu->out.depth++;
}

void machine_exit(struct machine *cpu, uint64_t address)
{
	machine_hook(cpu, OVERHEAD_INNER);
	if (machine_read(cpu))
		trace_builder_exit(&cpu->out, address);
	else
		cpu->out.depth--;
}

void machine_note(struct machine *cpu, enum lprof_note_type type, uint32_t arg, const void *data,
		  uint32_t bytes)
{
	if (type == LPROF_NOTE_SYNC || type == LPROF_NOTE_TRIGGER)
		machine_hook(cpu, OVERHEAD_DETOUR);
	else if (type >= LPROF_NOTE_SWITCH && type <= LPROF_NOTE_EXIT)
		machine_hook(cpu, cpu->bare_probes ? OVERHEAD_BARE_PROBE : OVERHEAD_PROBE);
	else if (type == LPROF_NOTE_EVENT)
		machine_hook(cpu, OVERHEAD_EVENT);
	else if (type == LPROF_NOTE_USER_STACK)
		machine_hook(cpu, OVERHEAD_USER_STACK);
	else if (type == LPROF_NOTE_ARGUMENTS)
		machine_hook(cpu, OVERHEAD_ARGUMENTS);
	else if (type >= LPROF_NOTE_WAKEUP)
		machine_hook(cpu, OVERHEAD_LONE_PROBE);
	if (!machine_read(cpu))
		return;
	if (!cpu->instant_notes)
		machine_run(cpu, MACHINE_NOTE_SPAN, MACHINE_HOOK_COUNTS);
	cpu->out.note_ticks = cpu->now / (cpu->step ?: 1) - cpu->out.time;
	for (uint32_t i = 0; i < LPROF_MAX_COUNTERS; i++)
		cpu->out.note_counts[i] = (cpu->counts[i] - cpu->out.counters[i]) &
					  LPROF_COUNT_MASK;
	trace_builder_note(&cpu->out, type, arg, data, bytes);
}

static void machine_call(struct machine *cpu, bool vmlinux, uint32_t work)
{
	machine_entry(cpu, 0, vmlinux);
	machine_work(cpu, work);
	machine_exit(cpu, 0);
}

static void machine_turn(struct machine *cpu, enum lprof_batch kind)
{
	static const uint32_t unhooked_work[LPROF_BATCH_KINDS] = {
		[LPROF_BATCH_TWIN] = BODY_WORK,
		[LPROF_BATCH_REJECTED] = POINTER_WORK + BODY_WORK,
		[LPROF_BATCH_NESTED_TWIN] = 2 * BODY_WORK,
		[LPROF_BATCH_VMLINUX_TWIN] = POINTER_WORK + BODY_WORK,
		[LPROF_BATCH_VMLINUX] = POINTER_WORK,
		[LPROF_BATCH_CHAIN_TWIN] = CHAIN_WORK,
	};

	machine_work(cpu, LOOP_WORK + unhooked_work[kind]);
	switch (kind) {
	case LPROF_BATCH_DETOUR:
		machine_note(cpu, LPROF_NOTE_SYNC, 0, NULL, 0);
		/* fall through */
	case LPROF_BATCH_EMPTY:
	case LPROF_BATCH_VMLINUX:
		machine_call(cpu, kind == LPROF_BATCH_VMLINUX, BODY_WORK);
		break;
	case LPROF_BATCH_CHAIN:
		machine_call(cpu, false, CHAIN_WORK - cpu->overlap);
		break;
	case LPROF_BATCH_NESTED:
		machine_entry(cpu, 0, false);
		machine_work(cpu, BODY_WORK);
		machine_call(cpu, false, BODY_WORK);
		machine_run(cpu, 2 * cpu->nested_extra, MACHINE_HOOK_COUNTS);
		machine_exit(cpu, 0);
		break;
	case LPROF_BATCH_REJECTED:
		machine_reject(cpu, 1);
		break;
	case LPROF_BATCH_PROBE:
	case LPROF_BATCH_BARE_PROBE:
		cpu->bare_probes = kind == LPROF_BATCH_BARE_PROBE;
		machine_note(cpu, LPROF_NOTE_SWITCH, 0, NULL, 0);
		break;
	case LPROF_BATCH_LONE_PROBE:
		machine_note(cpu, LPROF_NOTE_WAKEUP, 0, NULL, 0);
		break;
	case LPROF_BATCH_USER_STACK:
		machine_note(cpu, LPROF_NOTE_USER_STACK, 0, NULL, 0);
		break;
	case LPROF_BATCH_ARGUMENTS:
		machine_entry(cpu, 0, false);
		machine_note(cpu, LPROF_NOTE_ARGUMENTS, 0, NULL, 0);
		machine_work(cpu, BODY_WORK);
		machine_exit(cpu, 0);
		break;
	case LPROF_BATCH_EVENT:
		machine_entry(cpu, 0, true);
		machine_work(cpu, BODY_WORK);
		machine_note(cpu, LPROF_NOTE_EVENT, 0, NULL, 0);
		machine_exit(cpu, 0);
		/* That note was inside a helper. This is the tracepoint's cost around the helper. */
		machine_hook(cpu, OVERHEAD_EVENT);
		break;
	default:
		break;
	}
}

void machine_batch(struct machine *cpu, enum lprof_batch kind)
{
	machine_read(cpu);
	trace_builder_stamp(&cpu->out);
	for (int turn = 0; turn < MACHINE_TURNS; turn++)
		machine_turn(cpu, kind);
	machine_work(cpu, STAMP_WORK);
	machine_read(cpu);
	trace_builder_stamp(&cpu->out);
}
