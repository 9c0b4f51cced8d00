/* SPDX-License-Identifier: GPL-2.0-only */
/* What a replay is told before it starts. All that it points to must outlive the replay. */
#ifndef LPROF_REPLAY_CONFIG_H
#define LPROF_REPLAY_CONFIG_H

#include "replay/filter.h"
#include "replay/observer.h"
#include "replay/survey.h"

struct replay_config {
	const char *name; /* of the recording, for messages */
	const struct trace_info *info;
	struct function_table *functions; /* which the replay adds to */
	struct event_table *events;
	struct backtraces *backtraces; /* likewise; NULL ignores user stacks and waits' paths */
	struct keys *keys; /* likewise; may be NULL unless the events have keys */
	struct keys *cgroups; /* likewise; NULL ignores containers */
	uint64_t *next_task_id;
	struct survey *survey; /* only, and always, where spans or calls are selected */

	/*
	 * A live replay copies its records, and takes side messages at any time. Any other gets all
	 * side messages first. Then it gets records only for the CPU that it wants, which have been
	 * checked and stay in place until it wants that CPU again.
	 */
	bool live;
	bool lacks_stints; /* records are known to be missing, so do not look far for a task's */

	bool subtract; /* the overhead */
	const struct overhead_model *given; /* in place of calibration; may be NULL */

	bool sampled; /* call paths come from the samples' stacks; see sampling.h */
	bool sample_offsets; /* samples are told apart by instruction, and not just by function */
	struct filter filter;
	bool failed_calls; /* select only the candidates that return an error; see choice.h */
	const struct key_rule *call_key; /* likewise, those with this key; may be NULL */
	const struct key_rule *call_by; /* by which the observer will group calls; may be NULL */
	bool focus; /* report only the selected functions and what they call */
	bool rows_by_cgroup; /* a task that moves to another gets a new row */
	size_t most_tasks; /* with rows of their own in a tally */

	enum wait_column wait_column; /* if there is one, it is the histograms' */
	bool histograms;
	unsigned int histogram_column;
	int64_t histogram_scale; /* a factor for its values, with 32 bits of fraction */

	struct replay_observer observer;
};

#endif
