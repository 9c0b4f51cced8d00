// SPDX-License-Identifier: GPL-2.0-only
/*
 * Copies each ring backwards from its head, until it meets the module's overwriting. So what it
 * gets has no gap, and ends at the same moment for every CPU.
 */
#include "device/ring_copy.h"

#include <string.h>

#include "base/pace.h"

static uint64_t block_start(uint64_t position)
{
	return position - position % LPROF_BLOCK_BYTES;
}

/* The copy's "first" says how far back it has come. Returns false once that is its tail. */
static bool copy_block(struct rings *copy, const struct rings *live, uint32_t which)
{
	struct lprof_control *control = (struct lprof_control *)&copy->control[which];
	struct ring *ring = &copy->ring[which];
	uint64_t from, offset;

	if (control->first == ring->tail)
		return false;
	from = MAX(block_start(control->first - 1), ring->tail);
	offset = from % ring->bytes;
	memcpy((unsigned char *)ring->data + offset, live->ring[which].data + offset,
	       control->first - from);
	/* Pairs with the module's barrier between moving "first" and reusing the block. */
	__atomic_thread_fence(__ATOMIC_ACQUIRE);
	if (__atomic_load_n(&live->control[which].first, __ATOMIC_RELAXED) > block_start(from))
		ring->tail = control->first;
	else
		control->first = from;
	return true;
}

/* Returns false if the module came round before a block's worth had been copied. */
static bool copy_newest(struct rings *copy, const struct rings *live, uint32_t which)
{
	const struct ring *ring = &copy->ring[which];
	uint64_t goal = ring->head - MIN(ring->head - ring->tail, LPROF_BLOCK_BYTES);

	while (copy->control[which].first > goal) {
		if (!copy_block(copy, live, which))
			return false;
	}
	return true;
}

static int copy_group(struct rings *copy, const u32_vec *indexes, void *live, struct error *err)
{
	bool more = false;

	(void)err;
	vec_for_each(index, indexes) {
		more |= copy_block(copy, live, RING_OF_CPU(*index));
		pace_check();
	}
	return more;
}

int ring_copy_make(struct rings *copy, const struct rings *live, uint64_t most_bytes,
		   struct drainers *drainers, struct error *err)
{
	struct lprof_control *control = calloc(live->nr_cpus + 1, sizeof(*control));
	int missed = 0;

	*copy = (struct rings){
		.nr_cpus = live->nr_cpus,
		.ring = calloc(live->nr_cpus + 1, sizeof(*copy->ring)),
		.control = control,
		.tails = calloc(live->nr_cpus + 1, sizeof(*copy->tails)),
	};
	if (!copy->ring || !control || !copy->tails)
		return error_no_memory(err);
	for (uint32_t i = RING_OF_CPU(0); i <= live->nr_cpus; i++) {
		struct ring *ring = &copy->ring[i];
		uint64_t oldest;

		/* The counts come first, so that they claim no record that the copy lacks. */
		control[i] = live->control[i];
		__atomic_thread_fence(__ATOMIC_ACQUIRE);
		ring->head = __atomic_load_n(&live->control[i].head, __ATOMIC_ACQUIRE);
		oldest = ROUND_UP(ring->head - MIN(ring->head, most_bytes), LPROF_BLOCK_BYTES);
		ring->tail =
			MIN(MAX(MAX(live->ring[i].tail, control[i].first), oldest), ring->head);
		ring->caught_up_ns = pace_now_ns();
		control[i].head = control[i].first = ring->head;

		/* Untouched pages cost nothing, and the others are placed by the thread that copies. */
		ring->bytes = live->ring[i].bytes;
		ring->data = malloc(ring->bytes);
		if (!ring->data)
			return error_no_memory(err);
	}
	/* A small ring can be lapped while the threads wake, so its newest records do not wait for them. */
	for (uint32_t i = RING_OF_CPU(0); i <= live->nr_cpus; i++)
		missed += !copy_newest(copy, live, i);
	return drainers_run(drainers, copy, copy_group, (void *)live, err) ? -1 : missed;
}

void ring_copy_free(struct rings *copy)
{
	for (uint32_t i = RING_OF_CPU(0); copy->ring && i <= copy->nr_cpus; i++)
		free((void *)copy->ring[i].data);
	free(copy->ring);
	free((void *)copy->control);
	free(copy->tails);
}
