// SPDX-License-Identifier: GPL-2.0-only
/* The members that every JSON report starts with. */
#include <lprof/version.h>

#include "profile/basis.h"
#include "trace/reader.h"
#include "view/header.h"

static void caveat_row(void *context, enum caveat_level level, const char *text)
{
	static const char *const levels[] = {
		[CAVEAT_LOSS] = "loss",
		[CAVEAT_WARNING] = "warning",
		[CAVEAT_NOTE] = "note",
	};

	table_data(context, "level", cell_text(levels[level]));
	table_data(context, "text", cell_text(text));
	table_end_row(context);
}

static void member_caveats(struct report *report, const struct view *view,
			   const struct profile *profile)
{
	struct table table;
	const char *name;
	uint64_t count;

	table_begin(&table, report, "caveats", TABLE_ASIDE);
	for (enum caveat_level level = CAVEAT_LOSS; level <= CAVEAT_NOTE; level++)
		header_caveats(view, profile, level, caveat_row, &table);
	table_end(&table);

	report_enter(report, "quality");
	for (size_t i = 0; caveats_count(profile, i, &name, &count); i++)
		report_member(report, name, cell_tally(count));
	report_leave(report);
}

static void trace_row(struct table *table, const struct profile_source *source)
{
	const struct trace_info *info = &source->trace->info;

	table_data(table, "file", cell_text(source->trace->name));
	table_data(table, "origin", cell_text(info->origin));
	table_data(table, "host", cell_text(info->host));
	table_data(table, "kernel", cell_text(info->kernel));
	table_data(table, "arch", cell_text(info->arch));
	table_data(table, "cpu_model", cell_text(info->cpu_model));
	table_data(table, "cpus", cell_count(info->nr_cpus));
	table_data(table, "date", cell_if(info->date, cell_tally(info->date)));
	table_data(table, "options", cell_text(info->options));
	table_data(table, "hook", cell_if(*info->hook, cell_text(info->hook)));
	table_data(table, "clock", cell_text(info->clock));
	table_data(table, "clock_hz", cell_tally(info->clock_hz));
	table_data(table, "cycles_source",
		   cell_if(info->cycles_column != TRACE_CYCLES_NONE, cell_text(info->cycles)));
	table_data(table, "duration_ns", cell_ns(source->duration_ns));
	table_data(table, "records", cell_tally(source->trace->records));
	table_data(table, "cut_short", cell_flag(source->trace->cut));
	table_data(table, "has_calibration", cell_flag(source->has_calibration));
	table_end_row(table);
}

static void member_left_out(struct report *report, const struct profile *profile)
{
	struct table table;

	table_begin(&table, report, "left_out", TABLE_ASIDE);
	for (size_t i = 0; i < profile->source_count; i++) {
		vec_for_each(symbol, &profile->sources[i].trace->symbols) {
			if (!(symbol->flags & LPROF_SYMBOL_LEFT_OUT))
				continue;
			table_data(&table, "name", cell_text(symbol->name));
			table_data(&table, "module", cell_text(symbol->module));
			table_data(&table, "trace", cell_id((int64_t)i));
			table_end_row(&table);
		}
	}
	table_end(&table);
}

static void member_sums(struct report *report, const struct profile *profile, bool raw)
{
	report_enter(report, raw ? "raw_total" : "total");
	for (unsigned int m = 0; m < profile->metric_count; m++) {
		const struct profile_cost *cost = &profile->root->stats.cost[m];

		report_member(report, profile->metrics[m].name,
			      cell_count(raw ? cost->raw_total : cost->total));
	}
	report_leave(report);
}

static void member_sampling(struct report *report, const struct profile *profile)
{
	const struct profile_sampling *sampling = &profile->sampling;
	double more_ns = sampling->budget ? basis_more_ns(profile) : -1;

	report_enter(report, "sampling");
	report_member(report, "budget_percent",
		      cell_if(sampling->budget, cell_real(sampling->budget)));
	report_member(report, "slowdown",
		      cell_if(sampling->work_ns > 0, cell_real(profile_slowdown(profile))));
	report_member(report, "work_ns", cell_rounded(CELL_NS, sampling->work_ns));
	report_member(report, "tracer_ns", cell_rounded(CELL_NS, sampling->tracer_ns));
	report_member(report, "reader_ns", cell_rounded(CELL_NS, sampling->reader_ns));
	report_member(report, "event", cell_text(profile->sources[0].trace->info.sample_event));
	report_member(report, "samples", cell_tally(sampling->samples));
	report_member(report, "sample_ns", cell_rounded(CELL_NS, sampling->sample_ns));
	report_member(report, "periods", cell_tally(sampling->periods));
	report_member(report, "functions_wanted", cell_tally(sampling->wanted));
	report_member(report, "functions_hooked", cell_tally(sampling->hooked));
	report_member(report, "functions_timed", cell_tally(sampling->timed));
	report_member(report, "more_ns", cell_if(more_ns >= 0, cell_rounded(CELL_NS, more_ns)));
	report_leave(report);
}

static void members_of(struct report *report, const struct view *view,
		       const struct profile *profile)
{
	const char *metrics[PROFILE_MAX_METRICS];
	struct table table;

	for (unsigned int m = 0; m < profile->metric_count; m++)
		metrics[m] = profile->metrics[m].name;
	report_member(report, "lost_records", cell_tally(profile->quality.lost_records));
	report_member(report, "records", cell_tally(profile->quality.records));
	report_member(report, "calibrated", cell_flag(profile->calibrated));
	report_member(report, "metrics", cell_list(CELL_LIST, metrics, profile->metric_count));
	report_member(report, "metric", cell_text(metrics[profile->metric]));
	report_member(report, "cycles_source",
		      cell_if(profile_metric_find(profile, "cycles") >= 0,
			      cell_text(header_cycles_source(profile))));
	member_caveats(report, view, profile);
	if (profile->sampling.used)
		member_sampling(report, profile);

	table_begin(&table, report, "traces", TABLE_ASIDE);
	for (size_t i = 0; i < profile->source_count; i++)
		trace_row(&table, &profile->sources[i]);
	table_end(&table);
	if (profile->has_values)
		member_left_out(report, profile);

	member_sums(report, profile, false);
	member_sums(report, profile, true);
}

void header_members(const struct view *view, const struct view_job *job)
{
	members_of(job->report, view, job->profile);
	if (job->baseline) {
		report_enter(job->report, "baseline");
		members_of(job->report, view, job->baseline);
		report_leave(job->report);
	}
	report_member(job->report, "view", cell_text(view->name));
	report_member(job->report, "version", cell_text(LPROF_VERSION));
	if (view->lead)
		view->lead(job);
}
