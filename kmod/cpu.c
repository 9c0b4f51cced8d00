// SPDX-License-Identifier: GPL-2.0-only
/* Sets up, starts and stops the traced CPUs, and follows them through hotplug. */
#include <linux/cpu.h>
#include <linux/cpuhotplug.h>
#include <linux/delay.h>
#include <linux/tick.h>

#include "calibrate/kernel/pass.h"
#include "error.h"
#include "hook/stack.h"
#include "note.h"
#include "state.h"

#define FLUSH_SETTLE_US 500

DEFINE_PER_CPU_ALIGNED(struct lprof_cpu, lprof_cpus);

/*
 * Between come_online() and go_offline(). The online mask is wider at both ends, and a
 * gate opened there would stay open through the CPU's absence, past the recording's end.
 */
static DEFINE_PER_CPU(bool, present);
static int hotplug_state;
/* The CPUs that have come online since SETUP, and those that need no warning if they do. */
static struct cpumask came_online, accounted_for;

int lprof_cpus_create(struct lprof_recording *recording, struct lprof_setup *setup)
{
	struct lprof_memory *memory = &recording->memory;
	unsigned int index = LPROF_SIDE_RING, id;
	struct lprof_cpu *cpu;
	int err;

	lockdep_assert_held(&lprof_lock);
	cpumask_clear(&came_online);
	/* Whoever leaves out a CPU that is online has chosen, and expects no others. */
	cpumask_copy(&accounted_for, cpumask_subset(cpu_online_mask, recording->cpus) ?
					     recording->cpus :
					     cpu_possible_mask);

	for_each_cpu(id, recording->cpus) {
		cpu = per_cpu_ptr(&lprof_cpus, id);
		*cpu = (struct lprof_cpu){ .recording = recording };
		index++;
		memory->control[index].cpu = id;
		lprof_ring_init(&cpu->ring, memory, index, recording->mode, recording->slot_bytes);
		lprof_ring_attach(&cpu->ring, &cpu->writer);

		cpu->scratch = lprof_memory_alloc(LPROF_SCRATCH_BYTES, cpu_to_node(id));
		if (!cpu->scratch)
			return lprof_no_memory(setup->error, "calibration");
		err = lprof_columns_open(cpu->writer.columns, &recording->counters, id,
					 &setup->failed_column, setup->error);
		if (err)
			return err;
	}
	return 0;
}

void lprof_cpus_destroy(struct lprof_recording *recording)
{
	struct lprof_cpu *cpu;
	unsigned int id;

	lockdep_assert_held(&lprof_lock);
	for_each_cpu(id, recording->cpus) {
		cpu = per_cpu_ptr(&lprof_cpus, id);
		lprof_columns_close(cpu->writer.columns);
		vfree(cpu->scratch);
		cpu->scratch = NULL;
		cpu->recording = NULL;
	}
}

static void open_gate(void *unused)
{
	struct lprof_cpu *cpu = lprof_this_cpu();

	lockdep_assert_irqs_disabled();
	if (cpu->stale || !this_cpu_read(present))
		return;
	cpu->max_depth = cpu->recording->filter.depth;
	cpu->idle = is_idle_task(current);
	cpu->next_stint = lprof_task_stint(current);
	cpu->next_pid = current->pid;
	lprof_task_introduce(cpu->recording, current);
	lprof_note_start(cpu);
}

static void close_gate(void *unused)
{
	lprof_note_write(LPROF_NOTE_STOP, 0, NULL, 0);
}

void lprof_cpus_open_gates(struct lprof_recording *recording)
{
	lockdep_assert_held(&lprof_lock);
	on_each_cpu_mask(recording->cpus, open_gate, NULL, true);
}

void lprof_cpus_close_gates(struct lprof_recording *recording)
{
	lockdep_assert_held(&lprof_lock);
	on_each_cpu_mask(recording->cpus, close_gate, NULL, true);
}

void lprof_cpus_start(struct lprof_recording *recording)
{
	unsigned int id;

	lockdep_assert_held(&lprof_lock);
	for_each_cpu(id, recording->cpus)
		per_cpu(lprof_cpus, id).ring.exit_bytes = recording->exit_bytes;
	lprof_calibrate_cpus(recording, recording->cpus, LPROF_PHASE_START);
	recording->started = lprof_clock();
	lprof_cpus_open_gates(recording);
}

void lprof_cpus_stop(struct lprof_recording *recording)
{
	lockdep_assert_held(&lprof_lock);
	lprof_cpus_close_gates(recording);
	recording->stopped = lprof_clock();
	if (atomic_read(&recording->stop) != LPROF_STOP_UNHOOKED)
		lprof_calibrate_cpus(recording, recording->cpus, LPROF_PHASE_STOP);
}

/* Fails if the interrupt has landed in a hook that has a slot yet to fill. */
static void flush_here(void *failed)
{
	struct lprof_cpu *cpu = lprof_this_cpu();

	WRITE_ONCE(cpu->unflushed, cpu->writer.nesting);
	if (cpu->unflushed) {
		WRITE_ONCE(*(bool *)failed, true);
		return;
	}
	/* Each note publishes the records before it. Behind a shut gate, nothing else writes. */
	lprof_note_write(LPROF_NOTE_TICK, 0, NULL, 0);
	if (READ_ONCE(cpu->writer.gate) == LPROF_GATE_OFF)
		lprof_ring_publish(&cpu->ring, &cpu->writer);
}

static bool is_unflushed(int id, void *unused)
{
	return READ_ONCE(per_cpu(lprof_cpus, id).unflushed);
}

/* Where the CPU's next record will go, as far as another CPU can tell. */
static u64 position_of(const struct lprof_cpu *cpu)
{
	return READ_ONCE(cpu->ring.position) + READ_ONCE(cpu->writer.head) -
	       READ_ONCE(cpu->ring.block);
}

/*
 * The interrupt of a flush leaves records of its own behind. They alone must not bring the next
 * one on a nohz_full CPU, so wait until they are written, and remember where they end.
 */
static void remember_positions(struct lprof_recording *recording)
{
	unsigned int id;

	usleep_range(FLUSH_SETTLE_US, 2 * FLUSH_SETTLE_US);
	for_each_cpu(id, recording->cpus) {
		struct lprof_cpu *cpu = per_cpu_ptr(&lprof_cpus, id);

		if (cpu->flushed_to == U64_MAX)
			cpu->flushed_to = position_of(cpu);
	}
}

void lprof_cpus_flush(struct lprof_recording *recording)
{
	bool paused = atomic_read(&recording->pause), failed;
	struct lprof_cpu *cpu;
	unsigned int id;

	lockdep_assert_held(&lprof_lock);
	cpus_read_lock();
	for_each_cpu(id, recording->cpus) {
		cpu = per_cpu_ptr(&lprof_cpus, id);
		cpu->unflushed = paused || !tick_nohz_full_cpu(id) ||
				 cpu->flushed_to != position_of(cpu);
		if (cpu->unflushed)
			cpu->flushed_to = U64_MAX;
		if (!cpu_online(id))
			lprof_ring_publish(&cpu->ring, &cpu->writer);
	}
	do {
		failed = false;
		on_each_cpu_cond_mask(is_unflushed, flush_here, &failed, true, recording->cpus);
		if (failed)
			usleep_range(20, 50);
	} while (failed);
	cpus_read_unlock();

	if (tick_nohz_full_enabled())
		remember_positions(recording);
}

void lprof_cpus_publish(struct lprof_recording *recording)
{
	struct lprof_cpu *cpu;
	unsigned int id;

	lockdep_assert_held(&lprof_lock);
	for_each_cpu(id, recording->cpus) {
		cpu = per_cpu_ptr(&lprof_cpus, id);
		lprof_ring_publish(&cpu->ring, &cpu->writer);
	}
}

void lprof_cpus_revive(struct lprof_recording *recording)
{
	char error[LPROF_ERROR_BYTES];
	struct lprof_cpu *cpu;
	unsigned int id;
	u64 event;
	u32 column;

	lockdep_assert_held(&lprof_lock);
	for_each_cpu(id, recording->cpus) {
		cpu = per_cpu_ptr(&lprof_cpus, id);
		if (!READ_ONCE(cpu->stale) || !READ_ONCE(per_cpu(present, id)))
			continue;

		/* If it leaves again from here on, it is stale again and its gate stays shut. */
		WRITE_ONCE(cpu->stale, false);
		lprof_columns_close(cpu->writer.columns);
		lprof_events_close_cpu(&recording->events, id);
		if (lprof_columns_open(cpu->writer.columns, &recording->counters, id, &column,
				       error) ||
		    lprof_events_open_cpu(&recording->events, id, &event, error)) {
			WRITE_ONCE(cpu->stale, true);
			if (!cpu->given_up)
				lprof_warn(&recording->side, LPROF_WARNING_LOSS,
					   "CPU %u came back online, but is not recorded: %s", id,
					   error);
			cpu->given_up = true;
			continue;
		}
		lprof_calibrate_cpus(recording, cpumask_of(id), LPROF_PHASE_START);
		smp_call_function_single(id, open_gate, NULL, true);
	}
}

void lprof_cpus_warn_of_latecomers(struct lprof_recording *recording)
{
	unsigned int id;

	for_each_cpu_andnot(id, &came_online, &accounted_for) {
		cpumask_set_cpu(id, &accounted_for);
		lprof_warn(&recording->side, LPROF_WARNING_LOSS,
			   "CPU %u came online after the start, and is not recorded", id);
	}
}

/* perf and tracepoints take the hotplug lock, so the real work waits for a worker. */
static int come_online(unsigned int id)
{
	lprof_stack_locate();
	WRITE_ONCE(per_cpu(lprof_cpus, id).stale, true);
	WRITE_ONCE(per_cpu(present, id), true);
	cpumask_set_cpu(id, &came_online);
	lprof_recording_review();
	return 0;
}

static int go_offline(unsigned int id)
{
	WRITE_ONCE(per_cpu(present, id), false);
	WRITE_ONCE(per_cpu(lprof_cpus, id).stale, true);
	close_gate(NULL);
	return 0;
}

int __init lprof_cpus_init(void)
{
	hotplug_state =
		cpuhp_setup_state(CPUHP_AP_ONLINE_DYN, "lprof:online", come_online, go_offline);
	return min(hotplug_state, 0);
}

void lprof_cpus_exit(void)
{
	cpuhp_remove_state_nocalls(hotplug_state);
}
