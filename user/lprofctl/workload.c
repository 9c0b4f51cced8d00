// SPDX-License-Identifier: GPL-2.0-only
/* The system calls that "check" times. */
#include "lprofctl/workload.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "base/vec.h"

#define PATH "/dev/null"
#define WARM_UP_NS 20e6
/*
 * Most batches this short see no interrupt, and the median is one of those. A shorter one would lack
 * its share of what the kernel does only every so many calls.
 */
#define BATCH_NS 800e3
#define BATCHES 21

int workload_files_open(struct workload_files *files, struct error *err)
{
	files->zero = open("/dev/zero", O_RDONLY | O_CLOEXEC);
	if (files->zero < 0)
		return error_errno(err, errno, "cannot open /dev/zero");
	if (!pipe2(files->pipe, O_CLOEXEC))
		return 0;
	error_record_errno(err, errno, "cannot make a pipe");
	close(files->zero);
	return -1;
}

void workload_files_close(struct workload_files *files)
{
	close(files->zero);
	close(files->pipe[0]);
	close(files->pipe[1]);
}

const char *workload_name(enum workload workload)
{
	static const char *const names[WORKLOADS] = {
		[WORKLOAD_GETPPID] = "getppid", [WORKLOAD_READ] = "read", [WORKLOAD_STAT] = "stat",
		[WORKLOAD_DUP] = "dup+close",	[WORKLOAD_PIPE] = "pipe",
	};

	return names[workload];
}

/* Not the C library's read(), write() and close(), which cost more once there has been a thread. */
static long turn(enum workload workload, const struct workload_files *files)
{
	struct stat file;
	char byte = 0;

	switch (workload) {
	case WORKLOAD_READ:
		return syscall(SYS_read, files->zero, &byte, 1);
	case WORKLOAD_STAT:
		return stat(PATH, &file);
	case WORKLOAD_DUP:
		/* Not open(): where RCU frees the files, a faster loop has to allocate more slabs. */
		return syscall(SYS_close, dup(files->zero));
	case WORKLOAD_PIPE:
		if (syscall(SYS_write, files->pipe[1], &byte, 1) != 1)
			return -1;
		return syscall(SYS_read, files->pipe[0], &byte, 1);
	default:
		return syscall(SYS_getppid);
	}
}

/* One copy, so that the traced run executes the very instructions of the timed one. */
__attribute__((noinline)) void workload_run(enum workload workload,
					    const struct workload_files *files, unsigned long turns)
{
	while (turns--)
		turn(workload, files);
}

static double now_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC_RAW, &now);
	return (double)now.tv_sec * NS_PER_SECOND + (double)now.tv_nsec;
}

static double time_batch(enum workload workload, const struct workload_files *files,
			 unsigned long turns)
{
	double start = now_ns();

	workload_run(workload, files, turns);
	return now_ns() - start;
}

static int compare_times(const void *a, const void *b)
{
	return COMPARE(*(const double *)a, *(const double *)b);
}

static double median_batch(enum workload workload, const struct workload_files *files,
			   unsigned long turns)
{
	double times[BATCHES];

	for (int i = 0; i < BATCHES; i++)
		times[i] = time_batch(workload, files, turns);
	qsort(times, BATCHES, sizeof(*times), compare_times);
	return times[BATCHES / 2];
}

double workload_time(enum workload workload, const struct workload_files *files)
{
	double clock_ns = median_batch(workload, files, 0), batch_ns;
	unsigned long turns = 1;

	while ((batch_ns = median_batch(workload, files, turns) - clock_ns) < BATCH_NS / 2)
		turns *= 2;
	return batch_ns / (double)turns;
}

void workload_warm_up(void)
{
	double end = now_ns() + WARM_UP_NS;

	/* Not every clock can be read without a system call, which would fill the trace. */
	while (now_ns() < end) {
		for (volatile int i = 0; i < 100000; i++)
			continue;
	}
}
