// SPDX-License-Identifier: GPL-2.0-only
/* The samples view: where the samples fell, and what code without a hook costs its callers. */
#include "trace/reader.h"
#include "view/columns.h"
#include "view/groups.h"
#include "view/rank.h"
#include "view/source.h"

/* Samples in one function's code, and under one hooked function unless that is NULL. */
struct tally {
	const struct profile_function *code, *under;
	uint64_t count;
};

struct tallies {
	struct groups pairs;
	uint64_t count;
};

static uint64_t pair_key(const struct profile_function *code, const struct profile_function *under)
{
	return (uint64_t)(code ? code->id + 1 : 0) << 32 | (under ? under->id + 1 : 0);
}

static bool tally_add(struct tallies *tallies, const struct profile_function *code,
		      const struct profile_function *under, uint64_t count)
{
	struct tally *tally =
		groups_numbered(&tallies->pairs, pair_key(code, under), sizeof(*tally));

	if (!tally)
		return false;
	*tally = (struct tally){ code, under, tally->count + count };
	return true;
}

/* Counts by code, by hooked function, and by both where they differ. */
static bool tallies_fill(struct tallies *tallies, const struct profile *profile)
{
	for (size_t i = 0; i < profile->sample_count; i++) {
		const struct profile_sample *sample = &profile->samples[i];
		const struct profile_function *under = sample->node->function;

		tallies->count += sample->count;
		if (!tally_add(tallies, sample->function, NULL, sample->count))
			return false;
		if (!profile_is_kernels(under))
			continue;
		if (!tally_add(tallies, NULL, under, sample->count))
			return false;
		if (sample->function != under &&
		    !tally_add(tallies, sample->function, under, sample->count))
			return false;
	}
	return true;
}

static void flat_row(struct table *table, const struct view_job *job, const struct tallies *tallies,
		     const struct tally *tally)
{
	columns_function(table, tally->code);
	columns_user(table, job->profile, profile_is_user(tally->code));
	table_put(table, "percent", "share", NEED_ALWAYS,
		  cell_percent((double)tally->count, (double)tallies->count));
	table_put(table, "samples", "samples", NEED_ALWAYS, cell_tally(tally->count));
	source_data(table, job, tally->code);
	source_show(table, job, tally->code);
	table_show(table, "function", NEED_ALWAYS, cell_text(function_label(tally->code).text));
}

static void inside_row(struct table *table, const struct profile *profile,
		       const struct tallies *tallies, const struct tally *tally)
{
	const struct tally *all =
		map_find(&tallies->pairs.by_number, pair_key(NULL, tally->under))->pointer;
	const struct profile_cost *cost = &tally->under->stats.cost[profile->metric];
	double part = (double)tally->count / (double)MAX(all->count, 1);
	struct cell estimate = cell_estimate(profile, profile->metric, part * (double)cost->self,
					     part * (double)cost->self_uncertainty);

	columns_function(table, tally->code);
	table_data(table, "inside", cell_text(function_label(tally->under).text));
	table_put(table, "samples", "samples", NEED_ALWAYS, cell_tally(tally->count));
	table_put(table, "percent_of_self", "of self", NEED_ALWAYS, cell_percent(part, 1));
	table_data(table, "estimate", estimate);
	table_show_of(table, "about", columns_unit(profile), NEED_HIGH, estimate);
	table_show(table, "code without a hook", NEED_ALWAYS,
		   cell_text(function_label(tally->code).text));
	table_show(table, "inside", NEED_ALWAYS, cell_text(function_label(tally->under).text));
}

static int samples_table(struct view_job *job, const struct tallies *tallies, bool inside,
			 struct error *err)
{
	rank_vec ranks = { 0 };
	struct table table;

	map_for_each(entry, &tallies->pairs.by_number) {
		const struct tally *tally = entry->value.pointer;

		if (tally->code && !!tally->under == inside &&
		    rank_add(&ranks, tally, (double)tally->count, tally->code->name, err))
			return -1;
	}
	rank_sort(&ranks);
	table_begin(&table, job->report, inside ? "unhooked" : "functions",
		    TABLE_NAMED | (inside ? TABLE_ASIDE : 0));
	for (size_t i = 0; i < view_limit(job, ranks.len); i++) {
		if (inside)
			inside_row(&table, job->profile, tallies, ranks.data[i].row);
		else
			flat_row(&table, job, tallies, ranks.data[i].row);
		table_end_row(&table);
	}
	table_end(&table);
	view_remark_limit(job, ranks.len, inside ? "pairs" : "functions");
	vec_free(&ranks);
	return 0;
}

static void samples_remark(struct view_job *job, const struct tallies *tallies)
{
	const struct quality *quality = &job->profile->quality;
	const struct trace_info *info = &job->traces[0]->info;
	char rate[32] = "at a changing rate";

	if (!info->budget)
		snprintf(rate, sizeof(rate), "at %u Hz", info->sample_hz);
	report_member(job->report, "samples", cell_tally(tallies->count));
	if (!quality->samples) {
		report_remark(job->report, NULL,
			      "There are no samples here; lprofctl --sample HZ records them.");
		return;
	}
	report_remark(job->report, "Samples", "%s of %s %s%s%s; %s hit the tracer",
		      cell_show(cell_tally(tallies->count)).text,
		      cell_show(cell_tally(quality->samples)).text, rate,
		      *info->sample_event ? " of " : "", info->sample_event,
		      cell_show(cell_tally(quality->tracer_samples)).text);
}

static int samples_print(struct view_job *job, struct error *err)
{
	struct tallies tallies = { 0 };
	int status = tallies_fill(&tallies, job->profile) ? 0 : error_no_memory(err);

	if (!status) {
		samples_remark(job, &tallies);
		status = samples_table(job, &tallies, false, err);
	}
	if (!status)
		status = samples_table(job, &tallies, true, err);
	if (!status)
		view_remark_blind_samples(job);
	groups_free(&tallies.pairs);
	return status;
}

const struct view view_samples = {
	.name = "samples",
	.summary = "a sampled profile, and the code that has no hook",
	.flags = VIEW_TOP | VIEW_SOURCE | VIEW_FOCUSES,
	.terminal_top = 20,
	.print = samples_print,
};
