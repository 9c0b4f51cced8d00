// SPDX-License-Identifier: GPL-2.0-only
/* The table of options, and what each does to a request. */
#include "lprof-post/options.h"

#include <string.h>

#include "base/parse.h"
#include "base/suggest.h"
#include "base/text.h"
#include "replay/filter.h"
#include "view/change.h"

#define MOST_WIDTH 10000
#define MOST_OVERHEAD_NS 1e9

const char *const report_formats[] = {
	[REPORT_TEXT] = "text",
	[REPORT_CSV] = "csv",
	[REPORT_JSON] = "json",
	NULL,
};

/* Defines take_NAME(), an option_take_fn whose body sees the context as a struct request. */
#define TAKE(name)                                                                             \
	static int apply_##name(struct request *request, const char *text, struct error *err); \
	static int take_##name(void *context, const char *text, struct error *err)             \
	{                                                                                      \
		return apply_##name(context, text, err);                                       \
	}                                                                                      \
	static int apply_##name(struct request *request, const char *text, struct error *err)

/* For an option that only stores something, and so cannot fail. */
#define TAKE_SIMPLY(name, member, value)                                   \
	TAKE(name)                                                         \
	{                                                                  \
		(void)text, (void)err;                                     \
		request->member = (value);                                 \
		return request->action == ACTION_REPORT ? 0 : OPTION_STOP; \
	}

TAKE_SIMPLY(help, action, ACTION_HELP)
TAKE_SIMPLY(version, action, ACTION_VERSION)
TAKE_SIMPLY(output, output, text)
TAKE_SIMPLY(sort, sort, text)
TAKE_SIMPLY(calibrate, replay.calibrate, true)
TAKE_SIMPLY(samples, replay.samples, true)
TAKE_SIMPLY(metric, replay.metric, text)
TAKE_SIMPLY(source, view_options.source, true)
TAKE_SIMPLY(vmlinux, view_options.debuginfo.vmlinux, text)
TAKE_SIMPLY(focus, replay.selection.focus, true)
TAKE_SIMPLY(failed, replay.selection.failed, true)
TAKE_SIMPLY(from_mark, replay.selection.from_mark, text)
TAKE_SIMPLY(until_mark, replay.selection.until_mark, text)

static int unknown(const char *what, struct suggest *near, struct error *err)
{
	return error_usage(err, "there is no %s '%s'%s", what, near->wanted,
			   near->count ? suggest_text(near) : "; --help lists them");
}

TAKE(view)
{
	struct suggest near = { .wanted = text };

	request->view = view_find(text);
	if (request->view)
		return 0;
	if (export_format_find(text))
		return error_usage(err, "'%s' is a format; use --format %s", text, text);
	for (const struct view *const *view = views; *view; view++)
		suggest_offer(&near, (*view)->name);
	return unknown("view", &near, err);
}

TAKE(format)
{
	struct suggest near = { .wanted = text };

	request->export = export_format_find(text);
	if (request->export)
		return 0;
	for (request->format = 0; report_formats[request->format]; request->format++) {
		if (!strcmp(report_formats[request->format], text))
			return 0;
		suggest_offer(&near, report_formats[request->format]);
	}
	for (const struct export_format *const *format = export_formats; *format; format++)
		suggest_offer(&near, (*format)->name);
	return unknown("format", &near, err);
}

static int parse_unsigned(const char *text, unsigned int most, unsigned int *value,
			  struct error *err)
{
	uint64_t number;

	if (parse_number(text, 0, most, &number, err))
		return -1;
	*value = (unsigned int)number;
	return 0;
}

TAKE(width)
{
	request->width_given = true;
	return parse_unsigned(text, MOST_WIDTH, &request->width, err);
}

TAKE(top)
{
	uint64_t top;

	if (parse_number(text, 0, SIZE_MAX, &top, err))
		return -1;
	request->view_options.top = top;
	request->top_given = true;
	return 0;
}

TAKE(depth)
{
	return parse_unsigned(text, PROFILE_MAX_DEPTH, &request->view_options.depth, err);
}

TAKE(min_percent)
{
	if (parse_percent(text, &request->view_options.min_percent, err))
		return -1;
	if (request->view_options.min_percent > 100)
		return error_usage(err, "'%s' is more than 100 percent", text);
	return 0;
}

TAKE(fail_above)
{
	return parse_percent(text, &request->view_options.fail_above, err);
}

/* Copies the start of a list, up to a comma, and steps over it. *list is NULL after the last. */
static const char *list_next(const char **list, char *item, size_t room)
{
	size_t length = strcspn(*list, ",");

	text_copy(item, MIN(room, length + 1), *list);
	*list = (*list)[length] ? *list + length + 1 : NULL;
	return item;
}

/* A bare number keeps its fraction of a nanosecond, which matters over millions of calls. */
static int parse_overhead(const char *text, double *ns, struct error *err)
{
	uint64_t whole;

	if (parse_real(text, ns, err)) {
		if (parse_duration(text, 1, &whole, err))
			return -1;
		*ns = (double)whole;
	}
	if (*ns > MOST_OVERHEAD_NS)
		return error_usage(err, "'%s' is more than a second a call", text);
	return 0;
}

TAKE(overhead)
{
	char inner[64];

	if (!strchr(text, ','))
		return error_usage(err, "'%s' is not INNER,OUTER, such as 40,110", text);
	request->replay.overhead_given = request->replay.calibrate = true;
	if (parse_overhead(list_next(&text, inner, sizeof(inner)), &request->replay.inner_ns, err))
		return -1;
	return parse_overhead(text, &request->replay.outer_ns, err);
}

static int add_word(word_vec *words, const char *text, struct error *err)
{
	return vec_add(words, text) ? 0 : error_no_memory(err);
}

TAKE(sum)
{
	vec_for_each(sum, &request->sums)
		if (!strcmp(*sum, text))
			return 0;
	if (request->sums.len == PROFILE_MAX_SUMS)
		return error_usage(err, "at most %d fields can be summed at once",
				   PROFILE_MAX_SUMS);
	return add_word(&request->sums, text, err);
}

TAKE(function)
{
	return add_word(&request->functions, text, err);
}

TAKE(before)
{
	return add_word(&request->before, text, err);
}

TAKE(after)
{
	return add_word(&request->after, text, err);
}

TAKE(statistic)
{
	for (enum statistic each = 0; statistic_names[each]; each++) {
		request->view_options.statistic = each;
		if (!strcmp(statistic_names[each], text))
			return 0;
	}
	return error_usage(err, "there is no statistic '%s'; choose mean, p99, total or calls",
			   text);
}

TAKE(debuginfo)
{
	return add_word(&request->debug_paths, text, err);
}

TAKE(comm)
{
	return add_word(&request->comms, text, err);
}

static int add_pids(u32_vec *pids, const char *text, struct error *err)
{
	while (text) {
		unsigned int pid;
		char item[64];

		if (parse_unsigned(list_next(&text, item, sizeof(item)), INT32_MAX, &pid, err))
			return -1;
		if (!vec_add(pids, pid))
			return error_no_memory(err);
	}
	return 0;
}

TAKE(pid)
{
	return add_pids(&request->pids, text, err);
}

TAKE(ns_pid)
{
	return add_pids(&request->ns_pids, text, err);
}

/* A trace has paths from the hierarchy's root, wherever that was mounted. */
TAKE(cgroup)
{
	static const char *const mounts[] = { "/sys/fs/cgroup/unified", "/sys/fs/cgroup" };
	char *path;

	for (size_t i = 0; i < ARRAY_SIZE(mounts); i++) {
		if (filter_cgroup_is_under(text, mounts[i])) {
			text += strlen(mounts[i]);
			break;
		}
	}
	path = arena_printf(&request->arena, "/%s", text + strspn(text, "/"));
	path = path ? text_sanitize_copy(&request->arena, path) : NULL;
	if (!path)
		return error_no_memory(err);
	while (path[1] && text_ends_with(path, "/"))
		path[strlen(path) - 1] = '\0';
	return add_word(&request->cgroups, path, err);
}

/* An event may be spelt as for lprofctl -t, with commas between its parentheses. */
TAKE(span)
{
	struct profile_selection *selection = &request->replay.selection;
	const char *comma = text;

	if (selection->span_begin)
		return error_usage(err,
				   "a report has one kind of span; globs can name several events");
	for (int depth = 0; *comma && (*comma != ',' || depth); comma++)
		depth += !!strchr("(<", *comma) - !!strchr(")>", *comma);
	if (comma == text || !*comma || !comma[1])
		return error_usage(err, "'%s' is not BEGIN,END, two events with a comma between",
				   text);
	selection->span_begin = arena_strndup(&request->arena, text, comma - text);
	selection->span_end = comma + 1;
	return selection->span_begin ? 0 : error_no_memory(err);
}

TAKE(key)
{
	if (*request->replay.selection.key.name)
		return error_usage(err, "only one key can select; a glob can match several values");
	return key_rule_parse(&request->replay.selection.key, text, true, err);
}

TAKE(by)
{
	if (*request->replay.by.name)
		return error_usage(err, "rows can be grouped by only one field");
	return key_rule_parse(&request->replay.by, text, false, err);
}

TAKE(cpu)
{
	return parse_cpus(text, &request->cpus, err);
}

static int parse_instant(const char *text, int64_t *instant, struct error *err)
{
	uint64_t ns;

	if (parse_duration(text, NS_PER_SECOND, &ns, err))
		return -1;
	*instant = (int64_t)MIN(ns, INT64_MAX);
	return 0;
}

TAKE(from)
{
	return parse_instant(text, &request->replay.selection.from_ns, err);
}

TAKE(until)
{
	if (parse_instant(text, &request->replay.selection.until_ns, err))
		return -1;
	if (!request->replay.selection.until_ns)
		return error_usage(err, "nothing comes before the start of the trace");
	return 0;
}

const struct option_spec option_specs[] = {
	{ .help = "Values" },
	{ "calibrate", 'c', 0, NULL, "subtract the tracer's overhead", take_calibrate },
	{ "overhead", 0, 0, "INNER,OUTER", "subtract these ns a call instead; for imports",
	  take_overhead },
	{ "samples", 0, 0, NULL, "take call paths and self from the sampled stacks", take_samples },
	{ "metric", 'm', 0, "NAME", "ns, cycles, a counter, latency, blocked, runnable",
	  take_metric },
	{ "sum", 0, 0, "EVENT.FIELD", "make an event's field the metric (*)", take_sum },

	{ .help = "Selection" },
	{ "function", 'f', 0, "GLOB", "these functions; also syscall:NAME, :mod:NAME (*)",
	  take_function },
	{ "focus", 0, 0, NULL, "keep just their calls, with all that they call", take_focus },
	{ "pid", 'p', 0, "PID,...", "these threads or processes (*)", take_pid },
	{ "comm", 0, 0, "GLOB", "tasks of this name (*)", take_comm },
	{ "cgroup", 0, 0, "PATH", "tasks while they are in or below this cgroup (*)", take_cgroup },
	{ "ns-pid", 0, 0, "PID,...", "as --pid, in each task's own PID namespace (*)",
	  take_ns_pid },
	{ "span", 0, 0, "BEGIN,END", "each task between these two events", take_span },
	{ "key", 0, 0, "FIELD=GLOB", "only the spans, or else calls, with this value", take_key },
	{ "failed", 0, 0, NULL, "only the calls that return an error", take_failed },
	{ "cpu", 'C', 0, "CPUS", "these CPUs, such as 0,2-5 (*)", take_cpu },
	{ "from", 0, 0, "TIME", "from this long after the start: 1.5s, 20ms", take_from },
	{ "until", 0, 0, "TIME", "until this long after the start", take_until },
	{ "from-mark", 0, 0, "TEXT", "from this marker of lprofctl mark", take_from_mark },
	{ "until-mark", 0, 0, "TEXT", "until this marker", take_until_mark },

	{ .help = "Comparison" },
	{ "before", 0, VIEW_COMPARES, "TRACE", "a run of the older side (*)", take_before },
	{ "after", 0, VIEW_COMPARES, "TRACE", "a run of the newer side (*)", take_after },
	{ "statistic", 0, VIEW_GATE, "NAME", "judge by mean (default), p99, total or calls",
	  take_statistic },
	{ "fail-above", 0, VIEW_GATE, "PERCENT", "exit with 1 if that rose this much in a function",
	  take_fail_above },

	{ .help = "Source lines" },
	{ "source", 0, VIEW_SOURCE, NULL, "show each function's file and line", take_source },
	{ "vmlinux", 0, VIEW_SOURCE, "FILE", "the traced kernel, with its DWARF", take_vmlinux },
	{ "debuginfo", 0, VIEW_SOURCE, "PATH", "a module with DWARF, or a directory to search (*)",
	  take_debuginfo },

	{ .help = "Output" },
	{ "view", 'v', 0, "VIEW", "what to report (default: flat)", take_view },
	{ "format", 'F', 0, "FORMAT", "how to write it (default: text)", take_format },
	{ "output", 'o', 0, "FILE", "write to FILE, whole or not at all", take_output },
	{ "by", 0, VIEW_BY, "FIELD", "flat, tasks, events, spans: a row for each value", take_by },
	{ "sort", 's', 0, "KEY", "order the rows; the keys are below", take_sort },
	{ "top", 'n', VIEW_TOP, "N", "only the first N rows; 0 for all", take_top },
	{ "min-percent", 0, VIEW_MIN_PERCENT, "PERCENT",
	  "tree, slowest, advice: leave out what is smaller", take_min_percent },
	{ "depth", 0, VIEW_DEPTH, "N", "tree, slowest: only N levels of calls", take_depth },
	{ "width", 'w', 0, "COLUMNS", "fit text to this; 0 for no limit", take_width },
	{ "help", 'h', 0, NULL, "show this help", take_help },
	{ "version", 'V', 0, NULL, "show the version", take_version },
	{ 0 },
};
