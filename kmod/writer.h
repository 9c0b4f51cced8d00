/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The fast path: appends one slot to this CPU's block, in the same number of
 * instructions every time. Anything unusual is left to a note; see note.h.
 *
 * A writer can be interrupted anywhere by another, up to three deep. Each takes its
 * reading between loading "head" and moving it with a compare-and-swap. An interrupt
 * that records in between makes the swap fail, so ring order is time order. A slot is
 * filled after it is reserved, so nothing is published while "nesting" is raised.
 *
 * The benchmark on real silicon builds this file for user space.
 */
#ifndef LPROF_WRITER_H
#define LPROF_WRITER_H

#include <linux/preempt.h>

#include "arch.h"
#include "pmu/counters.h"

/* The gate holds the task that the last note named, or one of these. */
#define LPROF_GATE_OFF 0UL /* this CPU does not record */
#define LPROF_GATE_BUSY 1UL /* a note is being written */
#define LPROF_GATE_SYNC 2UL /* a note must come first */

/* Used only by its own CPU, with preemption off. */
struct lprof_writer {
	unsigned long head; /* the address of the next slot */
	unsigned long limit; /* a slot may start below this */
	unsigned long gate;
	unsigned long rejected; /* in its place in the info word */
	u32 epoch; /* the clock's high half at the last note */
	u32 floor; /* entries whose info is below this are not wanted; see enum lprof_role */
	u32 nesting;
	u32 irq_hooks; /* hooks run in hard interrupts, for the watchdog; it wraps */
	struct lprof_column columns[LPROF_MAX_COUNTERS];
};

/*
 * The context bits of the info word, without a branch. One multiplication moves the
 * three bits to their places; its other products overflow or fall below the mask.
 */
static __always_inline u32 lprof_context(void)
{
	const u32 spread = LPROF_IN_SOFTIRQ / SOFTIRQ_OFFSET | LPROF_IN_HARDIRQ / HARDIRQ_OFFSET |
			   LPROF_IN_NMI / NMI_OFFSET;
	u32 count = preempt_count(), factor = spread;

	BUILD_BUG_ON(HARDIRQ_SHIFT - SOFTIRQ_SHIFT < 4 || NMI_SHIFT - HARDIRQ_SHIFT < 4);
	if (IS_ENABLED(CONFIG_PREEMPT_RT))
		count |= softirq_count();
	/* Or the compiler turns it into a longer run of shifts. */
	if (IS_ENABLED(CONFIG_ARM64))
		OPTIMIZER_HIDE_VAR(factor);
	return (count & (u32)(SOFTIRQ_OFFSET | HARDIRQ_OFFSET | NMI_OFFSET)) * factor &
	       LPROF_IN_INTERRUPT;
}

/* Look before reading the floor: an interrupt's note may open the gate, and change the floor. */
static __always_inline unsigned long lprof_writer_gate(const struct lprof_writer *writer)
{
	unsigned long gate = READ_ONCE(writer->gate);

	barrier();
	return gate;
}

static __always_inline bool lprof_gate_is_open(unsigned long gate)
{
	return gate == (unsigned long)current;
}

static __always_inline bool lprof_writer_is_open(const struct lprof_writer *writer)
{
	return lprof_gate_is_open(lprof_writer_gate(writer));
}

/* For a call that leaves no record. No branch, since calibration prices rejections. */
static __always_inline void lprof_writer_turn_away(struct lprof_writer *writer, u32 info)
{
	WRITE_ONCE(writer->irq_hooks, writer->irq_hooks + (info >= LPROF_IN_HARDIRQ));
}

/*
 * Returns false if the caller must sync and try again. The two common reasons are tested side
 * by side, since calibration has one price for a detour. A return @value, unless that is a
 * constant NULL, follows the slot.
 */
static __always_inline bool lprof_writer_append(struct lprof_writer *writer, unsigned long gate,
						u32 what, u32 info, const unsigned long *value,
						const unsigned int columns)
{
	const u32 bytes = LPROF_SLOT_BYTES(columns) + (value ? LPROF_RETVAL_BYTES : 0);
	u32 counts[LPROF_MAX_COUNTERS];
	struct lprof_slot *slot;
	struct lprof_time now;
	unsigned long head;
	bool written = false;
	unsigned int i;

	writer->nesting++;
	barrier();
	head = READ_ONCE(writer->head);
	barrier();
	if (unlikely(head >= writer->limit || !lprof_gate_is_open(gate)))
		goto out;

	info |= writer->rejected;
	now = lprof_clock_read();
	if (unlikely(now.high != writer->epoch))
		goto out;
#pragma GCC unroll 6
	for (i = 0; i < columns; i++)
		counts[i] = lprof_column_read(&writer->columns[i]);

	if (unlikely(!lprof_local_cas(&writer->head, head, head + bytes)))
		goto out;

	slot = (struct lprof_slot *)head;
	slot->what = what;
	slot->time = now.low;
	slot->info = info;
#pragma GCC unroll 6
	for (i = 0; i < columns; i++)
		slot->counters[i] = counts[i];
	if (value)
		__builtin_memcpy(&slot->counters[columns], value, LPROF_RETVAL_BYTES);
	written = true;
out:
	barrier();
	writer->nesting--;
	return written;
}

#endif
