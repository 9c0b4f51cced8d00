// SPDX-License-Identifier: GPL-2.0-only
/*
 * Holds pinned instruction counters on every CPU for a while, as another user of the PMU would.
 *
 * Usage: hold-counters COUNT MILLISECONDS
 */
#include <err.h>
#include <linux/perf_event.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

int main(int argc, char **argv)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = PERF_TYPE_HARDWARE,
		.config = PERF_COUNT_HW_INSTRUCTIONS,
		.pinned = 1,
	};

	if (argc != 3)
		errx(2, "usage: hold-counters COUNT MILLISECONDS");
	for (long left = strtol(argv[1], NULL, 10); left > 0; left--) {
		for (long cpu = 0; cpu < sysconf(_SC_NPROCESSORS_ONLN); cpu++) {
			if (syscall(SYS_perf_event_open, &attr, -1, cpu, -1, 0) < 0)
				err(1, "perf_event_open");
		}
	}
	usleep((useconds_t)strtoul(argv[2], NULL, 10) * 1000);
	return 0;
}
