// SPDX-License-Identifier: GPL-2.0-only
/* One compile test for each kernel feature that compat.h asks about. See probe.sh. */
#include <linux/types.h>

/*
 * A header declares a function whether or not it is exported, so Module.symvers answers these.
 *
 * EXPORTED? find_ge_pid
 * EXPORTED? ftrace_free_filter
 */

#ifdef PROBE_FILTER_IPS
#include <linux/ftrace.h>
void *probe = ftrace_set_filter_ips;
#endif

#ifdef PROBE_FTRACE_REGS
#include <linux/ftrace.h>
size_t probe = sizeof(ftrace_get_regs(NULL));
#endif

#ifdef PROBE_SWITCH_STATE
#include <trace/events/sched.h>
int (*probe)(void (*)(void *, bool, struct task_struct *, struct task_struct *, unsigned int),
	     void *) = register_trace_sched_switch;
#endif

#ifdef PROBE_PRIVATE_TASK_STATE
#include <linux/sched.h>
size_t probe = sizeof(((struct task_struct *)NULL)->__state);
#endif

#ifdef PROBE_SIGNED_WORK_CPU
#include <trace/events/workqueue.h>
int (*probe)(void (*)(void *, int, struct pool_workqueue *, struct work_struct *),
	     void *) = register_trace_workqueue_queue_work;
#endif

#ifdef PROBE_BLOCK_STATUS
#include <trace/events/block.h>
int (*probe)(void (*)(void *, struct request *, blk_status_t, unsigned int),
	     void *) = register_trace_block_rq_complete;
#endif

#ifdef PROBE_QUEUE_DISK
#include <linux/blkdev.h>
size_t probe = sizeof(((struct request_queue *)NULL)->disk);
#endif

#ifdef PROBE_FGRAPH_OPS
#include <linux/ftrace.h>
struct ftrace_ops *probe = &((struct fgraph_ops *)NULL)->ops;
#endif

#ifdef PROBE_FGRAPH_REGS
#include <linux/ftrace.h>
int entry(struct ftrace_graph_ent *call, struct fgraph_ops *ops, struct ftrace_regs *regs);
trace_func_graph_ent_t probe = entry;
#endif

#ifdef PROBE_EXIT_GROUP_DEAD
#include <trace/events/sched.h>
int (*probe)(void (*)(void *, struct task_struct *, bool),
	     void *) = register_trace_sched_process_exit;
#endif

#ifdef PROBE_KALLSYMS_WITHOUT_MODULE
#include <linux/kallsyms.h>
int (*probe)(int (*)(void *, const char *, unsigned long), void *) = kallsyms_on_each_symbol;
#endif

#ifdef PROBE_HRTIMER_SETUP
#include <linux/hrtimer.h>
void *probe = hrtimer_setup;
#endif

#ifdef PROBE_VM_FLAGS_MOD
#include <linux/mm.h>
void *probe = vm_flags_mod;
#endif

#ifdef PROBE_INODE_GET_MTIME
#include <linux/fs.h>
void *probe = inode_get_mtime;
#endif

/* Where the architecture cannot do it without all registers, this is only a stub. */
#ifdef PROBE_FTRACE_ARGUMENTS
#include <linux/ftrace.h>
#ifndef CONFIG_HAVE_DYNAMIC_FTRACE_WITH_ARGS
#error
#endif
unsigned long probe(struct ftrace_regs *regs)
{
	return ftrace_regs_get_argument(regs, 0);
}
#endif

#ifdef PROBE_APIC_TIMER_IRQS
#include <linux/hardirq.h>
size_t probe = sizeof(irq_stat.apic_timer_irqs);
#endif

/* The driver renumbered its counters together with this member. ARMV8_PMU_CYCLE_IDX is older. */
#ifdef PROBE_ARM_COUNTER_MASK
#include <linux/perf/arm_pmu.h>
size_t probe = sizeof(((struct arm_pmu *)NULL)->cntr_mask);
#endif
