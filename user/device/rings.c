// SPDX-License-Identifier: GPL-2.0-only
/* Maps the module's rings and drains them. */
#include "device/rings.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>

#include "base/pace.h"
#include "trace/record.h"

/* CPUs take turns of this length, so that one's backlog does not make another overflow. */
#define TURN_BYTES (16ULL * LPROF_BLOCK_BYTES)
#define LIGHT_BYTES (4ULL * LPROF_BLOCK_BYTES)
#define LAGGING_NS (200 * NS_PER_SECOND / 1000)
/* A drainer that has hurried for this long, and still finds its ring filling, is too slow. */
#define OUTRUN_NS (400 * NS_PER_SECOND / 1000)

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

/* Pairs with the release below: the consumer has had all that lies before it. */
static uint64_t load_tail(const struct rings *rings, uint32_t index)
{
	return __atomic_load_n(&rings->ring[index].tail, __ATOMIC_ACQUIRE);
}

/* Pairs with the module's acquire of the tail, which precedes its reuse of the space. */
static void advance_tail(struct rings *rings, uint32_t index, uint64_t bytes)
{
	uint64_t tail = rings->ring[index].tail + bytes;

	__atomic_store_n(&rings->ring[index].tail, tail, __ATOMIC_RELEASE);
	__atomic_store_n(&rings->tails[index].tail, tail, __ATOMIC_RELEASE);
}

/* The tail comes first, or a drainer could meanwhile move it past the head. */
static uint64_t pending(const struct rings *rings, uint32_t index)
{
	uint64_t tail = load_tail(rings, index);

	return load_head(rings, index) - tail;
}

static bool is_filling(const struct ring *ring, uint64_t pending_bytes)
{
	return pending_bytes > ring->bytes / 4;
}

uint64_t rings_pending(const struct rings *rings)
{
	uint64_t bytes = 0;

	for (uint32_t i = 0; i <= rings->nr_cpus; i++)
		bytes += pending(rings, i);
	return bytes;
}

bool rings_side_is_pending(const struct rings *rings)
{
	return pending(rings, LPROF_SIDE_RING);
}

bool rings_any_is_filling(const struct rings *rings)
{
	for (uint32_t i = RING_OF_CPU(0); i <= rings->nr_cpus; i++) {
		if (is_filling(&rings->ring[i], pending(rings, i)))
			return true;
	}
	return false;
}

enum rings_urgency rings_urgency(const struct rings *rings, const u32_vec *indexes)
{
	uint64_t total = 0, longest_ns = 0, now = pace_now_ns();
	bool filling = false;

	vec_for_each(index, indexes) {
		const struct ring *ring = &rings->ring[RING_OF_CPU(*index)];
		uint64_t behind_ns = ring->tail < ring->head ? now - ring->caught_up_ns : 0;
		uint64_t bytes = pending(rings, RING_OF_CPU(*index));

		if (bytes > ring->bytes / 2 || (is_filling(ring, bytes) && behind_ns >= OUTRUN_NS))
			return RINGS_OUTRUNNING;
		filling |= is_filling(ring, bytes);
		longest_ns = MAX(longest_ns, behind_ns);
		total += bytes;
	}
	if (filling)
		return RINGS_FILLING;
	if (total < LIGHT_BYTES)
		return RINGS_LIGHT;
	return longest_ns >= LAGGING_NS ? RINGS_LAGGING : RINGS_HEAVY;
}

bool rings_load_head(struct rings *rings, uint32_t index)
{
	uint32_t i = RING_OF_CPU(index);
	struct ring *ring = &rings->ring[i];

	if (ring->tail >= ring->head)
		ring->caught_up_ns = pace_now_ns();
	ring->head = load_head(rings, i);
	__atomic_store_n(&ring->tail, MAX(ring->tail, rings->control[i].first), __ATOMIC_RELEASE);
	return ring->tail < ring->head;
}

void rings_load_heads(struct rings *rings)
{
	for (uint32_t index = 0; index < rings->nr_cpus; index++)
		rings_load_head(rings, index);
}

/* The message at @position, which is below the loaded head, or NULL. */
static const struct lprof_side *side_at(const struct ring *ring, uint64_t position,
					struct error *err)
{
	uint64_t offset = position % ring->bytes;
	const struct lprof_side *message = (const void *)(ring->data + offset);

	if (message->bytes >= (message->type == LPROF_SIDE_PAD ? 8 : sizeof(*message)) &&
	    !(message->bytes % 8) &&
	    message->bytes <= MIN(ring->bytes - offset, ring->head - position))
		return message;
	error_record(err, 0, false, "the module's side ring has a message of %u bytes",
		     message->bytes);
	return NULL;
}

int rings_drain_side(struct rings *rings, struct consumer *consumer, struct error *err)
{
	struct ring *ring = &rings->ring[LPROF_SIDE_RING];

	ring->head = load_head(rings, LPROF_SIDE_RING);
	while (ring->tail < ring->head) {
		const struct lprof_side *message = side_at(ring, ring->tail, err);

		if (!message ||
		    (message->type != LPROF_SIDE_PAD && consumer->side(consumer, message, err)))
			return -1;
		advance_tail(rings, LPROF_SIDE_RING, message->bytes);
		pace_check();
	}
	return 0;
}

int rings_peek_side(struct rings *rings, tap_fn *look, void *context, struct error *err)
{
	struct ring *ring = &rings->ring[LPROF_SIDE_RING];
	const struct lprof_side *message;

	ring->head = load_head(rings, LPROF_SIDE_RING);
	for (uint64_t at = ring->tail; at < ring->head; at += message->bytes) {
		message = side_at(ring, at, err);
		if (!message || (message->type != LPROF_SIDE_PAD && look(context, message, err)))
			return -1;
	}
	return 0;
}

static int drain_turn(struct rings *rings, uint32_t index, struct consumer *consumer,
		      struct error *err)
{
	struct ring *ring = &rings->ring[RING_OF_CPU(index)];
	uint64_t enough = MIN(ring->head, ring->tail + TURN_BYTES);

	while (ring->tail < enough) {
		uint64_t bytes = MIN(LPROF_BLOCK_BYTES - ring->tail % LPROF_BLOCK_BYTES,
				     ring->head - ring->tail);

		if (consumer->records(consumer, index, ring->data + ring->tail % ring->bytes, bytes,
				      err))
			return -1;
		advance_tail(rings, RING_OF_CPU(index), bytes);
		pace_check();
	}
	return 0;
}

int rings_drain_cpus(struct rings *rings, const u32_vec *indexes, struct consumer *consumer,
		     struct error *err)
{
	bool more = false;

	vec_for_each(index, indexes) {
		const struct ring *ring = &rings->ring[RING_OF_CPU(*index)];

		if (drain_turn(rings, *index, consumer, err))
			return -1;
		more |= ring->tail < ring->head;
	}
	return more;
}

void rings_set_goals(struct rings *rings)
{
	for (uint32_t i = RING_OF_CPU(0); i <= rings->nr_cpus; i++)
		rings->ring[i].goal = load_head(rings, i);
}

bool rings_reached_goals(const struct rings *rings)
{
	for (uint32_t i = RING_OF_CPU(0); i <= rings->nr_cpus; i++) {
		if (load_tail(rings, i) < rings->ring[i].goal)
			return false;
	}
	return true;
}

/* The module reuses a block only when the tail has left it, so the tail's own is still there. */
int rings_restate_cpu(const struct rings *rings, uint32_t index, const struct trace_info *info,
		      struct consumer *consumer, struct error *err)
{
	uint32_t slot_bytes = LPROF_SLOT_BYTES(info->nr_counters),
		 exit_bytes = trace_exit_bytes(info);
	const struct ring *ring = &rings->ring[RING_OF_CPU(index)];
	const unsigned char *end = ring->data + ring->tail % ring->bytes;
	const struct lprof_slot *slot = (const void *)(end - ring->tail % LPROF_BLOCK_BYTES);
	const struct lprof_slot *head = NULL, *last = NULL;
	uint32_t copy[3 * LPROF_SLOT_BYTES(LPROF_MAX_COUNTERS) / sizeof(uint32_t)] = { 0 };
	uint32_t bytes = lprof_note_bytes(slot_bytes, 0), time = 0;
	struct lprof_slot *first = (void *)copy,
			  *stamp = (void *)((char *)copy + bytes - slot_bytes);
	struct lprof_note note = { 0 };

	for (; (const unsigned char *)slot + slot_bytes <= end;
	     slot = record_slot(slot, record_length(slot, slot_bytes, exit_bytes))) {
		if (LPROF_INFO_KIND(slot->info) == LPROF_KIND_STAMP)
			break;
		last = slot;
		if (LPROF_INFO_KIND(slot->info) == LPROF_KIND_NOTE) {
			head = slot;
			note = *record_note(head, slot_bytes);
			time = head->time;
			last = record_note_tail(head, slot_bytes);
		}
		note.time_high += last->time < time;
		time = last->time;
	}
	/* Either way, the next record is a note. */
	if (!head || LPROF_NOTE_TYPE(head->what) == LPROF_NOTE_STOP)
		return 0;

	note.lost = note.arg = 0;
	memcpy(first, last, slot_bytes);
	first->what = LPROF_NOTE_WHAT(LPROF_NOTE_SYNC, LPROF_NOTE_ROLE(head->what), 0);
	first->info &= ~(LPROF_KIND_STAMP << LPROF_KIND_SHIFT);
	memcpy(stamp, first, slot_bytes);
	first->info |= LPROF_KIND_NOTE << LPROF_KIND_SHIFT;
	stamp->what = 0;
	stamp->info |= LPROF_KIND_STAMP << LPROF_KIND_SHIFT;
	memcpy((char *)copy + slot_bytes, &note, sizeof(note));
	return consumer->records(consumer, index, copy, bytes, err);
}
