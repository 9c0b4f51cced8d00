// SPDX-License-Identifier: GPL-2.0-only
/* The diff view: which functions account for the change between two sets of traces. */
#include <math.h>
#include <string.h>

#include "view/columns.h"
#include "view/gate.h"
#include "view/rank.h"

enum diff_sort {
	BY_COST,
	BY_IMPACT,
	BY_CHANGE,
	BY_PERCENT,
	BY_SELF,
	BY_NAME,
};

static const char *const diff_sorts[] = {
	[BY_COST] = "cost",
	[BY_IMPACT] = "impact",
	[BY_CHANGE] = "change",
	[BY_PERCENT] = "percent",
	[BY_SELF] = "self",
	[BY_NAME] = "name",
	NULL,
};

/* The self of one call, on average. */
struct per_call {
	bool known;
	double self, uncertainty;
};

static struct per_call per_call_of(const struct view_job *job, const struct pair *pair, int side)
{
	const struct profile_function *function = pair->function[side];
	const struct profile_cost *cost;
	double frames;

	if (!function || !profile_timed_calls(&function->stats))
		return (struct per_call){ 0 };
	cost = &function->stats.cost[job->comparison->runs[side].profile->metric];
	frames = (double)function->stats.calls + (double)function->stats.incomplete;
	return (struct per_call){ true, (double)cost->self / frames,
				  (double)cost->self_uncertainty / frames };
}

/* What may be noise goes below all that is not, and keeps its order there. */
static double below_the_rest(double key)
{
	return -1 / (1 + fabs(key));
}

static double change_key(const struct view_job *job, const struct change *change)
{
	const struct difference *judged = &change->judged, *cost = &change->cost;
	double calls = change->calls.side[AFTER].value ?: change->calls.side[BEFORE].value;
	bool per_call = job->options.statistic <= STATISTIC_P99;
	double key = judged->change;

	switch (job->options.sort) {
	case BY_COST:
		/* A change sinks as it comes from twice its uncertainty down to that. */
		key = fmin(fabs(cost->change), 2 * (fabs(cost->change) - cost->uncertainty));
		return cost->significant ? key : below_the_rest(cost->change);
	case BY_SELF:
		return calls * fabs(per_call_of(job, change->pair, AFTER).self -
				    per_call_of(job, change->pair, BEFORE).self);
	case BY_NAME:
		return 0;
	case BY_IMPACT:
		key *= per_call ? calls : 1;
		break;
	case BY_PERCENT:
		key = judged->compared ? judged->percent : 0;
		break;
	default:
		break;
	}
	return judged->compared && !judged->significant ? below_the_rest(key) : fabs(key);
}

static const char *change_verdict(const struct view_job *job, const struct change *change)
{
	const struct pair *pair = change->pair;

	if (comparison_is_move(job->comparison, pair))
		return "moved";
	if (!pair->match && change->calls.side[pair->function[AFTER] ? BEFORE : AFTER].runs)
		return pair->function[AFTER] ? "new" : "gone";
	if (!change->judged.compared || change->unsure)
		return "unknown";
	if (!change->judged.significant)
		return "same";
	return change->judged.change > 0 ? "worse" : "better";
}

/* A verdict on one call is no explanation for a row that is at the top for its number of calls. */
static const char *shown_verdict(const struct view_job *job, const struct change *change)
{
	const struct difference *cost = &change->cost, *calls = &change->calls;
	double by_calls = cost->side[BEFORE].value * calls->percent / 100;

	if (change->fails)
		return "FAILS";
	if (change->judged.change <= 0 &&
	    comparison_hidden_slowdown(job->comparison, change->pair) > 1)
		return "waits";
	if (job->options.statistic <= STATISTIC_P99 && calls->compared && cost->significant &&
	    by_calls / cost->change > 0.5)
		return calls->change > 0 ? "busier" : "rarer";
	return change_verdict(job, change);
}

/* A call may well cost a fraction of a cache miss, and a run have a fraction of a call. */
static struct cell cell_fine(struct cell cell, double value)
{
	if (cell.kind != CELL_NS && fabs(value) < 100 && value != rint(value)) {
		cell.kind = CELL_REAL;
		cell.real = value;
	}
	return cell;
}

static struct cell cell_judged(const struct view_job *job, double value)
{
	const struct profile *profile = job->profile;

	return cell_fine(job->options.statistic == STATISTIC_CALLS ?
				 cell_rounded(CELL_COUNT, value) :
				 cell_estimate(profile, profile->metric, value, 0),
			 value);
}

static void data_if(struct table *table, const char *key, bool known, double value)
{
	table_data(table, key, cell_if(known, cell_real(value)));
}

static bool has_value(const struct change *change, int side)
{
	return change->pair->function[side] && change->judged.side[side].runs;
}

/* A rare function has a fraction of a call in the mean run. */
static struct cell cell_mean_calls(double calls)
{
	return calls < 10 ? cell_fine(cell_rounded(CELL_COUNT, calls), calls) :
			    cell_rounded(CELL_COUNT, calls);
}

/* Whole for a single run, as a program that reads it may expect. */
static struct cell cell_run_calls(const struct change *change, int side)
{
	const struct measure *calls = &change->calls.side[side];

	return cell_if(calls->runs, calls->value == rint(calls->value) ?
					    cell_rounded(CELL_COUNT, calls->value) :
					    cell_real(calls->value));
}

static void diff_data(struct table *table, const struct view_job *job, const struct change *change)
{
	static const char *const matches[] = {
		[MATCH_NAME] = "name",
		[MATCH_BASE_NAME] = "base name",
		[MATCH_PLACE] = "place",
	};
	const struct difference *judged = &change->judged, *cost = &change->cost;
	const struct pair *pair = change->pair;
	struct per_call before = per_call_of(job, pair, BEFORE);
	struct per_call after = per_call_of(job, pair, AFTER);

	columns_function(table, pair_function(pair));
	data_if(table, "before", has_value(change, BEFORE), judged->side[BEFORE].value);
	data_if(table, "after", has_value(change, AFTER), judged->side[AFTER].value);
	data_if(table, "change", judged->compared, judged->change);
	data_if(table, "uncertainty", judged->compared, judged->uncertainty);
	data_if(table, "percent", judged->compared, judged->percent);
	data_if(table, "self_before", before.known, before.self);
	data_if(table, "self_after", after.known, after.self);
	data_if(table, "self_change", before.known && after.known, after.self - before.self);
	table_data(table, "calls_before", cell_run_calls(change, BEFORE));
	table_data(table, "calls_after", cell_run_calls(change, AFTER));
	table_data(table, "significant", cell_flag(judged->significant));
	table_data(table, "fails", cell_flag(change->fails));
	table_data(table, "verdict", cell_text(change_verdict(job, change)));
	data_if(table, "cost_before", true, cost->side[BEFORE].value - pair->moved);
	data_if(table, "cost_after", true, cost->side[AFTER].value);
	data_if(table, "moved", true, pair->moved);
	data_if(table, "cost_change", true, cost->change);
	data_if(table, "cost_uncertainty", true, cost->uncertainty);
	table_data(table, "match", cell_text(matches[pair->match]));
	table_data(table, "name_before",
		   cell_text(pair->function[BEFORE] ? pair->function[BEFORE]->name : NULL));
	table_data(table, "host",
		   cell_text(comparison_is_move(job->comparison, pair) ?
				     pair_function(pair->host)->name :
				     NULL));
}

static void show_cost(struct table *table, const struct view_job *job, const struct change *change)
{
	const struct profile *profile = job->profile;
	const struct difference *cost = &change->cost;
	struct cell amount = cell_change(profile, cost->change, cost->uncertainty);
	struct cell share = cell_percent(cost->change, job->comparison->tree.root->total[BEFORE]);

	share.with_sign = true;
	share.unresolved = amount.unresolved;
	table_show_of(table, "of", "all", NEED_ALWAYS, share);
	table_show_of(table, "self", "change", NEED_ALWAYS, amount);
	table_show(table, "+/-", NEED_LOW | NEED_IF_ANY,
		   cell_estimate(profile, profile->metric, cost->uncertainty, 0));
	table_show(table, "moved", NEED_LOW | NEED_IF_ANY,
		   cell_blank_unless(change->pair->moved,
				     cell_change(profile, change->pair->moved, 0)));
}

static struct cell cell_relative(const struct difference *difference)
{
	struct cell cell = cell_if(difference->compared, cell_percent(difference->percent, 100));

	cell.with_sign = true;
	cell.unresolved = difference->change && !difference->significant;
	return cell;
}

static void show_calls(struct table *table, const struct difference *calls)
{
	for (int side = 0; side < SIDES; side++)
		table_show_of(table, "calls", side == BEFORE ? "before" : "after",
			      NEED_MEDIUM | (side == BEFORE ? NEED_WITH_NEXT : 0),
			      cell_if(calls->side[side].runs,
				      cell_mean_calls(calls->side[side].value)));
	table_show_of(table, "calls", "change", NEED_HIGH, cell_relative(calls));
}

static void diff_show(struct table *table, const struct view_job *job, const struct change *change)
{
	const char *statistic = statistic_names[job->options.statistic];
	const struct difference *judged = &change->judged;
	struct per_call before = per_call_of(job, change->pair, BEFORE);
	struct per_call after = per_call_of(job, change->pair, AFTER);

	show_cost(table, job, change);
	table_show_of(table, statistic, "before", NEED_MEDIUM | NEED_WITH_NEXT,
		      cell_if(has_value(change, BEFORE),
			      cell_judged(job, judged->side[BEFORE].value)));
	table_show_of(table, statistic, "after", NEED_MEDIUM,
		      cell_if(has_value(change, AFTER),
			      cell_judged(job, judged->side[AFTER].value)));
	table_show_of(table, statistic, "+/-", NEED_LEAST | NEED_IF_ANY,
		      cell_if(judged->compared, cell_judged(job, judged->uncertainty)));
	table_show_of(table, statistic, "change", NEED_ALWAYS, cell_relative(judged));
	if (job->options.sort == BY_SELF)
		table_show_of(table, "self", "a call", NEED_ALWAYS,
			      cell_if(before.known && after.known,
				      cell_change(job->profile, after.self - before.self,
						  hypot(before.uncertainty, after.uncertainty))));
	if (job->options.statistic != STATISTIC_CALLS)
		show_calls(table, &change->calls);
	table_show(table, "verdict", NEED_ALWAYS, cell_text(shown_verdict(job, change)));
	table_show(table, "function", NEED_ALWAYS,
		   cell_text(comparison_label(job->comparison, change->pair).text));
}

static bool is_root(const struct change *change)
{
	return pair_function(change->pair)->kind == PROFILE_FUNCTION_ROOT;
}

static bool is_listed(const struct view_job *job, const struct pair *pair)
{
	for (int side = 0; side < SIDES; side++) {
		const struct profile_function *function = pair->function[side];

		if (function &&
		    (view_lists_unless_user(job, function) || view_lists_root(job, function)))
			return true;
	}
	return false;
}

static int diff_gather(change_vec *changes, const struct view_job *job, struct error *err)
{
	vec_for_each(pair, &job->comparison->pairs.list) {
		if (is_listed(job, pair) && !vec_add(changes, change_of(job, pair)))
			return error_no_memory(err);
	}
	return 0;
}

/* Text has the roots among the functions, so that its rows add up. Other formats keep them apart. */
static int diff_table(struct view_job *job, const change_vec *changes, bool roots,
		      struct error *err)
{
	bool text = job->report->format == REPORT_TEXT;
	rank_vec ranks = { 0 };
	struct table table;

	vec_for_each(change, changes) {
		const struct profile_function *function = pair_function(change->pair);

		if (text ? roots || (is_root(change) && !change->cost.change) :
			   is_root(change) != roots)
			continue;
		if (rank_add(&ranks, change, change_key(job, change), function->name, err))
			return -1;
		vec_last(&ranks)->last = view_sets_aside(job, function);
	}
	rank_sort(&ranks);
	table_begin(&table, job->report, roots ? "roots" : "functions",
		    roots ? TABLE_ASIDE : TABLE_NAMED);
	for (size_t i = 0; i < (roots ? ranks.len : view_limit(job, ranks.len)); i++) {
		if (text)
			diff_show(&table, job, ranks.data[i].row);
		else
			diff_data(&table, job, ranks.data[i].row);
		table_end_row(&table);
	}
	table_end(&table);
	view_remark_limit(job, ranks.len, "functions");
	vec_free(&ranks);
	return 0;
}

/* A call that now sleeps can even look better on the CPU, and so pass the gate. */
static void diff_remark_waiting(struct view_job *job, const change_vec *changes)
{
	const struct pair *worst = NULL;
	char others[64] = "";
	double most = 1;
	size_t count = 0;

	vec_for_each(change, changes) {
		double slowdown = comparison_hidden_slowdown(job->comparison, change->pair);

		count += slowdown > 1;
		if (slowdown > most) {
			most = slowdown;
			worst = change->pair;
		}
	}
	report_member(job->report, "waiting_longer", cell_tally(count));
	if (count > 1)
		TEXT_ADD(others, ", and %zu more at least twice as long", count - 1);
	if (worst)
		report_remark(
			job->report, NULL,
			"This compares time on the CPU, but with its waiting %s takes %.1f times as long as before%s. --metric latency compares and gates that.",
			function_label(pair_function(worst)).text, most, others);
}

static int diff_print(struct view_job *job, struct error *err)
{
	static const char *const legends[] = {
		[STATISTIC_MEAN] = "mean is of one call, with its callees",
		[STATISTIC_P99] = "p99 is of one call, with its callees",
		[STATISTIC_TOTAL] = "total adds the callees",
		[STATISTIC_CALLS] = "calls are of a run",
	};
	change_vec changes = { 0 };
	int status = diff_gather(&changes, job, err);
	struct gate gate;

	report_member(job->report, "statistic", cell_text(statistic_names[job->options.statistic]));
	if (!status) {
		gate = gate_judge(job, &changes);
		status = diff_table(job, &changes, false, err) ?:
								 diff_table(job, &changes, true, err);
	}
	if (!status) {
		report_remark(job->report, NULL, "%s; %s.",
			      job->replay.selection.function_count && !job->replay.selection.focus ?
				      "Self is of a run" :
				      "The self changes add up to the overall one",
			      legends[job->options.statistic]);
		view_remark_set_aside(job);
		diff_remark_waiting(job, &changes);
		gate_report(job, &gate);
	}
	vec_free(&changes);
	return status;
}

const struct view view_diff = {
	.name = "diff",
	.summary = "the functions that explain a change: BEFORE AFTER",
	.flags = VIEW_TOP | VIEW_GATE | VIEW_COMPARES,
	.sorts = diff_sorts,
	.terminal_top = 30,
	.lead = change_print_overall,
	.print = diff_print,
};
