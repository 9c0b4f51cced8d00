// SPDX-License-Identifier: GPL-2.0-only
/* The reader: starts a recording, keeps its rings drained, and completes its trace. */
#include "lprofctl/session.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <unistd.h>

#include "lprofctl/commands.h"
#include "lprofctl/lookout.h"
#include "lprofctl/outcome.h"
#include "lprofctl/priority.h"

/* How often --max-size looks at the rings. Without it, the reader sleeps until it is woken. */
#define SIZE_CHECK_MS 10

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

int session_open(struct session *session, const struct options *options, struct error *err)
{
	struct recording *recording = &session->recording;

	*session = (struct session){ .options = options, .recording.fd = -1, .destination.fd = -1 };
	if (catch_signals(session, err) || recording_prepare(recording, &options->request, err) ||
	    destination_open(&session->destination, options->output, err))
		return -1;
	if (recording_attach(recording, session->destination.fd, err))
		return error_prefix(err, "%s", session->destination.path);
	priority_raise();
	if (recording_start(recording, err))
		return -1;
	session->started = true;
	if (session_interrupted(session))
		return error_set(err, "interrupted while starting; nothing was recorded");
	vec_for_each(warning, &recording->events.warnings)
		say("%s", *warning);
	return 0;
}

void session_close(struct session *session)
{
	destination_close(&session->destination);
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

/* What waits in the rings is written too, so judge it by how well the rest was compressed. */
static bool size_reached(const struct session *session)
{
	const struct trace_writer_totals *totals = trace_writer_totals(session->recording.writer);
	double pending = (double)rings_pending(&session->recording.rings);
	double ratio = (double)totals->file_bytes / (double)(totals->record_bytes + 1);

	return (double)totals->file_bytes + (ratio < 1 ? pending * ratio : 0) >=
	       (double)session->options->max_bytes;
}

/* A drain that is not yet due costs I/O, so it waits until it could make a difference. */
static bool size_in_reach(const struct session *session)
{
	return trace_writer_totals(session->recording.writer)->file_bytes +
		       rings_pending(&session->recording.rings) >=
	       session->options->max_bytes;
}

static int read_until_end(struct session *session, const int *ends, size_t count, struct error *err)
{
	struct pollfd fds[] = {
		{ .fd = session->recording.fd, .events = POLLIN },
		{ .fd = count ? ends[0] : -1, .events = POLLIN },
		{ .fd = session->signals, .events = POLLIN },
	};
	bool limited = session->options->max_bytes;
	size_t ended = 0;

	for (;;) {
		if (poll(fds, ARRAY_SIZE(fds), limited ? SIZE_CHECK_MS : -1) < 0) {
			if (errno == EINTR)
				continue;
			return error_errno(err, errno, "cannot wait for records");
		}
		if (fds[2].revents && session_interrupted(session)) {
			session->reason = "the reader was interrupted";
			return 0;
		}
		if (fds[0].revents & ~POLLIN || (fds[1].revents && ++ended == count))
			return 0;
		if (fds[1].revents)
			fds[1].fd = ends[ended];
		if (limited && size_reached(session)) {
			session->reason = "the file reached --max-size";
			return 0;
		}
		if ((fds[0].revents || (limited && size_in_reach(session))) &&
		    recording_drain(&session->recording, err))
			return -1;
	}
}

static int read_with_lookout(struct session *session, const int *ends, size_t count,
			     struct error *err)
{
	struct lookout lookout;
	int result;

	if (lookout_post(&lookout, session->recording.fd, session->signals, err))
		return -1;
	result = read_until_end(session, ends, count, err);
	lookout_dismiss(&lookout);
	return result;
}

/* Some file systems report a failed write only when a descriptor is closed. */
static int check_written(int fd, struct error *err)
{
	int copy = dup(fd);

	return copy >= 0 && close(copy) ? error_errno(err, errno, "cannot write the trace") : 0;
}

int session_run(struct session *session, const int *ends, size_t count)
{
	struct recording *recording = &session->recording;
	struct error err, later;
	bool failed, unasked;
	uint32_t status;

	failed = read_with_lookout(session, ends, count, &err);
	unasked = failed || session->reason;
	failed |= recording_stop(recording, failed ? &later : &err);
	unasked |= recording->status.stop != LPROF_STOP_ASKED;

	if (failed || recording_finish(recording, session->reason, &err) ||
	    check_written(session->destination.fd, &err))
		status = outcome_failure(session, &err);
	else
		status = outcome_success(session);
	if (device_report(recording->fd,
			  status | (unasked && session->background ? REPORT_UNSEEN : 0),
			  session->outcome, &err))
		return fail(&err);
	return (int)status;
}
