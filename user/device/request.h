/* SPDX-License-Identifier: GPL-2.0-only */
/* What a user asks of a recording, before any name in it has been looked up. */
#ifndef LPROF_DEVICE_REQUEST_H
#define LPROF_DEVICE_REQUEST_H

#include <stdint.h>

#include "base/vec.h"

/* Zero means the default throughout. The strings belong to the caller. */
struct request {
	const char *command_line; /* for the trace's header */
	uint32_t mode; /* enum lprof_mode */
	uint64_t buffer_bytes;
	uint64_t duration_ns;
	name_vec counters;

	const char *hook; /* "fgraph" or "trampoline" */
	bool no_calls;
	bool retval;
	name_vec arguments; /* --args */
	name_vec only; /* -f */
	name_vec except; /* -n */
	name_vec roots; /* -g */
	uint32_t depth;
	const char *trigger;
	uint64_t trigger_ns;
	uint32_t repeat; /* if not 0, the trigger pauses the recording instead of stopping it */
	bool has_command; /* it may load a module that a pattern names */

	u32_vec cpus;
	u32_vec pids;
	const char *cgroup;
	bool on_exec; /* the PIDs are traced from their next exec */

	bool user_stacks;
	bool wakeups, no_wakeups; /* as asked for */
	name_vec events;
	uint32_t sample_hz;
	const char *sample_counter; /* or TRACE_TIMER; NULL for cycles if there are any */
	double budget; /* in percent; sample_hz is then only a limit */
};

/* On a busy server, wake-ups alone would take all of a small budget. */
static inline bool request_has_wakeups(const struct request *request)
{
	return request->budget ? request->wakeups : !request->no_wakeups;
}

/* Work items and block requests cost as much as wake-ups, and explain only calls that are hooked. */
static inline bool request_has_handoffs(const struct request *request)
{
	return !request->no_wakeups && !request->no_calls && !request->budget;
}

#endif
