// SPDX-License-Identifier: GPL-2.0-only
/* Puts the reader ahead of the workload, for the CPU and for memory. */
#include "lprofctl/priority.h"

#include <fcntl.h>
#include <sched.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

/* Of -1000 to 1000. Not the least: the reader's death frees the buffers, if all else fails. */
#define OOM_ADJUSTMENT (-900)

static void set_own(const char *path, int value)
{
	int fd = open(path, O_WRONLY | O_CLOEXEC);

	if (fd < 0)
		return;
	dprintf(fd, "%d", value);
	close(fd);
}

void priority_raise(void)
{
	setpriority(PRIO_PROCESS, 0, PRIO_MIN);
	/*
	 * khugepaged runs at nice 19 and locks the memory that it collapses. On a busy CPU it can
	 * hold the reader in a page fault for many seconds.
	 */
	prctl(PR_SET_THP_DISABLE, 1UL, 0UL, 0UL, 0UL);
	/* The mapped buffers would make it the OOM killer's first choice. */
	set_own("/proc/self/oom_score_adj", OOM_ADJUSTMENT);
}

/*
 * Under autogroup scheduling a session is also a group, and the reader's nice value counts only
 * within it. Against the workload, the group's own counts. Other kernels lack the file.
 */
void priority_raise_autogroup(void)
{
	set_own("/proc/self/autogroup", PRIO_MIN);
}

/* A policy that the user has chosen stays. Passing a limit on real time would kill the reader. */
bool priority_hold_cpu(void)
{
	const struct sched_param lowest = { .sched_priority = sched_get_priority_min(SCHED_FIFO) };
	struct rlimit limit;

	return sched_getscheduler(0) == SCHED_OTHER && !getrlimit(RLIMIT_RTTIME, &limit) &&
	       limit.rlim_cur == RLIM_INFINITY && !sched_setscheduler(0, SCHED_FIFO, &lowest);
}

void priority_release_cpu(void)
{
	sched_setscheduler(0, SCHED_OTHER, &(struct sched_param){ 0 });
}
