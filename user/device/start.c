// SPDX-License-Identifier: GPL-2.0-only
/* Asks the module to start a prepared recording, and explains a refusal. */
#include "device/recording.h"

#include <errno.h>
#include <linux/perf_event.h>
#include <sys/ioctl.h>

#include "base/text.h"

/* The module knows events only by number, so the user's name for one goes before its sentence. */
static int explain_start(const struct recording *recording, const struct lprof_start *start,
			 struct error *err)
{
	const char *counter =
		recording->sampler.type == PERF_TYPE_SOFTWARE ? NULL : recording->sample_event;

	error_record(err, 0, false, "%s", start->error);
	if (text_starts_with(start->error, "unknown flags"))
		return error_append(err,
				    "; the loaded lprof.ko is older than lprofctl, so reload it");
	if (start->failed_event == LPROF_FAILED_SAMPLING && counter) {
		error_record_prefix(err, "--sample: counter '%s'", counter);
		return error_append(err, "; choose another, or sample by a timer with HZ:timer");
	}
	if (start->failed_event && start->failed_event != LPROF_FAILED_SAMPLING)
		return events_blame(&recording->events, start->failed_event, err);
	return -1;
}

int recording_start(struct recording *recording, struct error *err)
{
	const struct selection *selection = &recording->selection;
	const struct request *request = recording->request;
	/* Under a budget, the functions are the planner's candidates. */
	bool listed = !request->budget;
	struct lprof_start start = {
		.size = sizeof(start),
		.flags = (request->no_calls ? LPROF_START_NO_CALLS : 0) |
			 (listed && selection->exclude ? LPROF_START_EXCLUDE : 0) |
			 (request->budget ? LPROF_START_BUDGET : 0) |
			 (request_has_wakeups(request) ? LPROF_START_WAKEUPS : 0) |
			 (request_has_handoffs(request) ? LPROF_START_HANDOFFS : 0) |
			 (request->user_stacks ? LPROF_START_USER_STACKS : 0) |
			 (recording->hooking.classifier ? LPROF_START_TRAMPOLINE : 0) |
			 (request->retval ? LPROF_START_RETVALS : 0) |
			 (request->cgroup ? LPROF_START_CGROUP : 0) |
			 (request->on_exec ? LPROF_START_ON_EXEC : 0) |
			 (request->repeat ? LPROF_START_PAUSE : 0),
		.functions = (uintptr_t)selection->functions.data,
		.nr_functions = listed ? selection->functions.len : 0,
		.roots = (uintptr_t)selection->roots.data,
		.nr_roots = selection->roots.len,
		.callees = (uintptr_t)recording->hooking.callees.data,
		.nr_callees = recording->hooking.callees.len,
		.pids = (uintptr_t)request->pids.data,
		.nr_pids = request->pids.len,
		.events = (uintptr_t)recording->events.ids.data,
		.nr_events = recording->events.ids.len,
		.patterns = (uintptr_t)selection->patterns.data,
		.pattern_bytes = selection->patterns.len,
		.cgroup_fd = request->cgroup ? recording->cgroup_fd : 0,
		.event_filters = (uintptr_t)recording->events.filters.data,
		.depth = request->depth,
		.sample_hz = recording->sample_hz,
		.sample_type = recording->sampler.type,
		.sample_config = recording->sampler.config[0],
		.trigger_ns = request->trigger_ns,
		.duration_ns = request->duration_ns,
	};

	vec_for_each(trigger, &selection->triggers)
		start.triggers[start.nr_triggers++] = *trigger;
	if (!ioctl(recording->fd, LPROF_IOC_START, &start))
		return 0;
	if (start.error[0])
		return explain_start(recording, &start, err);
	return error_errno(err, errno, "cannot start recording");
}
