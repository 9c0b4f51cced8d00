/* SPDX-License-Identifier: GPL-2.0-only */
/* Counts of what a replay could not pair, name or measure. profile/caveats.c words them. */
#ifndef LPROF_REPLAY_QUALITY_H
#define LPROF_REPLAY_QUALITY_H

#include <stddef.h>
#include <stdint.h>

/* These cover all records, whatever the selection. Every member is a uint64_t that adds up. */
struct quality {
	uint64_t records; /* entries, exits and notes */
	uint64_t lost_records;
	uint64_t gaps; /* stretches of a CPU with lost records, or stopped */
	uint64_t task_gaps; /* times that a task had run unrecorded */
	uint64_t entries_lost; /* exits without an entry, after a gap */
	uint64_t exits_lost; /* calls that a gap or an outer call's exit closed */
	uint64_t stale_exits; /* exits of calls that began before the recording */
	uint64_t resumed_calls; /* exits of calls that began in an earlier file of a rotation */
	uint64_t never_returned; /* calls still open when their task or the trace ended */
	uint64_t too_deep; /* calls past the kernel's depth limit or the replay's */
	uint64_t rejected_calls; /* turned away by -g or --depth */
	uint64_t invalid_stretches; /* runs of segments in which a counter is unknown */
	uint64_t long_idles; /* idle segments over which a counter may have wrapped */
	uint64_t backward_readings; /* of the clock: earlier than the CPU's last */
	uint64_t shared_sites; /* called functions whose hook site is shared */
	uint64_t unnamed_frames; /* calls of addresses that no symbol covers */
	uint64_t excess_frames; /* calls of functions beyond the limit, filed under [unknown] */
	uint64_t excess_user_frames; /* likewise, among the different frames of user stacks */
	uint64_t forgotten_tasks; /* ended early, at the limit of live tasks */
	uint64_t pathless_calls; /* filed under [too many paths] */
	uint64_t unpriced_hooks; /* hook runs of a kind that no calibration batch measured */
	uint64_t malformed; /* records and events that made no sense and were skipped */
	uint64_t cut_stacks; /* samples that lack their outermost callers */
	uint64_t user_stacks, incomplete_user_stacks; /* of outermost calls, events and samples */
	uint64_t spans; /* that began, and had the selected key */
	uint64_t incomplete_spans, unbegun_spans; /* begins without an end, and the reverse */
	uint64_t chosen_calls; /* that failed, or had the selected key */
	uint64_t uncounted_periods; /* beyond the limit */
	uint64_t unknown_wakers; /* sleeps whose wake-up is missing from a trace that has them */
	uint64_t open_waits; /* of selected, traced tasks that were switched out at the stop */
	uint64_t uncounted_waits; /* the same, inside a call, where the task may have run unseen */
	uint64_t samples, tracer_samples; /* all of them, and those that hit the tracer */
	uint64_t nmi_samples; /* that could interrupt code with interrupts off */
};

static inline void quality_add(struct quality *into, const struct quality *from)
{
	for (size_t i = 0; i < sizeof(*into) / sizeof(uint64_t); i++)
		((uint64_t *)into)[i] += ((const uint64_t *)from)[i];
}

#endif
