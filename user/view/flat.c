// SPDX-License-Identifier: GPL-2.0-only
/* The flat view: one row for each function. */
#include <inttypes.h>

#include "profile/histogram.h"
#include "view/columns.h"
#include "view/rank.h"
#include "view/source.h"

enum flat_sort {
	BY_SELF,
	BY_TOTAL,
	BY_CALLS,
	BY_MEAN,
	BY_P50,
	BY_P99,
	BY_MAX,
	BY_RAW_SELF,
	BY_RAW_TOTAL,
	BY_WALL,
	BY_OFF_CPU,
	BY_BLOCKED,
	BY_RUNNABLE,
	BY_SLEEPING,
	BY_PREEMPTED,
	BY_NAME,
};

static const char *const flat_sorts[] = {
	[BY_SELF] = "self",
	[BY_TOTAL] = "total",
	[BY_CALLS] = "calls",
	[BY_MEAN] = "mean",
	[BY_P50] = "p50",
	[BY_P99] = "p99",
	[BY_MAX] = "max",
	[BY_RAW_SELF] = "raw-self",
	[BY_RAW_TOTAL] = "raw-total",
	[BY_WALL] = "wall",
	[BY_OFF_CPU] = "off-cpu",
	[BY_BLOCKED] = "blocked",
	[BY_RUNNABLE] = "runnable",
	[BY_SLEEPING] = "sleeping",
	[BY_PREEMPTED] = "preempted",
	[BY_NAME] = "name",
	NULL,
};

static double flat_value(const struct profile *profile, const struct profile_function *function,
			 enum flat_sort by)
{
	const struct profile_stats *stats = &function->stats;
	const struct profile_cost *cost = &stats->cost[profile->metric];

	switch (by) {
	case BY_SELF:
		return (double)cost->self;
	case BY_TOTAL:
		return (double)cost->total;
	case BY_CALLS:
		return (double)stats->calls;
	case BY_MEAN:
		return function->mean[profile->metric];
	case BY_P50:
		return (double)histogram_percentile(function->histogram, 50);
	case BY_P99:
		return (double)histogram_percentile(function->histogram, 99);
	case BY_MAX:
		return function->histogram ? (double)function->histogram->max : 0;
	case BY_RAW_SELF:
		return (double)cost->raw_self;
	case BY_RAW_TOTAL:
		return (double)cost->raw_total;
	case BY_WALL:
		return (double)stats->wall_ns;
	case BY_OFF_CPU:
		return (double)off_cpu_total(&stats->off);
	case BY_BLOCKED:
		return (double)off_cpu_blocked(&stats->off);
	case BY_RUNNABLE:
		return (double)stats->off.runnable_ns;
	case BY_SLEEPING:
		return (double)stats->off.sleeping_ns;
	case BY_PREEMPTED:
		return (double)stats->off.preempted_ns;
	default:
		return 0;
	}
}

/* The column that the rows are sorted by stays, however narrow the terminal. */
static unsigned int flat_need(const struct view_job *job, enum flat_sort by, unsigned int need)
{
	return job->options.sort == by ? NEED_ALWAYS : need;
}

static void flat_per_call(struct table *table, const struct view_job *job,
			  const struct profile_function *function, enum flat_sort by,
			  unsigned int need)
{
	const struct profile *profile = job->profile;
	struct cell cell =
		cell_per_call(profile, function, flat_value(profile, function, by), by != BY_MEAN);

	table_data(table, flat_sorts[by], cell);
	table_show_of(table, flat_sorts[by], columns_unit(profile), flat_need(job, by, need), cell);
}

static void flat_raw(struct table *table, const struct view_job *job,
		     const struct profile_cost *cost)
{
	const struct profile *profile = job->profile;
	const char *unit = columns_unit(profile);
	unsigned int m = profile->metric;

	if (!profile->calibrated || profile->sampling.used ||
	    profile->metrics[m].kind == PROFILE_METRIC_SUM)
		return;
	table_show_of(table, "raw self", unit, flat_need(job, BY_RAW_SELF, NEED_LEAST),
		      cell_metric(profile, m, cost->raw_self));
	table_show_of(table, "raw total", unit, flat_need(job, BY_RAW_TOTAL, NEED_LEAST),
		      cell_metric(profile, m, cost->raw_total));
}

static void flat_times(struct table *table, const struct view_job *job,
		       const struct profile_stats *stats)
{
	if (job->options.sort == BY_WALL)
		table_show(table, "wall", NEED_ALWAYS,
			   cell_if(!(stats->basis & PROFILE_UNTIMED), cell_ns(stats->wall_ns)));
	if (job->options.sort == BY_OFF_CPU)
		table_show(table, "off-CPU", NEED_ALWAYS, cell_ns(off_cpu_total(&stats->off)));
	columns_off_cpu(table, job->profile, &stats->off, flat_sorts[job->options.sort]);
}

static void flat_calls(struct table *table, const struct profile *profile,
		       const struct profile_function *function)
{
	struct cell calls = cell_calls(&function->stats);

	table_show(table, columns_title(profile, "est. calls"), NEED_ALWAYS, calls);
	if (!profile->sampling.used)
		return;
	table_data(table, "calls_uncertainty",
		   cell_if(!calls.missing, cell_count(function->calls_uncertainty)));
	table_show(table, "+/-", NEED_MEDIUM | NEED_IF_ANY,
		   cell_percent((double)function->calls_uncertainty,
				(double)function->stats.calls));
	table_put(table, "timed_calls", "timed", NEED_LEAST | NEED_IF_ANY,
		  cell_tally(function->timed_calls));
}

static void flat_row(struct table *table, const struct view_job *job,
		     const struct profile_function *function)
{
	const struct profile *profile = job->profile;
	const struct profile_stats *stats = &function->stats;
	const char *unit = columns_unit(profile);
	unsigned int m = profile->metric;
	char address[24];

	columns_function(table, function);
	columns_user(table, profile, profile_is_user(function));
	columns_stats(table, profile, stats);
	table_show(table, "self%", NEED_ALWAYS, cell_share(profile, stats->cost, COST_SELF));
	columns_cost(table, profile, stats->cost, COST_SELF, NEED_ALWAYS);
	table_show_of(table, "+/-", unit,
		      (profile->sampling.used ? NEED_HIGH : NEED_LOW) | NEED_IF_ANY,
		      cell_metric(profile, m, stats->cost[m].self_uncertainty));
	columns_cost(table, profile, stats->cost, COST_TOTAL, NEED_ALWAYS);
	flat_raw(table, job, &stats->cost[m]);
	flat_calls(table, profile, function);
	table_show(table, "incomplete", NEED_LEAST | NEED_IF_ANY,
		   cell_if(stats->incomplete, cell_tally(stats->incomplete)));
	flat_per_call(table, job, function, BY_MEAN, NEED_HIGH);
	flat_per_call(table, job, function, BY_P50, NEED_LOW);
	flat_per_call(table, job, function, BY_P99, NEED_HIGH);
	flat_per_call(table, job, function, BY_MAX, NEED_LOW);
	flat_times(table, job, stats);
	columns_counters(table, profile, stats->cost, COST_SELF);
	source_show(table, job, function);
	table_show(table, "function", NEED_ALWAYS, cell_text(function_label(function).text));

	snprintf(address, sizeof(address), "0x%" PRIx64, function->address);
	table_data(table, "address", cell_if(!profile_is_user(function), cell_text(address)));
	table_data(table, "aliases",
		   cell_list(CELL_LIST, function->aliases, function->alias_count));
	table_data(table, "shared_hook", cell_flag(function->shared));
	source_data(table, job, function);
	table_end_row(table);
}

/* These are no functions, but the functions' self costs only add up to the total with theirs. */
static void flat_roots(const struct view_job *job)
{
	const struct profile *profile = job->profile;
	struct table table;

	table_begin(&table, job->report, "roots", TABLE_ASIDE);
	for (size_t i = 0; i < profile->function_count; i++) {
		const struct profile_function *function = profile->functions[i];

		if (function->kind != PROFILE_FUNCTION_ROOT || !function->nodes)
			continue;
		table_data(&table, "name", cell_text(function->name));
		columns_stats(&table, profile, &function->stats);
		table_end_row(&table);
	}
	table_end(&table);
}

/* Text has no second table, so there the roots are among the functions. */
static bool flat_lists(const struct view_job *job, const struct profile_function *function)
{
	return view_lists(job, function) ||
	       (job->report->format == REPORT_TEXT && view_lists_root(job, function) &&
		function->stats.cost[job->profile->metric].self);
}

/* Only in such an order does a user function have a value to be ranked by. */
static bool flat_is_inclusive(enum flat_sort by)
{
	return by == BY_TOTAL || by >= BY_RAW_TOTAL;
}

static int flat_print(struct view_job *job, struct error *err)
{
	const struct profile *profile = job->profile;
	rank_vec ranks = { 0 };
	struct table table;

	for (size_t i = 0; i < profile->function_count; i++) {
		const struct profile_function *function = profile->functions[i];

		if (!flat_lists(job, function))
			continue;
		if (rank_add(&ranks, function, flat_value(profile, function, job->options.sort),
			     function->name, err))
			return -1;
		vec_last(&ranks)->last =
			view_sets_aside(job, function) ||
			(profile_is_user(function) && !function->stats.cost[profile->metric].self &&
			 !flat_is_inclusive(job->options.sort));
	}
	rank_sort(&ranks);

	table_begin(&table, job->report, "functions", TABLE_NAMED);
	for (size_t i = 0; i < view_limit(job, ranks.len); i++)
		flat_row(&table, job, ranks.data[i].row);
	table_end(&table);
	flat_roots(job);

	view_remark_limit(job, ranks.len, "functions");
	view_remark_set_aside(job);
	if (profile->has_user_stacks)
		report_remark(
			job->report, NULL,
			"A user function has no self or calls; its total is the kernel's cost beneath it, which --sort total ranks.");
	if (!ranks.len)
		report_remark(job->report, NULL, "No calls were recorded%s.",
			      profile->sample_count ? "; see --view samples" :
			      profile->event_count  ? "; see --view events" :
						      "");
	vec_free(&ranks);
	return 0;
}

const struct view view_flat = {
	.name = "flat",
	.summary = "each function's own and total cost; also --by an argument",
	.flags = VIEW_TOP | VIEW_SOURCE,
	.sorts = flat_sorts,
	.terminal_top = 30,
	.print = flat_print,
};
