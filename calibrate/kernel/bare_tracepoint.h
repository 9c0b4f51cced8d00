/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A tracepoint whose helpers are built without hook sites, beside its one use. It stands in
 * for those whose iterator the kernel inlines, as it does sched_switch's on arm64.
 */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM lprof

#if !defined(LPROF_BARE_TRACEPOINT_H) || defined(TRACE_HEADER_MULTI_READ)
#define LPROF_BARE_TRACEPOINT_H

#include <linux/tracepoint.h>

/* clang-format off */
TRACE_EVENT(lprof_calibration_bare_probe,
	TP_PROTO(unsigned long a, unsigned long b, unsigned long c, unsigned long d),
	TP_ARGS(a, b, c, d),
	TP_STRUCT__entry(__field(unsigned long, word)),
	TP_fast_assign(__entry->word = a;),
	TP_printk("%lu", __entry->word));

#endif

#undef TRACE_INCLUDE_PATH
#undef TRACE_INCLUDE_FILE
#define TRACE_INCLUDE_PATH calibrate/kernel
#define TRACE_INCLUDE_FILE bare_tracepoint
#include <trace/define_trace.h>
