// SPDX-License-Identifier: GPL-2.0-only
/*
 * Makes each allocation and each copy of SETUP, mmap and START fail in turn, until a
 * start gets through untouched. Prints how many starts were refused.
 *
 *	stress-faults STEP EVENT FUNCTION...
 *
 * With a STEP above 1, it skips some. EVENT is a trace event's id.
 */
#include <linux/perf_event.h>

#include "client.h"

static uint64_t functions[CLIENT_MAX_FUNCTIONS];
static unsigned int nr_functions;
static uint32_t event;

/* A start that asks for everything. Returns errno, or 0. */
static int try_start(int fd)
{
	static const struct lprof_counter cycles = { .type = PERF_TYPE_HARDWARE,
						     .config = PERF_COUNT_HW_CPU_CYCLES,
						     .last_cpu = UINT32_MAX };
	static const uint32_t cpus[] = { 0, 1 }, pid = 1;
	struct lprof_setup setup = SETUP(.nr_cpus = COUNT(cpus), .cpus = POINTER(cpus),
					 .nr_counters = 1, .counters = POINTER(&cycles));
	struct lprof_start start =
		START(.nr_functions = nr_functions, .functions = POINTER(functions), .nr_roots = 1,
		      .roots = POINTER(functions), .nr_pids = 1, .pids = POINTER(&pid),
		      .nr_events = 1, .events = POINTER(&event), .nr_triggers = 1,
		      .triggers = { functions[0] }, .sample_hz = 10,
		      .sample_type = PERF_TYPE_SOFTWARE, .sample_config = PERF_COUNT_SW_CPU_CLOCK);
	void *ring;

	if (attempt(fd, LPROF_IOC_SETUP, &setup))
		return errno;
	ring = mmap(NULL, setup.buffer_bytes, PROT_READ, MAP_SHARED, fd, LPROF_MAP_RING(1));
	if (ring == MAP_FAILED)
		return errno;
	if (munmap(ring, setup.buffer_bytes))
		err(1, "munmap");
	return attempt(fd, LPROF_IOC_START, &start);
}

int main(int argc, char **argv)
{
	int countdown = open("/proc/thread-self/fail-nth", O_RDWR);
	unsigned long step, refused = 0;

	if (argc < 4)
		return 2;
	if (countdown < 0)
		err(1, "cannot open fail-nth");
	step = strtoul(argv[1], NULL, 10);
	event = strtoul(argv[2], NULL, 10);
	nr_functions = parse_functions(functions, argv + 3);

	for (unsigned long nth = 1;; nth += step) {
		int fd = device_open(), result;
		char left[16] = "";

		dprintf(countdown, "%lu", nth);
		result = try_start(fd);
		/* Reading and writing the countdown are copies too, and one of them may fail. */
		while (pread(countdown, left, sizeof(left) - 1, 0) < 0)
			;
		while (write(countdown, "0", 1) < 0)
			;
		close(fd);

		refused += !!result;
		if (device_status().state != LPROF_STATE_IDLE)
			errx(1, "failure %lu left a recording behind", nth);
		if (left[0] != '0') {
			printf("%lu\n", refused);
			if (result)
				errx(1, "a start failed by itself: %s", strerror(result));
			return 0;
		}
	}
}
