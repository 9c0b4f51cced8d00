// SPDX-License-Identifier: GPL-2.0-only
/*
 * A node's self is the time of its samples. In a counter it is that time at the rate which the
 * function's timed calls had, or else its caller's, or else all of the work.
 */
#include "profile/sampled.h"

#include "base/pace.h"
#include "profile/estimate.h"
#include "profile/leaves.h"
#include "profile/selection.h"

/* What the walk has put into one function's nodes. Recursion counts once. */
struct placed {
	struct sampled self, total;
	double totals[PROFILE_MAX_METRICS];
};

/* The samples at and beneath a path that are in the focus. */
struct path_samples {
	bool any;
	struct sampled kernel; /* those that stand for time in a report */
};

struct walk {
	struct source *source;
	struct builder *builder;
	const struct tally *tally;
	const struct event_table *events;
	struct estimates estimates;
	struct placed *placed; /* by function id */
	const struct path_tree *stacks;
	struct path_samples *paths; /* by id in those */
};

/* What a path adds to its caller. */
struct branch {
	double totals[PROFILE_MAX_METRICS];
	/* Ticks that its samples had, but that it cannot have taken: interrupts were off until then. */
	double late;
	/* Ticks of [interrupts off], any of which may be the caller's own. */
	double unseen;
};

static unsigned int metrics_of(const struct walk *walk)
{
	return walk->builder->profile.metric_count;
}

/* All calls of a function together, in a counter or a sum. */
static double scaled_total(const struct walk *walk, const struct estimate *estimate, unsigned int m)
{
	return estimate->count.calls * estimate->timed->total[walk->source->metrics[m].column] /
	       (double)estimate->timed->calls;
}

/* A rate is a metric's value for each tick. An event's field has none. */
static void rates_of(const struct walk *walk, const struct estimate *estimate, const double *outer,
		     double *rates)
{
	for (unsigned int m = 0; m < metrics_of(walk); m++) {
		unsigned int column = walk->source->metrics[m].column;

		rates[m] = outer[m];
		if (column && column < walk->source->readings && estimate->timed &&
		    estimate->total > 0 && !(estimate->timed->invalid >> column & 1))
			rates[m] = fmax(scaled_total(walk, estimate, m), 0) / estimate->total;
	}
}

static bool walk_call(struct walk *walk, const struct path *path, uint32_t parent, bool inside,
		      const double *outer, struct branch *caller);

/* Unless @inside, the path is outside the focus, which keeps only user stacks above it. */
static bool walk_children(struct walk *walk, const struct path *path, uint32_t node, bool inside,
			  const double *rates, struct branch *branch)
{
	for (const struct path *child = path->child; child; child = child->sibling) {
		bool done = true;

		if (!walk->paths[child->id].any)
			continue;
		if (child->function && (inside || child->function->selected))
			done = walk_call(walk, child, node, true, rates, branch);
		else if (child->function && child->function->traits & TRAIT_USER)
			done = walk_call(walk, child, node, false, rates, branch);
		else if (child->function)
			done = walk_children(walk, child, node, false, rates, branch);
		else
			done = leaves_add(walk->source, walk->tally, walk->events, child, node);
		if (!done)
			return false;
	}
	return true;
}

static void sampled_join(struct sampled *sum, struct sampled more)
{
	sum->weight += more.weight;
	sum->count += more.count;
}

static const struct path_samples *sum_samples(struct walk *walk, const struct path *path,
					      bool inside)
{
	struct path_samples *sum = &walk->paths[path->id];

	inside |= path->function && path->parent && path->function->selected;
	sum->any = path->calls && (inside || leaves_is_selected(walk->builder, path));
	if (inside && !path->function && census_has_time(path))
		sum->kernel = (struct sampled){ (double)path->wall, (double)path->calls };
	for (const struct path *child = path->child; child; child = child->sibling) {
		const struct path_samples *part = sum_samples(walk, child, inside);

		sum->any |= part->any;
		sampled_join(&sum->kernel, part->kernel);
	}
	return sum;
}

static struct sampled own_samples(const struct walk *walk, const struct path *path)
{
	struct sampled own = { 0 };

	for (const struct path *leaf = path->child; leaf; leaf = leaf->sibling) {
		if (!leaf->function)
			sampled_join(&own, walk->paths[leaf->id].kernel);
	}
	return own;
}

static double error_of(const struct walk *walk, struct sampled part)
{
	return uncertainty_value(estimates_sampling_error(&walk->estimates, part));
}

static void fill_node(struct walk *walk, uint32_t node, double self, double self_error,
		      double total_error, const double *rates)
{
	struct builder *builder = walk->builder;
	struct profile_cost *costs = &builder->costs.data[(size_t)node * metrics_of(walk)];

	builder->nodes.data[node].stats.basis |= PROFILE_SAMPLED;
	for (unsigned int m = 0; m < metrics_of(walk); m++) {
		int64_t value = builder_round(builder, self * rates[m]);

		costs[m].self += value;
		costs[m].raw_self += value;
		costs[m].self_uncertainty += builder_round(builder, self_error * rates[m]);
		costs[m].total_uncertainty += builder_round(builder, total_error * rates[m]);
	}
}

static bool has_kernel_caller(const struct walk *walk, uint32_t parent)
{
	return parent && walk->builder->nodes.data[parent].function->kind != PROFILE_FUNCTION_USER;
}

static bool walk_call(struct walk *walk, const struct path *path, uint32_t parent, bool inside,
		      const double *outer, struct branch *caller)
{
	const struct estimate *estimate = &walk->estimates.functions[path->function->id];
	struct function_row *function = builder_list(walk->builder, path->function);
	struct sampled total = walk->paths[path->id].kernel, own = own_samples(walk, path);
	struct placed *placed = &walk->placed[path->function->id];
	double rates[PROFILE_MAX_METRICS] = { 0 }, self = own.weight * walk->estimates.scale, late;
	struct branch branch = { 0 };
	uint32_t node;
	bool done;

	if (path->id % PATHS_BETWEEN_PAUSES == 0)
		pace_check();
	if (!function || !builder_node(walk->builder, parent, function, &node) ||
	    !builder_add_sampled(walk->builder, node,
				 total.weight * walk->estimates.scale * walk->source->tick_ns))
		return false;
	rates_of(walk, estimate, outer, rates);
	function->open++;
	done = walk_children(walk, path, node, inside, rates, &branch);
	function->open--;

	late = has_kernel_caller(walk, parent) ? self * (1 - estimate->self_kept) : 0;
	self += branch.late - late;
	caller->late += late;
	caller->unseen += path->function->id == ROOT_IRQS_OFF ? self : 0;
	fill_node(walk, node, self, error_of(walk, own) + branch.late + branch.unseen,
		  error_of(walk, total), rates);
	sampled_join(&placed->self, own);
	placed->total.count += function->open ? 0 : total.count;
	function->self->bias += (branch.late + branch.unseen) * walk->source->tick_ns;
	placed->total.weight += function->open ? 0 : total.weight;
	for (unsigned int m = 0; m < metrics_of(walk); m++) {
		branch.totals[m] += self * rates[m];
		caller->totals[m] += branch.totals[m];
		placed->totals[m] += function->open ? 0 : branch.totals[m];
	}
	return done;
}

static void error_add(struct uncertainty *sum, struct uncertainty error, double scale)
{
	sum->bias += error.bias * fabs(scale);
	sum->variance += error.variance * scale * scale;
}

/* @part is the share of the function that the profile has, which is less under a focus. */
static void add_totals(struct walk *walk, struct function_row *row, uint32_t id, double part)
{
	const struct estimate *estimate = &walk->estimates.functions[id];
	const struct timed_calls *timed = estimate->timed;
	const struct placed *placed = &walk->placed[id];
	struct uncertainty self_error = estimates_sampling_error(&walk->estimates, placed->self);

	for (unsigned int m = 0; m < metrics_of(walk); m++) {
		unsigned int column = walk->source->metrics[m].column;
		double total = placed->totals[m], rate;

		if (!column)
			total = estimate->total * part * walk->source->metrics[m].scale;
		else if (timed)
			total = scaled_total(walk, estimate, m) * part;
		rate = estimate->total > 0 ? total / (estimate->total * part) : 0;
		row->scaled->correction[m] += total - placed->totals[m];
		/* A mean is of all calls, and so has a recursive one's inner calls twice. */
		row->complete[m] += timed && timed->total[column] > 0 ?
					    total * timed->sum[column] / timed->total[column] :
					    total;
		error_add(&row->total[m], estimate->error, rate * part);
		if (column < walk->source->readings)
			error_add(&row->self[m], self_error, rate);
	}
}

static void add_off_cpu(struct off_cpu *sum_ns, const struct off_cpu *ticks, double each)
{
	struct profile_off_cpu ns = source_off_cpu_scaled(ticks, each);

	off_cpu_add(sum_ns, &(struct off_cpu){ ns.sleeping_ns, ns.preempted_ns, ns.runnable_ns,
					       ns.reader_ns, ns.open_ns });
}

/*
 * A task that waits for a CPU, or for another task, waits longer while hooks slow the others. Its
 * calls then come more seldom, so waits are scaled by the clock where that gives less.
 */
static void add_waits(const struct walk *walk, struct scaled *scaled,
		      const struct estimate *estimate, double each)
{
	const struct timed_calls *timed = estimate->timed;
	const struct count *count = &estimate->count;
	double off = (double)(timed->off.sleeping + timed->off.preempted);
	double kept =
		fmin(count->seen * walk->tally->sampling->wall / count->wall / count->calls, 1);

	/* Most calls had no hooks, so theirs are not scaled up with the wall time. */
	scaled->wall_ns += (fmax(timed->total[0], 0) + off * kept) * each;
	add_off_cpu(&scaled->off_ns, &timed->off, each * kept);
}

static bool add_function(struct walk *walk, uint32_t id)
{
	const struct estimate *estimate = &walk->estimates.functions[id];
	struct function_row *row = builder_listed(walk->builder, id);
	const struct timed_calls *timed = estimate->timed;
	double weight = walk->placed[id].total.weight;
	double part = weight / walk->estimates.census.functions[id].total.weight;
	double ns = weight * walk->estimates.scale * walk->source->tick_ns;
	double calls = estimate->count.calls * part, each;
	struct scaled *scaled = builder_scaled(walk->builder, row);

	if (!scaled)
		return false;
	add_totals(walk, row, id, part);
	scaled->ns += ns;
	scaled->periods += estimate->count.periods;
	scaled->counted_ns += calls ? ns : 0;
	scaled->calls += calls;
	scaled->calls_variance += pow(calls * estimate->count.error, 2);
	if (!timed)
		return true;
	each = calls / (double)timed->calls * walk->source->tick_ns;
	scaled->timed_ns += ns;
	scaled->timed_calls += timed->calls;
	add_waits(walk, scaled, estimate, each);
	scaled->invalid |= source_metric_mask(walk->source, timed->invalid);
	if (timed->histogram.count && !row->histogram)
		row->histogram = calloc(1, sizeof(*row->histogram));
	return !timed->histogram.count ||
	       (row->histogram && histogram_add(row->histogram, &timed->histogram));
}

/* It is never hooked, so its samples are all that is known. */
static void add_user_function(struct walk *walk, uint32_t id, const double *rates)
{
	struct uncertainty error =
		estimates_sampling_error(&walk->estimates, walk->placed[id].total);

	for (unsigned int m = 0; m < metrics_of(walk); m++)
		error_add(&builder_listed(walk->builder, id)->total[m], error, rates[m]);
}

static bool add_hits(struct walk *walk, const struct path *path, uint32_t node);

static bool add_user_hits(struct walk *walk, const struct path *path, uint32_t parent)
{
	struct function_row *function = builder_list(walk->builder, path->function);
	uint32_t node;
	bool done;

	if (!function || !builder_node(walk->builder, parent, function, &node))
		return false;
	function->open++;
	done = add_hits(walk, path, node);
	function->open--;
	return done;
}

/* Which calls were open at an event depends on the period, so it goes by its user stack alone. */
static bool add_hits(struct walk *walk, const struct path *path, uint32_t node)
{
	for (const struct path *child = path->child; child; child = child->sibling) {
		bool done;

		if (!child->function)
			done = !child->calls ||
			       leaves_add(walk->source, walk->tally, walk->events, child, node);
		else if (child->function->traits & TRAIT_USER)
			done = add_user_hits(walk, child, node);
		else
			done = add_hits(walk, child, node);
		if (!done)
			return false;
	}
	return true;
}

static bool add_field_sums(struct walk *walk)
{
	struct builder *builder = walk->builder;
	uint32_t node;

	for (unsigned int m = 0; m < metrics_of(walk); m++) {
		unsigned int column = walk->source->metrics[m].column;
		struct profile_cost *cost;
		uint64_t sum = 0;

		if (builder->profile.metrics[m].kind != PROFILE_METRIC_SUM)
			continue;
		if (!builder_root(builder, ROOT_OUTSIDE, &node))
			return false;
		for (uint32_t index = 0; index < walk->tally->cpu_count; index++)
			sum += walk->tally->cpus[index].elapsed[column];
		cost = &builder->costs.data[(size_t)node * metrics_of(walk) + m];
		cost->raw_self = cost->self += builder_round(builder, (double)(int64_t)sum);
	}
	return true;
}

static void add_summary(struct walk *walk)
{
	struct profile_sampling *sum = &walk->builder->profile.sampling;
	const struct sampling *sampling = walk->tally->sampling;
	double tick_ns = walk->source->tick_ns;

	sum->used = true;
	sum->budget = fmax(sum->budget, walk->source->trace->info.budget);
	sum->work_ns += walk->estimates.work * tick_ns;
	sum->tracer_ns += fixed_value(tally_work(walk->tally, 0).overhead) * tick_ns;
	sum->reader_ns += (double)sampling->reader_ns;
	sum->samples += (uint64_t)walk->estimates.census.kernel.count;
	sum->periods += sampling->periods.len;
	sum->sample_ns = fmax(sum->sample_ns, sampling_sample_ticks(sampling) * tick_ns);
	sum->unpriced |= sampling->priced_samples && !walk->tally->has_sample_price;
	sum->blind |= sampling->priced_samples && !sampling->nmi_samples;
}

static bool walk_tally(struct walk *walk, bool focus)
{
	const struct path *root = walk->stacks->roots[ROOT_ALL];
	double rates[PROFILE_MAX_METRICS] = { 0 };
	struct branch branch = { 0 };
	uint32_t node;

	for (unsigned int m = 0; m < metrics_of(walk); m++) {
		unsigned int column = walk->source->metrics[m].column;
		double work = fmax(amount_calibrated(tally_work(walk->tally, column)), 0);

		rates[m] = column ? 0 : walk->source->metrics[m].scale;
		if (column && column < walk->source->readings && walk->estimates.work > 0)
			rates[m] = work / walk->estimates.work;
	}
	sum_samples(walk, root, !focus);
	if (!builder_root(walk->builder, ROOT_ALL, &node) ||
	    !walk_children(walk, root, node, !focus, rates, &branch))
		return false;
	fill_node(walk, node, 0, 0, error_of(walk, walk->estimates.census.kernel), rates);
	for (uint32_t id = 0; id < walk->estimates.census.function_count; id++) {
		if (!(walk->placed[id].total.weight > 0))
			continue;
		if (builder_listed(walk->builder, id)->row.kind == PROFILE_FUNCTION_USER)
			add_user_function(walk, id, rates);
		else if (!add_function(walk, id))
			return false;
	}
	add_summary(walk);
	return focus ||
	       (add_hits(walk, walk->tally->tree.roots[ROOT_ALL], 0) && add_field_sums(walk));
}

bool sampled_add(struct source *source, const struct tally *tally, const struct event_table *events)
{
	const struct sampling *sampling = tally->sampling;
	struct walk walk = {
		.source = source,
		.builder = source->builder,
		.tally = tally,
		.events = events,
		.stacks = source->trace->info.flags & TRACE_USER_STACKS ? &sampling->whole_stacks :
									  &sampling->stacks,
	};
	bool done = estimates_make(&walk.estimates, source, tally);

	if (done)
		walk.placed = calloc(walk.estimates.census.function_count, sizeof(*walk.placed));
	walk.paths = calloc(walk.stacks->allocated, sizeof(*walk.paths));
	done = walk.placed && walk.paths &&
	       walk_tally(&walk, selection_focuses(&source->builder->options->selection));
	source->sample_ticks = walk.estimates.scale;
	free(walk.paths);
	free(walk.placed);
	estimates_release(&walk.estimates);
	return done;
}
