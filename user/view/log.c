// SPDX-License-Identifier: GPL-2.0-only
/* The log view: every hit of an event, and every marker, in the order of time. */
#include <string.h>

#include "view/columns.h"
#include "view/view.h"
#include "view/waits/naming.h"

/* The replay has the CPUs only roughly in step, so half of so many entries wait to be sorted. */
#define MOST_WAITING 16384

struct entry {
	struct observed_task task;
	uint32_t trace, cpu;
	int64_t time_ns;
	uint64_t arrival;
	const struct backtrace *path;
	const char *event; /* NULL for a marker */
	char text[]; /* and after it, the event's name */
};

struct log {
	const struct view_job *job;
	struct table table;
	VEC(struct entry *) waiting;
	uint64_t arrivals;
};

static int entry_compare(const void *left, const void *right)
{
	const struct entry *a = *(void *const *)left, *b = *(void *const *)right;

	if (a->trace != b->trace)
		return COMPARE(a->trace, b->trace);
	return COMPARE(a->time_ns, b->time_ns) ?: COMPARE(a->arrival, b->arrival);
}

static void log_row(struct log *log, const struct entry *entry)
{
	struct table *table = &log->table;
	bool in_kernel = entry->path && !(entry->path->function->traits & TRAIT_USER);
	struct path_room room;

	columns_trace(table, log->job->profile, entry->trace);
	table_put(table, "time_ns", "time", NEED_ALWAYS, cell_number(CELL_INSTANT, entry->time_ns));
	table->blanking = !entry->event;
	table_put(table, "cpu", "CPU", NEED_MEDIUM, cell_id(entry->cpu));
	columns_task(table, entry->task.comm, entry->task.pid, entry->task.tgid);
	table_show(table, "PID", NEED_HIGH, cell_id(entry->task.pid));
	table_show(table, "task", NEED_MEDIUM, cell_text(entry->task.comm));
	table_show(table, "in", NEED_LOW | NEED_IF_ANY,
		   cell_text(in_kernel ? naming_innermost(entry->path) : NULL));
	if (log->job->profile->has_user_stacks)
		table_show(table, "from", NEED_LOW | NEED_IF_ANY,
			   cell_text(naming_innermost(naming_user_site(entry->path))));
	table_data(table, "path", naming_path(&room, entry->path));
	table->blanking = false;
	table_put(table, "event", "event", NEED_ALWAYS, cell_text(entry->event ?: "[marker]"));
	table_put(table, "text", "fields", NEED_ALWAYS, cell_text(entry->text));
	table_end_row(table);
}

static bool log_has_enough(struct log *log)
{
	size_t top = log->job->options.top;

	return report_failed(log->job->report) || (top && log->table.rows == top);
}

/* Writes all but the latest @kept entries. */
static void log_flush(struct log *log, size_t kept)
{
	size_t count = log->waiting.len - kept;
	struct entry **entries = log->waiting.data;

	vec_sort(&log->waiting, entry_compare);
	for (size_t i = 0; i < count; i++) {
		if (!log_has_enough(log))
			log_row(log, entries[i]);
		free(entries[i]);
	}
	if (kept)
		memmove(entries, entries + count, kept * sizeof(*entries));
	log->waiting.len = kept;
}

static int log_add(struct log *log, const struct entry *like, const char *text)
{
	struct entry *entry = malloc(sizeof(*entry) + strlen(text) + strlen(like->event ?: "") + 2);
	char *name;

	if (!entry || !vec_add(&log->waiting, entry)) {
		free(entry);
		return VIEW_NO_MEMORY;
	}
	*entry = *like;
	entry->arrival = log->arrivals++;
	name = stpcpy(entry->text, text) + 1;
	if (like->event)
		entry->event = memcpy(name, like->event, strlen(like->event) + 1);
	if (log->waiting.len == MOST_WAITING)
		log_flush(log, MOST_WAITING / 2);
	return log_has_enough(log) ? VIEW_ENOUGH : 0;
}

static int log_event(void *context, const struct observed_event *event)
{
	const struct entry entry = {
		.task = *event->at.task,
		.trace = event->at.trace,
		.cpu = event->at.cpu,
		.time_ns = event->at.time_ns,
		.path = event->backtrace,
		.event = event->name,
	};
	char text[EVENT_TEXT_BYTES];

	return log_add(context, &entry, event_describe(event->hit, text));
}

static int log_mark(void *context, const struct profile_mark *mark)
{
	return log_add(context, &(struct entry){ .trace = mark->trace, .time_ns = mark->time_ns },
		       mark->text);
}

static int log_print(struct view_job *job, struct error *err)
{
	struct log log = { .job = job };
	const struct profile_observer observer = {
		.context = &log,
		.paths = true,
		.event = log_event,
		.mark = log_mark,
	};
	int status;

	table_begin(&log.table, job->report, "log", TABLE_STREAMED | TABLE_INDENTED);
	status = view_observe(job, &observer, true, err);
	/* The paths have gone with a replay that did not reach its end. */
	for (; !job->observed && log.waiting.len; log.waiting.len--)
		free(*vec_last(&log.waiting));
	log_flush(&log, 0);
	table_end(&log.table);
	vec_free(&log.waiting);
	if (!status && !job->profile->event_count)
		report_remark(job->report, NULL, VIEW_NO_EVENTS);
	return status;
}

const struct view view_log = {
	.name = "log",
	.summary = "every event and marker, in the order of time",
	.flags = VIEW_TOP | VIEW_FOCUSES | VIEW_SUMS_ONLY,
	.print = log_print,
};
