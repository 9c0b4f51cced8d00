/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Keeps a trace within the limits beyond which its readers refuse it. This is a consumer, which
 * takes threads, to put right before the writer. It counts as metadata.c does, or more.
 *
 * Ask limits_near() after each drain, and end the file in time. A message that would pass a limit
 * all the same is dropped, and the trace gets a warning that says so.
 */
#ifndef LPROF_TRACE_LIMITS_H
#define LPROF_TRACE_LIMITS_H

#include <pthread.h>

#include "trace/warnings.h"

enum limit {
	LIMIT_TASKS,
	LIMIT_SYMBOLS,
	LIMIT_MODULES,
	LIMIT_MARKS,
	LIMIT_TEXT_BYTES,
	LIMIT_NAME_BYTES, /* of one name, so nothing adds up */
	LIMITS,
};

struct limits {
	struct consumer consumer;
	struct consumer *next;

	pthread_mutex_t lock; /* protects the rest */
	uint64_t used[LIMITS];
	uint32_t passed; /* a bit for each limit that has been warned of */
	/* Hashes of some names that have been counted. A reader keeps equal ones once. */
	uint64_t counted[1U << 12];
};

/* Refuses @formats that are beyond the limits, and counts them. */
int limits_init(struct limits *limits, struct consumer *next,
		const struct trace_event_format *formats, size_t count, struct error *err);

/* What the trace has little room left for, such as "marks", or NULL. */
const char *limits_near(struct limits *limits);

#endif
