/* SPDX-License-Identifier: GPL-2.0-only */
/* Fills in what older kernels lack, so that the rest is written for the newest. */
#ifndef LPROF_COMPAT_H
#define LPROF_COMPAT_H

#include <linux/fs.h>
#include <linux/ftrace.h>
#include <linux/hardirq.h>
#include <linux/hrtimer.h>
#include <linux/irq_work.h>
#include <linux/mm.h>
#include <linux/smp.h>

#include "lprof-features.h"

#if !defined(CONFIG_X86_64) && !defined(CONFIG_ARM64)
#error "lprof runs on x86-64 and arm64 only"
#endif
#if !defined(CONFIG_FUNCTION_GRAPH_TRACER) || !defined(CONFIG_DYNAMIC_FTRACE)
#error "lprof needs a kernel with CONFIG_FUNCTION_GRAPH_TRACER and CONFIG_DYNAMIC_FTRACE"
#endif
#if !defined(CONFIG_KPROBES) || !defined(CONFIG_KALLSYMS)
#error "lprof needs a kernel with CONFIG_KPROBES and CONFIG_KALLSYMS"
#endif
#if !defined(CONFIG_PERF_EVENTS) || !defined(CONFIG_EVENT_TRACING)
#error "lprof needs a kernel with CONFIG_PERF_EVENTS and CONFIG_EVENT_TRACING"
#endif

/* The parameters of fgraph's callbacks. lprof uses only the first. */
#if defined(LPROF_HAVE_FGRAPH_REGS)
#define LPROF_GRAPH_PARAMS(call) call, struct fgraph_ops *ops, struct ftrace_regs *regs
#elif defined(LPROF_HAVE_FGRAPH_OPS)
#define LPROF_GRAPH_PARAMS(call) call, struct fgraph_ops *ops
#else
#define LPROF_GRAPH_PARAMS(call) call
#endif

#ifdef LPROF_HAVE_PRIVATE_TASK_STATE
#define lprof_compat_task_state(task) READ_ONCE((task)->__state)
#else
#define lprof_compat_task_state(task) READ_ONCE((task)->state)
#endif

#ifndef task_is_running
#define task_is_running(task) (lprof_compat_task_state(task) == TASK_RUNNING)
#endif

/* sched_switch is told the state of the task that leaves, or else must read it. */
#ifdef LPROF_HAVE_SWITCH_STATE
#define LPROF_SWITCH_PARAMS(prev, next, state) prev, next, state
#define lprof_compat_switch_state(prev, state) (state)
#else
#define LPROF_SWITCH_PARAMS(prev, next, state) prev, next
#define lprof_compat_switch_state(prev, state) lprof_compat_task_state(prev)
#endif

/* The types of two tracepoints' parameters, which a probe must match although it ignores them. */
#ifdef LPROF_HAVE_SIGNED_WORK_CPU
#define lprof_compat_work_cpu int
#else
#define lprof_compat_work_cpu unsigned int
#endif
#ifdef LPROF_HAVE_BLOCK_STATUS
#define lprof_compat_block_status blk_status_t
#else
#define lprof_compat_block_status int
#endif

#ifdef LPROF_HAVE_QUEUE_DISK
#define lprof_compat_request_disk(request) ((request)->q->disk)
#else
#define lprof_compat_request_disk(request) ((request)->rq_disk)
#endif

#ifdef LPROF_HAVE_EXIT_GROUP_DEAD
#define LPROF_EXIT_PARAMS(task) task, bool group_dead
#else
#define LPROF_EXIT_PARAMS(task) task
#endif

#ifdef LPROF_HAVE_KALLSYMS_WITHOUT_MODULE
#define LPROF_KALLSYMS_PARAMS(data, name, address) data, name, address
#define lprof_compat_symbol_is_modules() false
#else
#define LPROF_KALLSYMS_PARAMS(data, name, address) data, name, struct module *owner, address
/* For a function with those parameters: some kernels go on to the symbols of modules. */
#define lprof_compat_symbol_is_modules() (owner != NULL)
#endif

#ifndef INIT_CSD
#define INIT_CSD(csd, function, data) \
	(*(csd) = (call_single_data_t){ .func = (function), .info = (data) })
#endif

#ifndef IRQ_WORK_INIT_HARD
#define IRQ_WORK_INIT_HARD(function) \
	((struct irq_work){ .flags = ATOMIC_INIT(IRQ_WORK_HARD_IRQ), .func = (function) })
#endif

#ifndef for_each_cpu_andnot
#define for_each_cpu_andnot(cpu, mask, but)       \
	for_each_cpu(cpu, mask)                   \
		if (cpumask_test_cpu(cpu, but)) { \
		} else
#endif

#ifndef VMA_ITERATOR
#define VMA_ITERATOR(name, mm, address) struct vm_area_struct *name = find_vma(mm, address)
#define for_each_vma(name, vma) for (vma = name; vma; vma = vma->vm_next)
#endif

#ifndef LPROF_HAVE_FTRACE_REGS
#define ftrace_regs pt_regs
#define ftrace_get_regs(regs) (regs)
#endif

/* The arm64 PMU driver's hw.idx of the cycle counter and of event counter 0. */
#ifdef LPROF_HAVE_ARM_COUNTER_MASK
#define LPROF_ARM_CYCLE_IDX 31
#define LPROF_ARM_FIRST_IDX 0
#else
#define LPROF_ARM_CYCLE_IDX 0
#define LPROF_ARM_FIRST_IDX 1
#endif

#ifndef LPROF_HAVE_HRTIMER_SETUP
static inline void hrtimer_setup(struct hrtimer *timer,
				 enum hrtimer_restart (*function)(struct hrtimer *),
				 clockid_t clock, enum hrtimer_mode mode)
{
	hrtimer_init(timer, clock, mode);
	timer->function = function;
}
#endif

#ifndef LPROF_HAVE_VM_FLAGS_MOD
static inline void vm_flags_mod(struct vm_area_struct *vma, unsigned long set, unsigned long clear)
{
	vma->vm_flags = (vma->vm_flags | set) & ~clear;
}
#endif

static inline u64 lprof_compat_mtime_ns(const struct inode *inode)
{
#ifdef LPROF_HAVE_INODE_GET_MTIME
	struct timespec64 time = inode_get_mtime(inode);
#else
	struct timespec64 time = inode->i_mtime;
#endif

	return timespec64_to_ns(&time);
}

/* For the callback of an ftrace_ops that has these flags. */
#ifdef LPROF_HAVE_FTRACE_ARGUMENTS
#define LPROF_FTRACE_ARGUMENT_FLAGS 0
#define lprof_compat_first_argument(regs) ftrace_regs_get_argument(regs, 0)
#else
#define LPROF_FTRACE_ARGUMENT_FLAGS FTRACE_OPS_FL_SAVE_REGS
#define lprof_compat_first_argument(regs) regs_get_kernel_argument(ftrace_get_regs(regs), 0)
#endif

/* This CPU's interrupts that kstat's irqs_sum leaves out, and that may well wake a task. */
static inline unsigned int lprof_compat_uncounted_irqs(void)
{
#ifdef LPROF_HAVE_APIC_TIMER_IRQS
	return raw_cpu_read(irq_stat.apic_timer_irqs);
#else
	return 0;
#endif
}

static inline bool lprof_compat_task_on_cpu(const struct task_struct *task)
{
#ifdef CONFIG_SMP
	return READ_ONCE(task->on_cpu);
#else
	return task == current;
#endif
}

/*
 * Has ftrace send the sites that @ops alone wants to @trampoline. On arm64 they all go through
 * ftrace_caller, which looks for a direct call first, and does not ask for the flag of one.
 */
static inline void lprof_compat_set_trampoline(struct ftrace_ops *ops, unsigned long trampoline)
{
#ifdef CONFIG_X86_64
	ops->trampoline = trampoline;
#elif defined(CONFIG_DYNAMIC_FTRACE_WITH_DIRECT_CALLS)
	ops->direct_call = trampoline;
#endif
}

/* What hook/unexported.h must find besides, on this kernel. */
#ifdef LPROF_HAVE_FILTER_IPS
#define LPROF_UNEXPORTED_FILTER_FILE(each)
#else
#define LPROF_UNEXPORTED_FILTER_FILE(each) each(ftrace_regex_open) each(ftrace_regex_release)
#endif
#ifdef LPROF_EXPORTED_ftrace_free_filter
#define LPROF_UNEXPORTED_FREE_FILTER(each)
#define lprof_compat_free_filter ftrace_free_filter
#else
#define LPROF_UNEXPORTED_FREE_FILTER(each) each(ftrace_free_filter)
#define lprof_compat_free_filter lprof_unexported(ftrace_free_filter)
#endif
#ifdef LPROF_EXPORTED_find_ge_pid
#define LPROF_UNEXPORTED_FIND_PID(each)
#define lprof_compat_find_ge_pid find_ge_pid
#else
#define LPROF_UNEXPORTED_FIND_PID(each) each(find_ge_pid)
#define lprof_compat_find_ge_pid lprof_unexported(find_ge_pid)
#endif
#define LPROF_COMPAT_UNEXPORTED(each)      \
	LPROF_UNEXPORTED_FILTER_FILE(each) \
	LPROF_UNEXPORTED_FREE_FILTER(each) LPROF_UNEXPORTED_FIND_PID(each)

/* Makes just these @sites, of which none comes twice, the filter of @ops. None means all. */
#ifdef LPROF_HAVE_FILTER_IPS
static inline int lprof_compat_replace_filter(struct ftrace_ops *ops, unsigned long *sites,
					      unsigned int count)
{
	return ftrace_set_filter_ips(ops, count ? sites : NULL, count, 0, 1);
}
#else
int lprof_compat_replace_filter(struct ftrace_ops *ops, unsigned long *sites, unsigned int count);
#endif

struct lprof_hook_set;

/* Gives any @ops, registered or not, the filter @set, less the sites of modules that have gone. */
int lprof_compat_set_filter(struct ftrace_ops *ops, const struct lprof_hook_set *set);

/* Makes @ops hook just @set once it is registered. Remove it after unregistering. */
int lprof_compat_filter_install(struct fgraph_ops *ops, const struct lprof_hook_set *set,
				char *error);
void lprof_compat_filter_remove(struct fgraph_ops *ops);
/* For registered @ops. hook.h explains these. */
int lprof_compat_filter_update(struct fgraph_ops *ops, const struct lprof_hook_set *set);
bool lprof_compat_filter_is_lost(struct fgraph_ops *ops);
bool lprof_compat_graph_is_shared(struct fgraph_ops *ops);

#endif
