/* SPDX-License-Identifier: GPL-2.0-only */
/* The constants of the overhead model: what each kind of hook run adds to the segment before it. */
#ifndef LPROF_CALIBRATE_OVERHEAD_H
#define LPROF_CALIBRATE_OVERHEAD_H

#include <lprof/record.h>

/* A column is what a slot holds a reading of: the clock, then each counter. */
#define OVERHEAD_MAX_COLUMNS (1 + LPROF_MAX_COUNTERS)

enum overhead_kind {
	OVERHEAD_INNER, /* an exit: the part of a call's hooks between its two readings */
	OVERHEAD_OUTER, /* an entry: the rest, which lands in the caller */
	OVERHEAD_OUTER_VMLINUX, /* the same, where vmlinux reaches its hooks by a shorter way */
	OVERHEAD_REJECTED, /* a call that the entry hook turned away */
	OVERHEAD_DETOUR, /* a note that a hook wrote */
	OVERHEAD_PROBE, /* a note that a tracepoint's probe wrote */
	OVERHEAD_EVENT, /* a recorded trace event */
	OVERHEAD_KINDS,
};

/* "inner", "outer", "outer_vmlinux", "rejected", "detour", "probe", "event". */
const char *overhead_kind_name(enum overhead_kind kind);

#endif
