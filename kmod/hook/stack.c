// SPDX-License-Identifier: GPL-2.0-only
/* The kernel exports no address of its interrupt stacks, so each CPU interrupts itself and looks. */
#include <linux/irq_work.h>
#include <linux/sched/task_stack.h>
#include <linux/sizes.h>

#include "compat/compat.h"
#include "hook/stack.h"

#if !LPROF_STACKS_ARE_ALIGNED

DEFINE_PER_CPU(unsigned long, lprof_irq_stack);

/* The way here takes much less than 4 KiB. */
static void look(struct irq_work *work)
{
	unsigned long sp = current_stack_pointer;

	if (!object_is_on_stack((void *)sp))
		this_cpu_write(lprof_irq_stack, ALIGN(sp, SZ_4K) - IRQ_STACK_SIZE);
}

void lprof_stack_locate(void)
{
	struct irq_work work = IRQ_WORK_INIT_HARD(look);

	irq_work_queue(&work);
	irq_work_sync(&work);
}

#endif
