/* SPDX-License-Identifier: GPL-2.0-only */
/* Which tasks and CPUs a replay counts. The others are replayed too, so that calls still pair up. */
#ifndef LPROF_REPLAY_FILTER_H
#define LPROF_REPLAY_FILTER_H

#include <stdbool.h>
#include <stddef.h>

#include "replay/identity.h"

/* An empty list lets everything through. A task must pass all of them. */
struct filter {
	const uint32_t *pids; /* each matches a thread, or all threads of a process */
	size_t pid_count;
	const char *const *comms; /* globs */
	size_t comm_count;
	const uint32_t *ns_pids; /* as pids, in each task's own namespace */
	size_t ns_pid_count;
	const char *const *cgroups; /* each with all that lie below it */
	size_t cgroup_count;
	const uint32_t *cpus;
	size_t cpu_count;
};

bool filter_has_cpu(const struct filter *filter, uint32_t cpu);
/* Whether @cgroup is @subtree or lies below it. Both start with a slash. */
bool filter_cgroup_is_under(const char *cgroup, const char *subtree);
bool filter_has_task(const struct filter *filter, const struct observed_task *task);

#endif
