// SPDX-License-Identifier: GPL-2.0-only
/* Parses a command line, and refuses options that do not go together. */
#include <string.h>

#include "base/suggest.h"
#include "lprof-post/options.h"
#include "profile/metrics.h"

#define DEFAULT_TRACE "trace.bin"

static int request_add_path(void *context, const char *path, struct error *err)
{
	struct request *request = context;

	return vec_add(&request->paths, path) ? 0 : error_no_memory(err);
}

/* Puts the older side's traces first among the paths. */
static int request_take_sides(struct request *request, struct error *err)
{
	if (request->paths.len)
		return error_usage(
			err, "%s is on neither side; give each trace its own --before or --after",
			request->paths.data[0]);
	if (!request->before.len || !request->after.len)
		return error_usage(err, "--before and --after need each other");
	request->before_count = request->before.len;
	request->view_options.by_runs = true;
	if (!vec_append(&request->paths, request->before.data, request->before.len) ||
	    !vec_append(&request->paths, request->after.data, request->after.len))
		return error_no_memory(err);
	return 0;
}

static int request_read(struct request *request, int argc, char **argv, struct error *err)
{
	struct option_parser parser = {
		.program = "lprof-post",
		.specs = option_specs,
		.context = request,
		.take_operand = request_add_path,
	};

	if (option_parse(&parser, argc, argv, err))
		return -1;
	request->given = parser.tags;
	request->tagged = parser.tagged;
	request->view_options.source = request->given & VIEW_SOURCE;
	request->view_options.debuginfo.paths = request->debug_paths.data;
	request->view_options.debuginfo.path_count = request->debug_paths.len;
	if (request->given & VIEW_COMPARES && request->action == ACTION_REPORT)
		return request_take_sides(request, err);
	return request->paths.len ? 0 : request_add_path(request, DEFAULT_TRACE, err);
}

static int request_check_selection(struct request *request, struct error *err)
{
	struct profile_selection *selection = &request->replay.selection;

	selection->functions = request->functions.data;
	selection->function_count = request->functions.len;
	selection->comms = request->comms.data;
	selection->comm_count = request->comms.len;
	selection->pids = request->pids.data;
	selection->pid_count = request->pids.len;
	selection->ns_pids = request->ns_pids.data;
	selection->ns_pid_count = request->ns_pids.len;
	selection->cgroups = request->cgroups.data;
	selection->cgroup_count = request->cgroups.len;
	selection->cpus = request->cpus.data;
	selection->cpu_count = request->cpus.len;
	request->replay.sums = request->sums.data;
	request->replay.sum_count = request->sums.len;

	if (selection->until_ns && selection->until_ns <= selection->from_ns)
		return error_usage(err, "--until must be later than --from");
	if (selection->focus && !selection->function_count)
		return error_usage(err, "--focus needs --function to say on what");
	if (*selection->key.name && !selection->span_begin && !selection->function_count)
		return error_usage(err, "--key needs --span or --function to say of what");
	return 0;
}

/* An option that would change nothing is refused, since its user expects that it does. */
static int request_check_given(const struct request *request, unsigned int flags, const char *kind,
			       const char *name, struct error *err)
{
	const struct option_spec *spec = option_find_tagged(&request->tagged, ~flags);

	if (spec)
		return error_usage(err, "--%s does not apply to %s %s; see --help", spec->name,
				   kind, name);
	if (request->sort && !(request->view && request->view->sorts))
		return error_usage(err, "--sort does not apply to %s %s; see --help", kind, name);
	return 0;
}

static int request_check_sort(struct request *request, struct error *err)
{
	const char *const *sorts = request->view->sorts;
	char key[32];

	/* JSON spells these with underscores. */
	snprintf(key, sizeof(key), "%s", request->sort);
	for (char *underscore; (underscore = strchr(key, '_'));)
		*underscore = '-';
	for (unsigned int i = 0; sorts[i]; i++) {
		request->view_options.sort = i;
		if (!strcmp(sorts[i], key))
			return 0;
	}
	error_record(err, 0, true, "--view %s cannot sort by '%s'; choose %s", request->view->name,
		     request->sort, sorts[0]);
	for (unsigned int i = 1; sorts[i]; i++)
		error_record_suffix(err, "%s%s", sorts[i + 1] ? ", " : " or ", sorts[i]);
	return error_append(err, ", and a counter with --metric");
}

static int refuse_task_key(const struct key_rule *rule, struct error *err)
{
	struct suggest near = { .wanted = rule->name };

	if (key_task_find(rule->name) >= 0)
		return error_usage(err, "--by: a task's %s is no quantity, and has no /log2",
				   rule->name);
	for (const char *const *name = key_task_names; *name; name++)
		suggest_offer(&near, *name);
	return error_usage(err, "--by: a task has no '%s'%s", rule->name,
			   near.count ? suggest_text(&near) :
					"; choose cgroup, comm, pid, tgid, ns_pid or ns_tgid");
}

static int request_check_grouping(struct request *request, enum profile_grouping groups,
				  struct error *err)
{
	struct profile_options *replay = &request->replay;

	if (groups == PROFILE_GROUPS_SPANS && !replay->selection.span_begin)
		return error_usage(err, "%s needs --span BEGIN,END",
				   request->view ? "--view spans" : "--by");
	if (groups == PROFILE_GROUPS_CALLS && !request->functions.len)
		return error_usage(
			err,
			"--by needs --function, whose argument or retval it names; or --view events, spans or tasks");
	replay->groups = *replay->by.name ? groups : PROFILE_GROUPS_NOTHING;
	if (replay->groups == PROFILE_GROUPS_TASKS &&
	    (key_task_find(replay->by.name) < 0 || replay->by.form == KEY_LOG2))
		return refuse_task_key(&replay->by, err);
	return 0;
}

static int request_check_sides(struct request *request, struct error *err)
{
	if (request->before_count)
		return 0;
	if (request->paths.len != 2)
		return error_usage(err, "--view %s needs two traces: BEFORE AFTER; %s",
				   request->view->name, "for more, use --before and --after");
	request->before_count = 1;
	return 0;
}

/* The only views that go with an export are those that ask it to compare. */
static int request_check_export(struct request *request, struct error *err)
{
	const struct export_format *export = request->export;

	if (request->view && !(export->compares && request->view->flags & VIEW_COMPARES))
		return error_usage(err, "--format %s writes the whole profile; leave out --view",
				   export->name);
	if (request->view && request_check_sides(request, err))
		return -1;
	request->view = NULL;
	if (export->has_spans && request->given & VIEW_BY &&
	    request_check_grouping(request, PROFILE_GROUPS_SPANS, err))
		return -1;
	return request_check_given(request,
				   (export->compares ? VIEW_COMPARES : 0) |
					   (export->has_source ? VIEW_SOURCE : 0) |
					   (export->has_spans ? VIEW_BY : 0),
				   "--format", export->name, err);
}

static int request_check_view(struct request *request, struct error *err)
{
	const struct view *view = request->view;

	if (request_check_given(request, view->flags, "--view", view->name, err) ||
	    request_check_grouping(request, view->groups, err))
		return -1;
	/* Nearly all waiting is the self of schedule(), so that order would tell nothing. */
	if (!request->sort && view->sorts && !strcmp(view->sorts[0], "self") &&
	    metrics_is_wait(request->replay.metric))
		request->sort = "total";
	if (request->sort && request_check_sort(request, err))
		return -1;
	if (view->flags & VIEW_NEEDS_FUNCTION && !request->functions.len)
		return error_usage(err, "--view %s needs --function NAME", view->name);
	if (view->flags & VIEW_COMPARES && request_check_sides(request, err))
		return -1;
	request->replay.no_histograms = view->flags & VIEW_SUMS_ONLY;
	if (!request->top_given)
		request->view_options.top = view->top;
	if (!(request->given & VIEW_MIN_PERCENT))
		request->view_options.min_percent = request->format == REPORT_TEXT &&
								    view->text_min_percent > 0 ?
							    view->text_min_percent :
							    view->min_percent;
	return 0;
}

int request_parse(struct request *request, int argc, char **argv, struct error *err)
{
	*request = (struct request){ .view_options.fail_above = -1 };
	if (request_read(request, argc, argv, err))
		return -1;
	if (request->action != ACTION_REPORT)
		return 0;
	if (request_check_selection(request, err))
		return -1;
	if (request->export)
		return request_check_export(request, err);
	if (!request->view)
		request->view = request->before_count ? &view_diff : views[0];
	if (request->view == &view_tree && request->before_count)
		request->view = &view_tree_diff;
	if (request->view == &view_flat && request->given & VIEW_BY)
		request->view = &view_flat_keys;
	return request_check_view(request, err);
}

void request_free(struct request *request)
{
	vec_free(&request->paths);
	vec_free(&request->functions);
	vec_free(&request->comms);
	vec_free(&request->sums);
	vec_free(&request->debug_paths);
	vec_free(&request->before);
	vec_free(&request->after);
	vec_free(&request->pids);
	vec_free(&request->cpus);
	vec_free(&request->ns_pids);
	vec_free(&request->cgroups);
	arena_free(&request->arena);
}
