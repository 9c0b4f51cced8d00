/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A CPU's ring of blocks; device.h has the reader's side of the protocol.
 *
 * The fast path only moves through the open block. Notes do the rest, and have the
 * ring to themselves. Each block keeps room for a STOP note, so that even a full ring
 * says when it ended and what it lost.
 */
#ifndef LPROF_RING_H
#define LPROF_RING_H

#include <asm/local.h>

#include "memory.h"
#include "writer.h"

struct lprof_ring {
	unsigned long data;
	u64 bytes;
	struct lprof_control *control;
	const struct lprof_tail *tail;
	enum lprof_mode mode;
	u32 slot_bytes;
	u32 exit_bytes; /* more than a slot where exits have return values */

	unsigned long block, block_end;
	u64 position; /* of the open block */
	u64 published;
	u64 consumed; /* the last tail that made sense */
	unsigned long counted; /* "records" covers the block up to here */
	u64 notes, call_bytes; /* the latter are those of entries and exits */
	local_t retvals; /* the exit hook counts them, just after it has written one */
	u64 records, lost, skipped;
	u64 lost_noted; /* the part of "lost" that notes have reported */
	bool bad_tail;
};

void lprof_ring_init(struct lprof_ring *ring, const struct lprof_memory *memory, unsigned int index,
		     enum lprof_mode mode, u32 slot_bytes);
/* Turns @ring into a single block at @data, which is never published. */
void lprof_ring_init_scratch(struct lprof_ring *ring, void *data, size_t bytes);
/* Points @writer at the start of @ring. */
void lprof_ring_attach(const struct lprof_ring *ring, struct lprof_writer *writer);

/* Room for one note, or NULL; then the fast path is shut until a note fits. */
void *lprof_ring_reserve(struct lprof_ring *ring, struct lprof_writer *writer, u32 bytes,
			 bool last);
/* Brings "records" up to date, but shows nothing while an interrupted writer has a slot to fill. */
void lprof_ring_publish(struct lprof_ring *ring, const struct lprof_writer *writer);

/* Loads the reader's tail into @consumed, unless it is outside [*consumed, head]. */
static inline bool lprof_tail_load(const struct lprof_tail *tail, u64 *consumed, u64 head)
{
	/* Pairs with the reader's release: it has finished with what lies before. */
	u64 value = smp_load_acquire(&tail->tail);

	if (value < *consumed || value > head)
		return false;
	*consumed = value;
	return true;
}

#endif
