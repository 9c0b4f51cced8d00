/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The kernel functions that lprof calls although they are not exported.
 *
 * They are reached by static calls, which are direct: with IBT their endbr is sealed,
 * and a call through a pointer would crash the machine.
 */
#ifndef LPROF_UNEXPORTED_H
#define LPROF_UNEXPORTED_H

#include <linux/ftrace.h>
#include <linux/kallsyms.h>
#include <linux/module.h>
#include <linux/stacktrace.h>
#include <linux/static_call.h>

#include "compat/compat.h"

/* clang-format off */
#define LPROF_UNEXPORTED(each)        \
	each(register_ftrace_graph)   \
	each(unregister_ftrace_graph) \
	each(ftrace_location_range)   \
	each(ftrace_graph_ret_addr)   \
	each(stack_trace_save_regs)   \
	each(kallsyms_on_each_symbol) \
	each(__module_address)        \
	LPROF_COMPAT_UNEXPORTED(each)
/* clang-format on */

#define LPROF_DECLARE_UNEXPORTED(name) DECLARE_STATIC_CALL(lprof_##name, name);
LPROF_UNEXPORTED(LPROF_DECLARE_UNEXPORTED)

#define lprof_unexported(name) static_call(lprof_##name)

struct lprof_extent {
	unsigned long start, size;
};

int lprof_unexported_init(void);
/* Where a vmlinux function is, or all 0. Sleeps. */
struct lprof_extent lprof_unexported_extent(const char *name);

#endif
