// SPDX-License-Identifier: GPL-2.0-only
/* The flat view with --by: one row for each function and value of an argument, or of its result. */
#include "profile/observer.h"
#include "view/columns.h"
#include "view/groups.h"
#include "view/rank.h"
#include "view/spread.h"
#include "view/view.h"

#define MOST_ROWS (1U << 18) /* further values of a function share the key KEY_OTHERS */

enum keys_sort {
	BY_TOTAL,
	BY_SELF,
	BY_CALLS,
	BY_WALL,
	BY_KEY,
	BY_SPREAD, /* and the three after it */
};

static const char *const keys_sorts[] = {
	"total", "self", "calls", "wall", "key", "mean", "p50", "p99", "max", NULL,
};

struct row {
	const struct profile_function *function;
	const char *key;
	struct spread totals; /* of the complete calls */
	struct profile_stats stats;
	struct profile_cost cost[]; /* by metric */
};

struct rows {
	const struct view_job *job;
	struct groups groups;
};

static struct row *row_of(struct rows *rows, const struct profile_function *function,
			  const char *key)
{
	size_t bytes =
		sizeof(struct row) + rows->job->profile->metric_count * sizeof(struct profile_cost);
	char both[KEY_TEXT_BYTES + 16];
	struct row *row;

	snprintf(both, sizeof(both), "%u %s", function->id, key);
	if (rows->groups.by_name.map.len >= MOST_ROWS &&
	    !strmap_find(&rows->groups.by_name, both)) {
		key = KEY_OTHERS;
		snprintf(both, sizeof(both), "%u %s", function->id, key);
	}
	row = groups_named(&rows->groups, both, bytes);
	if (row && !row->key) {
		row->function = function;
		row->key = arena_strdup(&rows->groups.arena, key);
		row->stats.cost = row->cost;
	}
	return row && row->key ? row : NULL;
}

static int rows_add(void *context, const struct observed_call *call)
{
	struct rows *rows = context;
	const struct profile *profile = rows->job->profile;
	char key[KEY_TEXT_BYTES];
	struct row *row;

	if (!call->selected || call->function->kind == PROFILE_FUNCTION_ROOT)
		return 0;
	row = row_of(rows, call->function,
		     call->values && values_key(call->values, &rows->job->replay.by, key) ?
			     key :
			     "[none]");
	if (!row ||
	    (call->complete && !spread_add(&row->totals, call->cost[profile->metric].total)))
		return VIEW_NO_MEMORY;
	row->stats.calls += call->complete;
	row->stats.incomplete += !call->complete;
	row->stats.invalid |= call->invalid;
	row->stats.wall_ns = sum_of(row->stats.wall_ns, call->wall_ns);
	profile_off_cpu_add(&row->stats.off, &call->off);
	for (unsigned int m = 0; m < profile->metric_count; m++) {
		cost_add_self(&row->cost[m], &call->cost[m]);
		cost_add_total(&row->cost[m], &call->cost[m]);
	}
	return 0;
}

static double row_value(const struct view_job *job, const struct row *row)
{
	const double values[] = {
		[BY_TOTAL] = (double)row->cost[job->profile->metric].total,
		[BY_SELF] = (double)row->cost[job->profile->metric].self,
		[BY_CALLS] = (double)row->stats.calls,
		[BY_WALL] = (double)row->stats.wall_ns,
		[BY_KEY] = -strtod(row->key, NULL),
	};
	unsigned int sort = job->options.sort;

	return sort < BY_SPREAD ? values[sort] : spread_value(&row->totals, sort - BY_SPREAD);
}

static void keys_row(struct table *table, const struct view_job *job, const struct row *row)
{
	static const unsigned int needs[] = { NEED_HIGH, NEED_LOW, NEED_HIGH, NEED_LOW };
	const struct profile *profile = job->profile;

	columns_function(table, row->function);
	table_data(table, "key", cell_text(row->key));
	columns_stats(table, profile, &row->stats);
	table_show(table, "total%", NEED_MEDIUM, cell_share(profile, row->cost, COST_TOTAL));
	columns_cost(table, profile, row->cost, COST_TOTAL, NEED_ALWAYS);
	columns_cost(table, profile, row->cost, COST_SELF,
		     job->options.sort == BY_SELF ? NEED_ALWAYS : NEED_MEDIUM);
	table_show(table, "calls", NEED_ALWAYS, cell_calls(&row->stats));
	table_show(table, "incomplete", NEED_LEAST | NEED_IF_ANY,
		   cell_if(row->stats.incomplete, cell_tally(row->stats.incomplete)));
	for (enum spread_part part = 0; part < SPREAD_PARTS; part++) {
		struct cell cell = cell_if(row->totals.count,
					   cell_estimate(profile, profile->metric,
							 spread_value(&row->totals, part), 0));

		table_data(table, spread_names[part], cell);
		table_show_of(table, spread_names[part], columns_unit(profile),
			      job->options.sort == BY_SPREAD + part ? NEED_ALWAYS : needs[part],
			      cell);
	}
	if (job->options.sort == BY_WALL)
		table_show(table, "wall", NEED_ALWAYS, cell_ns(row->stats.wall_ns));
	columns_off_cpu(table, profile, &row->stats.off, NULL);
	columns_counters(table, profile, row->cost, COST_TOTAL);
	table_show(table, job->replay.by.name, NEED_ALWAYS, cell_text(row->key));
	table_show(table, "function", NEED_ALWAYS, cell_text(function_label(row->function).text));
	table_end_row(table);
}

static int keys_table(struct view_job *job, const struct rows *rows, struct error *err)
{
	rank_vec ranks = { 0 };
	struct table table;

	map_for_each(entry, &rows->groups.by_name.map) {
		if (rank_add(&ranks, entry->value.pointer, row_value(job, entry->value.pointer),
			     entry->string, err))
			return -1;
	}
	rank_sort(&ranks);
	table_begin(&table, job->report, "functions", TABLE_NAMED);
	for (size_t i = 0; i < view_limit(job, ranks.len); i++)
		keys_row(&table, job, ranks.data[i].row);
	table_end(&table);
	view_remark_limit(job, ranks.len, "rows");
	vec_free(&ranks);
	return 0;
}

static int keys_print(struct view_job *job, struct error *err)
{
	struct rows rows = { .job = job };
	const struct profile_observer observer = { .context = &rows, .completed = rows_add };
	int status = view_observe(job, &observer, false, err) ?: keys_table(job, &rows, err);

	map_for_each(entry, &rows.groups.by_name.map) {
		if (entry->value.pointer)
			spread_release(&((struct row *)entry->value.pointer)->totals);
	}
	groups_free(&rows.groups);
	return status;
}

const struct view view_flat_keys = {
	.name = "flat",
	.flags = VIEW_TOP | VIEW_BY | VIEW_HOOKED_CALLS | VIEW_SUMS_ONLY,
	.sorts = keys_sorts,
	.groups = PROFILE_GROUPS_CALLS,
	.terminal_top = 30,
	.print = keys_print,
};
