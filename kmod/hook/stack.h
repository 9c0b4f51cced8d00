/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Tells when the stack is too low for one more frame of the trampoline. Its frames have no other
 * limit, and the code above them was written to fit a stack that holds none.
 */
#ifndef LPROF_HOOK_STACK_H
#define LPROF_HOOK_STACK_H

#include <linux/percpu.h>
#include <linux/sched.h>

#ifdef CONFIG_ARM64
#include <asm/stack_pointer.h>
#endif

#define LPROF_STACK_RESERVE (THREAD_SIZE / 8 * 3)
/* Whether the stacks of tasks and of interrupts are all aligned to their size. */
#define LPROF_STACKS_ARE_ALIGNED (IS_ENABLED(CONFIG_ARM64) && IS_ENABLED(CONFIG_VMAP_STACK))

#if !LPROF_STACKS_ARE_ALIGNED

/* Its lowest address: exactly on x86-64, and to within 4 KiB on arm64. */
DECLARE_PER_CPU(unsigned long, lprof_irq_stack);

/* Finds this CPU's interrupt stack, from a thread that is bound to the CPU. */
void lprof_stack_locate(void);

static __always_inline bool lprof_stack_is_low(void)
{
	unsigned long sp = current_stack_pointer;

	return unlikely(sp - (unsigned long)current->stack < LPROF_STACK_RESERVE) ||
	       unlikely(sp - raw_cpu_read(lprof_irq_stack) < LPROF_STACK_RESERVE);
}

#else

static inline void lprof_stack_locate(void)
{
}

static __always_inline bool lprof_stack_is_low(void)
{
	return unlikely((current_stack_pointer & (THREAD_SIZE - 1)) < LPROF_STACK_RESERVE);
}

#endif

#endif
