// SPDX-License-Identifier: GPL-2.0-only
/* Adds the nodes and rows that traces are merged into. */
#include "profile/draft.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

/* Random errors are stated at two standard deviations. */
#define DOUBT_DEVIATIONS 2

int64_t draft_round(struct draft *draft, double value)
{
	draft->magnitude += fabs(value);
	return draft->magnitude < DRAFT_MOST_MAGNITUDE ? llround(value) : 0;
}

double doubt_value(struct doubt doubt)
{
	return doubt.bias + DOUBT_DEVIATIONS * sqrt(doubt.variance);
}

struct function_sums *draft_function_sums(struct draft *draft, struct function *function)
{
	size_t metrics = draft->profile.metric_count;
	struct function_sums *sums = function->sums;

	if (sums)
		return sums;
	sums = arena_alloc(&draft->arena, sizeof(*sums));
	if (!sums)
		return NULL;
	sums->cost = arena_alloc(&draft->arena, metrics * sizeof(*sums->cost));
	sums->complete = arena_alloc(&draft->arena, metrics * sizeof(*sums->complete));
	sums->self = arena_alloc(&draft->arena, metrics * sizeof(*sums->self));
	sums->total = arena_alloc(&draft->arena, metrics * sizeof(*sums->total));
	if (sums->cost && sums->complete && sums->self && sums->total)
		function->sums = sums;
	return function->sums;
}

bool draft_node(struct draft *draft, uint32_t parent, struct function *function, uint32_t *node)
{
	struct profile_node *added;
	union map_value *value;
	bool is_new;

	value = map_insert(&draft->children, (uint64_t)parent << 32 | function->row.id, &is_new);
	if (!value)
		return false;
	if (is_new)
		value->number = draft->nodes.len;
	*node = value->number;
	if (!is_new)
		return true;

	added = vec_push(&draft->nodes);
	if (!added || !vec_add(&draft->parents, parent) ||
	    !vec_extend(&draft->costs, draft->profile.metric_count))
		return false;
	added->function = &function->row;
	added->index = *node;
	added->depth = *node ? draft->nodes.data[parent].depth + 1 : 0;
	added->recursive = function->open;
	return draft_function_sums(draft, function);
}

struct tally *draft_tally(struct draft *draft, tally_vec *rows, uint32_t node, const char *label)
{
	union map_value *value;
	char key[1024];
	bool is_new;

	snprintf(key, sizeof(key), "%p %" PRIu32 " %s", (void *)rows, node, label);
	value = strmap_insert(&draft->tallies, key, &is_new);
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
