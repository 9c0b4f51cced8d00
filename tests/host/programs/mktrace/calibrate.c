// SPDX-License-Identifier: GPL-2.0-only
/* The imaginary machine's calibration pass. Its notes are free, and so is calling a twin. */
#include "machine.h"

#define ROUNDS 9U
#define TURNS 16U

static void turn(struct machine *machine, struct trace_builder *records, enum lprof_batch kind)
{
	static const struct cost loop = { { 2 } };
	static const uint64_t event[2];
	const uint64_t empty = MACHINE_TEXT + 16, nested = MACHINE_TEXT + 32;

	machine_spend(records, &loop);
	if (kind == LPROF_BATCH_PROBE)
		trace_builder_note(records, LPROF_NOTE_RENAME, 0, NULL, 0);
	if (kind == LPROF_BATCH_EVENT)
		trace_builder_note(records, LPROF_NOTE_EVENT, 0, event, sizeof(event));
	if (kind == LPROF_BATCH_DETOUR)
		trace_builder_note(records, LPROF_NOTE_SYNC, 0, NULL, 0);
	if (kind == LPROF_BATCH_NESTED)
		machine_enter(machine, records, nested);
	if (kind == LPROF_BATCH_EMPTY || kind == LPROF_BATCH_NESTED || kind == LPROF_BATCH_DETOUR) {
		machine_enter(machine, records, empty);
		machine_leave(machine, records, empty);
	}
	if (kind == LPROF_BATCH_NESTED)
		machine_leave(machine, records, nested);
}

static void batch_write(struct machine *machine, uint32_t index, struct lprof_side_batch batch)
{
	struct trace_builder records = {
		.nr_counters = machine->info.nr_counters,
		.time = machine->cpus[index].records.time,
	};

	trace_builder_stamp(&records);
	for (uint32_t i = 0; i < batch.iterations; i++)
		turn(machine, &records, batch.kind);
	trace_builder_stamp(&records);
	machine_check(machine,
		      trace_builder_write_batch(&records, machine->writer,
						machine->cpu_numbers[index], batch, &machine->err));
	trace_builder_free(&records);
}

void machine_calibrate(struct machine *machine, uint32_t index, enum lprof_phase phase)
{
	static const enum lprof_batch kinds[] = {
		LPROF_BATCH_LOOP,   LPROF_BATCH_TWIN,	LPROF_BATCH_EMPTY, LPROF_BATCH_NESTED_TWIN,
		LPROF_BATCH_NESTED, LPROF_BATCH_DETOUR, LPROF_BATCH_PROBE, LPROF_BATCH_EVENT,
	};
	uint64_t inner_ns = machine->inner.of[0];

	for (uint32_t round = 0; machine->calibrates && round < ROUNDS; round++) {
		/* As many rounds are low as are high, so the truth stays in the middle. */
		machine->inner.of[0] = inner_ns + machine->jitter * (round % 3) - machine->jitter;
		for (size_t i = 0; i < ARRAY_SIZE(kinds); i++)
			batch_write(
				machine, index,
				(struct lprof_side_batch){
					.kind = kinds[i],
					.phase = phase,
					.round = round + (phase == LPROF_PHASE_STOP ? ROUNDS : 0),
					.iterations = TURNS,
				});
	}
	machine->inner.of[0] = inner_ns;
}
