// SPDX-License-Identifier: GPL-2.0-only
/* Spends a hook's cost, then takes its reading. */
#include "tests/unit/support/machine.h"

#define LOOP_WORK 3
#define STAMP_WORK 21
#define BODY_WORK 5
#define POINTER_WORK 2
#define CHAIN_WORK 80

void machine_work(struct machine *cpu, uint64_t units)
{
	cpu->now += units;
	cpu->count += units * MACHINE_WORK_COUNTS;
}

static void machine_overhead(struct machine *cpu, uint32_t units)
{
	cpu->now += units;
	cpu->count += units * MACHINE_HOOK_COUNTS;
}

void machine_reject(struct machine *cpu, uint32_t calls)
{
	machine_overhead(cpu, calls * cpu->costs[OVERHEAD_REJECTED]);
	cpu->out.rejected += calls;
}

/* Returns whether there is room for the record. */
static bool machine_read(struct machine *cpu)
{
	cpu->out.time = cpu->now / (cpu->step ?: 1);
	cpu->out.counters[0] = cpu->counter_lost ? LPROF_COUNT_INVALID :
						   cpu->count & LPROF_COUNT_MASK;
	cpu->out.lost += cpu->dropping;
	return !cpu->dropping;
}

void machine_entry(struct machine *cpu, uint64_t address, bool vmlinux)
{
	machine_overhead(cpu, cpu->costs[vmlinux ? OVERHEAD_OUTER_VMLINUX : OVERHEAD_OUTER]);
	if (machine_read(cpu))
		trace_builder_entry(&cpu->out, address);
	else
		cpu->out.depth++;
}

void machine_exit(struct machine *cpu, uint64_t address)
{
	machine_overhead(cpu, cpu->costs[OVERHEAD_INNER]);
	if (machine_read(cpu))
		trace_builder_exit(&cpu->out, address);
	else
		cpu->out.depth--;
}

void machine_note(struct machine *cpu, enum lprof_note_type type, uint32_t arg, const void *data,
		  uint32_t bytes)
{
	if (type == LPROF_NOTE_SYNC || type == LPROF_NOTE_TRIGGER)
		machine_overhead(cpu, cpu->costs[OVERHEAD_DETOUR]);
	else if (type >= LPROF_NOTE_SWITCH && type <= LPROF_NOTE_EXIT)
		machine_overhead(
			cpu, cpu->costs[cpu->bare_probes ? OVERHEAD_BARE_PROBE : OVERHEAD_PROBE]);
	else if (type == LPROF_NOTE_EVENT)
		machine_overhead(cpu, cpu->costs[OVERHEAD_EVENT]);
	if (!machine_read(cpu))
		return;
	machine_overhead(cpu, MACHINE_NOTE_SPAN);
	cpu->out.note_ticks = cpu->now / (cpu->step ?: 1) - cpu->out.time;
	cpu->out.note_counts[0] = MACHINE_NOTE_SPAN * MACHINE_HOOK_COUNTS;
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
		machine_overhead(cpu, 2 * cpu->nested_extra);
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
	case LPROF_BATCH_EVENT:
		machine_entry(cpu, 0, true);
		machine_work(cpu, BODY_WORK);
		machine_note(cpu, LPROF_NOTE_EVENT, 0, NULL, 0);
		machine_exit(cpu, 0);
		/* That note was inside a helper. This is the tracepoint's cost around the helper. */
		machine_overhead(cpu, cpu->costs[OVERHEAD_EVENT]);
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
