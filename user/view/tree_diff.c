// SPDX-License-Identifier: GPL-2.0-only
/* The tree-diff view: the call paths that lead to a change, from the top down. */
#include <math.h>

#include "view/change.h"
#include "view/columns.h"

static double change_in(const double values[SIDES])
{
	return values[AFTER] - values[BEFORE];
}

static void node_data(struct table *table, const struct diff_node *node)
{
	const struct profile_function *before = node->pair->function[BEFORE];

	table_data(table, "id", cell_id(node->index));
	table_data(table, "parent",
		   cell_if(node->parent, cell_id(node->parent ? node->parent->index : 0)));
	table_data(table, "depth", cell_id(node->depth));
	columns_function(table, pair_function(node->pair));
	table_data(table, "name_before", cell_text(before ? before->name : NULL));
	table_data(table, "before", cell_real(node->total[BEFORE]));
	table_data(table, "after", cell_real(node->total[AFTER]));
	table_data(table, "change", cell_real(change_in(node->total)));
	table_data(table, "uncertainty", cell_real(node->uncertainty));
	table_data(table, "self_before", cell_real(node->self[BEFORE]));
	table_data(table, "self_after", cell_real(node->self[AFTER]));
	table_data(table, "moved", cell_real(node->moved));
}

static const char *node_note(const struct diff_node *node)
{
	if (node->present[BEFORE] == node->present[AFTER])
		return NULL;
	if (node->moved || node->bypassed)
		return node->present[AFTER] ? "split" : "inlined";
	return node->present[AFTER] ? "new" : "gone";
}

static void node_row(struct table *table, const struct view_job *job, const struct diff_node *node)
{
	const struct profile *profile = job->profile;
	struct cell change = cell_change(profile, change_in(node->total), node->uncertainty);
	struct cell share =
		cell_percent(change_in(node->total), job->comparison->tree.root->total[BEFORE]);
	struct label label = node->pair->match ? comparison_label(job->comparison, node->pair) :
						 function_label(pair_function(node->pair));

	share.with_sign = true;
	share.unresolved = change.unresolved;
	node_data(table, node);
	columns_user(table, profile, profile_is_user(pair_function(node->pair)));
	table_show_of(table, "of", "all", NEED_ALWAYS, share);
	table_show_of(table, "total", "change", NEED_ALWAYS, change);
	table_show(table, "+/-", NEED_LEAST | NEED_IF_ANY,
		   cell_estimate(profile, profile->metric, node->uncertainty, 0));
	table_show_of(table, "self", "change", NEED_HIGH,
		      cell_change(profile, change_in(node->self), 0));
	for (int side = 0; side < SIDES; side++)
		table_show_of(table, "total", side == BEFORE ? "before" : "after",
			      NEED_MEDIUM | (side == BEFORE ? NEED_WITH_NEXT : 0),
			      cell_estimate(profile, profile->metric, node->total[side], 0));
	for (int side = 0; side < SIDES; side++) {
		bool known = node->present[side] ?
				     node->counted[side] :
				     !job->comparison->runs[side].profile->sampling.used;

		table_data(table, side == BEFORE ? "calls_before" : "calls_after",
			   cell_if(known, cell_real(node->calls[side])));
		table_show_of(table, "calls", side == BEFORE ? "before" : "after",
			      NEED_LOW | (side == BEFORE ? NEED_WITH_NEXT : 0),
			      cell_blank_unless(
				      node->parent,
				      cell_if(known, cell_rounded(CELL_COUNT, node->calls[side]))));
	}
	table_data(table, "note", cell_text(node_note(node)));
	if (node_note(node))
		TEXT_ADD(label.text, " (%s)", node_note(node));
	table_show(table, "function", NEED_ALWAYS, cell_indented(label.text, node->depth));
	table_end_row(table);
}

/* Changes that cancel out must not hide each other, so a path is as large as any under it. */
static double find_largest(const struct diff_node *node, double *largest)
{
	double most = fmax(fabs(change_in(node->total)), fabs(change_in(node->self)));

	for (const struct diff_node *child = node->child; child; child = child->sibling)
		most = fmax(most, find_largest(child, largest));
	return largest[node->index] = most;
}

static int tree_diff_print(struct view_job *job, struct error *err)
{
	const struct diff_tree *tree = &job->comparison->tree;
	const struct view_options *options = &job->options;
	const struct diff_node *node = tree->root;
	double least = fmax(node->total[BEFORE], node->total[AFTER]) * options->min_percent / 100;
	double *largest = calloc(tree->node_count, sizeof(*largest));
	struct table table;
	size_t hidden;

	if (!largest)
		return error_no_memory(err);
	find_largest(node, largest);
	table_begin(&table, job->report, "nodes", TABLE_STREAMED | TABLE_INDENTED);
	while (node && !report_failed(job->report)) {
		bool kept = !node->parent || (largest[node->index] >= least &&
					      (!options->depth || node->depth <= options->depth));

		if (kept)
			node_row(&table, job, node);
		node = diff_node_next(node, kept);
	}
	hidden = tree->node_count - table.rows;
	table_end(&table);
	free(largest);

	report_member(job->report, "pruned_paths", cell_tally(hidden));
	if (hidden)
		report_remark(job->report, NULL,
			      "Left out: %s call paths that changed by under --min-percent %g%s.",
			      cell_show(cell_tally(hidden)).text, options->min_percent,
			      options->depth ? " or are past --depth" : "");
	return 0;
}

const struct view view_tree_diff = {
	.name = "tree-diff",
	.summary = "the call paths that lead to a change: BEFORE AFTER",
	.flags = VIEW_FOCUSES | VIEW_MIN_PERCENT | VIEW_DEPTH | VIEW_COMPARES,
	.text_min_percent = 0.5,
	.lead = change_print_overall,
	.print = tree_diff_print,
};
