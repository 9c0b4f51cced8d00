// SPDX-License-Identifier: GPL-2.0-only
/* Removes negative costs from a call tree, and keeps its total. */
#include "export/settle.h"

static int64_t settle_claim(const struct profile_node *node, unsigned int metric)
{
	return MAX(node->stats.cost[metric].total, 0);
}

static void settle_children(struct settled_cost *costs, const struct profile_node *node,
			    unsigned int metric)
{
	struct settled_cost *own = &costs[node->index];
	const struct profile_node *child;
	__int128 claimed = 0;
	int64_t granted;

	for (child = node->child; child; child = child->sibling)
		claimed += settle_claim(child, metric);
	granted = (int64_t)MIN(claimed, own->total);
	own->self = own->total - granted;

	/* Each share is of what is left, so the last claim takes up the rounding. */
	for (child = node->child; child && claimed; child = child->sibling) {
		__int128 claim = settle_claim(child, metric);

		costs[child->index].total = (int64_t)(claim * granted / claimed);
		granted -= costs[child->index].total;
		claimed -= claim;
	}
}

struct settled_cost *settle_metric(struct arena *arena, const struct profile *profile,
				   unsigned int metric)
{
	struct settled_cost *costs = arena_alloc(arena, profile->node_count * sizeof(*costs));

	if (!costs)
		return NULL;
	costs[0].total = settle_claim(profile->root, metric);
	for (size_t i = 0; i < profile->node_count; i++)
		settle_children(costs, &profile->nodes[i], metric);
	return costs;
}
