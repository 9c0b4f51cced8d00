/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Where the messages and records of a recording go. The module's rings and a trace file both
 * drive a consumer; the trace writer, the symbol emitter and the replay each are one.
 *
 * Embed a struct consumer, and find your own object from it. What a call points to lasts only
 * for the call. Each returns 0, or -1 with @err set.
 *
 * Calls come from one thread at a time, unless the consumer's header says that it takes threads.
 * Then any number of side(), one flush() and the records() of different CPUs may run at once.
 */
#ifndef LPROF_TRACE_CONSUMER_H
#define LPROF_TRACE_CONSUMER_H

#include <stddef.h>
#include <stdint.h>

#include <lprof/side.h>

#include "base/error.h"

struct consumer {
	/* One message, never padding. It comes before the records that need it. */
	int (*side)(struct consumer *self, const struct lprof_side *message, struct error *err);
	/*
	 * The next whole records of the CPU at @index. They may stop short where a ring's block
	 * ends: at a stamp, or where no slot fits. The CPUs take turns in no particular order.
	 */
	int (*records)(struct consumer *self, uint32_t index, const void *records, size_t bytes,
		       struct error *err);
	/* Every CPU's records from before the clock read @time have been given. Act on them now. */
	int (*flush)(struct consumer *self, uint64_t time, struct error *err);
};

#endif
