// SPDX-License-Identifier: GPL-2.0-only
/*
 * Runs the calibration loops through the real hooks, with the CPU's writer pointed at a
 * scratch block, and copies the records to the side ring. side.h lists the batches.
 */
#include "calibrate/kernel/pass.h"
#include "calibrate/kernel/hooked_tracepoint.h"
#include "error.h"
#include "note.h"
#include "probes.h"
#include "record.h"
#include "state.h"
#include "user/unwind.h"

#include "calibrate/kernel/loops.h"

#define CREATE_TRACE_POINTS
#include "calibrate/kernel/bare_tracepoints.h"

/* Batches of notes are long and their constants matter less, so most rounds skip them. */
#define NOTE_ROUND_EVERY 4

/* Read through volatile pointers, so that both calls are indirect. */
static typeof(noop_fsync) *const volatile vmlinux_empty = noop_fsync;
static typeof(noop_fsync) *const volatile vmlinux_twin = lprof_vmlinux_twin;

DEFINE_LOOP(loop_vmlinux_twin, vmlinux_twin(NULL, 0, 0, 0))
DEFINE_LOOP(loop_vmlinux, vmlinux_empty(NULL, 0, 0, 0))
DEFINE_LOOP(loop_arguments, lprof_noted())
DEFINE_LOOP(loop_user_stack, lprof_unwind_note())
DEFINE_LOOP(loop_probe, trace_lprof_calibration_probe(1, 2, 3, 4))
DEFINE_LOOP(loop_bare_probe, trace_lprof_calibration_bare_probe(1, 2, 3, 4))
DEFINE_LOOP(loop_lone_probe, trace_lprof_calibration_lone_probe(1, 2, 3, 4))
DEFINE_LOOP(loop_event, trace_lprof_calibration_event(1, 2, 3, 4))

static lprof_loop *const loops[LPROF_BATCH_KINDS] = {
	[LPROF_BATCH_LOOP] = loop_bare,
	[LPROF_BATCH_TWIN] = loop_twin,
	[LPROF_BATCH_EMPTY] = loop_empty,
	[LPROF_BATCH_NESTED_TWIN] = loop_nested_twin,
	[LPROF_BATCH_NESTED] = loop_nested,
	[LPROF_BATCH_VMLINUX_TWIN] = loop_vmlinux_twin,
	[LPROF_BATCH_VMLINUX] = loop_vmlinux,
	[LPROF_BATCH_REJECTED] = LPROF_MODULES_ARE_FAR ? loop_vmlinux : loop_empty,
	[LPROF_BATCH_DETOUR] = loop_empty,
	[LPROF_BATCH_PROBE] = loop_probe,
	[LPROF_BATCH_EVENT] = loop_event,
	[LPROF_BATCH_CHAIN_TWIN] = loop_chain_twin,
	[LPROF_BATCH_CHAIN] = loop_chain,
	[LPROF_BATCH_BARE_PROBE] = loop_bare_probe,
	[LPROF_BATCH_LONE_PROBE] = loop_lone_probe,
	[LPROF_BATCH_ARGUMENTS] = loop_arguments,
	[LPROF_BATCH_USER_STACK] = loop_user_stack,
};

static bool is_needed(const struct lprof_cpu *cpu, enum lprof_batch kind, enum lprof_phase phase)
{
	const struct lprof_recording *recording = cpu->recording;
	const struct lprof_hook_set *set = &recording->filter.hooked;
	bool notes = phase != LPROF_PHASE_PERIODIC && cpu->round % NOTE_ROUND_EVERY == 0;

	switch (kind) {
	case LPROF_BATCH_LOOP:
	case LPROF_BATCH_TWIN:
		return true;
	case LPROF_BATCH_VMLINUX_TWIN:
	case LPROF_BATCH_VMLINUX:
		return recording->hooked && LPROF_MODULES_ARE_FAR;
	case LPROF_BATCH_REJECTED:
		return recording->hooked && recording->filter.rejects;
	case LPROF_BATCH_DETOUR:
		return recording->hooked && notes;
	case LPROF_BATCH_ARGUMENTS:
		return recording->hooked && lprof_filter_has_arguments(&recording->filter) && notes;
	case LPROF_BATCH_USER_STACK:
		return recording->user_stacks && notes;
	case LPROF_BATCH_PROBE:
		return notes;
	case LPROF_BATCH_BARE_PROBE:
		return recording->hooked && (set->exclude || set->callees) && notes;
	case LPROF_BATCH_LONE_PROBE:
		return recording->wakeups.held && notes;
	case LPROF_BATCH_EVENT:
		return recording->events.traced && notes;
	case LPROF_BATCH_CHAIN_TWIN:
	case LPROF_BATCH_CHAIN:
		return recording->hooked && phase != LPROF_PHASE_PERIODIC;
	default:
		return recording->hooked;
	}
}

/* Returns the length of the batch's records, or 0 if they are not all there. */
static u32 run_batch(struct lprof_cpu *cpu, enum lprof_batch kind)
{
	struct lprof_writer *writer = &cpu->writer;
	unsigned long elsewhere;
	bool whole;

	lprof_ring_init_scratch(&cpu->ring, cpu->scratch, LPROF_SCRATCH_BYTES);
	writer->head = cpu->ring.block;
	writer->limit = cpu->ring.block_end - cpu->ring.exit_bytes;
	writer->epoch = lprof_clock_read().high;
	cpu->max_depth = kind == LPROF_BATCH_REJECTED ? 0 : LPROF_MAX_DEPTH;
	cpu->task = current;
	barrier();
	WRITE_ONCE(writer->gate, (unsigned long)current);

	whole = loops[kind](kind == LPROF_BATCH_DETOUR ? &writer->gate : &elsewhere,
			    cpu->recording->counters.columns);

	WRITE_ONCE(writer->gate, LPROF_GATE_BUSY);
	barrier();
	return whole && !cpu->ring.lost ? writer->head - cpu->ring.block : 0;
}

/* The watchdog needs a rough price for a record. */
static void remember_price(struct lprof_cpu *cpu, u32 bytes)
{
	const struct lprof_slot *first = cpu->scratch;
	const struct lprof_slot *last = cpu->scratch + bytes - cpu->recording->slot_bytes;

	lprof_watchdog_price(&cpu->recording->watchdog, last->time - first->time);
}

static void record_batch(struct lprof_cpu *cpu, enum lprof_batch kind, enum lprof_phase phase)
{
	struct lprof_side_batch batch = {
		.kind = kind,
		.phase = phase,
		.round = cpu->round,
		.iterations = LPROF_BATCH_TURNS,
		.record_bytes = run_batch(cpu, kind),
	};

	if (!batch.record_bytes)
		return;
	if (kind == LPROF_BATCH_EMPTY)
		remember_price(cpu, batch.record_bytes);
	lprof_side_write(&cpu->recording->side, LPROF_SIDE_BATCH, &batch, sizeof(batch),
			 cpu->scratch, batch.record_bytes);
}

void lprof_calibrate_round(struct lprof_cpu *cpu, enum lprof_phase phase)
{
	struct lprof_task *task = lprof_task_of(&cpu->recording->tasks, current);
	const struct lprof_writer writer = cpu->writer;
	const struct lprof_ring ring = cpu->ring;
	u32 max_depth = cpu->max_depth;
	u8 depth = task->depth;
	enum lprof_batch kind;

	/* Whoever is running, the loops look like calls inside a wanted function. */
	cpu->calibrating = true;
	cpu->writer.floor = 0;
	task->depth = 1;
	for (kind = 0; kind < LPROF_BATCH_KINDS; kind++) {
		if (is_needed(cpu, kind, phase))
			record_batch(cpu, kind, phase);
	}
	cpu->round++;

	task->depth = depth;
	cpu->max_depth = max_depth;
	cpu->ring = ring;
	cpu->writer = writer;
	cpu->calibrating = false;
}

static void round_here(void *phase)
{
	struct lprof_cpu *cpu = lprof_this_cpu();

	if (!cpu->stale)
		lprof_calibrate_round(cpu, *(enum lprof_phase *)phase);
}

void lprof_calibrate_cpus(struct lprof_recording *recording, const struct cpumask *cpus,
			  enum lprof_phase phase)
{
	unsigned int round, id;

	lockdep_assert_held(&lprof_lock);
	/* One CPU at a time, so that they do not queue for the side ring with interrupts off. */
	for (round = 0; round < LPROF_PASS_ROUNDS; round++) {
		for_each_cpu(id, cpus) {
			smp_call_function_single(id, round_here, &phase, true);
			cond_resched();
		}
	}
}

unsigned int lprof_calibration_targets(unsigned long *functions)
{
	unsigned int count = 0;

	functions[count++] = (unsigned long)lprof_empty;
	functions[count++] = (unsigned long)lprof_noted;
	functions[count++] = (unsigned long)lprof_nested;
	functions[count++] = (unsigned long)lprof_chain;
	if (LPROF_MODULES_ARE_FAR)
		functions[count++] = (unsigned long)noop_fsync;
	return count;
}

unsigned long lprof_calibration_iterator(void)
{
	return (unsigned long)__traceiter_lprof_calibration_probe;
}

u32 lprof_calibration_event_id(void)
{
	return event_lprof_calibration_event.event.type;
}

/* Like the probe on sched_switch, it saves its arguments for use inside the note. */
static void noting_probe(void *data, unsigned long a, unsigned long b, unsigned long c,
			 unsigned long d)
{
	struct lprof_draft draft;

	lprof_note_begin(&draft);
	asm volatile("" : : "r"(data), "r"(a), "r"(b), "r"(c), "r"(d));
	lprof_note_end(&draft, LPROF_NOTE_SWITCH, 0, NULL, 0);
}

static unsigned int attached;

/*
 * fgraph has a probe of its own on sched_switch, which tests one variable and returns. Two probes
 * also take a longer way than one.
 */
static void other_probe(void *data, unsigned long a, unsigned long b, unsigned long c,
			unsigned long d)
{
	WARN_ON_ONCE(!READ_ONCE(attached));
}

#define PROBE(event, handler)                                  \
	{                                                      \
		.tracepoint = &__tracepoint_##event,           \
		.function = LPROF_TYPED_PROBE(event, handler), \
	}

static const struct {
	struct tracepoint *tracepoint;
	void *function;
} probes[] = {
	PROBE(lprof_calibration_probe, noting_probe),
	PROBE(lprof_calibration_bare_probe, noting_probe),
	PROBE(lprof_calibration_lone_probe, noting_probe),
	PROBE(lprof_calibration_probe, other_probe),
	PROBE(lprof_calibration_bare_probe, other_probe),
};

/*
 * The trampoline has no probe for the last two to stand in for. But with static calls a lone probe
 * bypasses the iterator, so there the hooked iterator still needs two.
 */
#define TRAMPOLINE_PROBES (3 + IS_ENABLED(CONFIG_HAVE_STATIC_CALL))

int lprof_calibration_attach(bool trampoline, char *error)
{
	lockdep_assert_held(&lprof_lock);
	for (; attached < (trampoline ? TRAMPOLINE_PROBES : ARRAY_SIZE(probes)); attached++) {
		if (tracepoint_probe_register(probes[attached].tracepoint,
					      probes[attached].function, NULL))
			return lprof_no_memory(error, "a probe");
	}
	return 0;
}

void lprof_calibration_detach(void)
{
	lockdep_assert_held(&lprof_lock);
	while (attached) {
		attached--;
		tracepoint_probe_unregister(probes[attached].tracepoint, probes[attached].function,
					    NULL);
	}
}
