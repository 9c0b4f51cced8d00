// SPDX-License-Identifier: GPL-2.0-only
/* Takes messages and records, and runs each CPU from one note to the next in the right order. */
#include "replay/replay.h"

#include <string.h>

#include "base/pace.h"
#include "replay/call.h"
#include "replay/choice.h"
#include "replay/fast.h"
#include "replay/input.h"
#include "replay/note.h"
#include "replay/order.h"
#include "replay/segment.h"
#include "replay/period.h"
#include "replay/stint.h"
#include "replay/take.h"
#include "replay/task.h"
#include "replay/user_stack.h"
#include "replay/wait.h"
#include "replay/wakeup.h"
#include "trace/message.h"

struct replay {
	struct consumer consumer;
	struct engine engine;
	struct order order;
	u32_vec fed; /* starved CPUs that have been given something since the last flush */
	uint32_t starved; /* how many CPUs are */
	uint32_t wanted; /* where to look first for one */
	uint64_t flushed; /* every record before this time has been given */
	bool begun, finished;
	struct tally
		*failed_tally; /* memory ran out while it was taken, so frames may point into it */
};

/* Replays entries and exits. Returns true at a note, and false when the records run out. */
static bool cpu_advance(struct engine *engine, struct cpu *cpu)
{
	bool plain = !engine_observes_every_call(engine) && !engine->config.events->sum_count &&
		     !engine_narrows_spans(engine);

	while (cpu->slot != cpu->end) {
		const struct lprof_slot *slot;

		if (plain && cpu->task && !cpu->stopped) {
			fast_run(engine, cpu);
			if (cpu->slot == cpu->end)
				break;
		}
		slot = cpu->slot;
		if (LPROF_INFO_KIND(slot->info) == LPROF_KIND_NOTE)
			return true;
		if (!cpu->task || cpu->stopped)
			engine->tally->quality.malformed++;
		else if (LPROF_INFO_KIND(slot->info) == LPROF_KIND_ENTRY)
			call_entry(engine, cpu, slot);
		else
			call_exit(engine, cpu, slot);
		cpu->sums->records++;
		cpu->slot = record_slot(slot, record_length(slot, engine->slot_bytes,
							    engine->exit_bytes));
	}
	return false;
}

static void replay_advance(struct replay *replay, struct cpu *cpu)
{
	struct engine *engine = &replay->engine;

	if (cpu_advance(engine, cpu)) {
		note_approach(engine, cpu);
		order_put(&replay->order, cpu);
	} else if (cpu->ended) {
		if (cpu->task)
			stint_end(engine, cpu, true);
		order_remove(&replay->order, cpu);
	} else {
		cpu->starved = true;
		replay->starved++;
		replay->wanted = cpu->index;
		/* Otherwise it is fed before anything else happens, and can keep its place. */
		if (engine->config.live)
			order_remove(&replay->order, cpu);
	}
}

static void cpu_set_prices(const struct engine *engine, struct cpu *cpu)
{
	static const struct overhead_period free_of_charge = { .until = UINT64_MAX };

	cpu->model = prices_model(&engine->prices, cpu->index);
	cpu->period = engine->config.subtract ? cpu->model->periods : &free_of_charge;
	while (cpu->time > cpu->period->until)
		cpu->period++;
}

/* Brings the tables up to date with the side messages that have come. */
static int replay_update_tables(struct replay *replay)
{
	struct engine *engine = &replay->engine;
	uint64_t replayed = replay->order.count ? replay->order.heap[0]->next_time : engine->latest;
	int changed = sites_update(&engine->sites, engine->err);

	if (changed < 0)
		return -1;
	engine->config.events->printer.symbols = engine->sites.table;
	if (changed)
		fast_forget_sites(engine);
	if (!names_update(&engine->names, replayed))
		return error_no_memory(engine->err);
	changed = prices_update(&engine->prices, !engine->config.live || replay->finished,
				engine->err);
	for (uint32_t index = 0; changed > 0 && index < engine->config.info->nr_cpus; index++)
		cpu_set_prices(engine, &engine->cpus[index]);
	return MIN(changed, 0);
}

static void replay_begin(struct replay *replay, uint64_t origin)
{
	struct engine *engine = &replay->engine;
	const struct replay_observer *observer = &engine->config.observer;

	replay->begun = true;
	engine->tally->start = engine->origin = origin;
	if (engine->config.call_key && !engine->status)
		engine->status = choice_check_key(engine, engine->config.call_key, engine->err);
	if (engine->config.call_by && !engine->status)
		engine->status = choice_check_key(engine, engine->config.call_by, engine->err);
	if (observer->began && !engine->status)
		engine->status =
			observer->began(observer->context, origin, &engine->window, engine->err);
}

static int replay_status(struct engine *engine)
{
	const struct tally *tally = engine->tally;

	if (engine->sites.failed || tally->tree.failed ||
	    (tally->sampling &&
	     (tally->sampling->stacks.failed || tally->sampling->whole_stacks.failed)))
		engine_no_memory(engine);
	return engine->status;
}

static int replay_run(struct replay *replay, struct error *err)
{
	struct engine *engine = &replay->engine;

	engine->err = err;
	if (!engine->status)
		engine->status = replay_update_tables(replay);
	for (size_t i = 0; i < replay->fed.len && !engine->status; i++)
		replay_advance(replay, &engine->cpus[replay->fed.data[i]]);
	replay->fed.len = 0;

	while (!engine->status && replay->order.count &&
	       (engine->config.live || !replay->starved)) {
		struct cpu *cpu = order_choose(&replay->order, engine,
					       replay->starved ? replay->flushed : HORIZON_NONE);

		if (!cpu)
			break;
		if (!replay->begun)
			replay_begin(replay, replay->order.heap[0]->next_time);
		if (!engine->status)
			note_replay(engine, cpu);
		if (!engine->status)
			replay_advance(replay, cpu);
		if (engine->config.live)
			pace_check();
	}
	return replay_status(engine);
}

/* There is room in the list, since a CPU starves again only when the list is emptied. */
static void replay_wake(struct replay *replay, struct cpu *cpu)
{
	if (!cpu->starved)
		return;
	cpu->starved = false;
	replay->starved--;
	replay->fed.data[replay->fed.len++] = cpu->index;
}

static int replay_side(struct consumer *self, const struct lprof_side *message, struct error *err)
{
	struct engine *engine = &container_of(self, struct replay, consumer)->engine;
	struct cursor body = message_body(message);

	switch (message->type) {
	case LPROF_SIDE_TASK:
		return names_add(&engine->names, engine->config.cgroups, message->time, body, err);
	case LPROF_SIDE_SYMBOL:
		return sites_add_symbol(&engine->sites, message, body, err);
	case LPROF_SIDE_USER_FRAME:
		return user_stack_add_frame(engine, body, err);
	case LPROF_SIDE_PROTOTYPE:
		return engine->keeps_values ?
			       prototypes_add(&engine->sites.prototypes, message, body, err) :
			       0;
	case LPROF_SIDE_BATCH:
		return prices_add_batch(&engine->prices, message, body, err);
	case LPROF_SIDE_SAMPLE_COST:
		prices_add_sample(&engine->prices, body);
		return 0;
	case LPROF_SIDE_MARK:
		if (engine->config.live &&
		    !tally_add_mark(engine->tally, message->time, cursor_string(&body)))
			return error_no_memory(err);
		return 0;
	default:
		return 0;
	}
}

static int replay_records(struct consumer *self, uint32_t index, const void *records, size_t bytes,
			  struct error *err)
{
	struct replay *replay = container_of(self, struct replay, consumer);
	struct engine *engine = &replay->engine;
	struct cpu *cpu = &engine->cpus[index];

	if (!engine->config.live)
		input_borrow(cpu, records, bytes);
	else if (input_copy(cpu, records, bytes, engine->config.info, err))
		return -1;
	replay_wake(replay, cpu);
	return 0;
}

static int replay_flush(struct consumer *self, uint64_t time, struct error *err)
{
	struct replay *replay = container_of(self, struct replay, consumer);

	replay->flushed = MAX(replay->flushed, time);
	return replay_run(replay, err);
}

struct consumer *replay_consumer(struct replay *replay)
{
	return &replay->consumer;
}

int replay_wanted(struct replay *replay)
{
	if (!replay->starved)
		return -1;
	while (!replay->engine.cpus[replay->wanted].starved)
		replay->wanted = (replay->wanted + 1) % replay->engine.config.info->nr_cpus;
	return (int)replay->wanted;
}

void replay_end_cpu(struct replay *replay, uint32_t index)
{
	replay->engine.cpus[index].ended = true;
	replay_wake(replay, &replay->engine.cpus[index]);
}

static void replay_end_tasks(struct engine *engine)
{
	for (struct cpu *cpu = engine->cpus; cpu < engine->cpus + engine->config.info->nr_cpus;
	     cpu++) {
		if (cpu->task)
			stint_end(engine, cpu, true);
		if (cpu->idle)
			task_end(engine, cpu->idle);
	}
	task_end_waiting(engine);
}

int replay_finish(struct replay *replay, uint64_t started, struct error *err)
{
	struct engine *engine = &replay->engine;

	replay->finished = true;
	for (uint32_t index = 0; index < engine->config.info->nr_cpus; index++)
		replay_end_cpu(replay, index);
	if (replay_run(replay, err))
		return engine->status;
	if (!replay->begun)
		replay_begin(replay, started);
	wait_end_at_stop(engine);
	replay_end_tasks(engine);
	return replay_status(engine);
}

/* A CPU that is quiet has still been recorded up to the last flush. */
static uint64_t replay_tally_end(const struct replay *replay)
{
	const struct engine *engine = &replay->engine;
	uint64_t end = engine->tally->start;
	bool recording = false;

	for (const struct cpu *cpu = engine->cpus; cpu < engine->cpus + engine->tally->cpu_count;
	     cpu++) {
		end = MAX(end, cpu->time);
		recording |= cpu->started && !cpu->stopped && !cpu->ended;
	}
	return recording && replay->flushed != UINT64_MAX ? MAX(end, replay->flushed) : end;
}

static struct tally *replay_new_tally(const struct engine *engine)
{
	const struct replay_config *config = &engine->config;
	const struct tree_shape shape = {
		.functions = config->functions,
		.columns = engine->columns,
		.histograms = config->histograms,
		.focus = config->focus && !config->sampled,
	};
	struct tally *tally = tally_new(&shape, config->info->nr_cpus, config->most_tasks);

	if (!tally || !config->sampled)
		return tally;
	tally->sampling = sampling_new(config->functions);
	if (tally->sampling)
		return tally;
	tally_free(tally);
	return NULL;
}

struct tally *replay_take(struct replay *replay, const struct trace_summary *summary,
			  struct error *err)
{
	struct engine *engine = &replay->engine;
	struct tally *tally = engine->tally, *next = NULL;

	if (!tally) {
		error_record(err, 0, false, "%s has ended, and its last tally was taken",
			     engine->config.name);
		return NULL;
	}
	if (replay_run(replay, err))
		return NULL;
	tally->end = replay_tally_end(replay);
	if (!replay->finished) {
		next = replay_new_tally(engine);
		if (!next) {
			engine_no_memory(engine);
			return NULL;
		}
		next->start = tally->end;
	}
	take_tally(engine, next, summary);
	if (tally->tree.failed)
		engine_no_memory(engine);
	engine->tally = next;
	if (!engine->status)
		return tally;
	replay->failed_tally = tally;
	return NULL;
}

const struct overhead_model *replay_model(const struct replay *replay, uint32_t index)
{
	return replay->engine.cpus[index].model;
}

bool replay_has_calibration(const struct replay *replay)
{
	return replay->engine.prices.fallback;
}

unsigned int replay_columns(const struct replay *replay)
{
	return replay->engine.columns;
}

uint64_t replay_latest(const struct replay *replay)
{
	return replay->engine.latest;
}

bool replay_may_have_values(const struct trace_info *info)
{
	return info->flags & TRACE_RETVALS || (info->hook && !strcmp(info->hook, "trampoline"));
}

static bool replay_init(struct replay *replay)
{
	struct engine *engine = &replay->engine;
	const struct replay_config *config = &engine->config;
	const struct trace_info *info = config->info;

	engine->slot_bytes = LPROF_SLOT_BYTES(info->nr_counters);
	engine->exit_bytes = trace_exit_bytes(info);
	engine->keeps_values = engine_chooses_calls(engine) || config->call_by ||
			       (engine_observes_calls(engine) && replay_may_have_values(info));
	engine->readings = 1 + info->nr_counters;
	engine->columns = engine->readings + config->events->sum_count + !!config->wait_column;
	engine->long_call = config->observer.long_call ? config->observer.long_call_ticks :
							 UINT64_MAX;
	segment_setup(engine);
	engine->window.until = UINT64_MAX;
	engine->lacks_stints = config->lacks_stints;
	engine->sites.info = info;
	engine->sites.functions = config->functions;
	engine->sites.uses_perf = config->events->events.len || info->sample_hz;
	engine->sites.uses_probes = config->events->has_probes;

	engine->cpus = calloc(info->nr_cpus, sizeof(*engine->cpus));
	engine->recent_callees = calloc(1U << RECENT_CALLEE_BITS, sizeof(*engine->recent_callees));
	replay->order.heap = calloc(info->nr_cpus, sizeof(*replay->order.heap));
	if (!engine->cpus || !engine->recent_callees || !replay->order.heap ||
	    !vec_reserve(&replay->fed, info->nr_cpus) ||
	    !prices_init(&engine->prices, info, config->given, config->live))
		return false;
	engine->tally = replay_new_tally(engine);
	for (uint32_t index = 0; engine->tally && index < info->nr_cpus; index++) {
		engine->cpus[index] = (struct cpu){
			.index = index,
			.number = info->cpus[index],
			.selected = filter_has_cpu(&config->filter, info->cpus[index]),
			.sums = &engine->tally->cpus[index],
			.starved = true,
		};
	}
	replay->starved = info->nr_cpus;
	return engine->tally;
}

struct replay *replay_new(const struct replay_config *config, struct error *err)
{
	struct replay *replay = calloc(1, sizeof(*replay));

	if (replay) {
		replay->consumer = (struct consumer){ .side = replay_side,
						      .records = replay_records,
						      .flush = replay_flush };
		replay->engine.config = *config;
		if (replay_init(replay))
			return replay;
	}
	replay_free(replay);
	error_no_memory(err);
	return NULL;
}

void replay_free(struct replay *replay)
{
	struct engine *engine;

	if (!replay)
		return;
	engine = &replay->engine;
	/* With a status, this sets no error and tells the observer of nothing but the tasks' ends. */
	engine->status = -1;
	if (engine->tally)
		replay_end_tasks(engine);
	for (uint32_t index = 0; engine->cpus && index < engine->config.info->nr_cpus; index++) {
		vec_free(&engine->cpus[index].copies);
		vec_free(&engine->cpus[index].reader_stints);
	}
	wakeup_forget_all(engine);
	tally_free(engine->tally);
	tally_free(replay->failed_tally);
	map_free(&engine->tasks.by_pid);
	period_release(&engine->period);
	prices_release(&engine->prices);
	names_release(&engine->names);
	vec_free(&engine->user_frames);
	sites_release(&engine->sites);
	vec_free(&replay->fed);
	free(replay->order.heap);
	free(engine->recent_callees);
	free(engine->cpus);
	free(replay);
}
