// SPDX-License-Identifier: GPL-2.0-only
/* Measures a thread's slices of work, and sleeps between them. */
#include "base/pace.h"

#include <time.h>

#include "base/macros.h"

/* Half of the 2 ms that a slice may last. The rest is for the work between two checks. */
#define SLICE_NS 1000000ULL
/* Each sleep can last far longer than was asked, so a thread that is behind takes fewer. */
#define HURRIED_SLICE_NS 1500000ULL
/* The time worked over the time slept, for a thread that is behind. */
#define HURRY_RATIO 8

static __thread struct {
	pace_behind_fn *is_behind;
	void *context;
	bool hurried;
	uint64_t slice_ns;
	uint64_t began; /* the thread's CPU time at the start of the slice */
	uint64_t earliest_end; /* by the wall clock, which takes no system call to read */
} pace;

static uint64_t read_clock(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return now.tv_sec * NS_PER_SECOND + now.tv_nsec;
}

uint64_t pace_now_ns(void)
{
	return read_clock(CLOCK_MONOTONIC);
}

static void begin_slice(uint64_t ns)
{
	pace.slice_ns = ns;
	pace.earliest_end = pace_now_ns() + ns;
	pace.began = read_clock(CLOCK_THREAD_CPUTIME_ID);
}

void pace_begin(pace_behind_fn *is_behind, void *context)
{
	pace.is_behind = is_behind;
	pace.context = context;
	begin_slice(SLICE_NS);
}

void pace_end(void)
{
	pace.is_behind = NULL;
}

void pace_hurry(bool hurried)
{
	pace.hurried = hurried;
}

bool pace_is_hurried(void)
{
	return pace.hurried;
}

void pace_check(void)
{
	uint64_t worked, rest;
	bool behind;

	if (!pace.is_behind || pace_now_ns() < pace.earliest_end)
		return;
	worked = read_clock(CLOCK_THREAD_CPUTIME_ID) - pace.began;
	if (worked < pace.slice_ns) {
		pace.earliest_end = pace_now_ns() + pace.slice_ns - worked;
		return;
	}
	behind = pace.hurried || pace.is_behind(pace.context);
	rest = MIN(worked, 2 * SLICE_NS) / (behind ? HURRY_RATIO : 1);
	nanosleep(&(struct timespec){ .tv_nsec = (long)rest }, NULL);
	begin_slice(behind ? HURRIED_SLICE_NS : SLICE_NS);
}
