/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What the steps of a replay share: its settings, its tables and the tally that it is filling.
 *
 * A step that returns nothing leaves any failure in engine.status, and leaves the state consistent.
 */
#ifndef LPROF_REPLAY_ENGINE_H
#define LPROF_REPLAY_ENGINE_H

#include "replay/config.h"
#include "replay/prices.h"
#include "replay/sites.h"
#include "replay/state.h"

#define RECENT_CALLEE_BITS 16

struct task_table {
	struct map by_pid; /* all but the idle tasks */
	size_t frames, provisional; /* that all tasks together have room for */
	size_t spans; /* that are open, while the survey is taken */
};

/* The period that a sampled replay is in; see period.h. */
struct open_period {
	uint32_t number;
	u32_vec listed; /* the ids of the functions that are hooked throughout */
	uint32_t anchors; /* the first so many of those */
	struct amount work_before; /* in this tally */
	uint64_t began; /* or 0 for the first */
	uint32_t first_sample;
	bool by_nmi; /* samples can see hard interrupts */
	VEC(struct period_sums *) sums; /* by function id; may be short, or hold NULL */
	u32_vec touched; /* the ids of those that are not zero */
};

struct engine {
	struct replay_config config;
	uint32_t slot_bytes, exit_bytes;
	bool keeps_values; /* the recording may have some, and something needs them */
	unsigned int readings; /* the columns that slots hold */
	unsigned int columns; /* those, the sums, and last any wait column */
	uint64_t trusted_ticks; /* over a longer segment, a counter may have wrapped */
	/* A bit per column: counters that every hook moves, and those that need no PMU. */
	uint32_t steady_columns, software_columns;
	struct window window;

	struct sites sites;
	struct names names;
	VEC(const struct backtrace *) user_frames; /* by id, less 1 */
	struct prices prices;
	struct cpu *cpus; /* by index */
	struct task_table tasks;
	uint64_t latest; /* the highest time of the records that have been begun */
	uint64_t origin; /* the first of them */
	uint64_t blind_until; /* before this time, some CPU's records may be missing */
	uint64_t stopped; /* the first LPROF_NOTE_STOP that no switch has followed, or 0 */
	bool seen_loss, lacks_stints;
	struct map wakeups; /* by PID; see wakeup.h */
	uint64_t spans_begun, candidates; /* so far, which numbers them for the survey */
	uint64_t long_call; /* the observer is told of calls that last this long */

	struct tally *tally;
	struct open_period period;
	uint64_t side_lost; /* as far as earlier tallies have had it */
	struct histogram_queue totals; /* on their way to its histograms */
	/* Its paths by a hash of caller and hook site, for the fast loop. Any entry may be stale. */
	struct path **recent_callees;

	struct error *err;
	int status; /* the first failure */
};

void engine_no_memory(struct engine *engine);
void engine_flush_totals(struct engine *engine);

static inline uint64_t engine_us_to_ticks(const struct engine *engine, uint64_t us)
{
	return engine->config.info->clock_hz / 1000 * us / 1000;
}

static inline uint64_t engine_ms_to_ticks(const struct engine *engine, uint64_t ms)
{
	return engine->config.info->clock_hz / 1000 * ms;
}

static inline bool engine_observes_calls(const struct engine *engine)
{
	return engine->config.observer.entered || engine->config.observer.completed;
}

/* Such an observer keeps the replay out of its fast loop altogether. */
static inline bool engine_observes_every_call(const struct engine *engine)
{
	return engine_observes_calls(engine) && !engine->config.observer.outermost;
}

/* Whether an observer is to have only the selected functions' part of each span. */
static inline bool engine_narrows_spans(const struct engine *engine)
{
	return engine->config.observer.span && engine->config.functions->glob_count;
}

static inline bool engine_chooses_calls(const struct engine *engine)
{
	return engine->config.failed_calls || engine->config.call_key;
}

static inline bool engine_selects(const struct engine *engine, const struct task *task)
{
	const struct survey *survey = engine->config.survey;

	if (!survey || survey->taking)
		return task->admitted;
	return task->admitted && (task->chosen_spans || !engine->config.events->has_spans) &&
	       (task->chosen_calls || !engine_chooses_calls(engine));
}

static inline bool engine_has_wakeups(const struct engine *engine)
{
	return engine->config.info->flags & TRACE_WAKEUPS;
}

static inline bool engine_sums_field(const struct engine *engine, unsigned int column)
{
	return column >= engine->readings &&
	       column - engine->readings < engine->config.events->sum_count;
}

/* Whether a call's value in its histogram is its latency: the wait column plus the clock's. */
static inline bool engine_counts_latency(const struct engine *engine)
{
	return engine->config.wait_column == WAIT_COLUMN_ALL;
}

static inline const struct lprof_note *engine_note(const struct engine *engine,
						   const struct cpu *cpu)
{
	return record_note(cpu->slot, engine->slot_bytes);
}

/* Puts a complete call's net total on its way to a histogram. */
static inline void engine_queue_total(struct engine *engine, struct histogram *histogram,
				      uint64_t net)
{
	const unsigned int bits = OVERHEAD_FRACTION_BITS + 32;
	struct histogram_queue *queue = &engine->totals;

	queue->items[queue->count].histogram = histogram;
	queue->items[queue->count].value =
		((__int128)(int64_t)net * engine->config.histogram_scale + (1LL << (bits - 1))) >>
		bits;
	if (unlikely(++queue->count == HISTOGRAM_QUEUE_ITEMS))
		engine_flush_totals(engine);
}

#endif
