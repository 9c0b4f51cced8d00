/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A consumer that stands in front of another, and replaces each user stack of the rings with the id
 * of a frame. That frame and its callers go ahead of it as messages. All else passes through.
 */
#ifndef LPROF_UNWIND_RESOLVER_H
#define LPROF_UNWIND_RESOLVER_H

#include "trace/consumer.h"
#include "trace/info.h"
#include "unwind/objects.h"

struct resolver;

/* @objects must outlive it, and must not change while records are being given. */
struct resolver *resolver_new(const struct objects *objects, const struct trace_info *info,
			      struct error *err);
void resolver_free(struct resolver *resolver);

/* Returns the consumer to feed, which takes threads if @next does. Frames are numbered afresh. */
struct consumer *resolver_attach(struct resolver *resolver, struct consumer *next);
/* Call it before each round of records, which may have code that a JIT compiler has just made. */
void resolver_refresh(struct resolver *resolver);

#endif
