// SPDX-License-Identifier: GPL-2.0-only
/*
 * A call that is open when a tally is taken has its cost so far in that tally, and is counted in the
 * one where it returns. Each tally's mean is of whole calls all the same: the first notes the cost so
 * far as partial, the second notes the same amount negated, and a merge cancels the two.
 */
#include "replay/take.h"

#include <string.h>

#include "replay/base.h"
#include "replay/period.h"
#include "replay/task.h"

/* The same path in the next tree, where only the paths of open calls are made anew. */
static struct path *successor_of(struct path_tree *next, struct path *path)
{
	if (!path->successor)
		path->successor = path_child(next, successor_of(next, path->parent), path->key);
	return path->successor;
}

/* @net is the task's when this frame's context last ran. */
static void carry_partial(const struct path_tree *tree, const struct frame *frame,
			  const uint64_t *net)
{
	for (unsigned int column = 0; column < tree->shape.columns; column++) {
		uint64_t so_far = net[column] - frame->net[column];

		path_partial(tree, frame->path)[column] += so_far;
		path_partial(tree, frame->path->successor)[column] -= so_far;
	}
}

/*
 * A bottom frame can stay unnamed for good, so its callees cannot wait for a name: they go to the
 * top of the old tree. Only its own cost, which has counted as outside so far, moves on.
 */
static void carry_unnamed_bottom(struct engine *engine, struct task *task, struct path *old,
				 const uint64_t *net)
{
	struct path_tree *tree = &engine->tally->tree;
	struct frame *bottom = task->frames;
	struct path *new = bottom->path;

	for (unsigned int column = 0; column < engine->columns; column++) {
		if (!engine_sums_field(engine, column)) {
			new->self[column] = old->self[column];
			old->self[column] = (struct amount){ 0 };
		}
		bottom->net[column] = net[column] - amount_net(new->self[column]);
	}
	hooks_add(new->hooks, old->hooks);
	new->off = old->off;
	new->invalid = old->invalid;
	memset(old->hooks, 0, sizeof(old->hooks));
	old->off = (struct off_cpu){ 0 };
	old->invalid = 0;
	path_merge(tree, old, base_home(engine, task, bottom));
}

/* Moves @base and the calls on it, which end before @end. Returns false when out of memory. */
static bool carry_frames(struct engine *engine, struct tally *next, struct task *task,
			 struct frame *base, struct frame *end)
{
	const uint64_t *net = end > task->top ? task->net : end->net;
	bool bottom = base == task->frames, unnamed = base->flags & FRAME_UNNAMED;
	/* An unnamed interrupt will soon end, so all of it waits for the next tally. */
	bool whole = unnamed && !bottom;
	struct path *old = base->path;

	if (unnamed) {
		old->successor = path_new_unnamed(&next->tree);
		if (!old->successor)
			return false;
		old->successor->inside = old->inside;
	}
	if (whole && !tally_add_subtree(next, old->successor, engine->tally, old))
		return false;
	for (struct frame *frame = base; frame < end; frame++) {
		struct path *path = successor_of(&next->tree, frame->path);

		if (!whole && frame > task->frames && !(frame->flags & FRAME_TRACER))
			carry_partial(&next->tree, frame, net);
		path->opened = frame->path->opened;
		path->was_open = frame->path->was_open;
		frame->path = path;
		frame->guess = &path->first;
	}
	if (unnamed && bottom)
		carry_unnamed_bottom(engine, task, old, net);
	return !next->tree.failed;
}

static void carry_task(struct engine *engine, struct tally *next, struct task *task)
{
	task->ever_selected |= task->cpu && task->selected;
	task_add_row(engine, task);
	for (struct frame *base = task->frames, *end = base + 1; base <= task->top; end++) {
		if (end <= task->top && !(end->flags & FRAME_BASE))
			continue;
		if (!carry_frames(engine, next, task, base, end))
			engine_no_memory(engine);
		base = end;
	}
}

/* How much a total has grown since the last tally. */
static uint64_t growth(uint64_t *tallied, uint64_t total)
{
	uint64_t before = *tallied;

	*tallied = MAX(before, total);
	return *tallied - before;
}

static void complete_cpu(struct engine *engine, struct cpu *cpu, struct trace_cpu_summary totals)
{
	struct quality *quality = &engine->tally->quality;
	struct tally_cpu *sums = cpu->sums;

	/* No note follows what was lost last. */
	sums->lost = growth(&cpu->tallied.lost, MAX(cpu->lost, totals.lost));
	sums->skipped = growth(&cpu->tallied.skipped, totals.skipped);
	sums->overwritten = growth(&cpu->tallied.overwritten, totals.overwritten);
	sums->elapsed[0] = window_overlap(&engine->window, cpu->tally_start, cpu->time);
	cpu->tally_start = cpu->time;
	sums->model = *cpu->model;
	sums->model.periods = NULL;
	sums->borrowed = prices_are_borrowed(&engine->prices, cpu->index);
	quality->records += sums->records;
	quality->lost_records += sums->lost;
}

void take_tally(struct engine *engine, struct tally *next, const struct trace_summary *summary)
{
	struct tally *tally = engine->tally;

	engine_flush_totals(engine);
	if (engine->config.sampled)
		period_close(engine);
	engine->period.work_before = (struct amount){ 0 };
	engine->period.first_sample = 0;
	tally->has_calibration = engine->prices.fallback;
	tally->has_sample_price = engine->prices.sample.count;
	tally->side_lost = growth(&engine->side_lost, summary->side_lost);
	for (uint32_t index = 0; index < tally->cpu_count; index++)
		complete_cpu(engine, &engine->cpus[index],
			     summary->cpus ? summary->cpus[index] :
					     (struct trace_cpu_summary){ 0 });
	if (!next)
		return;

	tally->tree.roots[ROOT_ALL]->successor = next->tree.roots[ROOT_ALL];
	map_for_each(entry, &engine->tasks.by_pid)
		carry_task(engine, next, entry->value.pointer);
	for (struct cpu *cpu = engine->cpus; cpu < engine->cpus + tally->cpu_count; cpu++) {
		if (cpu->idle)
			carry_task(engine, next, cpu->idle);
		cpu->sums = &next->cpus[cpu->index];
	}
	memset(engine->recent_callees, 0, sizeof(*engine->recent_callees) << RECENT_CALLEE_BITS);
	engine->totals.pages = 0;
	engine->tally = next;
}
