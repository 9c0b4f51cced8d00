/* SPDX-License-Identifier: GPL-2.0-only */
/* How function entry and exit are caught. One attachment exists at a time. */
#ifndef LPROF_HOOK_H
#define LPROF_HOOK_H

#include "compat/compat.h"

/* An entry hook returns whether it wants the exit. Both may run preemptible. */
struct lprof_hooks {
	trace_func_graph_ent_t entry;
	trace_func_graph_ret_t exit;
};

#define LPROF_ENTRY_HOOK(name) int name(LPROF_HOOK_PARAMS(struct ftrace_graph_ent *call))
#define LPROF_EXIT_HOOK(name) void name(LPROF_HOOK_PARAMS(struct ftrace_graph_ret *call))

/* The only sites to hook, or with @exclude the ones to leave. None means the whole kernel. */
struct lprof_sites {
	unsigned long *sites;
	unsigned int count;
	bool exclude;
};

int lprof_hook_attach(const struct lprof_hooks *hooks, const struct lprof_sites *sites,
		      char *error);
/* Returns when no hook is running or ever will. */
void lprof_hook_detach(void);

/* The hook site of the function of @size bytes at @address, or 0. Hooks are told the site. */
unsigned long lprof_hook_site(unsigned long address, unsigned long size);

#endif
