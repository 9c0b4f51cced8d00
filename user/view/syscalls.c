// SPDX-License-Identifier: GPL-2.0-only
/* The syscalls view: each system call once, by a name that is the same on every architecture. */
#include <string.h>

#include "base/glob.h"
#include "profile/histogram.h"
#include "view/columns.h"
#include "view/rank.h"
#include "view/view.h"

enum syscalls_sort {
	BY_TOTAL,
	BY_CALLS,
	BY_MEAN,
	BY_P50,
	BY_P99,
	BY_MAX,
	BY_OFF_CPU,
	BY_NAME
};

static const char *const syscalls_sorts[] = {
	[BY_TOTAL] = "total",	  [BY_CALLS] = "calls", [BY_MEAN] = "mean",
	[BY_P50] = "p50",	  [BY_P99] = "p99",	[BY_MAX] = "max",
	[BY_OFF_CPU] = "off-cpu", [BY_NAME] = "name",	NULL,
};

static const char *syscall_of(const struct profile_function *function)
{
	return function_syscall(function->name, function->aliases, function->alias_count);
}

/* An entry that only 32-bit programs use. */
static bool is_compat(const struct profile_function *function)
{
	for (uint32_t i = 0; i <= function->alias_count; i++) {
		if (strstr(i ? function->aliases[i - 1] : function->name, "64_sys_"))
			return false;
	}
	return true;
}

static double syscall_value(const struct profile *profile, const struct profile_function *entry,
			    enum syscalls_sort by)
{
	const struct profile_stats *stats = &entry->stats;
	const double values[] = {
		[BY_TOTAL] = (double)stats->cost[profile->metric].total,
		[BY_CALLS] = (double)stats->calls,
		[BY_MEAN] = entry->mean[profile->metric],
		[BY_P50] = (double)histogram_percentile(entry->histogram, 50),
		[BY_P99] = (double)histogram_percentile(entry->histogram, 99),
		[BY_MAX] = entry->histogram ? (double)entry->histogram->max : 0,
		[BY_OFF_CPU] = (double)off_cpu_total(&stats->off),
		[BY_NAME] = 0,
	};

	return values[by];
}

static void syscall_row(struct table *table, const struct view_job *job,
			const struct profile_function *entry)
{
	const struct profile *profile = job->profile;
	const struct profile_stats *stats = &entry->stats;
	struct label name = { "" };

	table_data(table, "name", cell_text(syscall_of(entry)));
	table_data(table, "function", cell_text(entry->name));
	table_data(table, "compat", cell_flag(is_compat(entry)));
	columns_stats(table, profile, stats);
	table_put(table, "percent", "total%", NEED_ALWAYS,
		  cell_share(profile, stats->cost, COST_TOTAL));
	columns_cost(table, profile, stats->cost, COST_TOTAL, NEED_ALWAYS);
	table_show(table, columns_title(profile, "est. calls"), NEED_ALWAYS, cell_calls(stats));
	table_show(table, "incomplete", NEED_LEAST | NEED_IF_ANY,
		   cell_if(stats->incomplete, cell_tally(stats->incomplete)));
	for (enum syscalls_sort by = BY_MEAN; by <= BY_MAX; by++) {
		unsigned int need = by == BY_MEAN || by == BY_P99 ? NEED_HIGH : NEED_LOW;
		struct cell cell = cell_per_call(profile, entry, syscall_value(profile, entry, by),
						 by != BY_MEAN);

		table_data(table, syscalls_sorts[by], cell);
		table_show_of(table, syscalls_sorts[by], columns_unit(profile),
			      job->options.sort == by ? NEED_ALWAYS : need, cell);
	}
	columns_off_cpu(table, profile, &stats->off, NULL);
	columns_counters(table, profile, stats->cost, COST_TOTAL);
	TEXT_ADD(name.text, "%s%s", syscall_of(entry), is_compat(entry) ? " (32-bit)" : "");
	table_show(table, "system call", NEED_ALWAYS, cell_text(name.text));
	table_end_row(table);
}

static int syscalls_print(struct view_job *job, struct error *err)
{
	const struct profile *profile = job->profile;
	double all = (double)profile->root->stats.cost[profile->metric].total, rest = all;
	rank_vec ranks = { 0 };
	struct table table;

	for (size_t i = 0; i < profile->function_count; i++) {
		const struct profile_function *entry = profile->functions[i];

		if (!view_lists(job, entry) || profile_is_user(entry) || !syscall_of(entry))
			continue;
		rest -= syscall_value(profile, entry, BY_TOTAL);
		if (rank_add(&ranks, entry, syscall_value(profile, entry, job->options.sort),
			     syscall_of(entry), err))
			return -1;
	}
	rank_sort(&ranks);
	table_begin(&table, job->report, "syscalls", TABLE_NAMED);
	for (size_t i = 0; i < view_limit(job, ranks.len); i++)
		syscall_row(&table, job, ranks.data[i].row);
	table_end(&table);

	view_remark_limit(job, ranks.len, "system calls");
	if (!ranks.len)
		report_remark(job->report, NULL,
			      "No system call's entry is here; a filter must include 'syscall:*'.");
	else if (rest > 0 && !job->replay.selection.function_count)
		report_remark(job->report, NULL,
			      "The other %s is outside them: faults, interrupts, kernel threads.",
			      cell_show(cell_percent(rest, all)).text);
	vec_free(&ranks);
	return 0;
}

const struct view view_syscalls = {
	.name = "syscalls",
	.summary = "each system call's cost",
	.flags = VIEW_TOP,
	.sorts = syscalls_sorts,
	.terminal_top = 30,
	.print = syscalls_print,
};
