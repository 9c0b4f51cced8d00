// SPDX-License-Identifier: GPL-2.0-only
/* Splits records into columns as they leave a ring. */
#include <string.h>

#include "trace/columns.h"
#include "trace/packer.h"

int columns_init(struct columns *columns, uint32_t nr_counters, bool retvals, uint32_t record_bytes,
		 struct error *err)
{
	size_t room = record_bytes / LPROF_SLOT_BYTES(nr_counters), readings = 1 + nr_counters;

	*columns = (struct columns){
		.nr_counters = nr_counters,
		.retvals = retvals,
		.room = room,
		.keys = malloc(room * 2 * sizeof(uint32_t)),
		.planes = malloc(room * 2 * readings),
	};
	/* With room for the worst case, adding a row cannot fail. Untouched pages cost nothing. */
	if (!columns->keys || !columns->planes || !vec_reserve(&columns->wide, room * readings) ||
	    !vec_reserve(&columns->bodies, record_bytes)) {
		columns_free(columns);
		return error_no_memory(err);
	}
	return 0;
}

void columns_free(struct columns *columns)
{
	free(columns->keys);
	free(columns->planes);
	vec_free(&columns->wide);
	vec_free(&columns->bodies);
	*columns = (struct columns){ 0 };
}

static void columns_reset(struct columns *columns)
{
	columns->rows = 0;
	columns->records = 0;
	columns->record_bytes = 0;
	columns->info = 0;
	memset(columns->readings, 0, sizeof(columns->readings));
	columns->wide.len = 0;
	columns->bodies.len = 0;
}

COLUMNS_INLINE void encode_row(struct columns *columns, const struct lprof_slot *slot,
			       uint32_t nr_counters)
{
	size_t row = columns->rows++;

	columns->keys[2 * row] = slot->what;
	columns->keys[2 * row + 1] = slot->info - columns->info;
	columns->info = slot->info;
	for (size_t i = 0; i <= nr_counters; i++) {
		uint32_t reading = i ? slot->counters[i - 1] : slot->time;
		uint32_t delta = reading - columns->readings[i];

		columns->readings[i] = reading;
		if (unlikely(delta >= LPROF_FILE_WIDE)) {
			columns->wide.data[columns->wide.len++] = delta;
			delta = LPROF_FILE_WIDE;
		}
		columns->planes[2 * i * columns->room + row] = delta;
		columns->planes[(2 * i + 1) * columns->room + row] = delta >> 8;
	}
}

/* Takes the whole entries and exits within @bytes, and returns their length. */
COLUMNS_INLINE size_t encode_calls(struct columns *shared, const struct lprof_slot *slot,
				   size_t bytes, uint32_t *entries, uint32_t nr_counters,
				   bool retvals)
{
	/* A copy stays in registers, which stores to the planes would otherwise have to reload. */
	struct columns columns = *shared;
	const char *first = (const char *)slot,
		   *last = first + bytes - LPROF_SLOT_BYTES(nr_counters);
	size_t exits = 0;

	while ((const char *)slot <= last && LPROF_INFO_KIND(slot->info) <= LPROF_KIND_EXIT) {
		uint32_t is_exit = LPROF_INFO_KIND(slot->info),
			 length = LPROF_SLOT_BYTES(nr_counters);

		if (retvals && is_exit) {
			if (last - (const char *)slot < LPROF_RETVAL_BYTES)
				break;
			memcpy(columns.bodies.data + columns.bodies.len, record_slot(slot, length),
			       LPROF_RETVAL_BYTES);
			columns.bodies.len += LPROF_RETVAL_BYTES;
			length += LPROF_RETVAL_BYTES;
		}
		exits += is_exit;
		encode_row(&columns, slot, nr_counters);
		slot = record_slot(slot, length);
	}
	*entries += columns.rows - shared->rows - exits;
	*shared = columns;
	return (const char *)slot - first;
}

static size_t encode_any_calls(struct columns *columns, const struct lprof_slot *slot, size_t bytes,
			       uint32_t *entries)
{
	size_t rows = columns->rows;

	if (columns->retvals && !columns->nr_counters)
		bytes = encode_calls(columns, slot, bytes, entries, 0, true);
	else if (columns->retvals)
		bytes = encode_calls(columns, slot, bytes, entries, columns->nr_counters, true);
	else if (columns->nr_counters == 0)
		bytes = encode_calls(columns, slot, bytes, entries, 0, false);
	else if (columns->nr_counters == 1)
		bytes = encode_calls(columns, slot, bytes, entries, 1, false);
	else
		bytes = encode_calls(columns, slot, bytes, entries, columns->nr_counters, false);
	columns->records += columns->rows - rows;
	columns->record_bytes += bytes;
	return bytes;
}

static void encode_note(struct columns *columns, const struct lprof_slot *head, uint32_t bytes)
{
	uint32_t slot_bytes = LPROF_SLOT_BYTES(columns->nr_counters);
	size_t used = sizeof(struct lprof_note) + LPROF_NOTE_DATA_BYTES(head->what);
	unsigned char *body = columns->bodies.data + columns->bodies.len;

	encode_row(columns, head, columns->nr_counters);
	encode_row(columns, record_note_tail(head, slot_bytes), columns->nr_counters);
	/* The padding is whatever the ring held before, so it is left out. */
	memcpy(body, record_note(head, slot_bytes), used);
	columns->bodies.len += used;
	columns->records++;
	columns->record_bytes += bytes;
}

int columns_add(struct columns *columns, const void *records, size_t bytes,
		struct columns_tally *tally, struct error *err)
{
	uint32_t slot_bytes = LPROF_SLOT_BYTES(columns->nr_counters);
	uint32_t exit_bytes = slot_bytes + (columns->retvals ? LPROF_RETVAL_BYTES : 0);

	*tally = (struct columns_tally){ 0 };
	while (bytes - tally->bytes >= slot_bytes) {
		const struct lprof_slot *slot =
			(const void *)((const char *)records + tally->bytes);
		size_t room = columns->room * slot_bytes - columns->record_bytes;
		size_t left = bytes - tally->bytes, taken;
		uint32_t kind = LPROF_INFO_KIND(slot->info);

		if (kind == LPROF_KIND_STAMP)
			break;
		taken = kind == LPROF_KIND_NOTE ? note_checked_bytes(slot, left, slot_bytes) :
						  record_length(slot, slot_bytes, exit_bytes);
		if (!taken)
			return error_set(err, "cannot store a note that is not whole");
		if (taken > left)
			return error_set(err, "cannot store an exit without its return value");
		tally->full = taken > room;
		if (tally->full)
			break;
		if (kind == LPROF_KIND_NOTE) {
			encode_note(columns, slot, taken);
			tally->lost += record_note(slot, slot_bytes)->lost;
		} else {
			taken = encode_any_calls(columns, slot, MIN(left, room), &tally->calls);
		}
		tally->bytes += taken;
	}
	return 0;
}

int columns_store(struct columns *columns, struct packer *packer, struct lprof_chunk *header,
		  struct error *err)
{
	struct lprof_file_records head = {
		.rows = columns->rows,
		.nr_wide = columns->wide.len,
		.body_bytes = columns->bodies.len,
	};

	if (packer_add(packer, &head, sizeof(head), err) ||
	    packer_add(packer, columns->keys, 2 * sizeof(uint32_t) * head.rows, err) ||
	    packer_add(packer, columns->wide.data, sizeof(uint32_t) * head.nr_wide, err) ||
	    packer_add(packer, columns->bodies.data, head.body_bytes, err))
		return -1;
	for (size_t plane = 0; plane < 2 * (1 + (size_t)columns->nr_counters); plane++) {
		if (packer_add(packer, columns->planes + plane * columns->room, head.rows, err))
			return -1;
	}
	header->records = columns->records;
	header->record_bytes = columns->record_bytes;
	columns_reset(columns);
	return 0;
}
