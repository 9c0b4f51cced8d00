// SPDX-License-Identifier: GPL-2.0-only
/* The waits view: which call paths wait, for how long, and who wakes them. */
#include <inttypes.h>
#include <string.h>

#include "view/columns.h"
#include "view/groups.h"
#include "view/rank.h"
#include "view/view.h"
#include "view/waits/naming.h"

#define MOST_ROWS (1U << 18) /* further waits share one, named [others] */

enum waits_sort {
	BY_WAIT,
	BY_BLOCKED,
	BY_RUNNABLE,
	BY_COUNT,
	BY_MAX,
};

static const char *const waits_sorts[] = {
	[BY_WAIT] = "wait",   [BY_BLOCKED] = "blocked", [BY_RUNNABLE] = "runnable",
	[BY_COUNT] = "count", [BY_MAX] = "max",		NULL,
};

/* The waits of tasks of one name, on one path, that one waker ended from one path. */
struct row {
	const char *comm, *waker;
	const struct backtrace *path, *waker_path;
	bool open, idle;
	uint64_t count;
	int64_t max_ns;
	struct profile_off_cpu off;
};

struct waits {
	const struct view_job *job;
	struct groups rows; /* by their exact backtraces, which is quick */
	struct groups shown; /* by what the report shows of those */
};

static struct row *row_of(struct groups *rows, const struct wait_facts *wait)
{
	static const struct wait_facts others = { .end = WAIT_UNKNOWN, .waiter.comm = "[others]" };
	const struct backtrace *path = wait->waiter.backtrace, *waker_path = wait->waker.backtrace;
	char key[2 * SAFE_COMM_BYTES + 64];
	struct row *row;

	snprintf(key, sizeof(key), "%s\n%s\n%" PRIx32 " %" PRIx32 " %" PRIx32 " %d",
		 wait->waiter.comm, naming_waker(wait), backtrace_id(path),
		 backtrace_id(waker_path), wait->sleep_flags, wait->open);
	if (wait != &others && rows->by_name.map.len >= MOST_ROWS &&
	    !strmap_find(&rows->by_name, key))
		return row_of(rows, &others);
	row = groups_named(rows, key, sizeof(*row));
	if (!row || row->count)
		return row;
	*row = (struct row){
		.comm = arena_strdup(&rows->arena, wait->waiter.comm),
		.waker = arena_strdup(&rows->arena, naming_waker(wait)),
		.path = path,
		.waker_path = waker_path,
		.open = wait->open,
		.idle = wait->end != WAIT_PREEMPTED && !wait->first &&
			naming_is_idle(wait->waiter.comm, path, wait->sleep_flags),
	};
	return row->comm && row->waker ? row : NULL;
}

static int waits_add(void *context, const struct observed_wait *wait)
{
	const struct backtrace *path = wait->facts->waiter.backtrace;
	struct waits *waits = context;
	struct row *row;

	if (!wait->facts->selected || !wait->facts->traced ||
	    (waits->job->replay.selection.function_count && !(path && path->inside)))
		return 0;
	row = row_of(&waits->rows, wait->facts);
	if (!row)
		return VIEW_NO_MEMORY;
	row->count++;
	row->max_ns = MAX(row->max_ns, off_cpu_total(&wait->off));
	profile_off_cpu_add(&row->off, &wait->off);
	return 0;
}

/* Rows that would look alike become one. Text shows only the site of a waker's path. */
static bool waits_merge(struct waits *waits, const struct row *row)
{
	const struct backtrace *wake_site = naming_wake_site(row->waker_path);
	uint32_t waker_id = backtrace_id(row->waker_path);
	char key[2 * SAFE_COMM_BYTES + 64];
	struct row *sum;

	if (waits->job->report->format == REPORT_TEXT)
		waker_id = wake_site ? wake_site->function->id + 1 : 0;
	snprintf(key, sizeof(key), "%s\n%s\n%" PRIx32 " %" PRIx32 " %d %d", row->comm, row->waker,
		 backtrace_id(naming_without_scheduler(row->path)), waker_id, row->idle, row->open);
	sum = groups_named(&waits->shown, key, sizeof(*sum));
	if (!sum)
		return false;
	if (!sum->count) {
		*sum = *row;
		return true;
	}
	sum->count += row->count;
	sum->max_ns = MAX(sum->max_ns, row->max_ns);
	profile_off_cpu_add(&sum->off, &row->off);
	return true;
}

static enum waits_sort waits_order(const struct view_job *job)
{
	enum wait_column metric = job->profile->metrics[job->profile->metric].wait;

	if (job->options.sort != BY_WAIT)
		return job->options.sort;
	if (metric == WAIT_COLUMN_BLOCKED)
		return BY_BLOCKED;
	return metric == WAIT_COLUMN_RUNNABLE ? BY_RUNNABLE : BY_WAIT;
}

/* Nobody is kept waiting by an idle sleep, but only by its runnable part. */
static double row_key(const struct row *row, enum waits_sort by)
{
	double blocked = (double)off_cpu_blocked(&row->off),
	       runnable = (double)row->off.runnable_ns;
	const double keys[] = {
		[BY_WAIT] = blocked + runnable, [BY_BLOCKED] = blocked,
		[BY_RUNNABLE] = runnable,	[BY_COUNT] = (double)row->count,
		[BY_MAX] = (double)row->max_ns,
	};

	if (!row->idle || by == BY_RUNNABLE)
		return keys[by];
	return (by == BY_WAIT ? runnable : 0) - 1 / (2 + MAX(keys[by], 0));
}

static void waits_row(struct table *table, const struct profile *profile, const struct row *row)
{
	const struct backtrace *site = naming_wait_site(row->path);
	const char *primitive = naming_primitive(row->path);
	const char *wake_site = naming_innermost(naming_wake_site(row->waker_path));
	const char *mark = row->open ? (row->idle ? "idle, open" : "open") : "idle";
	bool split = profile->has_wakeups, text = table_is_text(table);
	struct path_room room;

	table_data(table, "comm", cell_text(row->comm));
	table_data(table, "function", cell_text(naming_innermost(site)));
	table_data(table, "primitive", cell_text(primitive));
	columns_off_cpu_data(table, profile, &row->off, true);
	if (split) {
		table_show(table, "blocked", NEED_ALWAYS, cell_ns(off_cpu_blocked(&row->off)));
		table_show(table, "runnable", NEED_ALWAYS, cell_ns(row->off.runnable_ns));
		table_show(table, "behind lprof", NEED_LEAST | NEED_IF_ANY,
			   cell_if(row->off.reader_ns, cell_ns(row->off.reader_ns)));
	} else {
		table_show(table, "off-CPU", NEED_ALWAYS, cell_ns(off_cpu_total(&row->off)));
	}
	table_put(table, "count", "times", NEED_HIGH, cell_tally(row->count));
	table_put(table, "max_ns", "max", NEED_LOW, cell_ns(row->max_ns));
	table_data(table, "idle", cell_flag(row->idle));
	table_data(table, "open", cell_flag(row->open));
	table_show(table, "", NEED_ALWAYS | NEED_IF_ANY,
		   cell_blank_unless(row->idle || row->open, cell_text(mark)));
	table_show(table, "task", NEED_ALWAYS, cell_text(row->comm));
	if (profile->has_user_stacks)
		table_put(table, "user_function", "user function", NEED_HIGH | NEED_IF_ANY,
			  cell_text(naming_innermost(naming_user_site(row->path))));
	table_put(table, "waker", "woken by", NEED_ALWAYS, cell_text(row->waker));
	table_put(table, "waker_function", "from", NEED_MEDIUM | NEED_IF_ANY, cell_text(wake_site));
	table_data(table, "waker_path", naming_path(&room, row->waker_path));
	table_show(table, "through", NEED_LOW | NEED_IF_ANY, cell_text(primitive));
	table_put(table, "path", "waits in", NEED_ALWAYS,
		  text && !site ?
			  cell_text("(no hooked caller)") :
			  naming_path(&room, text ? site : naming_without_scheduler(row->path)));
	table_end_row(table);
}

static void waits_remark(struct view_job *job, const rank_vec *ranks)
{
	bool idle = false, open = false;

	for (size_t i = 0; i < view_limit(job, ranks->len); i++) {
		const struct row *row = ranks->data[i].row;

		idle |= row->idle;
		open |= row->open;
	}
	if (!ranks->len)
		report_remark(job->report, NULL, "No traced task waited.");
	if (idle)
		report_remark(
			job->report, NULL,
			"idle: a sleep for lack of work, which is ranked by its runnable time alone.");
	if (open)
		report_remark(job->report, NULL, "open: it had not ended at the stop.");
	if (job->profile->sampling.budget)
		report_remark(
			job->report, NULL,
			"Waits have no call paths under --budget, but their times are exact.");
	view_remark_limit(job, ranks->len, "rows");
}

static int waits_rank(rank_vec *ranks, struct waits *waits, struct view_job *job, struct error *err)
{
	const struct profile_observer observer = { .context = waits, .waited = waits_add };

	if (job->profile->sampling.budget && job->replay.selection.function_count)
		return error_set(
			err,
			"waits have no call paths under --budget, so --function cannot select any; use --comm or --pid");
	if (view_observe(job, &observer, false, err))
		return -1;
	map_for_each(entry, &waits->rows.by_name.map) {
		if (!waits_merge(waits, entry->value.pointer))
			return error_no_memory(err);
	}
	map_for_each(entry, &waits->shown.by_name.map) {
		if (rank_add(ranks, entry->value.pointer,
			     row_key(entry->value.pointer, waits_order(job)), entry->string, err))
			return -1;
	}
	rank_sort(ranks);
	return 0;
}

static int waits_print(struct view_job *job, struct error *err)
{
	struct waits waits = { .job = job };
	rank_vec ranks = { 0 };
	struct table table;
	int status = waits_rank(&ranks, &waits, job, err);

	if (!status) {
		table_begin(&table, job->report, "waits", 0);
		for (size_t i = 0; i < view_limit(job, ranks.len); i++)
			waits_row(&table, job->profile, ranks.data[i].row);
		table_end(&table);
		waits_remark(job, &ranks);
	}
	vec_free(&ranks);
	groups_free(&waits.shown);
	groups_free(&waits.rows);
	return status;
}

const struct view view_waits = {
	.name = "waits",
	.summary = "where tasks wait, for how long, and who wakes them",
	.flags = VIEW_WAITING | VIEW_TOP | VIEW_SUMS_ONLY,
	.sorts = waits_sorts,
	.terminal_top = 25,
	.print = waits_print,
};
