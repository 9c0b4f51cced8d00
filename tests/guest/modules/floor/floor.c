// SPDX-License-Identifier: GPL-2.0-only
/*
 * While loaded, hooks the whole kernel as lprof does, with handlers that do nothing: the least
 * that any tracer built on fgraph can cost.
 */
#include "hook/unexported.c"

static int floor_on_entry(LPROF_GRAPH_PARAMS(struct ftrace_graph_ent *call))
{
	return 1;
}

static void floor_on_exit(LPROF_GRAPH_PARAMS(struct ftrace_graph_ret *call))
{
}

static struct fgraph_ops graph = { .entryfunc = floor_on_entry, .retfunc = floor_on_exit };

static int __init floor_init(void)
{
	return lprof_unexported_init() ?: lprof_unexported(register_ftrace_graph)(&graph);
}
module_init(floor_init);

static void __exit floor_exit(void)
{
	lprof_unexported(unregister_ftrace_graph)(&graph);
	synchronize_rcu_tasks_rude();
	synchronize_rcu_tasks();
}
module_exit(floor_exit);

MODULE_DESCRIPTION("Empty fgraph handlers, for lprof's benchmarks");
MODULE_LICENSE("GPL");
