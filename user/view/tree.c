// SPDX-License-Identifier: GPL-2.0-only
/* The tree view: call paths from the top down. */
#include <math.h>

#include "view/columns.h"
#include "view/source.h"

struct tree {
	const struct view_job *job;
	struct table table;
	double least; /* the total that a path needs */
};

static double node_total(const struct tree *tree, const struct profile_node *node)
{
	return (double)node->stats.cost[tree->job->profile->metric].total;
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
	table_show(table, "function", NEED_ALWAYS,
		   cell_indented(function_label(node->function).text, node->depth));
	table_end_row(table);
}

static bool tree_keeps(const struct tree *tree, const struct profile_node *node)
{
	const struct view_options *options = &tree->job->options;

	if (options->depth && node->depth > options->depth)
		return false;
	return options->min_percent == 0 || fabs(node_total(tree, node)) >= tree->least;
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
