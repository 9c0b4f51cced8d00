// SPDX-License-Identifier: GPL-2.0-only
/* The table of views, and the steps that all of them share. */
#include "view/view.h"

#include <string.h>

#include "profile/metrics.h"
#include "trace/reader.h"
#include "view/header.h"

const struct view *const views[] = {
	&view_flat,    &view_tree,     &view_callers, &view_tasks,	 &view_histogram,
	&view_calls,   &view_slowest,  &view_waits,   &view_diff,	 &view_tree_diff,
	&view_modules, &view_syscalls, &view_cpus,    &view_calibration, &view_events,
	&view_log,     &view_spans,    &view_errors,  &view_locks,	 &view_samples,
	&view_lines,   &view_advice,   NULL,
};

const struct view *view_find(const char *name)
{
	for (const struct view *const *view = views; *view; view++)
		if (!strcmp((*view)->name, name))
			return *view;
	return NULL;
}

static int view_replay(struct profile **profile, struct trace *const *traces, size_t count,
		       const struct profile_options *options, struct error *err)
{
	int status = profile_build(profile, traces, count, options, err);

	/* The end of the progress line must come before any output. */
	if (options->progress)
		options->progress(options->progress_context, 1);
	return status;
}

static int view_build(const struct view *view, struct view_job *job, struct error *err)
{
	if (view->flags & VIEW_COMPARES) {
		job->comparison = comparison_replay(&job->baseline, &job->profile, job->traces,
						    job->trace_count, job->before_count,
						    &job->replay, err);
		return job->comparison ? 0 : -1;
	}
	if (view_replay(&job->profile, job->traces, job->trace_count, &job->replay, err))
		return -1;
	if (!job->options.source)
		return 0;
	job->debuginfo = debuginfo_open(job->profile, &job->options.debuginfo, err);
	return job->debuginfo ? 0 : -1;
}

static int view_check_sort(const struct view *view, const struct view_job *job, struct error *err)
{
	const char *key = view->sorts ? view->sorts[job->options.sort] : "";

	if (strcmp(key, "blocked") != 0 && strcmp(key, "runnable") != 0)
		return 0;
	for (size_t i = 0; i < job->trace_count; i++) {
		if (!(job->traces[i]->info.flags & TRACE_WAKEUPS))
			return error_set(
				err,
				"%s has no wake-ups, so lprof cannot split its waits and sort by %s; %s",
				job->traces[i]->name, key,
				metrics_wakeups_advice(&job->traces[i]->info));
	}
	return 0;
}

int view_run(const struct view *view, struct view_job *job, struct error *err)
{
	job->replay.selection.focus |= (view->flags & VIEW_FOCUSES) != 0;
	job->replay.calibrate |= (view->flags & VIEW_CALIBRATES) != 0;
	job->replay.sample_offsets = view->flags & VIEW_LINES;
	job->options.source |= job->replay.sample_offsets;
	job->replay.hooked_calls = view->flags & VIEW_HOOKED_CALLS;
	job->replay.needs_retvals = view->flags & VIEW_RETVALS;
	if (view_check_sort(view, job, err) || view_build(view, job, err))
		return -1;
	report_begin(job->report);
	header_print(view, job);
	if (view->print(job, err))
		return -1;
	return report_end(job->report, err);
}

void view_job_release(struct view_job *job)
{
	struct profile *profiles[] = { job->profile, job->baseline, job->observed };

	comparison_free(job->comparison);
	debuginfo_close(job->debuginfo);
	job->comparison = NULL;
	job->debuginfo = NULL;
	for (size_t i = 0; i < ARRAY_SIZE(profiles); i++)
		if (profiles[i])
			profile_free(profiles[i]);
	job->profile = job->baseline = job->observed = NULL;
}

int view_observe(struct view_job *job, const struct profile_observer *observer, bool streams,
		 struct error *err)
{
	struct profile_options options = job->replay;
	int status;

	if (job->observed)
		profile_free(job->observed);
	options.observer = observer;
	options.no_histograms = true;
	/* Rows that stream by are progress enough, and a progress line would land among them. */
	if (job->watched && streams)
		options.progress = NULL;
	status = view_replay(&job->observed, job->traces, job->trace_count, &options, err);
	if (status == VIEW_NO_MEMORY)
		return error_no_memory(err);
	return status && status != VIEW_ENOUGH ? -1 : 0;
}

bool view_lists(const struct view_job *job, const struct profile_function *function)
{
	return function->kind != PROFILE_FUNCTION_ROOT && function->nodes &&
	       (function->selected || job->replay.selection.focus);
}

bool view_lists_unless_user(const struct view_job *job, const struct profile_function *function)
{
	return view_lists(job, function) &&
	       (!profile_is_user(function) ||
		(job->replay.selection.function_count && function->selected));
}

bool view_lists_root(const struct view_job *job, const struct profile_function *function)
{
	return function->kind == PROFILE_FUNCTION_ROOT && function->nodes &&
	       (function->selected || job->replay.selection.focus);
}

bool view_sets_aside(const struct view_job *job, const struct profile_function *function)
{
	return job->profile->narrow && !job->replay.selection.function_count &&
	       (function->brackets_irq || function->kind == PROFILE_FUNCTION_ROOT);
}

void view_remark_set_aside(struct view_job *job)
{
	for (size_t i = 0; i < job->profile->function_count; i++) {
		const struct profile_function *function = job->profile->functions[i];

		if (function->brackets_irq && view_sets_aside(job, function)) {
			report_remark(
				job->report, NULL,
				"Listed last: the cost of interrupts, which no filter leaves out.");
			return;
		}
	}
}

void view_remark_blind_samples(struct view_job *job)
{
	const struct profile *profile = job->profile;

	if (profile->quality.samples && !profile->quality.nmi_samples)
		report_remark(
			job->report, NULL,
			"No sample came by NMI, so code with interrupts off%s counts here for whatever turns them on again, such as _raw_spin_unlock_irqrestore.",
			profile->sampling.used ? "" : ", and the hooks in it,");
}

size_t view_limit(const struct view_job *job, size_t count)
{
	return job->options.top ? MIN(job->options.top, count) : count;
}

void view_remark_limit(struct view_job *job, size_t count, const char *things)
{
	size_t shown = view_limit(job, count);

	if (shown < count)
		report_remark(job->report, NULL, "%s of %s %s; --top 0 shows them all.",
			      human_count((int64_t)shown).text, human_count((int64_t)count).text,
			      things);
}
