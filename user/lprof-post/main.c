// SPDX-License-Identifier: GPL-2.0-only
/* lprof-post: turns traces into a report or an export. */
#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <lprof/version.h>

#include "base/output.h"
#include "import/import.h"
#include "lprof-post/options.h"
#include "lprof-post/terminal.h"
#include "profile/caveats.h"

#define EXIT_USAGE 2
/* For the standard streams, the output, temporary files and debug information. */
#define OTHER_DESCRIPTORS 64

struct session {
	const struct request *request;
	VEC(struct trace *) traces;
	struct output output;
	struct progress progress;
	struct profile_options replay;
	bool caveats_on_screen; /* in the report's own header */
};

static int refuse_overwriting(const struct request *request, struct error *err)
{
	struct stat output, input;

	if (!request->output || stat(request->output, &output) || !S_ISREG(output.st_mode))
		return 0;
	for (size_t i = 0; i < request->paths.len; i++)
		if (!stat(request->paths.data[i], &input) && input.st_dev == output.st_dev &&
		    input.st_ino == output.st_ino)
			return error_usage(err,
					   "-o %s would replace the trace; choose another name",
					   request->output);
	return 0;
}

/* Every trace stays open, and a rotation soon leaves more than the usual soft limit of 1,024. */
static int allow_open_traces(size_t count, struct error *err)
{
	size_t needed = count + OTHER_DESCRIPTORS;
	struct rlimit limit;

	if (getrlimit(RLIMIT_NOFILE, &limit))
		return error_errno(err, errno, "cannot read the limit on open files");
	if (needed <= limit.rlim_cur)
		return 0;
	if (count > limit.rlim_max)
		return error_set(
			err,
			"%zu traces are too many to keep open; name fewer, or raise 'ulimit -Hn' to %zu",
			count, needed);
	limit.rlim_cur = MIN(needed, limit.rlim_max);
	if (setrlimit(RLIMIT_NOFILE, &limit))
		return error_errno(err, errno, "cannot raise the limit on open files");
	return 0;
}

static int session_open(struct session *session, struct error *err)
{
	/* As much as a pipe holds. A stream of calls is gigabytes long. */
	static char buffer[1 << 16];
	const struct request *request = session->request;

	if (allow_open_traces(request->paths.len, err) || refuse_overwriting(request, err) ||
	    output_open(&session->output, request->output, err))
		return -1;
	if (!isatty(fileno(session->output.stream)))
		setvbuf(session->output.stream, buffer, _IOFBF, sizeof(buffer));
	if (request->export && request->export->binary && isatty(fileno(session->output.stream)))
		return error_usage(err, "--format %s is binary; write it to a file with -o",
				   request->export->name);
	if (!vec_reserve(&session->traces, request->paths.len))
		return error_no_memory(err);
	for (size_t i = 0; i < request->paths.len; i++) {
		struct trace *trace = import_open(request->paths.data[i], err);

		if (!trace)
			return -1;
		session->traces.data[session->traces.len++] = trace;
	}
	session->replay = request->replay;
	if (progress_start(&session->progress)) {
		session->replay.progress = progress_update;
		session->replay.progress_context = &session->progress;
	}
	return 0;
}

static void session_close(struct session *session)
{
	progress_erase(&session->progress);
	output_discard(&session->output);
	vec_for_each(trace, &session->traces)
		trace_close(*trace);
	vec_free(&session->traces);
}

static void warn(void *context, enum caveat_level level, const char *text)
{
	(void)context, (void)level;
	fprintf(stderr, "lprof-post: warning: %s\n", text);
}

static void session_warn(struct session *session, const struct profile *profile)
{
	progress_erase(&session->progress);
	if (!profile)
		return;
	/* A loss is worth repeating, since the header may have scrolled away. */
	caveats_visit(profile, CAVEAT_LOSS, warn, NULL);
	if (!session->caveats_on_screen)
		caveats_visit(profile, CAVEAT_WARNING, warn, NULL);
}

/* A reader that has seen enough is no failure. */
static int commit(struct output *output, struct error *err)
{
	return output_commit(output, err) && err->code != EPIPE ? -1 : 0;
}

static int session_export(struct session *session, struct error *err)
{
	struct export_job job = {
		.traces = session->traces.data,
		.trace_count = session->traces.len,
		.before_count = session->request->before_count,
		.options = session->replay,
		.debuginfo_options = session->request->view_options.debuginfo,
		.stream = session->output.stream,
	};
	int status;

	job.options.selection.focus = true;
	status = session->request->export->write(&job, err);
	if (!status)
		status = commit(&session->output, err);
	else if (err->code == EPIPE)
		status = 0;
	session_warn(session, job.baseline);
	session_warn(session, job.profile);
	debuginfo_caveats(job.debuginfo, warn, NULL);
	if (job.profile && job.profile->sampling.used && session->request->export != &export_html)
		fprintf(stderr, "lprof-post: %s\n",
			session->request->export == &export_chrome && job.profile->sampling.budget ?
				CAVEAT_ONLY_PERIODS :
				"the values are estimates; the flat view gives their uncertainty");
	export_job_release(&job);
	return status;
}

static int session_view(struct session *session, struct error *err)
{
	const struct request *request = session->request;
	struct report report = { .out = session->output.stream, .format = request->format };
	struct view_job job = {
		.options = request->view_options,
		.traces = session->traces.data,
		.trace_count = session->traces.len,
		.before_count = request->before_count,
		.replay = session->replay,
		.report = &report,
	};
	int status;

	job.watched = isatty(fileno(report.out));
	session->caveats_on_screen = job.watched && report.format == REPORT_TEXT;
	if (session->caveats_on_screen && !request->top_given && request->view->terminal_top)
		job.options.top = request->view->terminal_top;
	if (request->width_given) {
		report.width = request->width;
		report.cut = report.width != 0;
	} else {
		terminal_fit(&report);
	}
	report.brief = report.width != 0;

	status = view_run(request->view, &job, err);
	if (!status)
		status = commit(&session->output, err);
	session_warn(session, job.baseline);
	session_warn(session, job.profile);
	if (!session->caveats_on_screen)
		debuginfo_caveats(job.debuginfo, warn, NULL);
	if (job.profile && job.profile->sampling.budget &&
	    request->view->flags & VIEW_HOOKED_CALLS && !session->caveats_on_screen)
		warn(NULL, CAVEAT_WARNING, CAVEAT_ONLY_PERIODS);
	if (!status && job.regressed) {
		*err = job.regression;
		status = -1;
	}
	view_job_release(&job);
	report_release(&report);
	return status;
}

static int run(const struct request *request, struct error *err)
{
	struct session session = { .request = request, .progress.percent = -1 };
	int status;

	if (request->action != ACTION_REPORT) {
		if (output_open(&session.output, NULL, err))
			return -1;
		if (request->action == ACTION_HELP)
			help_print(session.output.stream);
		else
			fputs("lprof-post " LPROF_VERSION "\n", session.output.stream);
		return commit(&session.output, err);
	}
	status = session_open(&session, err);
	if (!status)
		status = request->export ? session_export(&session, err) :
					   session_view(&session, err);
	session_close(&session);
	return status;
}

int main(int argc, char **argv)
{
	struct error err = { 0 };
	struct request request;
	int status;

	/* A write should fail, and be reported or not, instead of ending the process. */
	signal(SIGPIPE, SIG_IGN);
	signal(SIGXFSZ, SIG_IGN);

	status = request_parse(&request, argc, argv, &err);
	if (!status)
		status = run(&request, &err);
	request_free(&request);
	if (!status)
		return EXIT_SUCCESS;
	fprintf(stderr, "lprof-post: %s\n", err.text);
	return err.usage ? EXIT_USAGE : EXIT_FAILURE;
}
