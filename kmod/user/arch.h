/* SPDX-License-Identifier: GPL-2.0-only */
/* What a walk up a user stack needs to know of the architecture. */
#ifndef LPROF_USER_ARCH_H
#define LPROF_USER_ARCH_H

#include <linux/compat.h>
#include <linux/ptrace.h>
#include <linux/uaccess.h>

#include <lprof/unwind.h>

#ifdef CONFIG_X86_64

/* What a call pushes, and what a function may keep below the stack pointer. */
#define LPROF_CALL_BYTES 8
#define LPROF_RED_ZONE_BYTES 128

static inline bool lprof_arch_is_compat(struct pt_regs *regs)
{
	return !user_64bit_mode(regs);
}

/* In mid-switch, and while the kernel patches itself, the page tables are not the task's. */
static inline bool lprof_arch_has_own_memory(void)
{
	return __pa(current->mm->pgd) == read_cr3_pa();
}

static inline struct lprof_walk lprof_arch_first_frame(const struct pt_regs *regs)
{
	return (struct lprof_walk){
		.ip = regs->ip, .sp = regs->sp, .fp = regs->bp, .bx = regs->bx
	};
}

static inline int lprof_arch_dwarf_register(const struct pt_regs *regs, u16 number, u64 *value)
{
	const unsigned long *const places[] = {
		&regs->ax,  &regs->dx,	&regs->cx,  &regs->bx,	&regs->si,  &regs->di,
		&regs->bp,  &regs->sp,	&regs->r8,  &regs->r9,	&regs->r10, &regs->r11,
		&regs->r12, &regs->r13, &regs->r14, &regs->r15,
	};

	if (number >= ARRAY_SIZE(places))
		return -EINVAL;
	*value = *places[number];
	return 0;
}

#else

#define LPROF_CALL_BYTES 0
#define LPROF_RED_ZONE_BYTES 0

static inline bool lprof_arch_is_compat(struct pt_regs *regs)
{
	return compat_user_mode(regs);
}

/* In mid-switch the page tables are not the task's, unless each access loads them itself. */
static inline bool lprof_arch_has_own_memory(void)
{
	const u64 address = GENMASK_ULL(47, PAGE_SHIFT);

	return system_uses_ttbr0_pan() ||
	       !((read_sysreg(ttbr0_el1) ^ virt_to_phys(current->mm->pgd)) & address);
}

static inline struct lprof_walk lprof_arch_first_frame(const struct pt_regs *regs)
{
	return (struct lprof_walk){
		.ip = regs->pc, .sp = regs->sp, .fp = regs->regs[29], .link = regs->regs[30]
	};
}

static inline int lprof_arch_dwarf_register(const struct pt_regs *regs, u16 number, u64 *value)
{
	if (number >= ARRAY_SIZE(regs->regs))
		return -EINVAL;
	*value = regs->regs[number];
	return 0;
}

#endif

#endif
