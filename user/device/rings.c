// SPDX-License-Identifier: GPL-2.0-only
/* Maps the module's rings and drains them. */
#include "device/rings.h"

#include <errno.h>
#include <sys/mman.h>

/* CPUs take turns of this length, so that one's backlog does not make another overflow. */
#define TURN_BYTES (64ULL * LPROF_BLOCK_BYTES)

static void *map_part(int fd, uint64_t offset, size_t bytes, int protection, struct error *err)
{
	void *part = mmap(NULL, bytes, protection, MAP_SHARED, fd, (off_t)offset);

	if (part != MAP_FAILED)
		return part;
	error_record_errno(err, errno, "cannot map the buffers (try a smaller -b)");
	return NULL;
}

static void unmap_part(const void *part, size_t bytes)
{
	if (part)
		munmap((void *)part, bytes);
}

int rings_map(struct rings *rings, int fd, const struct lprof_setup *setup, struct error *err)
{
	*rings = (struct rings){
		.nr_cpus = setup->nr_cpus,
		.ring = calloc(setup->nr_cpus + 1, sizeof(*rings->ring)),
		.control_bytes = setup->control_bytes,
		.tails_bytes = setup->tails_bytes,
	};
	if (!rings->ring)
		return error_no_memory(err);
	rings->control = map_part(fd, LPROF_MAP_CONTROL, rings->control_bytes, PROT_READ, err);
	rings->tails =
		map_part(fd, LPROF_MAP_TAILS, rings->tails_bytes, PROT_READ | PROT_WRITE, err);
	if (!rings->control || !rings->tails)
		return -1;
	for (uint32_t i = 0; i <= rings->nr_cpus; i++) {
		struct ring *ring = &rings->ring[i];

		ring->bytes = i == LPROF_SIDE_RING ? setup->side_bytes : setup->buffer_bytes;
		ring->data = map_part(fd, LPROF_MAP_RING(i), ring->bytes, PROT_READ, err);
		if (!ring->data)
			return -1;
	}
	return 0;
}

void rings_unmap(struct rings *rings)
{
	for (uint32_t i = 0; rings->ring && i <= rings->nr_cpus; i++)
		unmap_part(rings->ring[i].data, rings->ring[i].bytes);
	unmap_part(rings->tails, rings->tails_bytes);
	unmap_part(rings->control, rings->control_bytes);
	free(rings->ring);
	*rings = (struct rings){ 0 };
}

/* Pairs with the module's release of the head, which follows the records. */
static uint64_t load_head(const struct rings *rings, uint32_t index)
{
	return __atomic_load_n(&rings->control[index].head, __ATOMIC_ACQUIRE);
}

/* Pairs with the module's acquire of the tail, which precedes its reuse of the space. */
static void advance_tail(struct rings *rings, uint32_t index, uint64_t bytes)
{
	rings->ring[index].tail += bytes;
	__atomic_store_n(&rings->tails[index].tail, rings->ring[index].tail, __ATOMIC_RELEASE);
}

uint64_t rings_pending(const struct rings *rings)
{
	uint64_t bytes = 0;

	for (uint32_t i = 0; i <= rings->nr_cpus; i++)
		bytes += load_head(rings, i) - rings->ring[i].tail;
	return bytes;
}

int rings_drain_side(struct rings *rings, rings_side_fn *take, void *context, struct error *err)
{
	struct ring *ring = &rings->ring[LPROF_SIDE_RING];

	ring->head = load_head(rings, LPROF_SIDE_RING);
	while (ring->tail < ring->head) {
		uint64_t offset = ring->tail % ring->bytes;
		const struct lprof_side *message = (const void *)(ring->data + offset);
		bool padding = message->type == LPROF_SIDE_PAD;

		if (message->bytes < (padding ? 8 : sizeof(*message)) || message->bytes % 8 ||
		    message->bytes > MIN(ring->bytes - offset, ring->head - ring->tail))
			return error_set(err, "the module's side ring has a message of %u bytes",
					 message->bytes);
		if (!padding && take(context, message, err))
			return -1;
		advance_tail(rings, LPROF_SIDE_RING, message->bytes);
	}
	return 0;
}

int rings_emit_side(void *emitter, const struct lprof_side *message, struct error *err)
{
	return emitter_side(emitter, message, err);
}

static int drain_turn(struct rings *rings, uint32_t index, struct emitter *emitter,
		      struct error *err)
{
	struct ring *ring = &rings->ring[index];
	uint64_t enough = MIN(ring->head, ring->tail + TURN_BYTES);

	while (ring->tail < enough) {
		uint64_t bytes = MIN(LPROF_BLOCK_BYTES - ring->tail % LPROF_BLOCK_BYTES,
				     ring->head - ring->tail);

		if (emitter_records(emitter, index - 1, ring->data + ring->tail % ring->bytes,
				    bytes, err))
			return -1;
		advance_tail(rings, index, bytes);
	}
	return 0;
}

int rings_drain(struct rings *rings, struct emitter *emitter, struct error *err)
{
	bool more = true;

	/* The CPUs' heads come first, so that the side ring names all that lies below them. */
	for (uint32_t i = 1; i <= rings->nr_cpus; i++) {
		rings->ring[i].head = load_head(rings, i);
		rings->ring[i].tail = MAX(rings->ring[i].tail, rings->control[i].first);
	}
	if (rings_drain_side(rings, rings_emit_side, emitter, err))
		return -1;
	while (more) {
		more = false;
		for (uint32_t i = 1; i <= rings->nr_cpus; i++) {
			if (drain_turn(rings, i, emitter, err))
				return -1;
			more |= rings->ring[i].tail < rings->ring[i].head;
		}
	}
	return 0;
}
