// SPDX-License-Identifier: GPL-2.0-only
/* Opens, closes and publishes the blocks of a CPU's ring. */
#include "ring.h"

static void open_block(struct lprof_ring *ring, unsigned long block, size_t bytes)
{
	ring->block = block;
	ring->block_end = block + bytes;
	ring->counted = block;
}

void lprof_ring_init(struct lprof_ring *ring, const struct lprof_memory *memory, unsigned int index,
		     enum lprof_mode mode, u32 slot_bytes)
{
	*ring = (struct lprof_ring){
		.data = (unsigned long)memory->rings[index].data,
		.bytes = memory->rings[index].bytes,
		.control = &memory->control[index],
		.tail = &memory->tails[index],
		.mode = mode,
		.slot_bytes = slot_bytes,
		.exit_bytes = slot_bytes,
	};
	open_block(ring, ring->data, LPROF_BLOCK_BYTES);
}

void lprof_ring_init_scratch(struct lprof_ring *ring, void *data, size_t bytes)
{
	*ring = (struct lprof_ring){ .slot_bytes = ring->slot_bytes,
				     .exit_bytes = ring->exit_bytes };
	open_block(ring, (unsigned long)data, bytes);
}

void lprof_ring_attach(const struct lprof_ring *ring, struct lprof_writer *writer)
{
	writer->head = ring->block;
	writer->limit = 0;
}

static void count_records(struct lprof_ring *ring, const struct lprof_writer *writer)
{
	u64 retval_bytes = local_read(&ring->retvals) * LPROF_RETVAL_BYTES;

	ring->call_bytes += writer->head - ring->counted;
	ring->counted = writer->head;
	ring->records = ring->notes + div_u64(ring->call_bytes - retval_bytes, ring->slot_bytes);
}

static bool has_room(struct lprof_ring *ring, u64 end)
{
	/* An interrupted writer's slot lies past what is published, and must not be lapped. */
	if (ring->mode == LPROF_MODE_RING)
		return end - round_down(ring->published, LPROF_BLOCK_BYTES) <= ring->bytes;

	if (!lprof_tail_load(ring->tail, &ring->consumed, ring->published))
		ring->bad_tail = true;
	return end - ring->consumed <= ring->bytes;
}

static bool next_block(struct lprof_ring *ring, struct lprof_writer *writer)
{
	u64 end = ring->position + 2 * LPROF_BLOCK_BYTES;
	struct lprof_slot *marker = (struct lprof_slot *)writer->head;

	if (!ring->control || !has_room(ring, end))
		return false;

	if (writer->head + ring->slot_bytes <= ring->block_end)
		marker->info = LPROF_KIND_STAMP << LPROF_KIND_SHIFT;
	if (ring->mode == LPROF_MODE_RING && end > ring->bytes) {
		WRITE_ONCE(ring->control->first, end - ring->bytes);
		/* Pairs with the barrier after a snapshot's copy, which then sees that it is torn. */
		smp_wmb();
	}

	ring->position += LPROF_BLOCK_BYTES;
	open_block(ring, ring->block_end == ring->data + ring->bytes ? ring->data : ring->block_end,
		   LPROF_BLOCK_BYTES);
	writer->head = ring->block;
	return true;
}

void *lprof_ring_reserve(struct lprof_ring *ring, struct lprof_writer *writer, u32 bytes, bool last)
{
	u32 spare = lprof_note_bytes(ring->slot_bytes, 0);
	/* A note leaves room for an exit too, or a hook's detour would gain it nothing. */
	u32 needed = last ? bytes : bytes + ring->exit_bytes + spare;
	void *note;

	count_records(ring, writer);
	if (writer->head + needed > ring->block_end && !next_block(ring, writer)) {
		writer->limit = 0;
		return NULL;
	}

	note = (void *)writer->head;
	writer->head += bytes;
	writer->limit = last ? 0 : ring->block_end - spare - ring->exit_bytes + 1;
	ring->counted = writer->head;
	ring->notes++;
	ring->records++;
	return note;
}

void lprof_ring_publish(struct lprof_ring *ring, const struct lprof_writer *writer)
{
	struct lprof_control *control = ring->control;

	count_records(ring, writer);
	if (!control || writer->nesting)
		return;

	ring->published = ring->position + (writer->head - ring->block);
	WRITE_ONCE(control->records, ring->records);
	WRITE_ONCE(control->lost, ring->lost);
	WRITE_ONCE(control->skipped, ring->skipped);
	/* Pairs with the reader's acquire: the records before it are whole. */
	smp_store_release(&control->head, ring->published);
}
