// SPDX-License-Identifier: GPL-2.0-only
/* The advice view: functions that are not worth their hooks, as a file for "lprofctl -n @FILE". */
#include <string.h>

#include "view/columns.h"
#include "view/groups.h"
#include "view/rank.h"
#include "view/view.h"

/* Anything else could be a pattern, a comment or a second word to lprofctl. */
#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_."

#define LANDMARK_PERCENT 5
#define DWARFED_TIMES 4

/* All that one line would unhook: a name stands for its clones and its namesakes too. */
struct family {
	const char *name;
	uint64_t calls;
	double total_ns, hook_ns;
	bool keep; /* one of them tells enough to be worth its hooks */
};

struct advice {
	struct groups families;
	uint64_t calls; /* of all functions */
	double hook_ns;
};

static uint64_t frames_of(const struct profile_function *function)
{
	return function->stats.calls + function->stats.incomplete;
}

/* Interrupts are told from the calls that they land on by these, so no filter removes them. */
static bool is_bracket(const char *name)
{
	return !strcmp(name, "irq_enter_rcu") || !strcmp(name, "irq_exit_rcu");
}

/*
 * A call that is shorter than its own hooks is mostly noise. But one that waits, or that adds up to
 * much of the profile, is what the user came to see, unless its hooks really dwarf it.
 */
static bool is_tiny(const struct profile *profile, const struct profile_function *function)
{
	double total = (double)function->stats.cost[0].total, hooks = (double)function->hook_ns;
	double whole = (double)profile->root->stats.cost[0].total;

	if (function->stats.off.sleeping_ns)
		return false;
	return total < (100 * total < LANDMARK_PERCENT * whole ? hooks : hooks / DWARFED_TIMES);
}

static bool advice_add(struct advice *advice, const struct view_job *job,
		       const struct profile_function *function)
{
	const char *name = groups_base_name(&advice->families, function->name);
	struct family *family = groups_named(&advice->families, name, sizeof(*family));

	if (!family)
		return false;
	family->name = name;
	family->calls += frames_of(function);
	family->total_ns += (double)function->stats.cost[0].total;
	family->hook_ns += (double)function->hook_ns;
	family->keep |= !view_lists(job, function) || !is_tiny(job->profile, function) ||
			is_bracket(name) || function->kind != PROFILE_FUNCTION_KERNEL || !*name ||
			name[strspn(name, NAME_CHARACTERS)];
	advice->calls += frames_of(function);
	advice->hook_ns += (double)function->hook_ns;
	return true;
}

static int advice_rank(struct advice *advice, const struct view_job *job, rank_vec *ranks,
		       struct error *err)
{
	const struct profile *profile = job->profile;

	for (size_t i = 0; i < profile->function_count; i++) {
		const struct profile_function *function = profile->functions[i];

		if (profile_is_kernels(function) && function->nodes &&
		    !(function->stats.basis & PROFILE_SAMPLED) &&
		    !advice_add(advice, job, function))
			return error_no_memory(err);
	}
	map_for_each(entry, &advice->families.by_name.map) {
		const struct family *family = entry->value.pointer;

		if (!family->keep &&
		    100 * family->hook_ns >= job->options.min_percent * advice->hook_ns &&
		    rank_add(ranks, family, family->hook_ns, family->name, err))
			return -1;
	}
	rank_sort(ranks);
	return 0;
}

static void advice_predict(struct view_job *job, const struct advice *advice, const rank_vec *ranks)
{
	size_t count = view_limit(job, ranks->len);
	struct cell saving, share;
	uint64_t calls = 0;
	double hook_ns = 0;

	for (size_t i = 0; i < count; i++) {
		const struct family *family = ranks->data[i].row;

		calls += family->calls;
		hook_ns += family->hook_ns;
	}
	saving = cell_rounded(CELL_NS, hook_ns);
	share = cell_percent(hook_ns, advice->hook_ns);
	report_member(job->report, "saved_calls", cell_tally(calls));
	report_member(job->report, "saved_ns", saving);
	report_member(job->report, "saved_percent", share);
	if (!count) {
		report_remark(job->report, "Advice",
			      job->profile->sampling.used ?
				      "none: it takes a full recording to tell" :
				      "none: no hot function is shorter than its hooks");
		return;
	}
	report_remark(
		job->report, "Advice",
		"save this as FILE and record again with lprofctl -n @FILE; the cost of these functions then counts for their callers");
	report_remark(job->report, "Saving", "%s of %s calls, and %s of hooks (%s of them all)",
		      cell_show(cell_tally(calls)).text, cell_show(cell_tally(advice->calls)).text,
		      cell_show(saving).text, cell_show(share).text);
}

/* In text, all but the names is behind a "#", the heading included. */
static void advice_row(struct table *table, const struct advice *advice,
		       const struct family *family)
{
	struct cell mean = cell_rounded(CELL_NS, family->total_ns / (double)MAX(family->calls, 1));

	mean.clamped = true;
	table_put(table, "name", "# function", NEED_ALWAYS, cell_text(family->name));
	table_show(table, "", NEED_ALWAYS, cell_text("#"));
	table_put(table, "calls", "calls", NEED_ALWAYS, cell_tally(family->calls));
	table_put(table, "mean_ns", "mean", NEED_MEDIUM, mean);
	table_put(table, "saved_ns", "saves", NEED_HIGH, cell_rounded(CELL_NS, family->hook_ns));
	table_put(table, "saved_percent", "of hooks", NEED_HIGH,
		  cell_percent(family->hook_ns, advice->hook_ns));
	table_end_row(table);
}

static int advice_print(struct view_job *job, struct error *err)
{
	struct advice advice = { 0 };
	rank_vec ranks = { 0 };
	struct table table;
	int status = advice_rank(&advice, job, &ranks, err);

	if (!status) {
		/* A name that was cut short would name nothing. */
		job->report->cut = false;
		advice_predict(job, &advice, &ranks);
		table_begin(&table, job->report, "functions", 0);
		for (size_t i = 0; i < view_limit(job, ranks.len); i++)
			advice_row(&table, &advice, ranks.data[i].row);
		table_end(&table);
		view_remark_limit(job, ranks.len, "functions");
	}
	vec_free(&ranks);
	groups_free(&advice.families);
	return status;
}

const struct view view_advice = {
	.name = "advice",
	.summary = "tiny, hot functions to leave out with lprofctl -n @FILE",
	.flags = VIEW_TOP | VIEW_MIN_PERCENT | VIEW_CALIBRATES,
	.min_percent = 0.1,
	.print = advice_print,
};
