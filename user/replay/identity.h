/* SPDX-License-Identifier: GPL-2.0-only */
/* Who a task is, as tallies and observers know it. */
#ifndef LPROF_REPLAY_IDENTITY_H
#define LPROF_REPLAY_IDENTITY_H

#include <stdint.h>

/* Room for 15 bytes that all had to be escaped. */
#define SAFE_COMM_BYTES 64

struct container {
	const char *cgroup; /* as safe text that lasts as long as the profile; NULL if unknown */
	uint32_t pid, tgid; /* in the task's own PID namespace */
};

struct observed_task {
	uint64_t id; /* unique in the profile, which a PID is not */
	uint32_t pid, tgid;
	char comm[SAFE_COMM_BYTES];
	struct container container;
	void *data; /* the observer's own; NULL at first; release it in task_ended() */
};

/* For a sample whose place within its function is not known. */
#define SAMPLE_NO_OFFSET UINT32_MAX

#endif
