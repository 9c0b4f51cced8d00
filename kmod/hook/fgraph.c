// SPDX-License-Identifier: GPL-2.0-only
/* Catches entries and exits with ftrace's function graph machinery. */
#include <linux/rcupdate.h>

#include "arch.h"
#include "error.h"
#include "hook/hook.h"
#include "hook/unexported.h"

static struct fgraph_ops graph;

static int refuse_busy(char *error)
{
	return lprof_error(error, -EBUSY,
			   "function_graph or the ftrace profiler is running, and this kernel has "
			   "no room for another user; write nop to tracefs's current_tracer");
}

int lprof_hook_attach(const struct lprof_hooks *hooks, const struct lprof_sites *sites, char *error)
{
	int err;

	graph = (struct fgraph_ops){ .entryfunc = hooks->entry, .retfunc = hooks->exit };
	err = lprof_compat_filter_install(&graph, sites, error);
	if (err)
		return err;

	err = lprof_unexported(register_ftrace_graph)(&graph);
	if (!err)
		return 0;

	lprof_compat_filter_remove(&graph);
	if (err == -EBUSY || err == -ENOSPC)
		return refuse_busy(error);
	return lprof_error(error, err, "ftrace could not hook the kernel (error %d); see dmesg",
			   err);
}

void lprof_hook_detach(void)
{
	lprof_unexported(unregister_ftrace_graph)(&graph);
	/* The first waits for hooks that RCU cannot see, the second for preempted ones. */
	synchronize_rcu_tasks_rude();
	synchronize_rcu_tasks();
	lprof_compat_filter_remove(&graph);
}

unsigned long lprof_hook_site(unsigned long address, unsigned long size)
{
	size = min_t(unsigned long, size, LPROF_SITE_WINDOW);
	return size ? lprof_unexported(ftrace_location_range)(address, address + size - 1) : 0;
}
