// SPDX-License-Identifier: GPL-2.0-only
/*
 * A sample's interrupt cannot be called from a loop as a hook can, so a loop waits for real ones.
 * It takes a reading on every turn, and sees each interrupt by the records that it leaves:
 *
 *	earlier   before        first ... last        after
 *	---|--------|---\         |________|         /--|---
 *	                 \_______/          \_______/
 *	                             outside
 */
#include <linux/slab.h>
#include <linux/workqueue.h>

#include "calibrate/kernel/sample_cost.h"
#include "note.h"
#include "state.h"

#define MOST_MS_EACH 3

struct measurement {
	struct lprof_recording *recording;
	unsigned int wanted, count;
	struct lprof_side_sample_cost costs[LPROF_START_SAMPLE_COSTS];
};

struct readings {
	struct lprof_reading earlier, before, after;
};

static s32 counted(u32 from, u32 to)
{
	return (to - from) & LPROF_COUNT_MASK;
}

/* Two of the loop's own turns lie between "before" and "after". */
static void work_out(const struct lprof_cpu *cpu, const struct readings *loop,
		     const struct lprof_slot *first, const struct lprof_slot *last,
		     struct lprof_side_sample_cost *cost)
{
	const struct lprof_reading *before = &loop->before, *after = &loop->after;
	unsigned int i;

	cost->flags = LPROF_INFO_KIND(first->info) == LPROF_KIND_ENTRY ? LPROF_SAMPLE_COST_HOOKED :
									 0;
	cost->whole = after->time.low - before->time.low -
		      2 * (before->time.low - loop->earlier.time.low);
	cost->outside[0] = cost->whole - (last->time - first->time);
	for (i = 0; i < cpu->recording->counters.columns; i++) {
		cost->outside[1 + i] = counted(before->counts[i], after->counts[i]) -
				       2 * counted(loop->earlier.counts[i], before->counts[i]);
		/* A counter that is stopped for the interrupt has not counted its middle. */
		if (!((first->counters[i] | last->counters[i]) & LPROF_COUNT_INVALID))
			cost->outside[1 + i] -= counted(first->counters[i], last->counters[i]);
	}
}

/* The last reading among the records from @head to @end. */
static const struct lprof_slot *last_slot(const struct lprof_ring *ring, unsigned long head,
					  unsigned long end)
{
	const struct lprof_slot *slot;
	enum lprof_kind kind;

	do {
		slot = (const void *)head;
		kind = LPROF_INFO_KIND(slot->info);
		if (kind == LPROF_KIND_NOTE)
			head += lprof_note_bytes(ring->slot_bytes,
						 LPROF_NOTE_DATA_BYTES(slot->what));
		else
			head += kind == LPROF_KIND_EXIT ? ring->exit_bytes : ring->slot_bytes;
	} while (head < end);
	return kind == LPROF_KIND_EXIT ? slot : (const void *)end - ring->slot_bytes;
}

/* Returns whether the next interrupt that left records was one sample, within one block. */
static bool wait_for_sample(struct lprof_cpu *cpu, struct lprof_side_sample_cost *cost,
			    u64 deadline)
{
	unsigned long head = READ_ONCE(cpu->writer.head), block = READ_ONCE(cpu->ring.block), end;
	u32 samples = READ_ONCE(cpu->samples), turns = 0;
	struct readings loop = {};

	/* A recorded task's interrupts begin with irq_enter_rcu(), which is below a reader's floor. */
	WRITE_ONCE(cpu->writer.floor, 0);
	do {
		loop.earlier = loop.before;
		loop.before = loop.after;
		lprof_note_read(cpu, &loop.after);
		if (need_resched() || lprof_time_ticks(loop.after.time) > deadline)
			return false;
		turns++;
		end = READ_ONCE(cpu->writer.head);
	} while (end == head);
	lprof_note_read(cpu, &loop.after);

	if (turns < 3 || end < head || READ_ONCE(cpu->writer.head) != end ||
	    READ_ONCE(cpu->ring.block) != block || READ_ONCE(cpu->samples) != samples + 1)
		return false;
	work_out(cpu, &loop, (void *)head, last_slot(&cpu->ring, head, end), cost);
	return true;
}

/* The notes make each change of role take effect. */
static long measure_here(void *data)
{
	struct measurement *measurement = data;
	u64 deadline = lprof_clock() +
		       lprof_clock_ticks(measurement->wanted * MOST_MS_EACH * NSEC_PER_MSEC);
	struct lprof_recording *recording = measurement->recording;
	struct lprof_cpu *cpu;

	WRITE_ONCE(recording->tasks.own_meter, current);
	while (measurement->count < measurement->wanted && lprof_clock() < deadline) {
		preempt_disable();
		cpu = lprof_this_cpu();
		if (lprof_note_sync(LPROF_IN_HARDIRQ) == LPROF_SYNC_DONE)
			measurement->count += wait_for_sample(
				cpu, &measurement->costs[measurement->count], deadline);
		/* This puts the floor back. */
		lprof_note_sync(LPROF_IN_HARDIRQ);
		preempt_enable();
		cond_resched();
	}
	WRITE_ONCE(recording->tasks.own_meter, NULL);
	lprof_note_write(LPROF_NOTE_SYNC, 0, NULL, 0);
	return 0;
}

void lprof_calibrate_samples(struct lprof_recording *recording, unsigned int count)
{
	struct measurement *measurement = kzalloc(sizeof(*measurement), GFP_KERNEL);
	unsigned int id = cpumask_first_and(recording->cpus, cpu_online_mask);

	lockdep_assert_held(&lprof_lock);
	if (!measurement)
		return;
	measurement->recording = recording;
	measurement->wanted = min(count, (unsigned int)LPROF_START_SAMPLE_COSTS);
	if (id < nr_cpu_ids)
		work_on_cpu(id, measure_here, measurement);
	if (measurement->count)
		lprof_side_write(&recording->side, LPROF_SIDE_SAMPLE_COST, measurement->costs,
				 measurement->count * sizeof(*measurement->costs), NULL, 0);
	kfree(measurement);
}
