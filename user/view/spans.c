// SPDX-License-Identifier: GPL-2.0-only
/* The spans view: how long spans last, and what they spend in the kernel, by key. */
#include "profile/observer.h"
#include "view/columns.h"
#include "view/groups.h"
#include "view/rank.h"
#include "view/spread.h"
#include "view/view.h"

enum spans_sort {
	BY_WALL,
	BY_COUNT,
	BY_TOTAL,
	BY_CALLS,
	BY_BLOCKED,
	BY_RUNNABLE,
	BY_KEY,
	BY_SPREAD, /* and the three after it */
};

static const char *const spans_sorts[] = {
	"wall", "count", "total", "calls", "blocked", "runnable",
	"key",	"mean",	 "p50",	  "p99",   "max",     NULL,
};

struct row {
	const char *key;
	struct spread walls; /* of the complete spans */
	uint64_t incomplete, calls;
	int64_t wall_ns, outside_ns;
	struct profile_off_cpu off;
	struct profile_cost cost[]; /* by metric */
};

struct spans {
	const struct profile *profile;
	struct groups rows; /* by the address of the key */
};

/* In a sampled trace, each metric is the time of the span's samples at the whole profile's rate. */
static void add_sampled(struct row *row, const struct profile *profile,
			const struct observed_span *span)
{
	const struct profile_cost *all = profile->root->stats.cost;

	for (unsigned int m = 0; m < profile->metric_count; m++) {
		double rate = profile->sources[span->at.trace].weight_ns * (double)all[m].total /
			      (double)MAX(all->total, 1);
		struct profile_cost cost = { 0 };

		cost.raw_self = cost.self = cell_rounded(CELL_NS, span->sampled_self * rate).number;
		cost.raw_total = cost.total =
			cell_rounded(CELL_NS, span->sampled_total * rate).number;
		cost_add_self(&row->cost[m], &cost);
		cost_add_total(&row->cost[m], &cost);
	}
}

static int spans_add(void *context, const struct observed_span *span)
{
	struct spans *spans = context;
	const struct profile *profile = spans->profile;
	struct row *row =
		groups_numbered(&spans->rows, (uintptr_t)span->key,
				sizeof(*row) + profile->metric_count * sizeof(*row->cost));

	if (!row || (span->complete && !spread_add(&row->walls, span->wall_ns)))
		return VIEW_NO_MEMORY;
	row->key = span->key;
	row->incomplete += !span->complete;
	row->wall_ns = sum_of(row->wall_ns, span->wall_ns);
	profile_off_cpu_add(&row->off, &span->off);
	if (profile->sources[span->at.trace].sampled) {
		add_sampled(row, profile, span);
		return 0;
	}
	row->calls += span->calls;
	row->outside_ns = sum_of(row->outside_ns, span->outside_ns);
	for (unsigned int m = 0; m < profile->metric_count; m++) {
		cost_add_self(&row->cost[m], &span->cost[m]);
		cost_add_total(&row->cost[m], &span->cost[m]);
	}
	return 0;
}

static double row_value(const struct view_job *job, const struct row *row)
{
	const double values[] = {
		[BY_WALL] = (double)row->wall_ns,
		[BY_COUNT] = (double)row->walls.count,
		[BY_TOTAL] = (double)row->cost[job->profile->metric].total,
		[BY_CALLS] = (double)row->calls,
		[BY_BLOCKED] = (double)off_cpu_blocked(&row->off),
		[BY_RUNNABLE] = (double)row->off.runnable_ns,
		[BY_KEY] = 0,
	};
	unsigned int sort = job->options.sort;

	return sort < BY_SPREAD ? values[sort] : spread_value(&row->walls, sort - BY_SPREAD);
}

static void spans_row(struct table *table, const struct view_job *job, const struct row *row)
{
	static const char *const estimated[] = { "self", "total", "raw_self", "raw_total" };
	static const unsigned int needs[] = { NEED_MEDIUM, NEED_LOW, NEED_HIGH, NEED_LOW };
	const struct profile *profile = job->profile;
	bool counted = !profile->sampling.used, by_key = *job->replay.by.name;

	table_data(table, "key", cell_text(row->key));
	table_put(table, "count", "spans", NEED_ALWAYS, cell_tally(row->walls.count));
	table_put(table, "incomplete", "incomplete", NEED_HIGH | NEED_IF_ANY,
		  cell_tally(row->incomplete));
	table_put(table, "wall_ns", "wall", NEED_ALWAYS, cell_ns(row->wall_ns));
	for (enum spread_part part = 0; part < SPREAD_PARTS; part++)
		table_put(table, spread_names[part], spread_names[part],
			  job->options.sort == BY_SPREAD + part ? NEED_ALWAYS : needs[part],
			  cell_if(row->walls.count,
				  cell_rounded(CELL_NS, spread_value(&row->walls, part))));
	columns_costs(table, profile, row->cost, 0);
	table_show_of(
		table, columns_title(profile, "est. kernel"), columns_unit(profile), NEED_ALWAYS,
		cell_estimate(profile, profile->metric, (double)row->cost[profile->metric].total,
			      (double)row->cost[profile->metric].total_uncertainty));
	table_put(table, "outside_ns", "user", NEED_LOW | NEED_IF_ANY,
		  cell_if(counted, cell_estimate(profile, 0, (double)row->outside_ns, 0)));
	table_put(table, "calls", "calls",
		  job->options.sort == BY_CALLS ? NEED_ALWAYS : NEED_LOW | NEED_IF_ANY,
		  cell_if(counted, cell_tally(row->calls)));
	columns_off_cpu_data(table, profile, &row->off, true);
	columns_off_cpu(table, profile, &row->off, spans_sorts[job->options.sort]);
	columns_counters(table, profile, row->cost, COST_TOTAL);
	if (!counted)
		table_data(table, "estimated",
			   cell_list(CELL_LIST, estimated, ARRAY_SIZE(estimated)));
	table_show(table, by_key ? job->replay.by.name : "span", NEED_ALWAYS,
		   cell_text(by_key ? row->key : job->replay.selection.span_begin));
	table_end_row(table);
}

static int spans_table(struct view_job *job, const struct spans *spans, struct error *err)
{
	rank_vec ranks = { 0 };
	struct table table;

	map_for_each(entry, &spans->rows.by_number) {
		const struct row *row = entry->value.pointer;

		if (rank_add(&ranks, row, row_value(job, row), row->key ?: "", err))
			return -1;
	}
	rank_sort(&ranks);
	table_begin(&table, job->report, "spans", TABLE_INDENTED);
	for (size_t i = 0; i < view_limit(job, ranks.len); i++)
		spans_row(&table, job, ranks.data[i].row);
	table_end(&table);
	if (ranks.len)
		report_remark(
			job->report, NULL,
			"wall and its percentiles are by the clock, with the tracer in them; kernel is %s.",
			job->replay.selection.function_count ?
				"the cost of the selected functions and their callees" :
				"the cost of the calls inside");
	else
		report_remark(job->report, NULL, "No span lies in the selection.");
	view_remark_limit(job, ranks.len, "keys");
	vec_free(&ranks);
	return 0;
}

static int spans_print(struct view_job *job, struct error *err)
{
	struct spans spans = { .profile = job->profile };
	const struct profile_observer observer = { .context = &spans, .span = spans_add };
	int status = view_observe(job, &observer, false, err) ?: spans_table(job, &spans, err);

	map_for_each(entry, &spans.rows.by_number)
		spread_release(&((struct row *)entry->value.pointer)->walls);
	groups_free(&spans.rows);
	return status;
}

const struct view view_spans = {
	.name = "spans",
	.summary = "the time between two events of a task, and the kernel's cost in it",
	.flags = VIEW_WAITING | VIEW_TOP | VIEW_BY | VIEW_SUMS_ONLY,
	.sorts = spans_sorts,
	.groups = PROFILE_GROUPS_SPANS,
	.terminal_top = 30,
	.print = spans_print,
};
