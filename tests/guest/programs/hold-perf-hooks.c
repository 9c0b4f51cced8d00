// SPDX-License-Identifier: GPL-2.0-only
/*
 * Leaves a per-task perf event open for the rest of the guest's life. The first such event patches
 * perf's hooks into the scheduler, and the last patches them out, so now they stay as they are.
 */
#include <err.h>
#include <linux/perf_event.h>
#include <sys/syscall.h>
#include <unistd.h>

int main(void)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_DUMMY,
	};

	if (syscall(SYS_perf_event_open, &attr, 0, -1, -1, 0) < 0)
		err(1, "perf_event_open");
	if (daemon(0, 0))
		err(1, "daemon");
	return pause();
}
