// SPDX-License-Identifier: GPL-2.0-only
/* Adds the nodes and rows that tallies are merged into. */
#include "profile/builder.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

/* Random errors are stated at two standard deviations. */
#define UNCERTAINTY_DEVIATIONS 2

struct builder *builder_new(const struct profile_options *options, size_t source_count,
			    struct function_table *functions, struct error *err)
{
	const struct profile_selection *selection = &options->selection;
	struct builder *builder = calloc(1, sizeof(*builder));

	if (builder) {
		builder->options = options;
		builder->functions = functions ?: &builder->own_functions;
		builder->sources =
			arena_alloc(&builder->arena, source_count * sizeof(*builder->sources));
		builder->profile.sources = builder->sources;
		builder->profile.source_count = source_count;
		builder->profile.calibrated = options->calibrate || options->overhead_given;
		if (builder->sources &&
		    (functions || function_table_init(builder->functions, selection->functions,
						      selection->function_count)))
			return builder;
	}
	builder_free(builder);
	error_no_memory(err);
	return NULL;
}

void builder_free(struct builder *builder)
{
	if (!builder)
		return;
	vec_for_each(row, &builder->rows) {
		if (*row)
			histogram_free((*row)->histogram);
	}
	vec_free(&builder->rows);
	strmap_free(&builder->names);
	strmap_free(&builder->keys.texts);
	strmap_free(&builder->cgroups.texts);
	vec_free(&builder->nodes);
	vec_free(&builder->parents);
	vec_free(&builder->costs);
	vec_free(&builder->sampled_ns);
	map_free(&builder->children);
	vec_free(&builder->events);
	vec_free(&builder->locks);
	vec_free(&builder->samples);
	strmap_free(&builder->leaves);
	vec_free(&builder->tasks);
	vec_free(&builder->cpus);
	vec_free(&builder->marks);
	backtraces_release(&builder->backtraces);
	function_table_release(&builder->own_functions);
	arena_free(&builder->arena);
	free(builder);
}

int64_t builder_round(struct builder *builder, double value)
{
	builder->magnitude += fabs(value);
	return builder->magnitude < BUILDER_MOST_MAGNITUDE ? llround(value) : 0;
}

double uncertainty_value(struct uncertainty error)
{
	return error.bias + UNCERTAINTY_DEVIATIONS * sqrt(error.variance);
}

struct function_row *builder_listed(const struct builder *builder, uint32_t function_id)
{
	struct function_row *row =
		function_id < builder->rows.len ? builder->rows.data[function_id] : NULL;

	return row && row->cost ? row : NULL;
}

static struct function_row *function_row_new(struct builder *builder,
					     const struct function *function)
{
	struct function_row *added = arena_alloc(&builder->arena, sizeof(*added));

	if (!added)
		return NULL;
	added->row = (struct profile_function){
		.name = function->name,
		.module = function->module,
		.id = function->id,
		.ordinal = function->traits & TRAIT_USER ? 0 : function->ordinal,
		.aliases = function->aliases,
		.alias_count = function->alias_count,
		.address = function->address,
		.selected = function->selected,
		.brackets_irq = function->traits & (TRAIT_IRQ_ENTER | TRAIT_IRQ_EXIT),
	};
	if (function_is_root(function))
		added->row.kind = PROFILE_FUNCTION_ROOT;
	else if (function->traits & TRAIT_USER)
		added->row.kind = PROFILE_FUNCTION_USER;
	else if (function->unnamed)
		added->row.kind = PROFILE_FUNCTION_UNNAMED;
	return added;
}

struct function_row *builder_function(struct builder *builder, const struct function *function)
{
	struct function_row **row;

	if (function->id >= builder->rows.len &&
	    !vec_extend(&builder->rows, function->id + 1 - builder->rows.len))
		return NULL;
	row = &builder->rows.data[function->id];
	if (!*row)
		*row = function_row_new(builder, function);
	/* A later symbol of the same name can set these. */
	if (*row) {
		(*row)->row.ambiguous = function->ambiguous;
		(*row)->row.shared = function->shared;
	}
	return *row;
}

struct function_row *builder_list(struct builder *builder, const struct function *function)
{
	struct function_row *row = builder_function(builder, function);
	size_t metrics = builder->profile.metric_count;

	if (!row || row->cost)
		return row;
	row->complete = arena_alloc(&builder->arena, metrics * sizeof(*row->complete));
	row->self = arena_alloc(&builder->arena, metrics * sizeof(*row->self));
	row->total = arena_alloc(&builder->arena, metrics * sizeof(*row->total));
	if (row->complete && row->self && row->total)
		row->cost = arena_alloc(&builder->arena, metrics * sizeof(*row->cost));
	return row->cost ? row : NULL;
}

bool builder_node(struct builder *builder, uint32_t parent, struct function_row *function,
		  uint32_t *node)
{
	struct profile_node *added;
	union map_value *value;
	bool is_new;

	value = map_insert(&builder->children, (uint64_t)parent << 32 | function->row.id, &is_new);
	if (!value)
		return false;
	if (is_new)
		value->number = builder->nodes.len;
	*node = value->number;
	if (!is_new)
		return true;

	added = vec_push(&builder->nodes);
	if (!added || !vec_add(&builder->parents, parent) ||
	    !vec_extend(&builder->costs, builder->profile.metric_count))
		return false;
	added->function = &function->row;
	added->index = *node;
	added->depth = *node ? builder->nodes.data[parent].depth + 1 : 0;
	added->recursive = function->open;
	if (function->row.kind == PROFILE_FUNCTION_USER)
		added->stats.basis = PROFILE_UNCOUNTED;
	return true;
}

struct function_row *builder_root(struct builder *builder, enum root root, uint32_t *node)
{
	struct function_row *function =
		builder_list(builder, function_root(builder->functions, root));

	return function && builder_node(builder, 0, function, node) ? function : NULL;
}

struct scaled *builder_scaled(struct builder *builder, struct function_row *function)
{
	if (!function->scaled)
		function->scaled = arena_alloc(&builder->arena, sizeof(*function->scaled));
	return function->scaled;
}

bool builder_add_sampled(struct builder *builder, uint32_t node, double ns)
{
	if (node >= builder->sampled_ns.len &&
	    !vec_extend(&builder->sampled_ns, node + 1 - builder->sampled_ns.len))
		return false;
	builder->sampled_ns.data[node] += ns;
	return true;
}

struct leaf *builder_leaf(struct builder *builder, leaf_vec *rows, uint32_t node, const char *label)
{
	union map_value *value;
	char key[1024];
	bool is_new;

	snprintf(key, sizeof(key), "%p %" PRIu32 " %s", (void *)rows, node, label);
	value = strmap_insert(&builder->leaves, key, &is_new);
	if (!value)
		return NULL;
	if (is_new) {
		value->number = rows->len;
		if (!vec_push(rows))
			return NULL;
		vec_last(rows)->node = node;
	}
	return &rows->data[value->number];
}
