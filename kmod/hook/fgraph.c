// SPDX-License-Identifier: GPL-2.0-only
/* Catches entries and exits with ftrace's function graph machinery. */
#include <linux/rcupdate.h>
#include <linux/workqueue.h>

#include "compat/compat.h"
#include "error.h"
#include "hook/backend.h"
#include "hook/unexported.h"
#include "record.h"

#define ENTRY_CALLBACK(name) static int name(LPROF_GRAPH_PARAMS(struct ftrace_graph_ent *call))
#define EXIT_CALLBACK(name) static void name(LPROF_GRAPH_PARAMS(struct ftrace_graph_ret *call))

/* A record has a byte for the depth, and loading no more than that saves an instruction. */
#define DEFINE_CALLBACKS(columns)                                                \
	ENTRY_CALLBACK(lprof_graph_entry_##columns)                              \
	{                                                                        \
		return lprof_record_entry(call->func, (u8)call->depth, columns); \
	}                                                                        \
	EXIT_CALLBACK(lprof_graph_exit_##columns)                                \
	{                                                                        \
		lprof_record_exit(call->func, NULL, (u8)call->depth, columns);   \
	}
LPROF_EACH_COLUMN_COUNT(DEFINE_CALLBACKS)

#define CALLBACKS(columns) \
	{ .entry = lprof_graph_entry_##columns, .exit = lprof_graph_exit_##columns },
static const struct {
	trace_func_graph_ent_t entry;
	trace_func_graph_ret_t exit;
} plain_callbacks[] = { LPROF_EACH_COLUMN_COUNT(CALLBACKS) };

DEFINE_STATIC_CALL_NULL(lprof_graph_entry_hook, lprof_entry_hook);
DEFINE_STATIC_CALL_NULL(lprof_graph_exit_hook, lprof_exit_hook);

ENTRY_CALLBACK(lprof_graph_entry)
{
	return static_call(lprof_graph_entry_hook)(call->func, NULL, call->depth);
}

EXIT_CALLBACK(lprof_graph_exit)
{
	static_call(lprof_graph_exit_hook)(call->func, 0, call->depth);
}

static struct fgraph_ops graph;

static void set_callbacks(const struct lprof_hooks *hooks)
{
	graph = (struct fgraph_ops){ .entryfunc = lprof_graph_entry, .retfunc = lprof_graph_exit };
	if (hooks->plain) {
		graph.entryfunc = plain_callbacks[hooks->columns].entry;
		graph.retfunc = plain_callbacks[hooks->columns].exit;
	} else {
		static_call_update(lprof_graph_entry_hook, hooks->entry);
		static_call_update(lprof_graph_exit_hook, hooks->exit);
	}
}

struct registration {
	struct work_struct work;
	int err;
};

static void register_here(struct work_struct *work)
{
	container_of(work, struct registration, work)->err =
		lprof_unexported(register_ftrace_graph)(&graph);
}

/*
 * If one of its allocations fails, fgraph keeps its probe and a pointer to our hooks. They are
 * small, and so fail only in a task that the OOM killer has chosen, which a worker never is.
 */
static int register_in_worker(void)
{
	struct registration registration;

	INIT_WORK_ONSTACK(&registration.work, register_here);
	queue_work(system_long_wq, &registration.work);
	flush_work(&registration.work);
	destroy_work_on_stack(&registration.work);
	return registration.err;
}

static int refuse_busy(char *error)
{
	return lprof_error(error, -EBUSY,
			   "function_graph or the ftrace profiler is running, and this kernel has "
			   "no room for another user; write nop to tracefs's current_tracer");
}

static int attach(const struct lprof_hooks *hooks, const struct lprof_hook_set *set, char *error)
{
	int err;

	set_callbacks(hooks);
	err = lprof_compat_filter_install(&graph, set, error);
	if (err)
		return err;

	err = register_in_worker();
	if (!err)
		return 0;

	lprof_compat_filter_remove(&graph);
	if (err == -EBUSY || err == -ENOSPC)
		return refuse_busy(error);
	return lprof_error(error, err, "ftrace could not hook the kernel (error %d); see dmesg",
			   err);
}

static void detach(void)
{
	lprof_unexported(unregister_ftrace_graph)(&graph);
	/* The first waits for hooks that RCU cannot see, the second for preempted ones. */
	synchronize_rcu_tasks_rude();
	synchronize_rcu_tasks();
	lprof_compat_filter_remove(&graph);
}

static int update(const struct lprof_hook_set *set)
{
	return lprof_compat_filter_update(&graph, set);
}

static bool needs_update(void)
{
	return lprof_compat_filter_is_lost(&graph);
}

static const char *rival(void)
{
	if (!lprof_compat_graph_is_shared(&graph))
		return NULL;
	return "another user of the function graph hooks ran too, and calibration cannot subtract "
	       "all that it adds to a call";
}

const struct lprof_backend lprof_fgraph = {
	.attach = attach,
	.detach = detach,
	.update = update,
	.needs_update = needs_update,
	.rival = rival,
};
