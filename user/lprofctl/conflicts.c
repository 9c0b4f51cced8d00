// SPDX-License-Identifier: GPL-2.0-only
/* Names the first two recording options that cannot go together, and says why. */
#include "lprofctl/conflicts.h"

#include "device/device.h"

static int check_files(const struct options *options, struct error *err)
{
	const struct request *request = &options->request;
	const char *holds = request->trigger		     ? "--trigger" :
			    request->mode == LPROF_MODE_RING ? "--mode ring" :
			    request->mode == LPROF_MODE_FILL ? "--mode fill" :
							       NULL;

	if (options->max_bytes && holds)
		return error_usage(
			err,
			"--max-size conflicts with %s, which writes nothing until it stops; "
			"limit the trace with -b",
			holds);
	if (options->every_ns && holds)
		return error_usage(
			err, "--every conflicts with %s, which writes nothing until it stops%s",
			holds, request->trigger ? "; --repeat gives a file for each firing" : "");
	if (request->repeat && !request->trigger)
		return error_usage(err, "--repeat arms a trigger again, so it needs --trigger");
	if ((options->keep || options->then) && !options_want_series(options))
		return error_usage(err,
				   "%s is about numbered files, so it needs --every or --repeat",
				   options->keep ? "--keep" : "--then");
	return 0;
}

static int check_budget(const struct request *request, struct error *err)
{
	const char *needs_every_call = request->roots.len ? "-g" :
				       request->depth	  ? "--depth" :
				       request->trigger	  ? "--trigger" :
							    NULL;

	if (needs_every_call)
		return error_usage(
			err,
			"%s needs every call, and --budget hooks only a few functions at a time; "
			"leave one of them out",
			needs_every_call);
	if (request->no_calls)
		return error_usage(err, "--budget plans hooks, so it conflicts with --no-calls; "
					"for samples alone, use --sample HZ");
	if (request->mode != LPROF_MODE_STREAM)
		return error_usage(err,
				   "--budget reads the records as they come, so it conflicts with "
				   "--mode %s; --every and --keep bound the disk",
				   device_mode_name(request->mode));
	return 0;
}

int conflicts_check(const struct options *options, struct error *err)
{
	const struct request *request = &options->request;
	const char *needs_calls = request->only.len	 ? "-f" :
				  request->except.len	 ? "-n" :
				  request->roots.len	 ? "-g" :
				  request->depth	 ? "--depth" :
				  request->trigger	 ? "--trigger" :
				  request->hook		 ? "--hook" :
				  request->retval	 ? "--retval" :
				  request->arguments.len ? "--args" :
							   NULL;

	if (request->budget && check_budget(request, err))
		return -1;
	if (request->wakeups && request->no_wakeups)
		return error_usage(err, "--wakeups conflicts with --no-wakeups");
	if (request->no_calls && needs_calls)
		return error_usage(err, "%s is about calls, so it conflicts with --no-calls",
				   needs_calls);
	if (request->no_calls && request->user_stacks && !request->events.len &&
	    !request->sample_hz)
		return error_usage(err, "--user-stacks go with calls, events and samples, so with "
					"--no-calls it needs -t or --sample");
	if (options->all && (request->pids.len || request->cgroup))
		return error_usage(err, "-a records every task, so it conflicts with %s",
				   request->cgroup ? "--cgroup" : "-p");
	if (request->cgroup && request->pids.len)
		return error_usage(err, "--cgroup conflicts with -p; record the cgroup, and give "
					"lprof-post the PIDs");
	if (request->trigger && request->mode != LPROF_MODE_RING)
		return error_usage(err, "--trigger saves a ring, so it conflicts with --mode %s",
				   device_mode_name(request->mode));
	return check_files(options, err);
}
