// SPDX-License-Identifier: GPL-2.0-only
/* The events view: hits of trace events by call path or by key, and the markers. */
#include <string.h>

#include "profile/observer.h"
#include "view/columns.h"
#include "view/groups.h"
#include "view/rank.h"
#include "view/view.h"

/* Whether @metric, "SYSTEM:EVENT.FIELD" or "EVENT.FIELD", sums a field of "SYSTEM:EVENT". */
static bool metric_is_of(const struct profile_metric *metric, const char *event)
{
	const char *colon = strchr(event, ':');

	if (colon && !strchr(metric->name, ':'))
		event = colon + 1;
	return !strncmp(metric->name, event, strlen(event)) && metric->name[strlen(event)] == '.';
}

/* A path's hits of one event, or a key's, or those of all paths together. */
struct hits {
	const char *name, *key;
	uint64_t count;
	int64_t sums[PROFILE_MAX_METRICS];
};

static void hits_add(struct hits *hits, const struct profile *profile,
		     const struct profile_event *event)
{
	hits->name = event->name;
	hits->count += event->count;
	for (unsigned int m = 0; m < profile->metric_count; m++)
		hits->sums[m] = sum_of(hits->sums[m], event->node->stats.cost[m].self);
}

/* With a sum as the metric, its own event's rows come first, by that sum. */
static double hits_key(const struct hits *hits, const struct profile *profile)
{
	const struct profile_metric *metric = &profile->metrics[profile->metric];

	if (metric->kind != PROFILE_METRIC_SUM)
		return (double)hits->count;
	return metric_is_of(metric, hits->name) ? (double)hits->sums[profile->metric] :
						  -1 / (double)MAX(hits->count, 1);
}

static void hits_columns(struct table *table, const struct profile *profile,
			 const struct hits *hits)
{
	table_put(table, "count", "hits", NEED_ALWAYS, cell_tally(hits->count));
	for (unsigned int m = 0; m < profile->metric_count; m++) {
		const struct profile_metric *metric = &profile->metrics[m];
		struct cell sum =
			cell_if(metric_is_of(metric, hits->name), cell_count(hits->sums[m]));

		if (metric->kind != PROFILE_METRIC_SUM)
			continue;
		table_data_of(table, "sum", metric->name, sum);
		table_show(table,
			   strrchr(metric->name, '.') ? strrchr(metric->name, '.') + 1 : "sum",
			   NEED_ALWAYS, sum);
	}
	table_put(table, "event", "event", NEED_ALWAYS, cell_text(hits->name));
}

static int totals_gather(rank_vec *ranks, const struct profile *profile, struct groups *totals,
			 struct error *err)
{
	for (size_t i = 0; i < profile->event_count; i++) {
		struct hits *hits = groups_named(totals, profile->events[i].name, sizeof(*hits));

		if (!hits)
			return error_no_memory(err);
		hits_add(hits, profile, &profile->events[i]);
	}
	map_for_each(entry, &totals->by_name.map) {
		const struct hits *hits = entry->value.pointer;

		if (rank_add(ranks, hits, hits_key(hits, profile), hits->name, err))
			return -1;
	}
	rank_sort(ranks);
	return 0;
}

static int events_totals(struct view_job *job, struct error *err)
{
	struct groups totals = { 0 };
	rank_vec ranks = { 0 };
	struct table table;
	int status = totals_gather(&ranks, job->profile, &totals, err);

	table_begin(&table, job->report, "totals", TABLE_ASIDE);
	vec_for_each(rank, &ranks) {
		hits_columns(&table, job->profile, rank->row);
		table_end_row(&table);
	}
	table_end(&table);
	vec_free(&ranks);
	groups_free(&totals);
	return status;
}

static int events_paths(struct view_job *job, struct error *err)
{
	const struct profile *profile = job->profile;
	rank_vec ranks = { 0 };
	struct table table;

	for (size_t i = 0; i < profile->event_count; i++) {
		struct hits hits = { 0 };

		hits_add(&hits, profile, &profile->events[i]);
		if (rank_add(&ranks, &profile->events[i], hits_key(&hits, profile), hits.name, err))
			return -1;
	}
	rank_sort(&ranks);
	table_begin(&table, job->report, "events", TABLE_INDENTED);
	for (size_t i = 0; i < view_limit(job, ranks.len); i++) {
		const struct profile_event *event = ranks.data[i].row;
		struct hits hits = { 0 };

		hits_add(&hits, profile, event);
		hits_columns(&table, profile, &hits);
		columns_path(&table, event->node, 0);
		table_end_row(&table);
	}
	table_end(&table);
	view_remark_limit(job, ranks.len, "call paths");
	vec_free(&ranks);
	return 0;
}

struct keyed {
	const struct profile *profile;
	struct groups rows;
};

static int keyed_add(void *context, const struct observed_event *event)
{
	struct keyed *keyed = context;
	const struct profile *profile = keyed->profile;
	unsigned int sum = 0;
	struct hits *hits;
	char both[2048];

	if (!event->key)
		return 0;
	snprintf(both, sizeof(both), "%p %s", (const void *)event->key, event->name);
	hits = groups_named(&keyed->rows, both, sizeof(*hits));
	if (hits && !hits->count++)
		hits->name = arena_strdup(&keyed->rows.arena, event->name);
	if (!hits || !hits->name)
		return VIEW_NO_MEMORY;
	hits->key = event->key;
	for (unsigned int m = 0; m < profile->metric_count; m++) {
		if (profile->metrics[m].kind == PROFILE_METRIC_SUM)
			hits->sums[m] = sum_of(hits->sums[m],
					       (int64_t)field_number(event->hit->event->sums[sum++],
								     event->hit->data));
	}
	return 0;
}

static int keyed_table(struct view_job *job, struct keyed *keyed, struct error *err)
{
	rank_vec ranks = { 0 };
	struct table table;

	map_for_each(entry, &keyed->rows.by_name.map) {
		const struct hits *hits = entry->value.pointer;

		if (rank_add(&ranks, hits, hits_key(hits, job->profile),
			     arena_printf(&keyed->rows.arena, "%s %s", hits->name, hits->key) ?: "",
			     err))
			return -1;
	}
	rank_sort(&ranks);
	table_begin(&table, job->report, "events", TABLE_INDENTED);
	for (size_t i = 0; i < view_limit(job, ranks.len); i++) {
		const struct hits *hits = ranks.data[i].row;

		hits_columns(&table, job->profile, hits);
		table_put(&table, "key", job->replay.by.name, NEED_ALWAYS, cell_text(hits->key));
		table_end_row(&table);
	}
	table_end(&table);
	view_remark_limit(job, ranks.len, "keys");
	vec_free(&ranks);
	return 0;
}

static int events_keys(struct view_job *job, struct error *err)
{
	struct keyed keyed = { .profile = job->profile };
	const struct profile_observer observer = { .context = &keyed, .event = keyed_add };
	int status = view_observe(job, &observer, false, err) ?: keyed_table(job, &keyed, err);

	groups_free(&keyed.rows);
	return status;
}

static void events_marks(struct view_job *job)
{
	const struct profile *profile = job->profile;
	struct table table;

	table_begin(&table, job->report, "marks", TABLE_ASIDE);
	for (size_t i = 0; i < view_limit(job, profile->mark_count); i++) {
		const struct profile_mark *mark = &profile->marks[i];

		columns_trace(&table, profile, mark->trace);
		table_put(&table, "time_ns", "time", NEED_ALWAYS,
			  cell_number(CELL_INSTANT, mark->time_ns));
		table_put(&table, "text", "marker", NEED_ALWAYS, cell_text(mark->text));
		table_end_row(&table);
	}
	table_end(&table);
	view_remark_limit(job, profile->mark_count, "markers");
}

static int events_print(struct view_job *job, struct error *err)
{
	if (events_totals(job, err) || (job->replay.groups ? events_keys : events_paths)(job, err))
		return -1;
	events_marks(job);
	if (!job->profile->event_count)
		report_remark(job->report, NULL, VIEW_NO_EVENTS);
	return 0;
}

const struct view view_events = {
	.name = "events",
	.summary = "trace events by call path or --by a field, and markers",
	.flags = VIEW_TOP | VIEW_FOCUSES | VIEW_BY,
	.groups = PROFILE_GROUPS_EVENTS,
	.terminal_top = 30,
	.print = events_print,
};
