// SPDX-License-Identifier: GPL-2.0-only
/* The reader: starts a recording, keeps its rings drained, and completes its trace. */
#include "lprofctl/session.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "base/pace.h"
#include "device/tasks.h"
#include "lprofctl/commands.h"
#include "lprofctl/files.h"
#include "lprofctl/outcome.h"
#include "lprofctl/priority.h"
#include "lprofctl/snapshot.h"

#define NS_PER_MS 1000000ULL
/* With the time that a drain takes, this keeps the file less than a second behind. */
#define FLUSH_NS (400 * NS_PER_MS)
/* How often --max-size looks at the rings. */
#define SIZE_CHECK_NS (10 * NS_PER_MS)

enum step {
	STEP_FAILED = -1,
	STEP_GO_ON,
	STEP_END,
};

static int catch_signals(struct session *session, struct error *err)
{
	struct sigaction hangup;
	sigset_t set;

	/* These would kill the reader where a failed write lets it say what happened. */
	signal(SIGPIPE, SIG_IGN);
	signal(SIGXFSZ, SIG_IGN);

	sigemptyset(&set);
	sigaddset(&set, SIGINT);
	sigaddset(&set, SIGQUIT);
	sigaddset(&set, SIGTERM);
	/* A blocked signal arrives even if it is ignored, which would defeat nohup. */
	if (!sigaction(SIGHUP, NULL, &hangup) && hangup.sa_handler != SIG_IGN)
		sigaddset(&set, SIGHUP);
	sigprocmask(SIG_BLOCK, &set, NULL);
	session->signals = signalfd(-1, &set, SFD_CLOEXEC | SFD_NONBLOCK);
	return session->signals < 0 ? error_errno(err, errno, "cannot catch signals") : 0;
}

static bool session_interrupted(struct session *session)
{
	return read(session->signals, &session->interruption, sizeof(session->interruption)) > 0;
}

static bool session_streams(const struct session *session)
{
	return session->options->request.mode == LPROF_MODE_STREAM;
}

/* All that can be refused, and all that must be forked before the reader's priority rises. */
static int session_prepare(struct session *session, struct error *err)
{
	const struct options *options = session->options;

	if (options_want_series(options) &&
	    (series_init(&session->series, options->output, err) ||
	     keeper_fork(&session->keeper, options, &session->series, err)))
		return -1;
	if (catch_signals(session, err) ||
	    recording_prepare(&session->recording, &options->request, err) ||
	    saver_init(&session->saver, &session->recording, err))
		return -1;
	return files_open_first(session, err);
}

/* Both things surprise those who have used -p with other tools. */
static void say_what_pids_mean(const struct request *request)
{
	size_t left_out = tasks_count_left_out(&request->pids);

	if (left_out)
		say("-p follows new children, but leaves out %zu that exist%s already; name %s too, or use --cgroup",
		    left_out, left_out == 1 ? "s" : "", left_out == 1 ? "it" : "them");
	if (!request->no_calls && !request->budget)
		say("the other tasks are not recorded, but still pay for the hooks; --budget limits that");
}

/*
 * A start leaves the calibration and every task's name in the side ring, and no CPU's ring can be
 * drained before those. So take them before the workload begins, unless the file is a FIFO, which
 * may be read only after that. A budget cannot plan its first period without them.
 */
static int drain_the_start(struct session *session, struct error *err)
{
	if (session->options->request.budget)
		return budget_serve(&session->saver.budget, session->saver.input, err);
	if (!session_streams(session) || session->destination.is_fifo)
		return 0;
	return recording_drain(&session->recording, session->saver.input, err);
}

int session_open(struct session *session, const struct options *options, struct error *err)
{
	struct recording *recording = &session->recording;
	bool failed;

	*session = (struct session){
		.options = options,
		.recording.fd = -1,
		.destination.fd = -1,
		.signals = -1,
	};
	if (session_prepare(session, err))
		return -1;
	priority_raise();
	if (recording_become_reader(recording, true, err) || recording_start(recording, err))
		return -1;
	session->started = true;
	session->next_file_ns = options->every_ns ? pace_now_ns() + options->every_ns : UINT64_MAX;
	failed = lookout_post(&session->lookout, recording->fd, session->signals, err) ||
		 drain_the_start(session, err);
	/* If the lookout has stopped the recording, the signal is the cause of any failure. */
	if (session_interrupted(session))
		return error_set(err, "interrupted while starting; nothing was recorded");
	if (failed)
		return -1;
	if (options->request.pids.len && !options->request.on_exec)
		say_what_pids_mean(&options->request);
	return recording_peek_warnings(recording, err);
}

void session_close(struct session *session)
{
	lookout_dismiss(&session->lookout);
	files_close(session);
	keeper_close(&session->keeper);
	saver_free(&session->saver);
	vec_free(&session->warnings);
	recording_release(&session->recording);
}

int session_abandon(struct session *session, const struct error *cause)
{
	struct error ignored;

	/* Without a report, the module's last recording would seem to have lost its reader. */
	if (session->started)
		device_report(session->recording.fd, EXIT_FAILURE, cause->text, &ignored);
	session_close(session);
	return fail(cause);
}

struct series_path session_target(const struct session *session)
{
	struct series_path path;

	if (options_want_series(session->options))
		snprintf(path.text, sizeof(path.text), "%s/%s.*", session->series.directory,
			 session->series.name);
	else
		text_copy(path.text, sizeof(path.text), session->destination.path);
	return path;
}

/* A file's opening does not compress as records do, and must not be all that fits in it. */
static uint64_t size_allowed(const struct session *session)
{
	return MAX(session->options->max_bytes,
		   session->options->every_ns ? 2 * session->file.opening_bytes : 0);
}

/* What waits in the rings is written too, so judge it by how well more than that was compressed. */
static bool size_reached(const struct session *session)
{
	struct trace_writer_totals totals = outfile_totals(&session->file);
	uint64_t pending = rings_pending(&session->recording.rings);
	double ratio = (double)(totals.file_bytes - session->file.opening_bytes) /
		       (double)(totals.record_bytes + 1);

	if (ratio >= 1 || pending > totals.record_bytes)
		ratio = 0;
	return session->options->max_bytes &&
	       (double)totals.file_bytes + (double)pending * ratio >= (double)size_allowed(session);
}

/* A flush that is not yet due costs I/O, so it waits until it could make a difference. */
static bool size_in_reach(const struct session *session)
{
	return session->options->max_bytes &&
	       outfile_totals(&session->file).file_bytes +
			       rings_pending(&session->recording.rings) >=
		       size_allowed(session);
}

static enum step rotate(struct session *session, struct error *err)
{
	struct recording *recording = &session->recording;
	uint64_t now = pace_now_ns(), every = session->options->every_ns;

	if (recording_flush(recording, session->saver.input, err))
		return STEP_FAILED;
	if (recording->status.state != LPROF_STATE_RECORDING)
		return STEP_END;
	/* A file that ends early or late does not move the times of the others. */
	if (now >= session->next_file_ns)
		session->next_file_ns += ((now - session->next_file_ns) / every + 1) * every;
	session->next_flush_ns = now + FLUSH_NS;
	if (files_finish(session, SAVER_ROTATED, err) || files_open_next(session, err))
		return STEP_FAILED;
	return STEP_GO_ON;
}

static int stream_drain(struct session *session, bool filling, uint64_t now, struct error *err)
{
	struct recording *recording = &session->recording;
	bool sizing = size_in_reach(session);

	if (sizing || (now >= session->next_flush_ns && !recording->flush_time)) {
		session->next_flush_ns = now + FLUSH_NS;
		/* The size and the planner both need all that has happened, before the next step. */
		if (sizing || recording->request->budget)
			return recording_flush(recording, session->saver.input, err);
		if (recording_begin_flush(recording, err))
			return -1;
	}
	if (!filling && !recording->flush_time)
		return 0;
	return recording_stream(recording, session->saver.input, err);
}

static enum step stream_step(struct session *session, bool filling, struct error *err)
{
	const char *limit = limits_near(&session->file.limits);
	bool full = limit || size_reached(session);
	uint64_t now = pace_now_ns();

	if (budget_serve(&session->saver.budget, session->saver.input, err))
		return STEP_FAILED;
	if (session->options->every_ns && (full || now >= session->next_file_ns))
		return rotate(session, err);
	if (limit)
		TEXT_ADD(session->reason, "the file has little room for more %s (see --every)",
			 limit);
	else if (full)
		TEXT_ADD(session->reason, "the file reached --max-size");
	if (full)
		return STEP_END;
	return stream_drain(session, filling, now, err);
}

/* The last firing is saved after the stop, like the only one without --repeat. */
static enum step save_firing(struct session *session, struct error *err)
{
	struct recording *recording = &session->recording;

	if (session->files + 1 == recording->request->repeat)
		return STEP_END;
	if (device_status(recording->fd, &recording->status, err) ||
	    files_open_next(session, err) || files_finish(session, SAVER_FIRED, err))
		return STEP_FAILED;
	if (!recording_resume(recording, err))
		return STEP_GO_ON;
	session->stopped_in_pause = err->code == ESRCH;
	return session->stopped_in_pause ? STEP_END : STEP_FAILED;
}

static enum step hold_step(struct session *session, short events, struct error *err)
{
	if (recording_drain_side(&session->recording, session->saver.input, err))
		return STEP_FAILED;
	if (backlog_is_full(&session->saver.backlog)) {
		TEXT_ADD(session->reason, "the reader can hold no more task names and marks");
		return STEP_END;
	}
	return events & POLLPRI ? save_firing(session, err) : STEP_GO_ON;
}

/* Only a stream wakes the reader by the clock. */
static int poll_timeout_ms(const struct session *session)
{
	uint64_t now = pace_now_ns(), due = MIN(session->next_flush_ns, session->next_file_ns);

	if (!session_streams(session))
		return -1;
	if (session->recording.flush_time)
		return 0;
	due = MIN(due, budget_next_look(&session->saver.budget));
	if (session->options->max_bytes)
		due = MIN(due, now + SIZE_CHECK_NS);
	return due > now ? (int)((due - now) / NS_PER_MS + 1) : 0;
}

static int read_until_end(struct session *session, const int *ends, size_t count, struct error *err)
{
	struct pollfd fds[] = {
		{ .fd = session->recording.fd, .events = POLLIN | POLLPRI | POLLRDBAND },
		{ .fd = count ? ends[0] : -1, .events = POLLIN },
		{ .fd = session->signals, .events = POLLIN },
	};
	enum step step = STEP_GO_ON;
	size_t ended = 0;

	session->next_flush_ns = pace_now_ns() + FLUSH_NS;
	while (step == STEP_GO_ON) {
		if (poll(fds, ARRAY_SIZE(fds), poll_timeout_ms(session)) < 0) {
			if (errno == EINTR)
				continue;
			return error_errno(err, errno, "cannot wait for records");
		}
		if (fds[2].revents && session_interrupted(session)) {
			TEXT_ADD(session->reason, "the reader was interrupted");
			return 0;
		}
		if (fds[0].revents & ~fds[0].events || (fds[1].revents && ++ended == count))
			return 0;
		if (fds[1].revents)
			fds[1].fd = ends[ended];
		if (fds[0].revents & POLLRDBAND)
			snapshot_serve(session);
		step = session_streams(session) ?
			       stream_step(session, fds[0].revents & POLLIN, err) :
			       hold_step(session, fds[0].revents, err);
	}
	return step == STEP_FAILED ? -1 : 0;
}

/* With --repeat, what has been recorded since the last firing gets no file. */
static int save_the_rest(struct session *session, struct error *err)
{
	struct recording *recording = &session->recording;

	if (!recording->request->repeat)
		return files_finish(session, SAVER_STOPPED, err);
	if (recording->status.stop != LPROF_STOP_TRIGGER || session->stopped_in_pause)
		return 0;
	return files_open_next(session, err) ?: files_finish(session, SAVER_STOPPED, err);
}

int session_run(struct session *session, const int *ends, size_t count)
{
	struct recording *recording = &session->recording;
	char report[LPROF_TEXT_BYTES];
	struct error err, later;
	bool failed, unasked;
	uint32_t status;

	failed = read_until_end(session, ends, count, &err);
	lookout_dismiss(&session->lookout);
	unasked = failed || *session->reason;
	failed |= recording_stop(recording, failed ? &later : &err);
	unasked |= recording->status.stop != LPROF_STOP_ASKED;

	if (failed || save_the_rest(session, &err))
		status = outcome_failure(session, &err);
	else
		status = outcome_success(session);
	/* Unless a file was completed just now, some have not been drained. */
	recording_peek_warnings(recording, &err);
	if (keeper_finish(&session->keeper, session->signals, &err))
		status = outcome_add_failure(session, &err);
	status |= outcome_add_warnings(session);

	outcome_shorten(session->outcome, report, sizeof(report));
	if (device_report(recording->fd,
			  status | (unasked && session->options->background ? REPORT_UNSEEN : 0),
			  report, &err))
		return fail(&err);
	return (int)status;
}
