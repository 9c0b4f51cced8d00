// SPDX-License-Identifier: GPL-2.0-only
/* lprofctl record: reads in the foreground for as long as a command runs. */
#include <sys/syscall.h>
#include <unistd.h>

#include "lprofctl/child.h"
#include "lprofctl/commands.h"
#include "lprofctl/outcome.h"

static void close_all(const int *fds, size_t count)
{
	while (count)
		close(fds[--count]);
}

/* Gives a descriptor for each process of -p, or none if one of them cannot be watched. */
static size_t watch_processes(const struct request *request, int *pidfds)
{
	size_t count = 0;

	vec_for_each(pid, &request->pids) {
		pidfds[count] = (int)syscall(SYS_pidfd_open, *pid, 0);
		if (pidfds[count] < 0) {
			close_all(pidfds, count);
			return 0;
		}
		count++;
	}
	return count;
}

static int record_until_interrupted(const struct options *options, const int *pidfds, size_t count)
{
	struct session session;
	struct error err;
	int status;

	if (session_open(&session, options, &err) || destination_commit(&session.destination, &err))
		return session_abandon(&session, &err);
	say("recording to %s; end it with Ctrl-C", session_target(&session).text);
	outcome_say_warnings(&session);
	status = session_run(&session, pidfds, count);
	session_close(&session);
	say_lines("", session.outcome);
	return status;
}

static int record_without_command(const struct options *options)
{
	int *pidfds = calloc(options->request.pids.len + 1, sizeof(*pidfds)), status;
	size_t count;

	if (!pidfds) {
		say("out of memory");
		return EXIT_FAILURE;
	}
	count = watch_processes(&options->request, pidfds);
	status = record_until_interrupted(options, pidfds, count);
	close_all(pidfds, count);
	free(pidfds);
	return status;
}

/*
 * The last trace stays as it is until the command is running. If the recording ends first, the
 * command is left to finish, unless the user has interrupted us.
 */
static int record_child(const struct options *options, struct child *child)
{
	struct session session;
	struct error err;
	int status, child_status;

	if (session_open(&session, options, &err) || child_release(child, &err) ||
	    destination_commit(&session.destination, &err)) {
		status = session_abandon(&session, &err);
		child_wait(child, session.signals);
		return status;
	}
	status = session_run(&session, &child->pidfd, 1);
	session_close(&session);
	say_lines("", session.outcome);
	if (session.interruption.ssi_signo) {
		child_signal(child, &session.interruption);
		child_dismiss(child);
	}
	child_status = child_wait(child, session.signals);
	return status ?: child_status;
}

static int record(struct options *options)
{
	struct request *request = &options->request;
	bool aimed = options->all || request->pids.len || request->cgroup;
	struct child child;
	struct error err;

	if (options->help)
		return help();
	if (!options->command[0]) {
		if (aimed || request->duration_ns)
			return record_without_command(options);
		say("record takes a command after '--', or -a, -p or --cgroup to record until Ctrl-C");
		return EXIT_USAGE;
	}
	if (!vec_reserve(&request->pids, 1)) {
		say("out of memory");
		return EXIT_FAILURE;
	}
	request->has_command = true;
	if (child_fork(&child, options->command, &err))
		return fail(&err);
	if (!aimed) {
		request->pids.data[request->pids.len++] = child.pid;
		request->on_exec = true;
	}
	return record_child(options, &child);
}

int command_record(int argc, char **argv)
{
	struct options options;
	struct error err;
	int status = options_parse(&options, argc, argv, &err) ? fail(&err) : record(&options);

	options_free(&options);
	return status;
}
