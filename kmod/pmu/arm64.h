/* SPDX-License-Identifier: GPL-2.0-only */
/* Reads a PMUv3 counter from its register. Include it through counters.h. */
#ifndef LPROF_PMU_ARM64_H
#define LPROF_PMU_ARM64_H

#include "compat/compat.h"

#define LPROF_ARM_INSTRUCTION_IDX 32

/*
 * Jumps into a table with four instructions for each hw.idx from -1 (perf took the
 * counter away) to 32. PMSELR would be shorter, but an interrupted perf may be using it.
 */
static __always_inline u32 lprof_pmu_read(const struct perf_event *event)
{
	u64 value;

	asm volatile(
		"	adr	%0, 1f + 16\n"
		"	add	%0, %0, %w1, sxtw #4\n"
		"	br	%0\n"
		"1:	hint	#36\n" /* bti j */
		"	mov	%w0, %[invalid]\n"
		"	b	2f\n"
		"	nop\n"
		"	.set	.Lindex, 0\n"
		"	.rept	%c[instructions] + 1\n"
		"	hint	#36\n"
		"	.if	.Lindex == %c[cycles]\n"
		"	mrs	%0, pmccntr_el0\n"
		"	.elseif	.Lindex == %c[instructions]\n"
		"	mrs	%0, s3_3_c9_c4_0\n" /* pmicntr_el0 */
		"	.else\n"
		"	.irp	n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,"
		"24,25,26,27,28,29,30\n"
		"	.if	\\n == .Lindex - %c[first]\n"
		"	mrs	%0, pmevcntr\\n\\()_el0\n"
		"	.endif\n"
		"	.endr\n"
		"	.endif\n"
		"	and	%w0, %w0, %[mask]\n"
		"	b	2f\n"
		"	.set	.Lindex, .Lindex + 1\n"
		"	.endr\n"
		"2:"
		: "=&r"(value)
		: "r"(READ_ONCE(event->hw.idx)), [invalid] "i"(LPROF_COUNT_INVALID),
		  [mask] "i"(LPROF_COUNT_MASK), [cycles] "i"(LPROF_ARM_CYCLE_IDX),
		  [first] "i"(LPROF_ARM_FIRST_IDX), [instructions] "i"(LPROF_ARM_INSTRUCTION_IDX));
	return value;
}

/* Other PMUs have other registers, and a long event (config1 bit 0) may span two. */
static inline bool lprof_pmu_readable(const struct perf_event *event)
{
	return event->pmu->name && !strncmp(event->pmu->name, "armv", 4) &&
	       !(event->attr.config1 & 1) && event->hw.idx >= 0 &&
	       event->hw.idx <= LPROF_ARM_INSTRUCTION_IDX;
}

#endif
