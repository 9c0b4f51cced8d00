// SPDX-License-Identifier: GPL-2.0-only
/* The tree view: call paths from the top down. */
#include <math.h>

#include "view/columns.h"
#include "view/source.h"

/* Marks a user function that is not indented further, since long chains of them are the rule. */
#define CHAIN "-> "

struct tree {
	const struct view_job *job;
	struct table table;
	double least; /* the total that a path needs */
	/* By depth, of the last row and its callers. */
	uint16_t indents[PROFILE_MAX_DEPTH + 1], kernel_levels[PROFILE_MAX_DEPTH + 1];
	bool chained; /* some row has CHAIN */
};

static double node_total(const struct tree *tree, const struct profile_node *node)
{
	return (double)node->stats.cost[tree->job->profile->metric].total;
}

/* --depth does not count user functions. */
static unsigned int kernel_level(const struct tree *tree, const struct profile_node *node)
{
	return tree->kernel_levels[node->depth - 1] + !profile_is_user(node->function);
}

static bool tree_keeps(const struct tree *tree, const struct profile_node *node)
{
	const struct view_options *options = &tree->job->options;

	if (options->depth && kernel_level(tree, node) > options->depth)
		return false;
	return options->min_percent == 0 || fabs(node_total(tree, node)) >= tree->least;
}

static bool continues_chain(const struct tree *tree, const struct profile_node *node)
{
	if (!profile_is_user(node->function) || !profile_is_user(node->parent->function))
		return false;
	for (const struct profile_node *other = node->parent->child; other;
	     other = other->sibling) {
		if (other != node && tree_keeps(tree, other))
			return false;
	}
	return true;
}

static void tree_end_row(struct tree *tree, const struct profile_node *node)
{
	bool chained = node->parent && continues_chain(tree, node);
	char name[sizeof(CHAIN) + sizeof(struct label)];

	if (node->parent) {
		tree->indents[node->depth] = tree->indents[node->depth - 1] + !chained;
		tree->kernel_levels[node->depth] = kernel_level(tree, node);
	}
	tree->chained |= chained;
	snprintf(name, sizeof(name), "%s%s", chained ? CHAIN : "",
		 function_label(node->function).text);
	table_show(&tree->table, "function", NEED_ALWAYS,
		   cell_indented(name, tree->indents[node->depth]));
	table_end_row(&tree->table);
}

static void tree_row(struct tree *tree, const struct profile_node *node)
{
	const struct profile *profile = tree->job->profile;
	const struct profile_stats *stats = &node->stats;
	const struct profile_cost *cost = &stats->cost[profile->metric];
	struct cell share = cell_share(profile, stats->cost, COST_TOTAL);
	double calls = (double)stats->calls + (double)stats->incomplete;
	struct table *table = &tree->table;

	table_data(table, "id", cell_id(node->index));
	table_data(table, "parent",
		   cell_if(node->parent, cell_id(node->parent ? node->parent->index : 0)));
	table_data(table, "depth", cell_id(node->depth));
	columns_function(table, node->function);
	columns_user(table, profile, profile_is_user(node->function));
	columns_stats(table, profile, stats);
	table_put(table, "percent", "total%", NEED_ALWAYS, share);
	columns_cost(table, profile, stats->cost, COST_TOTAL, NEED_ALWAYS);
	columns_cost(table, profile, stats->cost, COST_SELF, NEED_HIGH);
	if (profile->calibrated && !profile->sampling.used)
		table_show_of(table, "raw total", columns_unit(profile), NEED_LOW,
			      cell_metric(profile, profile->metric, cost->raw_total));
	table_show(table, columns_title(profile, "est. calls"), NEED_HIGH,
		   cell_blank_unless(node->parent && !profile_is_user(node->function),
				     cell_calls(stats)));
	table_show_of(
		table, "per call", columns_unit(profile), NEED_MEDIUM,
		cell_blank_unless(node->parent && calls > 0,
				  cell_estimate(profile, profile->metric,
						(double)cost->total / MAX(calls, 1),
						(double)cost->total_uncertainty / MAX(calls, 1))));
	columns_off_cpu(table, profile, &stats->off, NULL);
	columns_counters(table, profile, stats->cost, COST_TOTAL);
	source_data(table, tree->job, node->function);
	source_show(table, tree->job, node->function);
	tree_end_row(tree, node);
}

/* The next node from the top down that is not under @node. */
static const struct profile_node *node_skip(const struct profile_node *node)
{
	while (node && !node->sibling)
		node = node->parent;
	return node ? node->sibling : NULL;
}

static int tree_print(struct view_job *job, struct error *err)
{
	const struct profile *profile = job->profile;
	const struct profile_node *node = profile->root;
	struct tree tree = { .job = job };
	size_t hidden;

	(void)err;
	tree.least = fabs(node_total(&tree, node)) * job->options.min_percent / 100;
	table_begin(&tree.table, job->report, "nodes", TABLE_STREAMED | TABLE_INDENTED);
	while (node && !report_failed(job->report)) {
		bool kept = !node->parent || tree_keeps(&tree, node);

		if (kept)
			tree_row(&tree, node);
		node = kept && node->child ? node->child : node_skip(node);
	}
	hidden = profile->node_count - tree.table.rows;
	table_end(&tree.table);

	report_member(job->report, "pruned_paths", cell_tally(hidden));
	if (tree.chained)
		report_remark(job->report, NULL,
			      CHAIN "is the only callee shown of the user function above.");
	if (hidden)
		report_remark(
			job->report, NULL,
			"Left out: %s call paths below --min-percent %g%s. Their cost is in their callers' totals.",
			cell_show(cell_tally(hidden)).text, job->options.min_percent,
			job->options.depth ? " or past --depth" : "");
	return 0;
}

const struct view view_tree = {
	.name = "tree",
	.summary = "call paths from the top down",
	.flags = VIEW_FOCUSES | VIEW_MIN_PERCENT | VIEW_DEPTH | VIEW_SOURCE | VIEW_SUMS_ONLY,
	.text_min_percent = 0.5,
	.print = tree_print,
};
