// SPDX-License-Identifier: GPL-2.0-only
/* Empties the call tree at the end of a period, and keeps the calls that it could time. */
#include "replay/period.h"

#include <string.h>

/* A processor that overlaps nothing is calibrated so well that more hooks beneath do no harm. */
#define HARMLESS_ERROR 0.02
/* A call that has run for this long hardly feels a task switch. */
#define LONG_CALL_US 100

/* One function's sums over the call paths of the period that is ending. */
struct period_sums {
	int64_t entered;
	uint32_t ancestors; /* during the walk: how many are this function */
	bool touched;
	uint64_t calls, wall, hooks[HOOK_KINDS];
	struct off_cpu off;
	uint32_t invalid;
	double sum[MAX_COLUMNS], total[MAX_COLUMNS];
	double time; /* with that of its open calls */
};

void period_release(struct open_period *period)
{
	vec_for_each(sums, &period->sums)
		free(*sums);
	vec_free(&period->sums);
	vec_free(&period->touched);
	vec_free(&period->listed);
}

static struct period_sums *sums_of(struct engine *engine, uint32_t id)
{
	struct open_period *period = &engine->period;
	struct period_sums **sums;

	if (id >= period->sums.len && !vec_extend(&period->sums, id + 1 - period->sums.len))
		goto no_memory;
	sums = &period->sums.data[id];
	if (!*sums)
		*sums = calloc(1, sizeof(**sums));
	if (!*sums || (!(*sums)->touched && !vec_add(&period->touched, id)))
		goto no_memory;
	(*sums)->touched = true;
	return *sums;

no_memory:
	engine_no_memory(engine);
	return NULL;
}

/*
 * An open call is counted where it was entered, and timed whole where it returns. So before the
 * walk (@sign 1) its cost so far becomes partial, and after it (-1) the next period gets it back.
 */
static void carry_task(struct engine *engine, const struct task *task, int sign)
{
	const uint64_t *net = task->net;

	for (const struct frame *frame = task->top; frame > task->frames; frame--) {
		uint64_t *partial = path_partial(&engine->tally->tree, frame->path);

		frame->path->was_open = true;
		if (!(frame->flags & FRAME_TRACER)) {
			frame->path->opened += sign;
			for (unsigned int column = 0; column < engine->columns; column++)
				partial[column] += sign * (net[column] - frame->net[column]);
		}
		if (frame->flags & FRAME_BASE)
			net = frame->net;
	}
}

static void carry_open_calls(struct engine *engine, int sign)
{
	map_for_each(entry, &engine->tasks.by_pid)
		carry_task(engine, entry->value.pointer, sign);
	for (uint32_t index = 0; index < engine->tally->cpu_count; index++) {
		if (engine->cpus[index].idle)
			carry_task(engine, engine->cpus[index].idle, sign);
	}
}

static int64_t path_entered(const struct path *path)
{
	return (int64_t)(path->calls + path->incomplete) + path->opened;
}

static bool path_was_used(const struct path *path)
{
	return path->function && (path->calls || path->incomplete || path->was_open);
}

static void sums_add(const struct path_tree *tree, struct period_sums *sums,
		     const struct path *path, const struct cost *total)
{
	sums->entered += path_entered(path);
	sums->calls += path->calls - path->resumed;
	sums->invalid |= path->invalid;
	for (unsigned int column = 0; column < tree->shape.columns; column++) {
		double complete = amount_calibrated(total->columns[column]) -
				  fixed_value(path_partial(tree, path)[column]);

		sums->sum[column] += complete;
		sums->total[column] += sums->ancestors ? 0 : complete;
	}
	if (sums->ancestors)
		return;
	sums->time += amount_calibrated(total->columns[0]);
	sums->wall += path->wall;
	off_cpu_add(&sums->off, &path->off);
	hooks_add(sums->hooks, total->hooks);
}

static void path_empty(const struct path_tree *tree, struct path *path)
{
	path->calls = path->incomplete = path->resumed = path->wall = 0;
	path->off = (struct off_cpu){ 0 };
	path->invalid = path->opened = path->was_open = 0;
	memset(path->hooks, 0, sizeof(path->hooks));
	memset(path->self, 0, tree->shape.columns * (sizeof(*path->self) + sizeof(uint64_t)));
}

static bool is_among(const uint32_t *ids, size_t count, uint32_t wanted)
{
	while (count && ids[count - 1] != wanted)
		count--;
	return count;
}

/* Before the harvest. @anchor is the innermost one above the path, or ROOT_ALL. */
static void count_nested(struct engine *engine, const struct path *path, uint32_t anchor)
{
	const struct open_period *period = &engine->period;
	int64_t entered = path_entered(path);

	if (anchor != ROOT_ALL && entered > 0 &&
	    !sampling_add_nested(engine->tally->sampling, sampling_pair(path->function->id, anchor),
				 entered))
		engine_no_memory(engine);
	if (is_among(period->listed.data, period->anchors, path->function->id))
		anchor = path->function->id;
	for (const struct path *child = path->child; child; child = child->sibling) {
		if (path_was_used(child))
			count_nested(engine, child, anchor);
	}
}

/* Adds the cost of a call path to @above, and unless @ignored, to its function's sums. */
static void harvest(struct engine *engine, struct path *path, bool ignored, struct cost *above)
{
	const struct path_tree *tree = &engine->tally->tree;
	struct period_sums *sums = ignored || function_is_root(path->function) ?
					   NULL :
					   sums_of(engine, path->function->id);
	struct cost total = { 0 };

	amounts_add(total.columns, path->self, tree->shape.columns);
	hooks_add(total.hooks, path->hooks);
	if (sums)
		sums->ancestors++;
	for (struct path *child = path->child; child; child = child->sibling) {
		if (!path_was_used(child))
			continue;
		path->invalid |= child->invalid;
		harvest(engine, child, ignored, &total);
	}
	if (sums) {
		sums->ancestors--;
		sums_add(tree, sums, path, &total);
	}
	cost_add(above, &total, tree->shape.columns);
	path_empty(tree, path);
}

/* Calls in interrupts that no sample can see would be counted against time that lacks them. */
static void harvest_tree(struct engine *engine)
{
	struct path_tree *tree = &engine->tally->tree;
	struct cost unused = { 0 };

	if (engine->period.anchors) {
		count_nested(engine, tree->roots[ROOT_ALL], ROOT_ALL);
		count_nested(engine, tree->roots[ROOT_SOFTIRQ], ROOT_ALL);
	}
	for (enum root root = ROOT_SOFTIRQ; root < ARRAY_SIZE(tree->roots); root++) {
		if (root != ROOT_OUTSIDE)
			harvest(engine, tree->roots[root],
				root == ROOT_NMI ||
					(root == ROOT_HARDIRQ && !engine->period.by_nmi),
				&unused);
	}
	harvest(engine, tree->roots[ROOT_ALL], false, &unused);
}

static bool can_be_timed(const struct engine *engine, const struct period_sums *sums)
{
	const struct overhead_model *model = engine->cpus->model;
	double hooks = (double)sums->hooks[HOOK_ENTRY];
	double doubt = model->disturbance[0] + model->estimates[OVERHEAD_OUTER][0].uncertainty;

	if (!sums->calls)
		return false;
	return !hooks || hooks * overhead_call(model, 0) < SAMPLING_MOST_BENEATH * sums->time ||
	       (model->knows_disturbance && hooks * doubt < HARMLESS_ERROR * sums->time);
}

static void keep_if_timed(struct engine *engine, uint32_t id, const struct period_sums *sums)
{
	const struct path_tree *tree = &engine->tally->tree;
	struct histogram *histogram = id < tree->histograms.len ? tree->histograms.data[id] : NULL;
	struct timed_calls *timed;

	if (!can_be_timed(engine, sums))
		return;
	timed = sampling_timed(engine->tally->sampling, id);
	if (!timed) {
		engine_no_memory(engine);
		return;
	}
	timed->calls += sums->calls;
	timed->wall += sums->wall;
	off_cpu_add(&timed->off, &sums->off);
	timed->invalid |= sums->invalid;
	ratio_add(&timed->mean, sums->total[0], (double)sums->calls);
	hooks_add(timed->hooks, sums->hooks);
	for (unsigned int column = 0; column < engine->columns; column++) {
		timed->sum[column] += sums->sum[column];
		timed->total[column] += sums->total[column];
	}
	if (histogram && histogram->count && !histogram_add(&timed->histogram, histogram))
		engine_no_memory(engine);
}

/* A recording without a budget is one period, which lists whatever was called. */
static void add_row(struct engine *engine, struct amount work, double wall)
{
	struct open_period *open = &engine->period;
	struct sampling *sampling = engine->tally->sampling;
	const u32_vec *listed = engine->config.info->budget ? &open->listed : &open->touched;
	struct period row = {
		.work = amount_calibrated(work),
		.overhead = fixed_value(work.overhead),
		.wall = wall,
		.first_count = sampling->counts.len,
		.counts = listed->len,
		.anchors = open->anchors,
		.first_sample = open->first_sample,
		.samples = sampling->samples.len - open->first_sample,
	};

	if (!row.counts || !(row.work > 0))
		return;
	if (sampling_is_full(sampling)) {
		engine->tally->quality.uncounted_periods++;
		return;
	}
	vec_for_each(id, listed) {
		const struct period_sums *sums = *id < open->sums.len ? open->sums.data[*id] : NULL;
		struct period_count count = { *id,
					      sums ? MIN(MAX(sums->entered, 0), UINT32_MAX) : 0 };

		if (!vec_add(&sampling->counts, count))
			engine_no_memory(engine);
	}
	if (engine->status || !vec_add(&sampling->periods, row))
		engine_no_memory(engine);
	open->first_sample = sampling->samples.len;
}

void period_close(struct engine *engine)
{
	struct open_period *period = &engine->period;
	struct tally *tally = engine->tally;
	struct amount so_far = tally_work(tally, 0);
	double wall = (double)window_overlap(&engine->window, period->began ?: engine->origin,
					     MAX(engine->latest, engine->origin));

	engine_flush_totals(engine);
	carry_open_calls(engine, 1);
	harvest_tree(engine);
	carry_open_calls(engine, -1);
	add_row(engine,
		(struct amount){ so_far.raw - period->work_before.raw,
				 so_far.overhead - period->work_before.overhead },
		wall);
	tally->sampling->wall += wall;
	period->began = engine->latest;
	tally->sampling->samples.len = period->first_sample;
	period->work_before = so_far;

	vec_for_each(id, &period->touched) {
		keep_if_timed(engine, *id, period->sums.data[*id]);
		*period->sums.data[*id] = (struct period_sums){ 0 };
	}
	period->touched.len = 0;
	vec_for_each(histogram, &tally->tree.histograms) {
		if (*histogram && (*histogram)->count)
			histogram_clear(*histogram);
	}
}

void period_spare_calls(const struct engine *engine, struct task *task)
{
	double least = (double)engine_us_to_ticks(engine, LONG_CALL_US);

	for (struct frame *frame = task->top; frame > task->frames; frame--) {
		if (fixed_value(task->net[0] - frame->net[0]) >= least)
			return;
		if (!(frame->flags & FRAME_BASE))
			frame->flags |= FRAME_UNTYPICAL;
	}
}

void period_note(struct engine *engine, struct cpu *cpu)
{
	struct cursor data = cursor_over(record_note_data(cpu->slot, engine->slot_bytes),
					 LPROF_NOTE_DATA_BYTES(cpu->slot->what));
	struct open_period *period = &engine->period;
	uint32_t number = engine_note(engine, cpu)->arg;
	struct lprof_period_note head;

	if (!engine->config.sampled || (period->number && (int32_t)(number - period->number) <= 0))
		return;
	period_close(engine);
	period->number = number;
	period->listed.len = period->anchors = 0;
	cursor_copy(&data, &head, sizeof(head));
	if (window_has(&engine->window, cpu->time))
		engine->tally->sampling->reader_ns += head.reader_ns;
	for (uint32_t i = 0; i < LPROF_PERIOD_MAX_FUNCTIONS && data.left && !data.failed; i++) {
		const struct function *function =
			sites_find_known(&engine->sites, cursor_u64(&data), cpu->time);

		if (function && !is_among(period->listed.data, period->listed.len, function->id) &&
		    !vec_add(&period->listed, function->id))
			engine_no_memory(engine);
		if (i < head.anchors)
			period->anchors = period->listed.len;
	}
}
