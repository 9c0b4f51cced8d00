/* SPDX-License-Identifier: GPL-2.0-only */
/* Turns the arguments of -t into tracefs event ids and their formats. */
#ifndef LPROF_PROBES_EVENTS_H
#define LPROF_PROBES_EVENTS_H

#include "base/map.h"
#include "base/vec.h"
#include "btf/enumerators.h"
#include "probes/uprobes.h"
#include "trace/info.h"
#include "trace/warnings.h"

#define EVENTS_USDT "usdt:"

/* A zeroed one has none. */
struct events {
	u32_vec ids;
	name_vec filters; /* beside the ids: NULL, or a filter for the kernel */
	VEC(struct trace_event_format) formats;

	struct enumerators enumerators;
	struct uprobes uprobes;
	struct strmap numbers; /* a uprobe event's name and types, to its index plus 1 */
	struct strmap sites; /* those that have a uprobe already, to the same */
	struct arena arena;
};

/* Whether the commas in an argument of -t are its own, and so make no list. */
static inline bool events_is_whole(const char *text)
{
	return spec_is_whole(text);
}

/* @pattern is as in spec.h, with globs except in BINARY. */
int events_add(struct events *events, const char *pattern, warning_vec *warnings,
	       struct error *err);
/* Close the device first: see uprobes_free(). */
void events_free(struct events *events);
/* Adds to @err that it is about the event @id. Returns -1. */
int events_blame(const struct events *events, uint32_t id, struct error *err);

/* Visits the kernel's tracepoints that match, until a visit fails. Fails if none does. */
typedef int events_visit_fn(void *context, const char *system, const char *name, struct error *err);
int events_for_each(const char *pattern, events_visit_fn *visit, void *context, struct error *err);

#endif
