// SPDX-License-Identifier: GPL-2.0-only
/* Writes notes, and with each one brings the fast path's view of the CPU up to date. */
#include "note.h"
#include "state.h"

static const u32 floors[] = {
	[LPROF_ROLE_TRACED] = 0,
	[LPROF_ROLE_READER] = LPROF_IN_SOFTIRQ,
	[LPROF_ROLE_MUTED] = U32_MAX,
	[LPROF_ROLE_MUTED_READER] = U32_MAX,
};

bool lprof_note_would_record(const struct lprof_cpu *cpu, u32 context)
{
	return READ_ONCE(cpu->writer.gate) > LPROF_GATE_BUSY && !cpu->calibrating &&
	       context >= floors[lprof_task_role(cpu->recording, current)];
}

void lprof_note_read(const struct lprof_cpu *cpu, struct lprof_reading *reading)
{
	unsigned int i;

	reading->time = lprof_clock_read();
	for (i = 0; i < cpu->recording->counters.columns; i++)
		reading->counts[i] = lprof_column_read(&cpu->writer.columns[i]);
}

/* The old task's tallies last moved before its SWITCH note, so carry on from there. */
static void adopt_current(struct lprof_cpu *cpu, struct lprof_reading *reading)
{
	unsigned int i;

	cpu->task = current;
	cpu->stint = cpu->next_stint;
	for (i = 0; i < cpu->recording->counters.columns; i++) {
		if (cpu->writer.columns[i].event)
			continue;
		cpu->writer.columns[i].bias += cpu->counts[i] - reading->counts[i];
		reading->counts[i] = cpu->counts[i];
	}
}

/*
 * A thread that execs takes its leader's PID, and may do so before its first note on this CPU.
 * The replay would take it for the leader, so it gets a note under the PID that it came with.
 */
static noinline void note_former_pid(struct lprof_draft *draft)
{
	draft->pid = draft->cpu->next_pid;
	lprof_note_end(draft, LPROF_NOTE_SYNC, 0, NULL, 0);
	lprof_note_begin(draft);
}

static __always_inline void open_draft(struct lprof_draft *draft, struct lprof_cpu *cpu)
{
	draft->cpu = cpu;
	lprof_note_read(cpu, &draft->head);
	cpu->note_in_nmi = in_nmi();
	draft->pid = current->pid;
	if (cpu->task == current)
		return;
	adopt_current(cpu, &draft->head);
	if (unlikely(draft->pid != cpu->next_pid) && draft->pid == current->tgid)
		note_former_pid(draft);
}

noinline void lprof_note_begin(struct lprof_draft *draft)
{
	struct lprof_cpu *cpu;
	unsigned long gate;

	raw_local_irq_save(draft->flags);
	cpu = lprof_this_cpu();
	do {
		gate = READ_ONCE(cpu->writer.gate);
		if (unlikely(gate <= LPROF_GATE_BUSY)) {
			if (gate == LPROF_GATE_BUSY && in_nmi() && !cpu->note_in_nmi)
				cpu->ring.skipped++;
			draft->cpu = NULL;
			return;
		}
	} while (!lprof_local_cas(&cpu->writer.gate, gate, LPROF_GATE_BUSY));
	open_draft(draft, cpu);
}

static void fill_slot(struct lprof_slot *slot, const struct lprof_cpu *cpu, u32 what,
		      enum lprof_kind kind, const struct lprof_reading *reading)
{
	unsigned int i;

	slot->what = what;
	slot->time = reading->time.low;
	slot->info = lprof_context() | cpu->writer.rejected | kind << LPROF_KIND_SHIFT;
	for (i = 0; i < cpu->recording->counters.columns; i++)
		slot->counters[i] = reading->counts[i];
}

/* Writes all but the tail's reading, and returns where that goes; NULL if there is no room. */
static struct lprof_slot *put_note(const struct lprof_draft *draft, u32 what, u32 arg,
				   const void *data)
{
	struct lprof_cpu *cpu = draft->cpu;
	struct lprof_ring *ring = &cpu->ring;
	u32 data_bytes = LPROF_NOTE_DATA_BYTES(what);
	u32 bytes = lprof_note_bytes(ring->slot_bytes, data_bytes);
	struct lprof_note *note;
	void *head, *tail, *end;

	head = lprof_ring_reserve(ring, &cpu->writer, bytes,
				  LPROF_NOTE_TYPE(what) == LPROF_NOTE_STOP);
	if (!head)
		return NULL;

	fill_slot(head, cpu, what, LPROF_KIND_NOTE, &draft->head);
	note = head + ring->slot_bytes;
	*note = (struct lprof_note){
		.time_high = draft->head.time.high,
		.pid = draft->pid,
		.stint = cpu->stint,
		.lost = min_t(u64, ring->lost - ring->lost_noted, U32_MAX),
		.overrun = atomic_read(&current->trace_overrun),
		.arg = arg,
	};
	ring->lost_noted = ring->lost;

	end = (void *)(note + 1) + data_bytes;
	tail = head + bytes - ring->slot_bytes;
	if (data_bytes)
		memcpy(note + 1, data, data_bytes);
	memset(end, 0, tail - end);
	return tail;
}

static bool must_stop(struct lprof_cpu *cpu, bool full)
{
	struct lprof_recording *recording = cpu->recording;

	if (cpu->calibrating)
		return false;
	if (unlikely(cpu->ring.bad_tail))
		lprof_recording_halt(recording, LPROF_STOP_BAD_TAIL);
	if (full && recording->mode == LPROF_MODE_FILL)
		lprof_recording_halt(recording, LPROF_STOP_FULL);
	return lprof_recording_halted(recording) || atomic_read(&recording->pause);
}

/*
 * @dropped is the info of the record that is lost if this note does not fit. After the
 * tail's reading the way out must be the same for every note: calibration prices it.
 */
static noinline enum lprof_sync close_draft(struct lprof_draft *draft, enum lprof_note_type type,
					    u32 arg, const void *data, u32 bytes, u32 dropped)
{
	struct lprof_cpu *cpu = draft->cpu;
	enum lprof_sync result = LPROF_SYNC_UNWANTED;
	unsigned long gate = (unsigned long)current;
	struct lprof_slot *tail = NULL;
	struct lprof_reading reading;
	enum lprof_role role;

	if (!cpu)
		goto out;

	role = cpu->calibrating ? LPROF_ROLE_TRACED : lprof_task_role(cpu->recording, current);
	cpu->writer.floor = floors[role];
	lprof_ring_publish(&cpu->ring, &cpu->writer);
	if (type == LPROF_NOTE_SYNC && !cpu->calibrating)
		lprof_watchdog_count_records(cpu);

	if (type != LPROF_NOTE_STOP) {
		tail = put_note(draft, LPROF_NOTE_WHAT(type, role, bytes), arg, data);
		result = tail ? LPROF_SYNC_DONE : LPROF_SYNC_FULL;
	}
	if (type == LPROF_NOTE_STOP || must_stop(cpu, !tail)) {
		if (tail)
			fill_slot(tail, cpu, 0, LPROF_KIND_STAMP, &draft->head);
		tail = put_note(draft, LPROF_NOTE_WHAT(LPROF_NOTE_STOP, role, 0), 0, NULL);
		gate = LPROF_GATE_OFF;
		result = LPROF_SYNC_UNWANTED;
	} else if (!tail && dropped >= cpu->writer.floor) {
		cpu->ring.lost++;
	} else if (!tail) {
		result = LPROF_SYNC_UNWANTED;
	}

	lprof_note_read(cpu, &reading);
	if (tail)
		fill_slot(tail, cpu, 0, LPROF_KIND_STAMP, &reading);
	memcpy(cpu->counts, reading.counts, sizeof(cpu->counts));
	cpu->writer.epoch = reading.time.high;
	cpu->note_in_nmi = false;
	barrier();
	WRITE_ONCE(cpu->writer.gate, gate);
out:
	raw_local_irq_restore(draft->flags);
	return result;
}

void lprof_note_end(struct lprof_draft *draft, enum lprof_note_type type, u32 arg, const void *data,
		    u32 bytes)
{
	close_draft(draft, type, arg, data, bytes, U32_MAX);
}

void lprof_note_write(enum lprof_note_type type, u32 arg, const void *data, u32 bytes)
{
	struct lprof_draft draft;

	lprof_note_begin(&draft);
	lprof_note_end(&draft, type, arg, data, bytes);
}

void lprof_note_start(struct lprof_cpu *cpu)
{
	struct lprof_draft draft;

	raw_local_irq_save(draft.flags);
	WRITE_ONCE(cpu->writer.gate, LPROF_GATE_BUSY);
	cpu->task = NULL;
	open_draft(&draft, cpu);
	lprof_note_end(&draft, LPROF_NOTE_START, 0, NULL, 0);
}

enum lprof_sync lprof_note_sync(u32 info)
{
	struct lprof_draft draft;

	/* Every call on a CPU that is not traced comes here, so spare it the draft. */
	if (READ_ONCE(lprof_this_cpu()->writer.gate) == LPROF_GATE_OFF)
		return LPROF_SYNC_UNWANTED;

	lprof_note_begin(&draft);
	/* An exit is wanted whoever runs, since its entry was. */
	return close_draft(&draft, LPROF_NOTE_SYNC, 0, NULL, 0,
			   LPROF_INFO_KIND(info) == LPROF_KIND_EXIT ? U32_MAX : info);
}
