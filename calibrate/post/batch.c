// SPDX-License-Identifier: GPL-2.0-only
/* Measures a calibration batch, and finds out whether it holds only what its loop did. */
#include "calibrate/post/batch.h"

#include <math.h>

struct batch_walk {
	unsigned int columns;
	const struct lprof_slot *last;
	uint32_t clock_step;
	uint32_t invalid; /* a bit per column */
	bool foreign;
	uint64_t total[OVERHEAD_MAX_COLUMNS], spans[OVERHEAD_MAX_COLUMNS];
	uint64_t in_notes[OVERHEAD_MAX_COLUMNS];
	uint64_t depth, calls, top_calls, top_rejected, notes, stamps;
};

static uint32_t greatest_common_divisor(uint32_t a, uint32_t b)
{
	while (b) {
		uint32_t rest = a % b;

		a = b;
		b = rest;
	}
	return a;
}

static void batch_advance(struct batch_walk *walk, const struct lprof_slot *slot, bool in_span)
{
	const struct lprof_slot *last = walk->last;

	for (unsigned int column = 0; column < walk->columns; column++) {
		uint32_t delta = slot->time - last->time;

		if (column) {
			uint32_t from = last->counters[column - 1], to = slot->counters[column - 1];

			delta = (to - from) & LPROF_COUNT_MASK;
			if ((from | to) & LPROF_COUNT_INVALID)
				walk->invalid |= 1U << column;
		}
		walk->total[column] += delta;
		if (in_span)
			walk->spans[column] += delta;
		if (LPROF_INFO_KIND(last->info) == LPROF_KIND_NOTE)
			walk->in_notes[column] += delta;
	}
	if (!in_span)
		walk->top_rejected +=
			(LPROF_INFO_REJECTED(slot->info) - LPROF_INFO_REJECTED(last->info)) &
			LPROF_REJECTED_MASK;
	if ((slot->info ^ last->info) & LPROF_IN_INTERRUPT)
		walk->foreign = true;
	walk->clock_step = greatest_common_divisor(slot->time - last->time, walk->clock_step);
	walk->last = slot;
}

static void batch_step(struct batch_walk *walk, const struct lprof_slot *slot, uint32_t slot_bytes)
{
	batch_advance(walk, slot, walk->depth);
	switch (LPROF_INFO_KIND(slot->info)) {
	case LPROF_KIND_ENTRY:
		walk->calls++;
		walk->top_calls += !walk->depth++;
		break;
	case LPROF_KIND_EXIT:
		walk->foreign |= !walk->depth--;
		break;
	case LPROF_KIND_NOTE:
		walk->notes++;
		batch_advance(walk, record_note_tail(slot, slot_bytes), true);
		break;
	default:
		walk->stamps++;
	}
}

static bool batch_is_pure(const struct batch_walk *walk, uint32_t kind, uint64_t turns)
{
	if (walk->foreign || walk->depth || walk->stamps != 2)
		return false;
	switch (kind) {
	case LPROF_BATCH_EMPTY:
	case LPROF_BATCH_VMLINUX:
	case LPROF_BATCH_CHAIN:
		return walk->calls == turns && walk->top_calls == turns && !walk->notes;
	case LPROF_BATCH_NESTED:
		return walk->calls == 2 * turns && walk->top_calls == turns && !walk->notes;
	case LPROF_BATCH_DETOUR:
	case LPROF_BATCH_ARGUMENTS:
		return walk->calls == turns && walk->notes == turns;
	case LPROF_BATCH_PROBE:
	case LPROF_BATCH_BARE_PROBE:
	case LPROF_BATCH_LONE_PROBE:
	case LPROF_BATCH_EVENT:
	case LPROF_BATCH_USER_STACK:
		return walk->calls % turns == 0 && walk->notes == turns;
	default:
		return !walk->calls && !walk->notes;
	}
}

void batch_spoil(struct batch_turn *turn)
{
	*turn = (struct batch_turn){ 0 };
	for (unsigned int column = 0; column < OVERHEAD_MAX_COLUMNS; column++)
		turn->total[column] = turn->spans[column] = turn->notes[column] = NAN;
}

void batch_measure(const struct trace_batch *batch, unsigned int columns, bool retvals,
		   struct batch_turn *turn, uint32_t *clock_step)
{
	struct batch_walk walk = {
		.columns = columns,
		.last = batch->run.first,
		.clock_step = *clock_step,
	};
	uint32_t slot_bytes = LPROF_SLOT_BYTES(columns - 1);
	uint32_t exit_bytes = slot_bytes + (retvals ? LPROF_RETVAL_BYTES : 0);
	double turns = batch->iterations;

	for (const struct lprof_slot *slot = batch->run.first; slot < batch->run.end;
	     slot = record_slot(slot, record_length(slot, slot_bytes, exit_bytes)))
		batch_step(&walk, slot, slot_bytes);

	batch_spoil(turn);
	if (!batch_is_pure(&walk, batch->kind, batch->iterations))
		return;
	*clock_step = walk.clock_step;
	turn->calls = walk.top_calls / turns;
	turn->rejected = walk.top_rejected / turns;
	for (unsigned int column = 0; column < columns; column++) {
		if (walk.invalid & 1U << column)
			continue;
		turn->total[column] = walk.total[column] / turns;
		turn->spans[column] = walk.spans[column] / turns;
		turn->notes[column] = walk.in_notes[column] / turns;
	}
}
