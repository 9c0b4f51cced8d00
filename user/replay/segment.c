// SPDX-License-Identifier: GPL-2.0-only
/* Takes the differences of two readings, and works out how much of them is overhead. */
#include "replay/segment.h"

#include <string.h>

#include "replay/account.h"
#include "replay/frame.h"

void segment_setup(struct engine *engine)
{
	const struct trace_info *info = engine->config.info;

	engine->trusted_ticks = engine_ms_to_ticks(engine, LPROF_COUNT_TRUST_MS);
	for (uint32_t counter = 0; counter < info->nr_counters; counter++) {
		const char *name = info->counters[counter] ?: "";

		if ((int32_t)counter == info->cycles_column || !strcmp(name, "cycles") ||
		    !strcmp(name, "instructions"))
			engine->steady_columns |= 2U << counter;
		else if (!strcmp(name, "page-faults") || !strcmp(name, "context-switches"))
			engine->software_columns |= 2U << counter;
	}
}

void segment_begin(const struct engine *engine, struct cpu *cpu, const struct lprof_slot *slot,
		   uint64_t time)
{
	cpu->time = time;
	cpu->info = slot->info;
	for (unsigned int column = 1; column < engine->readings; column++)
		cpu->counters[column - 1] = slot->counters[column - 1];
}

/*
 * perf stops the whole PMU while it handles the PMU's interrupt, and on x86 a reading does not show
 * that. But where calibration shows that a record costs cycles or instructions, they must move.
 */
static bool pmu_was_stopped(const struct engine *engine, const struct cpu *cpu,
			    const struct lprof_slot *slot, uint64_t ticks)
{
	uint32_t kind = LPROF_INFO_KIND(slot->info);
	const struct overhead_estimate *price =
		cpu->model->estimates[kind <= LPROF_KIND_EXIT ? OVERHEAD_INNER : OVERHEAD_DETOUR];

	/* A stop note, and the tail of the note before it, may repeat a reading. */
	if (!ticks && (kind == LPROF_KIND_STAMP ||
		       (kind == LPROF_KIND_NOTE && LPROF_NOTE_TYPE(slot->what) == LPROF_NOTE_STOP)))
		return false;
	for (unsigned int column = 1; column < engine->readings; column++) {
		uint32_t count = slot->counters[column - 1];

		if (engine->steady_columns >> column & 1 && count == cpu->counters[column - 1] &&
		    !(count & LPROF_COUNT_INVALID) && price[column].value > 0)
			return true;
	}
	return false;
}

/* The columns whose difference over the segment that ends at @slot is unknown. */
static uint32_t segment_find_invalid(struct engine *engine, struct cpu *cpu,
				     const struct lprof_slot *slot, uint64_t ticks)
{
	uint32_t all = (1U << engine->readings) - 2, hardware = all & ~engine->software_columns;
	uint32_t invalid = pmu_was_stopped(engine, cpu, slot, ticks) ? hardware : 0;
	struct quality *quality = &engine->tally->quality;
	bool is_long = ticks > engine->trusted_ticks;
	bool idles = is_long && cpu->task &&
		     account_owner_of(cpu->task, cpu->task->top) == OWNER_IDLE;

	for (unsigned int column = 1; column < engine->readings; column++) {
		if ((cpu->counters[column - 1] | slot->counters[column - 1]) & LPROF_COUNT_INVALID)
			invalid |= 1U << column;
	}
	if (is_long && !idles)
		invalid = all;
	quality->invalid_stretches += !!(invalid & ~cpu->invalid);
	cpu->invalid = invalid;
	if (!idles)
		return invalid;

	/* An idle loop may poll at full speed. That is common and spoils no function's row. */
	quality->long_idles += !!(hardware & ~invalid);
	return invalid | hardware;
}

static void segment_read_counters(struct engine *engine, struct cpu *cpu,
				  const struct lprof_slot *slot, uint64_t ticks,
				  struct segment *segment)
{
	segment->invalid = segment_find_invalid(engine, cpu, slot, ticks);
	for (unsigned int column = 1; column < engine->readings; column++) {
		uint32_t from = cpu->counters[column - 1], to = slot->counters[column - 1];
		uint64_t delta = (to - from) & LPROF_COUNT_MASK;

		if (segment->invalid >> column & 1) {
			cpu->sums->invalid_ticks[column] += segment->deltas[0];
			delta = 0;
		} else if (segment->deltas[0] != ticks) {
			delta = (unsigned __int128)delta * segment->deltas[0] / ticks;
		} else if (!ticks && !segment->priced) {
			delta = 0;
		}
		segment->deltas[column] = delta;
		cpu->sums->elapsed[column] += delta;
	}
}

void segment_read(struct engine *engine, struct cpu *cpu, const struct lprof_slot *slot,
		  uint64_t time, struct segment *segment)
{
	segment->deltas[0] = window_overlap(&engine->window, cpu->time, time);
	segment->rejected = info_rejected_since(slot->info, cpu->info);
	segment->priced = window_has(&engine->window, time);
	segment->invalid = 0;
	if (engine->readings > 1)
		segment_read_counters(engine, cpu, slot, time - cpu->time, segment);
	segment_begin(engine, cpu, slot, time);
}

void segment_give(const struct engine *engine, struct cpu *cpu, const struct segment *segment,
		  enum owner owner)
{
	bool delays_work = owner == OWNER_TRACER && cpu->task && cpu->task->works &&
			   cpu->task->selected;

	for (unsigned int column = 0; column < engine->readings; column++) {
		uint64_t delta = segment->deltas[column];

		cpu->sums->owners[owner][column].raw += delta;
		if (delays_work)
			amount_add(&cpu->sums->work[column],
				   (struct amount){ delta, delta << OVERHEAD_FRACTION_BITS });
	}
}

static void mark_invalid(struct task *task, uint32_t columns)
{
	enum owner owner = account_owner_of(task, task->top);
	uint32_t flags = columns << FRAME_INVALID_SHIFT;

	if (owner == OWNER_KERNEL || owner == OWNER_OUTSIDE || owner == OWNER_IDLE)
		task->sums.invalid |= columns;
	/* Call paths hold no idling, and so miss nothing. */
	if (task->top->flags & FRAME_WAITING)
		return;
	if (task->top > task->frames || task->top->flags & FRAME_UNNAMED)
		task->top->path->invalid |= columns;
	for (struct frame *frame = task->top; flags & ~frame->flags; frame--) {
		frame->flags |= flags;
		if (frame->flags & FRAME_BASE)
			break;
	}
}

static void segment_price(struct engine *engine, const struct cpu *cpu,
			  const struct segment *segment, enum overhead_kind kind, struct cost *cost)
{
	const int64_t(*costs)[OVERHEAD_MAX_COLUMNS] = cpu->period->cost;
	uint64_t rejected = segment->priced ? segment->rejected : 0;

	if (!segment->priced)
		kind = OVERHEAD_NONE;
	for (unsigned int column = 0; column < engine->readings; column++) {
		uint64_t overhead = rejected * costs[OVERHEAD_REJECTED][column];

		if (kind != OVERHEAD_NONE)
			overhead += costs[kind][column];
		cost->columns[column].raw = segment->deltas[column];
		cost->columns[column].overhead = segment->invalid >> column & 1 ? 0 : overhead;
	}
	cost->hooks[HOOK_EXIT] = kind == OVERHEAD_INNER;
	cost->hooks[HOOK_ENTRY] = kind == OVERHEAD_OUTER || kind == OVERHEAD_OUTER_VMLINUX;
	cost->hooks[HOOK_REJECTED] = rejected;
	cost->hooks[HOOK_NOTE] = kind >= OVERHEAD_DETOUR && kind != OVERHEAD_NONE;

	/* An import's notes are made up, and without calls no row holds a note's cost. */
	if (!engine->config.subtract ||
	    (engine->config.info->flags & (TRACE_IMPORTED | TRACE_CALLS)) != TRACE_CALLS)
		return;
	if (cost->hooks[HOOK_NOTE] && !overhead_measured(cpu->model, kind))
		engine->tally->quality.unpriced_hooks++;
	if (!overhead_measured(cpu->model, OVERHEAD_REJECTED))
		engine->tally->quality.unpriced_hooks += rejected;
}

void segment_charge(struct engine *engine, struct cpu *cpu, const struct segment *segment,
		    enum overhead_kind kind)
{
	struct task *task = cpu->task;
	struct frame *frame = task->top;
	struct segment constant_only;
	struct cost cost; /* only the columns that slots hold are used */

	engine->tally->quality.rejected_calls += segment->rejected;
	if (!task->selected) {
		segment_give(engine, cpu, segment, OWNER_UNSELECTED);
		return;
	}
	if (frame->flags & FRAME_TRACER) {
		segment_give(engine, cpu, segment, OWNER_TRACER);
		/* A note's constant is what its tracepoint costs outside the tracer's frames. */
		if (kind != OVERHEAD_PROBE && kind != OVERHEAD_LONE_PROBE && kind != OVERHEAD_EVENT)
			return;
		constant_only =
			(struct segment){ .invalid = segment->invalid, .priced = segment->priced };
		segment = &constant_only;
		frame = frame_skip_tracer(frame);
		/* Around a hooked iterator, an event leaves just what any probe leaves. */
		if (sites_find(&engine->sites, frame[1].what, cpu->time)->traits & TRAIT_ITERATOR)
			kind = OVERHEAD_PROBE;
	} else {
		if (segment->invalid && (segment->priced || segment->deltas[0]))
			mark_invalid(task, segment->invalid);
		if (kind == OVERHEAD_PROBE && overhead_measured(cpu->model, OVERHEAD_BARE_PROBE))
			kind = OVERHEAD_BARE_PROBE;
	}
	segment_price(engine, cpu, segment, kind, &cost);
	account_segment(engine, cpu, frame, &cost);
}
