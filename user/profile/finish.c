// SPDX-License-Identifier: GPL-2.0-only
/* Links and sorts the tree, and derives the flat rows from it. */
#include "profile/finish.h"

#include <string.h>

#include "profile/scaled.h"
#include "trace/reader.h"

/* Ties fall back on names, so that equal input gives equal output. */
static int compare_names(const struct profile_function *a, const struct profile_function *b)
{
	return strcmp(a->name, b->name) ?: strcmp(a->module, b->module) ?: COMPARE(a->id, b->id);
}

static int compare_nodes(const void *left, const void *right, void *metric)
{
	const struct profile_node *a = *(void *const *)left, *b = *(void *const *)right;
	unsigned int m = *(unsigned int *)metric;

	return COMPARE(b->stats.cost[m].total, a->stats.cost[m].total) ?:
		       compare_names(a->function, b->function)	       ?:
									 COMPARE(a->index, b->index);
}

static int compare_functions(const void *left, const void *right, void *metric)
{
	const struct profile_function *a = *(void *const *)left, *b = *(void *const *)right;
	unsigned int m = *(unsigned int *)metric;

	return COMPARE(b->stats.cost[m].self, a->stats.cost[m].self) ?: compare_names(a, b);
}

static int compare_tasks(const void *left, const void *right, void *metric)
{
	const struct profile_task *a = left, *b = right;
	unsigned int m = *(unsigned int *)metric;

	if (a->cost[m].self != b->cost[m].self)
		return COMPARE(b->cost[m].self, a->cost[m].self);
	return COMPARE(a->pid, b->pid) ?: strcmp(a->comm, b->comm);
}

static int compare_events(const void *left, const void *right)
{
	const struct leaf *a = left, *b = right;

	return COMPARE(b->event.count, a->event.count) ?: COMPARE(a->node, b->node);
}

static int compare_locks(const void *left, const void *right)
{
	const struct leaf *a = left, *b = right;

	return COMPARE(b->lock.wait_ns, a->lock.wait_ns) ?: COMPARE(a->node, b->node);
}

static int compare_samples(const void *left, const void *right)
{
	const struct leaf *a = left, *b = right;

	return COMPARE(b->sample.count, a->sample.count) ?: COMPARE(a->node, b->node);
}

static void function_add_node(struct builder *builder, struct profile_node *node)
{
	struct function_row *function = builder_listed(builder, node->function->id);
	struct profile_stats *sum = &function->row.stats;
	struct profile_cost *cost = function->cost;

	node->next_of_function = function->row.nodes;
	function->row.nodes = node;
	sum->calls += node->stats.calls;
	sum->resumed += node->stats.resumed;
	sum->incomplete += node->stats.incomplete;
	sum->self_hooks += node->stats.self_hooks;
	sum->invalid |= node->stats.invalid;
	sum->basis |= node->stats.basis;
	for (unsigned int m = 0; m < builder->profile.metric_count; m++) {
		cost[m].self += node->stats.cost[m].self;
		cost[m].raw_self += node->stats.cost[m].raw_self;
	}
	if (node->recursive)
		return;
	sum->wall_ns += node->stats.wall_ns;
	profile_off_cpu_add(&sum->off, &node->stats.off);
	sum->total_hooks += node->stats.total_hooks;
	for (unsigned int m = 0; m < builder->profile.metric_count; m++) {
		cost[m].total += node->stats.cost[m].total;
		cost[m].raw_total += node->stats.cost[m].raw_total;
	}
}

/* Children follow their parents, so going backwards finds each total complete. */
static void finish_totals(struct builder *builder)
{
	unsigned int metrics = builder->profile.metric_count;

	for (size_t i = builder->nodes.len; i--;) {
		struct profile_node *node = &builder->nodes.data[i];
		struct profile_node *parent = &builder->nodes.data[builder->parents.data[i]];
		struct profile_cost *cost = &builder->costs.data[i * metrics];
		struct profile_cost *above = &builder->costs.data[parent->index * metrics];

		node->stats.cost = cost;
		node->stats.total_hooks += node->stats.self_hooks;
		for (unsigned int m = 0; m < metrics; m++) {
			cost[m].total += cost[m].self;
			cost[m].raw_total += cost[m].raw_self;
		}
		if (!i)
			break;

		node->parent = parent;
		parent->stats.total_hooks += node->stats.total_hooks;
		parent->stats.invalid |= node->stats.invalid;
		for (unsigned int m = 0; m < metrics; m++) {
			above[m].total += cost[m].total;
			above[m].raw_total += cost[m].raw_total;
		}
		/* These are never entered, so they have no times of their own. */
		if (parent->function->id == ROOT_ALL || parent->function->id == ROOT_IDLE ||
		    parent->function->kind == PROFILE_FUNCTION_USER) {
			parent->stats.wall_ns += node->stats.wall_ns;
			profile_off_cpu_add(&parent->stats.off, &node->stats.off);
		}
	}
}

static bool finish_tree(struct builder *builder)
{
	struct profile *profile = &builder->profile;
	size_t count = builder->nodes.len;
	struct profile_node **sorted = calloc(count, sizeof(*sorted));

	if (!sorted)
		return false;
	finish_totals(builder);
	for (size_t i = 0; i < count; i++)
		sorted[i] = &builder->nodes.data[i];
	qsort_r(sorted, count, sizeof(*sorted), compare_nodes, &profile->metric);
	for (size_t i = count; i--;) {
		struct profile_node *node = sorted[i];
		struct profile_node *parent =
			&builder->nodes.data[builder->parents.data[node->index]];

		if (!node->index)
			continue;
		node->sibling = parent->child;
		parent->child = node;
		function_add_node(builder, node);
	}
	free(sorted);
	profile->root = profile->nodes = builder->nodes.data;
	profile->node_count = count;
	return true;
}

static void finish_function(struct builder *builder, struct function_row *function)
{
	struct quality *quality = &builder->profile.quality;
	struct profile_function *row = &function->row;
	uint64_t frames = row->stats.calls + row->stats.incomplete;
	uint64_t timed = profile_timed_calls(&row->stats);

	for (unsigned int m = 0; m < builder->profile.metric_count; m++) {
		function->cost[m].self_uncertainty =
			builder_round(builder, uncertainty_value(function->self[m]));
		function->cost[m].total_uncertainty =
			builder_round(builder, uncertainty_value(function->total[m]));
		function->complete[m] = timed ? function->complete[m] / timed : 0;
	}
	if (function->scaled)
		scaled_finish_function(builder, function);
	row->stats.cost = function->cost;
	row->mean = function->complete;
	row->histogram = function->histogram;
	row->hook_ns = builder_round(builder, function->hook_ns);
	if (row->id == ROOT_UNKNOWN)
		quality->excess_frames += frames;
	else if (row->kind == PROFILE_FUNCTION_UNNAMED)
		quality->unnamed_frames += frames;
	quality->shared_sites += row->shared && frames;
}

static bool finish_functions(struct builder *builder)
{
	struct profile *profile = &builder->profile;
	struct profile_function **rows =
		arena_alloc(&builder->arena, builder->rows.len * sizeof(*rows));
	size_t count = 0;

	if (!rows)
		return false;
	vec_for_each(function, &builder->functions->by_id) {
		struct function_row *row = builder_listed(builder, (*function)->id);

		if (!row)
			continue;
		finish_function(builder, builder_function(builder, *function));
		if ((*function)->id != ROOT_ALL)
			rows[count++] = &row->row;
	}
	qsort_r(rows, count, sizeof(*rows), compare_functions, &profile->metric);
	for (size_t i = 0; i < count; i++)
		rows[i]->index = i;
	builder_listed(builder, ROOT_ALL)->row.index = count;
	builder_listed(builder, ROOT_ALL)->row.stats = profile->root->stats;
	profile->functions = (const struct profile_function *const *)rows;
	profile->function_count = count;
	return true;
}

static bool is_narrow(const struct builder *builder)
{
	const struct profile *profile = &builder->profile;
	uint32_t flags = 0;

	for (size_t i = 0; i < profile->source_count; i++)
		flags |= profile->sources[i].trace->info.flags;
	for (size_t i = 0; i < profile->function_count; i++) {
		const struct profile_function *row = profile->functions[i];

		if (builder->functions->by_id.data[row->id]->traits & TRAIT_RUNS_SOFTIRQS &&
		    row->nodes && !row->brackets_irq)
			return false;
	}
	return flags & (TRACE_FILTERED | TRACE_PRUNED) && !profile->sampling.used;
}

/* Copies out one member of each leaf. All of the members begin with their node. */
static const void *finish_leaves(struct builder *builder, leaf_vec *leaves, size_t row_bytes,
				 int (*compare)(const void *, const void *))
{
	char *rows = arena_alloc(&builder->arena, leaves->len * row_bytes);

	vec_sort(leaves, compare);
	for (size_t i = 0; rows && i < leaves->len; i++) {
		struct leaf *leaf = &leaves->data[i];

		leaf->event.node = &builder->nodes.data[leaf->node];
		memcpy(rows + i * row_bytes, &leaf->event, row_bytes);
	}
	return rows;
}

static bool finish_rows(struct builder *builder)
{
	struct profile *profile = &builder->profile;

	map_free(&builder->children);
	strmap_free(&builder->leaves);
	scaled_share_out(builder);
	if (!finish_tree(builder) || !finish_functions(builder))
		return false;
	scaled_find_coverage(builder);
	profile->narrow = is_narrow(builder);

	if (builder->tasks.len)
		qsort_r(builder->tasks.data, builder->tasks.len, sizeof(*builder->tasks.data),
			compare_tasks, &profile->metric);
	profile->tasks = builder->tasks.data;
	profile->task_count = builder->tasks.len;
	profile->cpus = builder->cpus.data;
	profile->cpu_count = builder->cpus.len;
	profile->marks = builder->marks.data;
	profile->mark_count = builder->marks.len;

	profile->events =
		finish_leaves(builder, &builder->events, sizeof(*profile->events), compare_events);
	profile->event_count = builder->events.len;
	profile->locks =
		finish_leaves(builder, &builder->locks, sizeof(*profile->locks), compare_locks);
	profile->lock_count = builder->locks.len;
	profile->samples = finish_leaves(builder, &builder->samples, sizeof(*profile->samples),
					 compare_samples);
	profile->sample_count = builder->samples.len;
	return profile->events && profile->locks && profile->samples;
}

int finish_profile(struct builder *builder, struct error *err)
{
	if (!finish_rows(builder))
		return error_no_memory(err);
	if (!(builder->magnitude < BUILDER_MOST_MAGNITUDE))
		return error_set(err, "the times or counts are too large to add up; %s",
				 "a trace's clock readings or clock rate must be wrong");
	return 0;
}
