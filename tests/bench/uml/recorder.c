// SPDX-License-Identifier: GPL-2.0-only
/* Writes notes and messages in the module's layout. Each slice is one block of the ring. */
#include "recorder.h"

#include "../silicon/hooks.h"

struct running recorder_task;

static struct exchange *shared;

uint64_t recorder_clock(void)
{
	return lprof_clock();
}

void recorder_rewind(struct exchange *exchange)
{
	shared = exchange;
	shared->reply.side_bytes = 0;
	current = &writer;
	recorder_rewind_ring();
}

void recorder_rewind_ring(void)
{
	struct reply *reply = &shared->reply;

	reply->ring_start += writer.head ? recorder_bytes() : 0;
	if (reply->ring_start > EXCHANGE_RING_BYTES - EXCHANGE_SLICE_BYTES)
		reply->ring_start = 0;
	hooks_open_block(shared->ring + reply->ring_start,
			 EXCHANGE_SLICE_BYTES - LPROF_NOTE_MAX_DATA);
}

uint32_t recorder_bytes(void)
{
	return READ_ONCE(writer.head) - (unsigned long)shared->ring - shared->reply.ring_start;
}

void recorder_side(enum lprof_side_type type, const void *body, uint32_t bytes)
{
	struct lprof_side *message = (void *)(shared->side + shared->reply.side_bytes);

	*message = (struct lprof_side){ .bytes = ROUND_UP(sizeof(*message) + bytes, 8),
					.type = type,
					.time = recorder_clock() };
	memset(message + 1, 0, message->bytes - sizeof(*message));
	memcpy(message + 1, body, bytes);
	shared->reply.side_bytes += message->bytes;
}

/* Moving the head makes the swap of an interrupted hook fail, as in the module. */
void recorder_note(uint64_t begun, enum lprof_note_type type, uint32_t arg, const void *data,
		   uint32_t bytes)
{
	uint32_t context = type == LPROF_NOTE_SAMPLE ? LPROF_IN_NMI : 0;
	uint32_t length = lprof_note_bytes(LPROF_SLOT_BYTES(0), bytes);
	struct lprof_slot *head = (void *)writer.head;
	struct lprof_note *note = (void *)(head + 1);

	memset(head, 0, length);
	*head = (struct lprof_slot){ LPROF_NOTE_WHAT(type, recorder_task.role, bytes), (u32)begun,
				     context | LPROF_KIND_NOTE << LPROF_KIND_SHIFT };
	*note = (struct lprof_note){ .time_high = begun >> 32,
				     .pid = recorder_task.pid,
				     .stint = recorder_task.stint,
				     .arg = arg };
	if (bytes)
		memcpy(note + 1, data, bytes);
	writer.head += length;
	((struct lprof_slot *)writer.head)[-1] =
		(struct lprof_slot){ 0, (u32)recorder_clock(),
				     context | LPROF_KIND_STAMP << LPROF_KIND_SHIFT };
}

void recorder_calibrate(enum lprof_phase phase)
{
	static void *const targets[] = { lprof_empty, lprof_nested, lprof_chain };
	static union {
		struct lprof_side_batch header;
		char room[HOOKS_BATCH_BYTES];
	} batch;
	static u32 round;

	for (size_t i = 0; phase == LPROF_PHASE_START && i < ARRAY_SIZE(targets); i++) {
		graph_unprotect(targets[i]);
		graph_patch(targets[i], true);
	}
	for (enum lprof_batch kind = 0; kind < LPROF_BATCH_KINDS; kind++) {
		if (!loops[kind] ||
		    (phase == LPROF_PHASE_PERIODIC && kind >= LPROF_BATCH_CHAIN_TWIN))
			continue;
		hooks_run_batch(&batch.header, kind, phase, round);
		recorder_side(LPROF_SIDE_BATCH, &batch,
			      sizeof(batch.header) + batch.header.record_bytes);
	}
	round++;
}
