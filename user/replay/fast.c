// SPDX-License-Identifier: GPL-2.0-only
/* One loop for each number of counters, which guesses each callee from the last visit. */
#include "replay/fast.h"

#include <string.h>

#include "replay/account.h"
#include "replay/period.h"

#define KIND_BITS (3U << LPROF_KIND_SHIFT)
#define EXIT_BITS (LPROF_KIND_EXIT << LPROF_KIND_SHIFT)
#define REJECTED_BITS (LPROF_REJECTED_MASK << LPROF_REJECTED_SHIFT)

#define ALWAYS_INLINE inline __attribute__((always_inline))
#define for_each_column(column, columns) \
	_Pragma("GCC unroll 8") for (unsigned int column = 0; column < (columns); column++)

/* After a wrong guess. Returns NULL unless the callee is ordinary and always has this address. */
static __attribute__((noinline)) struct path *fast_find_callee(struct engine *engine,
							       struct frame *top, uint32_t what,
							       uint64_t time)
{
	uint32_t hash = (top->path->id * 0x85ebca6bU + what) * 0x9e3779b1U;
	struct path **recent = &engine->recent_callees[hash >> (32 - RECENT_CALLEE_BITS)];
	struct path *callee = *recent;
	const struct site *site;

	if (callee && callee->parent == top->path && callee->what == what && what)
		return *top->guess = callee;

	site = sites_find(&engine->sites, what, time);
	if (site->traits & TRAITS_SPECIAL || site->span.from || site->span.until != UINT64_MAX)
		return NULL;
	if (site->function->selected && (engine_chooses_calls(engine) ||
					 (engine->config.observer.outermost && !top->path->inside)))
		return NULL;
	callee = path_child(&engine->tally->tree, top->path,
			    PATH_KEY(PATH_CALL, site->function->id));
	if (callee->parent != top->path)
		return NULL;
	callee->what = what;
	return *top->guess = *recent = callee;
}

static ALWAYS_INLINE bool fast_counters_valid(const uint32_t *counters, unsigned int columns)
{
	uint32_t bits = 0;

	for_each_column(column, columns - 1) bits |= counters[column];
	return !(bits & LPROF_COUNT_INVALID);
}

/* Whether a counter that every hook moves has stood still. */
static ALWAYS_INLINE bool fast_counters_stopped(const uint32_t *from, const uint32_t *to,
						uint32_t steady_columns, unsigned int columns)
{
	uint32_t still = 0;

	for_each_column(column, columns - 1) still |= (from[column] == to[column]) << (column + 1);
	return still & steady_columns;
}

/* All that a run has added up has one owner, since the run stays above one base. */
static ALWAYS_INLINE void fast_commit(struct engine *engine, struct cpu *cpu,
				      const struct cost *run, enum owner owner,
				      unsigned int columns)
{
	struct task *task = cpu->task;

	account_to_owner(cpu, owner, run, columns);
	for_each_column(column, columns)
	{
		task->net[column] += amount_net(run->columns[column]);
		if (column)
			cpu->sums->elapsed[column] += run->columns[column].raw;
	}
	cpu->sums->records += run->hooks[HOOK_ENTRY] + run->hooks[HOOK_EXIT];
	engine->tally->quality.rejected_calls += run->hooks[HOOK_REJECTED];
	if (owner == OWNER_KERNEL)
		task->sums.calls += run->hooks[HOOK_EXIT];
}

/* A call's value in its histogram, where the wait column follows the @columns that slots hold. */
static ALWAYS_INLINE uint64_t fast_wait_total(const struct engine *engine, const struct task *task,
					      const struct frame *call, uint64_t clock,
					      unsigned int columns)
{
	return task->net[columns] - call->net[columns] +
	       (engine_counts_latency(engine) ? clock - call->net[0] : 0);
}

/* Only the loops with @extras keep a wait column, look out for long calls and skip return values. */
static ALWAYS_INLINE void fast_loop(struct engine *engine, struct cpu *cpu, unsigned int columns,
				    bool extras)
{
	const int64_t(*costs)[OVERHEAD_MAX_COLUMNS] = cpu->period->cost;
	const struct lprof_slot *slot = cpu->slot, *end = cpu->end;
	const uint32_t *counters = cpu->counters;
	struct task *task = cpu->task;
	struct frame *top = task->top, *last = task->frames + task->capacity - 1;
	enum owner owner = account_owner_of(task, top);
	uint64_t time = cpu->time, net[OVERHEAD_MAX_COLUMNS];
	uint32_t last_info = cpu->info, retval_bytes = engine->exit_bytes - engine->slot_bytes;
	struct cost run;

	memset(run.hooks, 0, sizeof(run.hooks));
	for_each_column(column, columns)
	{
		run.columns[column] = (struct amount){ 0 };
		net[column] = task->net[column];
	}

	for (; slot < end; slot = record_slot(slot, LPROF_SLOT_BYTES(columns - 1))) {
		uint32_t info = slot->info, ticks = slot->time - (uint32_t)time;
		struct path *path = top->path, *callee = NULL;
		const int64_t *cost = costs[OVERHEAD_INNER];

		/* A step back of the clock looks like a very long segment. */
		if (unlikely(ticks > INT32_MAX || time + ticks > engine->window.until))
			break;
		if (columns > 1 && unlikely(ticks > engine->trusted_ticks ||
					    !fast_counters_valid(slot->counters, columns) ||
					    fast_counters_stopped(counters, slot->counters,
								  engine->steady_columns, columns)))
			break;
		if ((info & (LPROF_IN_INTERRUPT | KIND_BITS)) == top->context) {
			callee = *top->guess;
			if (unlikely(!callee || callee->what != slot->what))
				callee = fast_find_callee(engine, top, slot->what, time + ticks);
			if (unlikely(!callee || top == last))
				break;
			cost = costs[callee->outer];
		} else if (unlikely((info & KIND_BITS) != EXIT_BITS || slot->what != top->what ||
				    top->flags ||
				    (extras && time + ticks - top->start >= engine->long_call))) {
			break;
		}

		if (unlikely((info ^ last_info) & REJECTED_BITS)) {
			uint64_t rejected = info_rejected_since(info, last_info);

			if (engine->config.subtract &&
			    !overhead_measured(cpu->model, OVERHEAD_REJECTED))
				break;
			for_each_column(column, columns)
			{
				uint64_t overhead = rejected * costs[OVERHEAD_REJECTED][column];

				path->self[column].overhead += overhead;
				run.columns[column].overhead += overhead;
				net[column] -= overhead;
			}
			path->hooks[HOOK_REJECTED] += rejected;
			run.hooks[HOOK_REJECTED] += rejected;
		}
		for_each_column(column, columns)
		{
			struct amount amount = { ticks, cost[column] };

			if (column)
				amount.raw = (slot->counters[column - 1] - counters[column - 1]) &
					     LPROF_COUNT_MASK;
			amount_add(&path->self[column], amount);
			amount_add(&run.columns[column], amount);
			net[column] += amount_net(amount);
		}
		time += ticks;
		counters = slot->counters;
		last_info = info;

		if (callee) {
			path->hooks[HOOK_ENTRY]++;
			run.hooks[HOOK_ENTRY]++;
			/* The tree is too large for the cache, and this is the likely next sibling. */
			if (callee->next) {
				__builtin_prefetch(&callee->next->what);
				__builtin_prefetch(callee->next->self);
			}
			top->guess = &callee->next;
			top++;
			top->path = callee;
			top->guess = &callee->first;
			top->what = slot->what;
			top->context = info & LPROF_IN_INTERRUPT;
			top->flags = 0;
			top->start = time;
			for_each_column(column, columns) top->net[column] = net[column];
			if (extras)
				top->net[columns] = task->net[columns];
		} else {
			unsigned int column = columns > 1 ? engine->config.histogram_column : 0;

			path->hooks[HOOK_EXIT]++;
			path->calls++;
			path->wall += time - top->start;
			run.hooks[HOOK_EXIT]++;
			if (extras && path->histogram && engine->config.wait_column)
				engine_queue_total(engine, path->histogram,
						   fast_wait_total(engine, task, top, net[0],
								   columns));
			else if (likely(path->histogram))
				engine_queue_total(engine, path->histogram,
						   net[column] - top->net[column]);
			top--;
			if (extras)
				slot = record_slot(slot, retval_bytes);
		}
	}

	fast_commit(engine, cpu, &run, owner, columns);
	if (slot != cpu->slot)
		engine->latest = MAX(engine->latest, time);
	task->top = top;
	cpu->slot = slot;
	cpu->time = time;
	cpu->info = last_info;
	for_each_column(column, columns - 1) cpu->counters[column] = counters[column];
}

#define DEFINE_FAST_LOOP(columns)                                                      \
	static void fast_loop_##columns(struct engine *engine, struct cpu *cpu)        \
	{                                                                              \
		fast_loop(engine, cpu, columns, false);                                \
	}                                                                              \
	static void fast_loop_extras_##columns(struct engine *engine, struct cpu *cpu) \
	{                                                                              \
		fast_loop(engine, cpu, columns, true);                                 \
	}

DEFINE_FAST_LOOP(1)
DEFINE_FAST_LOOP(2)
DEFINE_FAST_LOOP(3)
DEFINE_FAST_LOOP(4)
DEFINE_FAST_LOOP(5)
DEFINE_FAST_LOOP(6)
DEFINE_FAST_LOOP(7)

#define FAST_LOOPS(columns)                                     \
	{                                                       \
		fast_loop_##columns, fast_loop_extras_##columns \
	}

/* An observer of outermost calls must see each one begin, and all of one that it has expanded. */
static bool observer_allows(const struct engine *engine, const struct task *task)
{
	if (!engine->config.observer.outermost)
		return true;
	return task->outermost ? !task->expanded : !task->top->path->inside;
}

void fast_run(struct engine *engine, struct cpu *cpu)
{
	static void (*const loops[OVERHEAD_MAX_COLUMNS][2])(struct engine *, struct cpu *) = {
		FAST_LOOPS(1), FAST_LOOPS(2), FAST_LOOPS(3), FAST_LOOPS(4),
		FAST_LOOPS(5), FAST_LOOPS(6), FAST_LOOPS(7),
	};
	bool extras = engine->config.wait_column || engine->config.observer.long_call ||
		      engine->exit_bytes != engine->slot_bytes;
	const struct task *task = cpu->task;

	if (task->top->context != CONTEXT_NONE && task->selected && !task->excess &&
	    !cpu->invalid && cpu->time >= engine->window.from && observer_allows(engine, task) &&
	    period_times_new_calls(&engine->period) &&
	    fast_counters_valid(cpu->counters, engine->readings))
		loops[engine->readings - 1][extras](engine, cpu);
}

/* The paths of unnamed bases hang from no root, but all that have a parent are in the map. */
void fast_forget_sites(struct engine *engine)
{
	map_for_each(entry, &engine->tally->tree.children)
		((struct path *)entry->value.pointer)->what = 0;
}
