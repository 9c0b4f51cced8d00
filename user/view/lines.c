// SPDX-License-Identifier: GPL-2.0-only
/* The lines view: the source lines that samples fell on, and the inlined functions around them. */
#include <string.h>

#include "debuginfo/hot.h"
#include "view/columns.h"
#include "view/groups.h"
#include "view/rank.h"
#include "view/source.h"

/* The samples in all copies of one inlined function within one real one. */
struct inlined {
	const struct profile_function *inside;
	const char *name;
	uint64_t samples, last_line; /* its id, from 1, so that a line counts once */
	double weight;
};

static void share_columns(struct table *table, const struct hot_lines *hot, double weight,
			  uint64_t samples)
{
	table_put(table, "percent", "share", NEED_ALWAYS, cell_percent(weight, hot->weight));
	table_put(table, "samples", "samples", NEED_LOW, cell_tally(samples));
}

/* The chain of calls, from the real function inwards. */
static void line_data(struct table *table, const struct hot_line *line, struct arena *arena)
{
	const char *names[MOST_INLINED], *sites[MOST_INLINED];
	unsigned int count = line->depth ? line->depth - 1 : 0;

	for (unsigned int i = 0; i < count; i++) {
		const struct source_line *caller = &line->lines[count - i];

		names[i] = caller[-1].function ?: "";
		sites[i] = arena_printf(arena, "%s:%u", caller->file, caller->line) ?: "";
	}
	table_data(table, "file", cell_text(line->depth ? line->lines->file : NULL));
	table_data(table, "line",
		   cell_if(line->depth, cell_id(line->depth ? line->lines->line : 0)));
	table_data(table, "inlined", cell_list(CELL_PATH, names, count));
	table_data(table, "inlined_at", cell_list(CELL_PATH, sites, count));
}

/* The function's own line goes first, since that is where its author would look. */
static void line_show(struct table *table, const struct hot_line *line)
{
	const struct source_line *own = line->depth ? &line->lines[line->depth - 1] : NULL;
	struct label what = function_label(line->function);

	if (line->depth > 1)
		TEXT_ADD(what.text, " %s %s:%u", line->depth > 2 ? ">>" : ">",
			 line->lines->function ?: "?", line->lines->line);
	table_show(table, "line", NEED_ALWAYS, cell_text(own ? source_spell(own).text : "-"));
	table_show(table, "function > inlined callee", NEED_ALWAYS, cell_text(what.text));
}

static void lines_table(struct view_job *job, const struct hot_lines *hot)
{
	struct arena arena = { 0 };
	struct table table;

	table_begin(&table, job->report, "lines", TABLE_NAMED);
	for (size_t i = 0; i < view_limit(job, hot->lines.len); i++) {
		const struct hot_line *line = hot->lines.data[i];

		columns_function(&table, line->function);
		share_columns(&table, hot, line->weight, line->samples);
		line_data(&table, line, &arena);
		line_show(&table, line);
		table_end_row(&table);
	}
	table_end(&table);
	arena_free(&arena);
	view_remark_limit(job, hot->lines.len, "lines");
}

static int inlined_gather(struct groups *groups, rank_vec *ranks, const struct hot_line *line,
			  struct error *err)
{
	for (unsigned int i = 0; i + 1 < line->depth; i++) {
		const char *name = line->lines[i].function ?: "?";
		struct label key = { "" };
		struct inlined *sum;

		TEXT_ADD(key.text, "%u %s", line->function->id, name);
		sum = groups_named(groups, key.text, sizeof(*sum));
		if (!sum)
			return error_no_memory(err);
		if (!sum->name && rank_add(ranks, sum, 0, name, err))
			return -1;
		if (sum->last_line != line->id + 1)
			*sum = (struct inlined){ line->function, name, sum->samples + line->samples,
						 line->id + 1, sum->weight + line->weight };
	}
	return 0;
}

static int inlined_table(struct view_job *job, const struct hot_lines *hot, struct error *err)
{
	struct groups groups = { 0 };
	rank_vec ranks = { 0 };
	struct table table;
	int status = 0;

	for (size_t i = 0; !status && i < hot->lines.len; i++)
		status = inlined_gather(&groups, &ranks, hot->lines.data[i], err);
	vec_for_each(rank, &ranks)
		rank->key = ((const struct inlined *)rank->row)->weight;
	rank_sort(&ranks);
	table_begin(&table, job->report, "inlined", TABLE_ASIDE | TABLE_NAMED);
	for (size_t i = 0; !status && i < view_limit(job, ranks.len); i++) {
		const struct inlined *sum = ranks.data[i].row;

		share_columns(&table, hot, sum->weight, sum->samples);
		table_put(&table, "name", "inlined function", NEED_ALWAYS, cell_text(sum->name));
		table_put(&table, "inside", "inside", NEED_ALWAYS,
			  cell_text(function_label(sum->inside).text));
		table_end_row(&table);
	}
	table_end(&table);
	view_remark_limit(job, ranks.len, "inlined functions");
	vec_free(&ranks);
	groups_free(&groups);
	return status;
}

/* User space has no lines here, and no part in the shares of the other views either. */
static uint64_t drop_user_space(struct hot_lines *hot)
{
	uint64_t dropped = 0;
	size_t kept = 0;

	vec_for_each(line, &hot->lines) {
		if (!hot_line_is_kernels(*line))
			dropped += (*line)->samples;
		else
			hot->lines.data[kept++] = *line;
	}
	hot->lines.len = kept;
	return dropped;
}

static int lines_print(struct view_job *job, struct error *err)
{
	struct hot_lines hot;
	uint64_t samples = 0, in_user = 0;
	int status = hot_lines_find(&hot, job->profile, job->debuginfo) ? 0 : error_no_memory(err);

	if (!status) {
		in_user = drop_user_space(&hot);
		vec_for_each(line, &hot.lines)
			samples += (*line)->samples;
		report_member(job->report, "samples", cell_tally(samples));
		report_member(job->report, "user_samples", cell_tally(in_user));
		lines_table(job, &hot);
		status = inlined_table(job, &hot, err);
	}
	if (!status && in_user)
		report_remark(job->report, NULL,
			      "Shares are of the kernel's %s samples; %s more were in user space.",
			      cell_show(cell_tally(samples)).text,
			      cell_show(cell_tally(in_user)).text);
	if (!status && samples)
		view_remark_blind_samples(job);
	else if (!status && !in_user)
		report_remark(job->report, NULL,
			      "There are no samples here; lprofctl --sample HZ records them.");
	hot_lines_release(&hot);
	return status;
}

const struct view view_lines = {
	.name = "lines",
	.summary = "hot source lines and inlined functions, from samples",
	.flags = VIEW_TOP | VIEW_SOURCE | VIEW_FOCUSES | VIEW_LINES | VIEW_SUMS_ONLY,
	.terminal_top = 20,
	.print = lines_print,
};
