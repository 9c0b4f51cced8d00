/* SPDX-License-Identifier: GPL-2.0-only */
/* The functions that are measured, and their callers. All of them have hook sites. */
#ifndef LPROF_SILICON_WORKLOADS_H
#define LPROF_SILICON_WORKLOADS_H

#include <stddef.h>
#include <stdint.h>

#define WORKLOAD_CALLS 64

struct workload {
	const char *name;
	uint64_t (*function)(uint64_t value);
	/* Calls the function WORKLOAD_CALLS times, from four places. */
	uint64_t (*caller)(uint64_t value);
};

extern const struct workload workloads[];
extern const size_t workload_count;

void workloads_init(void);

#endif
