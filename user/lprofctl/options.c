// SPDX-License-Identifier: GPL-2.0-only
/* Parses the options of "start" and "record". */
#include "lprofctl/options.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "base/human.h"
#include "base/option.h"
#include "base/parse.h"
#include "base/text.h"
#include "device/device.h"
#include "lprofctl/conflicts.h"
#include "probes/events.h"

#define LEAST_EVERY_NS (NS_PER_SECOND / 100)
#define LEAST_BUDGET 0.001
#define MOST_BUDGET 1000

/* A copy to cut up, so that ps goes on showing the command line. */
static char *copy_value(struct options *options, const char *text, struct error *err)
{
	char *copy = arena_strdup(&options->arena, text);

	if (!copy)
		error_no_memory(err);
	return copy;
}

/* Splits @text at its commas. A path may hold commas, so what follows one is left whole. */
static int add_names(struct options *options, name_vec *names, const char *text, struct error *err)
{
	char *list = copy_value(options, text, err);

	if (!list)
		return -1;
	while (list) {
		bool whole = list[0] == '@' || events_is_whole(list);
		const char *name = strsep(&list, whole ? "" : ",");

		if (!*name)
			return error_usage(err, "a name is empty; remove the stray comma");
		if (!vec_add(names, name))
			return error_no_memory(err);
	}
	return 0;
}

static int parse_count(const char *text, uint32_t most, uint32_t *count, struct error *err)
{
	uint64_t value;

	if (parse_number(text, 1, most, &value, err))
		return -1;
	*count = value;
	return 0;
}

static int parse_bytes(const char *text, uint64_t least, uint64_t most, uint64_t *bytes,
		       struct error *err)
{
	if (parse_size(text, bytes, err))
		return -1;
	if (*bytes < least)
		return error_usage(err, "'%s' is too small; give at least %s", text,
				   human_bytes(least).text);
	if (*bytes > most)
		return error_usage(err, "'%s' is too large; give at most %s", text,
				   human_bytes(most).text);
	return 0;
}

static int parse_time(const char *text, uint64_t bare_ns, uint64_t *ns, struct error *err)
{
	if (parse_duration(text, bare_ns, ns, err))
		return -1;
	return *ns ? 0 : error_usage(err, "'%s' is no time at all; give a longer one", text);
}

static int take_output(void *context, const char *text, struct error *err)
{
	struct options *options = context;

	options->output = text;
	return strcmp(text, "-") ? 0 : error_usage(err, "name a file or a FIFO, not '-'");
}

static int take_counters(void *context, const char *text, struct error *err)
{
	struct options *options = context;

	return add_names(options, &options->request.counters, text, err);
}

static int take_filter(void *context, const char *text, struct error *err)
{
	struct options *options = context;

	return add_names(options, &options->request.only, text, err);
}

static int take_exclude(void *context, const char *text, struct error *err)
{
	struct options *options = context;

	return add_names(options, &options->request.except, text, err);
}

static int take_graph(void *context, const char *text, struct error *err)
{
	struct options *options = context;

	return add_names(options, &options->request.roots, text, err);
}

static int take_depth(void *context, const char *text, struct error *err)
{
	struct options *options = context;

	return parse_count(text, LPROF_MAX_DEPTH, &options->request.depth, err);
}

static int take_no_wakeups(void *context, const char *text, struct error *err)
{
	struct options *options = context;

	(void)text, (void)err;
	options->request.no_wakeups = true;
	return 0;
}

static int take_wakeups(void *context, const char *text, struct error *err)
{
	struct options *options = context;

	(void)text, (void)err;
	options->request.wakeups = true;
	return 0;
}

static int take_no_calls(void *context, const char *text, struct error *err)
{
	struct options *options = context;

	(void)text, (void)err;
	options->request.no_calls = true;
	return 0;
}

static int take_hook(void *context, const char *text, struct error *err)
{
	static const char *const hooks[] = { "fgraph", "trampoline" };
	struct options *options = context;

	for (size_t i = 0; i < ARRAY_SIZE(hooks); i++) {
		options->request.hook = hooks[i];
		if (!strcasecmp(text, hooks[i]))
			return 0;
	}
	return error_usage(err, "'%s' is not a hook; choose fgraph or trampoline", text);
}

static int take_retval(void *context, const char *text, struct error *err)
{
	struct options *options = context;

	(void)text, (void)err;
	options->request.retval = true;
	return 0;
}

static int take_arguments(void *context, const char *text, struct error *err)
{
	struct options *options = context;

	return add_names(options, &options->request.arguments, text, err);
}

static int take_user_stacks(void *context, const char *text, struct error *err)
{
	struct options *options = context;

	(void)text, (void)err;
	options->request.user_stacks = true;
	return 0;
}

static int take_cgroup(void *context, const char *text, struct error *err)
{
	struct options *options = context;

	if (options->request.cgroup)
		return error_usage(err, "give it once; the cgroups below it are followed too");
	options->request.cgroup = text;
	return 0;
}

static int take_all(void *context, const char *text, struct error *err)
{
	struct options *options = context;

	(void)text, (void)err;
	options->all = true;
	return 0;
}

static int take_pids(void *context, const char *text, struct error *err)
{
	struct options *options = context;
	u32_vec *pids = &options->request.pids;
	char *list = copy_value(options, text, err);

	if (!list)
		return -1;
	while (list) {
		uint32_t pid;

		if (parse_count(strsep(&list, ","), INT_MAX, &pid, err))
			return -1;
		if (pids->len == LPROF_MAX_PIDS)
			return error_usage(err, "more than %d processes", LPROF_MAX_PIDS);
		if (!vec_add(pids, pid))
			return error_no_memory(err);
	}
	return 0;
}

static int take_cpus(void *context, const char *text, struct error *err)
{
	struct options *options = context;

	return parse_cpus(text, &options->request.cpus, err);
}

static int take_tracepoint(void *context, const char *text, struct error *err)
{
	struct options *options = context;

	return add_names(options, &options->request.events, text, err);
}

static int take_sample(void *context, const char *text, struct error *err)
{
	struct options *options = context;
	char *rest = copy_value(options, text, err);
	const char *rate = strsep(&rest, ":");

	if (!rate)
		return -1;
	options->request.sample_counter = rest;
	return parse_count(rate, LPROF_MAX_SAMPLE_HZ, &options->request.sample_hz, err);
}

static int take_budget(void *context, const char *text, struct error *err)
{
	struct options *options = context;
	double *budget = &options->request.budget;

	if (parse_percent(text, budget, err))
		return -1;
	if (*budget < LEAST_BUDGET)
		return error_usage(err, "'%s' leaves no room for a single sample; give at least %g",
				   text, LEAST_BUDGET);
	if (*budget > MOST_BUDGET)
		return error_usage(err, "'%s' is more than %d; for that, leave --budget out", text,
				   MOST_BUDGET);
	return 0;
}

static int take_buffer(void *context, const char *text, struct error *err)
{
	struct options *options = context;

	return parse_bytes(text, LPROF_MIN_BUFFER_BYTES, LPROF_MAX_BUFFER_BYTES,
			   &options->request.buffer_bytes, err);
}

static int take_mode(void *context, const char *text, struct error *err)
{
	struct options *options = context;

	options->mode_given = true;
	for (uint32_t mode = LPROF_MODE_STREAM; mode <= LPROF_MODE_RING; mode++) {
		options->request.mode = mode;
		if (!strcasecmp(text, device_mode_name(mode)))
			return 0;
	}
	return error_usage(err, "'%s' is not a mode; choose stream, fill or ring", text);
}

static int take_trigger(void *context, const char *text, struct error *err)
{
	struct options *options = context;
	struct request *request = &options->request;
	char *function = copy_value(options, text, err), *colon;

	if (!function)
		return -1;
	if (request->trigger)
		return error_usage(err, "give it once; a glob may match up to %d functions",
				   LPROF_MAX_TRIGGERS);
	colon = strrchr(function, ':');
	if (!colon || colon == function)
		return error_usage(err, "'%s' is not FUNCTION:TIME, such as vfs_read:10ms", text);
	*colon = '\0';
	request->trigger = function;
	return parse_time(colon + 1, 0, &request->trigger_ns, err);
}

static int take_repeat(void *context, const char *text, struct error *err)
{
	struct options *options = context;

	return parse_count(text, INT_MAX, &options->request.repeat, err);
}

static int take_duration(void *context, const char *text, struct error *err)
{
	struct options *options = context;

	return parse_time(text, NS_PER_SECOND, &options->request.duration_ns, err);
}

static int take_max_size(void *context, const char *text, struct error *err)
{
	struct options *options = context;

	return parse_bytes(text, LPROF_BLOCK_BYTES, UINT64_MAX, &options->max_bytes, err);
}

static int take_every(void *context, const char *text, struct error *err)
{
	struct options *options = context;

	if (parse_time(text, NS_PER_SECOND, &options->every_ns, err))
		return -1;
	if (options->every_ns < LEAST_EVERY_NS)
		return error_usage(err, "'%s' is too short; give at least 10ms", text);
	return 0;
}

static int take_keep(void *context, const char *text, struct error *err)
{
	struct options *options = context;

	return parse_count(text, INT_MAX, &options->keep, err);
}

static int take_then(void *context, const char *text, struct error *err)
{
	struct options *options = context;

	if (options->then)
		return error_usage(err, "give it once; a script can run several programs");
	options->then = text;
	return 0;
}

static int take_help(void *context, const char *text, struct error *err)
{
	struct options *options = context;

	(void)text, (void)err;
	options->help = true;
	return OPTION_STOP;
}

const struct option_spec options_specs[] = {
	{ .help = "Options of start and record" },
	{ "output", 'o', OPTIONS_NEED_FILE, "FILE",
	  "default: trace.bin; an old one is kept as FILE.old", take_output },
	{ "budget", 0, 0, "PERCENT", "sample, and hook in turns, within this slowdown",
	  take_budget },
	{ "counters", 'e', 0, "NAME,...", "up to six counters; see 'lprofctl list counters'",
	  take_counters },
	{ "filter", 'f', 0, "GLOB", "hook only these functions", take_filter },
	{ "exclude", 'n', 0, "GLOB", "do not hook these", take_exclude },
	{ "graph", 'g', 0, "GLOB", "record only these and their callees", take_graph },
	{ "depth", 0, 0, "N", "record calls at most N deep", take_depth },
	{ "no-calls", 0, 0, NULL, "hook no function", take_no_calls },
	{ "hook", 0, 0, "NAME", "fgraph (default), or the cheaper trampoline", take_hook },
	{ "retval", 0, 0, NULL, "record what each call returns", take_retval },
	{ "args", 0, 0, "GLOB", "record the arguments of these functions", take_arguments },
	{ "user-stacks", 0, 0, NULL, "record the program's stack above the kernel's",
	  take_user_stacks },
	{ "no-wakeups", 0, 0, NULL, "leave out who wakes whom, and when", take_no_wakeups },
	{ "wakeups", 0, 0, NULL, "record them under --budget too", take_wakeups },
	{ "all", 'a', 0, NULL, "record every task, not just the command", take_all },
	{ "pid", 'p', 0, "PID,...", "only these processes and the children they fork", take_pids },
	{ "cgroup", 0, 0, "PATH", "only the tasks in this cgroup v2 and below it", take_cgroup },
	{ "cpus", 'C', 0, "LIST", "only these CPUs, such as 0,4-7", take_cpus },
	{ "tracepoint", 't', 0, "EVENT", "add SYSTEM:EVENT, a USDT probe or a uprobe",
	  take_tracepoint },
	{ "sample", 0, 0, "HZ[:COUNTER]", "sample stacks, by cycles, timer or another counter",
	  take_sample },
	{ "buffer", 'b', 0, "SIZE", "per CPU; default: 64M, or less if memory is short",
	  take_buffer },
	{ "mode", 0, OPTIONS_NEED_FILE, "MODE", "stream (default), fill (stop when full) or ring",
	  take_mode },
	{ "trigger", 0, OPTIONS_NEED_FILE, "FUNCTION:TIME",
	  "save the ring after a call that takes this long", take_trigger },
	{ "repeat", 0, OPTIONS_NEED_FILE, "N", "let the trigger fire N times, with a file for each",
	  take_repeat },
	{ "duration", 0, 0, "TIME", "stop after this long", take_duration },
	{ "max-size", 0, OPTIONS_NEED_FILE, "SIZE", "end the file when it is about this large",
	  take_max_size },
	{ "every", 0, OPTIONS_NEED_FILE, "TIME", "start a new numbered file this often",
	  take_every },
	{ "keep", 0, OPTIONS_NEED_FILE, "N", "delete all but the last N finished files",
	  take_keep },
	{ "then", 0, OPTIONS_NEED_FILE, "PROGRAM",
	  "run PROGRAM FILE on each finished file, with no shell", take_then },
	{ "help", 'h', 0, NULL, "show this help", take_help },
	{ 0 },
};

void options_help(void)
{
	option_help(stdout, options_specs, OPTIONS_HELP_WIDTH);
}

/* For the trace's header. A command may have megabytes of arguments. */
static const char *join(struct arena *arena, int argc, char **argv)
{
	char line[4096] = "lprofctl";
	size_t used = strlen(line);

	for (int i = 0; i < argc && used < sizeof(line); i++) {
		const char *quote = !*argv[i] || strpbrk(argv[i], " *?[;|&<>$()") ? "'" : "";

		used += snprintf(line + used, sizeof(line) - used, " %s%s%s", quote, argv[i],
				 quote);
	}
	return arena_strdup(arena, line);
}

int options_parse_by(struct options *options, const struct option_spec *specs, int argc,
		     char **argv, struct error *err)
{
	struct option_parser parser = {
		.program = "lprofctl",
		.specs = specs,
		.context = options,
		.name_by_letter = true,
	};

	*options = (struct options){ .output = "trace.bin" };
	options->request.command_line = join(&options->arena, argc, argv);
	if (option_parse(&parser, argc, argv, err))
		return -1;
	options->command = parser.rest;
	if (options->help)
		return 0;
	if (options->request.trigger && !options->mode_given)
		options->request.mode = LPROF_MODE_RING;
	return conflicts_check(options, err);
}

int options_parse(struct options *options, int argc, char **argv, struct error *err)
{
	return options_parse_by(options, options_specs, argc, argv, err);
}

int options_parse_snapshot(struct options *options, int argc, char **argv, struct error *err)
{
	static const struct option_spec own[] = {
		{ "output", 'o', 0, "FILE", "", take_output },
		{ "help", 'h', 0, NULL, "", take_help },
		{ 0 },
	};
	struct option_parser parser = {
		.program = "lprofctl",
		.specs = own,
		.context = options,
		.name_by_letter = true,
	};

	*options = (struct options){ .output = "snapshot.bin" };
	if (option_parse(&parser, argc, argv, err))
		return -1;
	if (!options->help && parser.rest[0])
		return error_usage(err, "snapshot: unexpected argument '%s'; name the file with -o",
				   parser.rest[0]);
	return 0;
}

void options_free(struct options *options)
{
	struct request *request = &options->request;

	vec_free(&request->counters);
	vec_free(&request->only);
	vec_free(&request->except);
	vec_free(&request->roots);
	vec_free(&request->arguments);
	vec_free(&request->cpus);
	vec_free(&request->pids);
	vec_free(&request->events);
	arena_free(&options->arena);
}
