// SPDX-License-Identifier: GPL-2.0-only
/* The callers view: for each function, who calls it and what it calls, as in gprof's call graph. */
#include "view/columns.h"
#include "view/edges.h"
#include "view/rank.h"
#include "view/view.h"

static const char *const callers_sorts[] = { "total", "self", "calls", NULL };

static void callers_row(struct table *table, const struct profile *profile,
			const struct profile_function *function, enum relation relation,
			const struct profile_function *other, const struct profile_stats *stats)
{
	static const char *const names[] = { "caller", "self", "callee" };
	static const char *const arrows[] = { "<- ", "", "-> " };
	unsigned int m = profile->metric;
	bool recursion = relation != RELATION_ITSELF && other == function;
	struct cell share =
		cell_percent((double)stats->cost[m].total, (double)function->stats.cost[m].total);
	char label[sizeof(struct label) + 32];

	share.clamped = true;
	snprintf(label, sizeof(label), "%s%s%s", arrows[relation],
		 other == profile->root->function ? "(no hooked caller)" :
						    function_label(other).text,
		 recursion ? " (recursion)" : "");
	table_data(table, "function", cell_text(function_label(function).text));
	table_data(table, "relation", cell_text(names[relation]));
	columns_function(table, other);
	columns_user(table, profile, profile_is_user(other));
	columns_stats(table, profile, stats);
	table_put(table, "percent", "share", NEED_ALWAYS, cell_if(!recursion, share));
	columns_cost(table, profile, stats->cost, COST_TOTAL, NEED_ALWAYS);
	columns_cost(table, profile, stats->cost, COST_SELF, NEED_HIGH);
	table_show(table, columns_title(profile, "est. calls"), NEED_ALWAYS, cell_calls(stats));
	columns_off_cpu(table, profile, &stats->off, NULL);
	columns_counters(table, profile, stats->cost, COST_TOTAL);
	table_show(table, "<- callers, function, -> callees", NEED_ALWAYS,
		   cell_indented(label, relation != RELATION_ITSELF));
	table_end_row(table);
}

static double callers_key(const struct view_job *job, const struct profile_stats *stats)
{
	const struct profile_cost *cost = &stats->cost[job->profile->metric];
	const double keys[] = { (double)cost->total, (double)cost->self, (double)stats->calls };

	return keys[job->options.sort];
}

static int callers_edges(struct table *table, const struct view_job *job,
			 const struct profile_function *function, enum relation relation,
			 struct error *err)
{
	struct groups edges = { 0 };
	rank_vec ranks = { 0 };
	int status = 0;

	if (!edges_gather(&edges, job->profile, function, relation))
		status = error_no_memory(err);
	map_for_each(entry, &edges.by_number) {
		const struct edge *edge = entry->value.pointer;

		if (!status)
			status = rank_add(&ranks, edge, callers_key(job, &edge->stats),
					  edge->other->name, err);
	}
	rank_sort(&ranks);
	vec_for_each(rank, &ranks) {
		const struct edge *edge = rank->row;

		callers_row(table, job->profile, function, relation, edge->other, &edge->stats);
	}
	vec_free(&ranks);
	groups_free(&edges);
	return status;
}

static int callers_section(struct table *table, const struct view_job *job,
			   const struct profile_function *function, struct error *err)
{
	if (table->rows)
		table_blank_line(table);
	if (callers_edges(table, job, function, RELATION_CALLER, err))
		return -1;
	callers_row(table, job->profile, function, RELATION_ITSELF, function, &function->stats);
	return callers_edges(table, job, function, RELATION_CALLEE, err);
}

static int callers_print(struct view_job *job, struct error *err)
{
	const struct profile *profile = job->profile;
	rank_vec ranks = { 0 };
	struct table table;
	int status = 0;

	for (size_t i = 0; i < profile->function_count; i++) {
		const struct profile_function *function = profile->functions[i];

		if (view_lists_unless_user(job, function) &&
		    rank_add(&ranks, function, callers_key(job, &function->stats), function->name,
			     err))
			return -1;
	}
	rank_sort(&ranks);

	table_begin(&table, job->report, "relations", 0);
	for (size_t i = 0; !status && i < view_limit(job, ranks.len); i++)
		status = callers_section(&table, job, ranks.data[i].row, err);
	table_end(&table);
	report_remark(job->report, NULL, "%s",
		      ranks.len ? "A caller's row is the function's cost when called from there." :
				  "No calls were recorded.");
	view_remark_limit(job, ranks.len, "functions");
	vec_free(&ranks);
	return status;
}

const struct view view_callers = {
	.name = "callers",
	.summary = "who calls each function, and what it calls",
	.flags = VIEW_TOP,
	.sorts = callers_sorts,
	.terminal_top = 5,
	.print = callers_print,
};
