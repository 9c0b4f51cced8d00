// SPDX-License-Identifier: GPL-2.0-only
/*
 * Workloads of known size for the tests of lprofctl.
 *
 *	ctl-load calls N	calls getppid() N times
 *	ctl-load faults N	touches N new pages
 *	ctl-load hog N		takes N of CPU 0's hardware counters, says so, and waits
 *	ctl-load probes N	passes each static probe N times, and prints how often the guarded
 *				one was enabled
 */
#include <linux/perf_event.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#define _SDT_HAS_SEMAPHORES 1
#include <sys/sdt.h>

#define SEMAPHORE(probe) \
	volatile unsigned short shop_##probe##_semaphore __attribute__((section(".probes")))

SEMAPHORE(order);
SEMAPHORE(twice);
SEMAPHORE(guarded);

int stock[4] = { 10, 20, 30, 40 };

static __attribute__((noinline)) int pass_probes(int i, const long *price)
{
	/* A register, a constant, memory and a variable. */
	STAP_PROBE4(shop, order, -i, 7, *price, stock[2]);
	STAP_PROBE1(shop, twice, i);
	STAP_PROBE1(shop, twice, i + 1);
	if (!shop_guarded_semaphore)
		return 0;
	STAP_PROBE(shop, guarded);
	return 1;
}

static int touch_pages(long count)
{
	long page = sysconf(_SC_PAGESIZE);
	volatile char *memory = mmap(NULL, count * page, PROT_READ | PROT_WRITE,
				     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (memory == MAP_FAILED)
		return 1;
	madvise((void *)memory, count * page, MADV_NOHUGEPAGE);
	for (long i = 0; i < count; i++)
		memory[i * page] = 1;
	return 0;
}

static int hog_counters(long count)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = PERF_TYPE_HARDWARE,
		.config = PERF_COUNT_HW_INSTRUCTIONS,
		.pinned = 1,
	};

	while (count--) {
		if (syscall(SYS_perf_event_open, &attr, -1, 0, -1, 0) < 0)
			return 1;
	}
	puts("taken");
	fflush(stdout);
	return pause();
}

int main(int argc, char **argv)
{
	long count = argc == 3 ? strtol(argv[2], NULL, 10) : 0, price = 1000L * argc;
	int enabled = 0;

	if (count <= 0)
		return 2;
	if (!strcmp(argv[1], "faults"))
		return touch_pages(count);
	if (!strcmp(argv[1], "hog"))
		return hog_counters(count);
	if (!strcmp(argv[1], "calls")) {
		while (count--)
			syscall(SYS_getppid);
		return 0;
	}
	for (int i = 1; i <= count; i++)
		enabled += pass_probes(i, &price);
	printf("%d\n", enabled);
	return 0;
}
