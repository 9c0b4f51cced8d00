/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The shape of a calibration loop, and those loops that need nothing of the kernel. The
 * benchmark on real silicon builds this file for user space, with the targets and twins.
 */
#ifndef LPROF_LOOPS_H
#define LPROF_LOOPS_H

#include "calibrate/kernel/targets.h"

typedef bool lprof_loop(unsigned long *poke, unsigned int columns);

/*
 * Every loop has the store to @poke, though only DETOUR's aims it at the gate. The count
 * is hidden before the first stamp, so that all loops keep it in the same kind of register.
 */
#define DEFINE_LOOP(name, turn)                                              \
	static noinline bool name(unsigned long *poke, unsigned int columns) \
	{                                                                    \
		unsigned long carried __maybe_unused = 3;                    \
		unsigned int left = LPROF_BATCH_TURNS;                       \
		bool opened;                                                 \
                                                                             \
		asm volatile("" : "+r"(left) : : "memory");                  \
		opened = lprof_record_stamp(columns);                        \
		do {                                                         \
			WRITE_ONCE(*poke, LPROF_GATE_SYNC);                  \
			turn;                                                \
		} while (--left);                                            \
		return lprof_record_stamp(columns) & opened;                 \
	}

/* A landing pad runs before the hook site, so it is the caller's: the bare loop has it too. */
#if defined(CONFIG_X86_KERNEL_IBT) || defined(CONFIG_ARM64_BTI_KERNEL)
#define LANDING_PAD "nop"
#else
#define LANDING_PAD ""
#endif

DEFINE_LOOP(loop_bare, asm volatile(LANDING_PAD : : : "memory"))
DEFINE_LOOP(loop_twin, lprof_empty_twin())
DEFINE_LOOP(loop_empty, lprof_empty())
DEFINE_LOOP(loop_nested_twin, lprof_nested_twin())
DEFINE_LOOP(loop_nested, lprof_nested())
DEFINE_LOOP(loop_chain_twin, carried = lprof_chain_twin(carried))
DEFINE_LOOP(loop_chain, carried = lprof_chain(carried))

#endif
