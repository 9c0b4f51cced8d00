// SPDX-License-Identifier: GPL-2.0-only
/* Joins columns into records, and checks them on the way. */
#include <string.h>

#include "trace/columns.h"

struct decoder {
	const uint32_t *keys;
	const uint8_t *planes;
	size_t rows;
	size_t row;
	const uint32_t *wide;
	size_t nr_wide;
	size_t wide_used; /* above nr_wide if there were too few */
	uint32_t info;
	uint32_t readings[1 + LPROF_MAX_COUNTERS];
};

/* Returns the row's kind. */
COLUMNS_INLINE uint32_t decode_row(struct decoder *decoder, struct lprof_slot *slot,
				   uint32_t nr_counters)
{
	size_t row = decoder->row++;

	decoder->info += decoder->keys[2 * row + 1];
	slot->what = decoder->keys[2 * row];
	slot->info = decoder->info;
	for (size_t i = 0; i <= nr_counters; i++) {
		uint32_t delta = decoder->planes[2 * i * decoder->rows + row] |
				 decoder->planes[(2 * i + 1) * decoder->rows + row] << 8;

		if (unlikely(delta == LPROF_FILE_WIDE) && decoder->wide_used++ < decoder->nr_wide)
			delta = decoder->wide[decoder->wide_used - 1];
		decoder->readings[i] += delta;
		if (i)
			slot->counters[i - 1] = decoder->readings[i];
		else
			slot->time = decoder->readings[i];
	}
	return LPROF_INFO_KIND(decoder->info);
}

static int decode_refuse(struct error *err)
{
	return error_set(err, "the columns do not make whole records");
}

/*
 * Every row that is still to come has room for its slot, and only a note's body or a return value
 * needs more: it takes that from @spare.
 */
COLUMNS_INLINE int decode_rows(struct decoder decoder, struct cursor bodies, char *out,
			       size_t spare, size_t notes, uint32_t nr_counters, bool retvals,
			       struct error *err)
{
	size_t slot_bytes = LPROF_SLOT_BYTES(nr_counters);

	while (decoder.row < decoder.rows) {
		struct lprof_slot *slot = (struct lprof_slot *)out;
		uint32_t kind = decode_row(&decoder, slot, nr_counters);
		size_t data_bytes, body_bytes;

		out += slot_bytes;
		if (retvals && kind == LPROF_KIND_EXIT) {
			if (spare < LPROF_RETVAL_BYTES || bodies.left < LPROF_RETVAL_BYTES)
				return decode_refuse(err);
			memcpy(out, bodies.next, LPROF_RETVAL_BYTES);
			bodies.next += LPROF_RETVAL_BYTES;
			bodies.left -= LPROF_RETVAL_BYTES;
			out += LPROF_RETVAL_BYTES;
			spare -= LPROF_RETVAL_BYTES;
		}
		if (likely(kind <= LPROF_KIND_EXIT))
			continue;
		data_bytes = LPROF_NOTE_DATA_BYTES(slot->what);
		body_bytes = record_bytes(slot, slot_bytes) - 2 * slot_bytes;
		if (kind != LPROF_KIND_NOTE || body_bytes > spare || decoder.row == decoder.rows)
			return decode_refuse(err);
		if (data_bytes > LPROF_NOTE_MAX_DATA)
			return error_set(err, "a note has %zu bytes of data, and the limit is %u",
					 data_bytes, LPROF_NOTE_MAX_DATA);
		memset(out + body_bytes - slot_bytes, 0, slot_bytes);
		cursor_copy(&bodies, out, sizeof(struct lprof_note) + data_bytes);
		out += body_bytes;
		if (decode_row(&decoder, (struct lprof_slot *)out, nr_counters) != LPROF_KIND_STAMP)
			return decode_refuse(err);
		out += slot_bytes;
		spare -= body_bytes;
		notes--;
	}
	if (spare || notes || bodies.failed || bodies.left || decoder.wide_used != decoder.nr_wide)
		return decode_refuse(err);
	return 0;
}

int columns_decode(struct cursor payload, const struct lprof_chunk *chunk, uint32_t nr_counters,
		   bool retvals, void *out, struct error *err)
{
	struct decoder decoder = { 0 };
	struct lprof_file_records head;
	size_t row_bytes, spare, notes;
	struct cursor bodies;

	cursor_copy(&payload, &head, sizeof(head));
	decoder.rows = head.rows;
	decoder.keys = cursor_take(&payload, decoder.rows * 2 * sizeof(uint32_t));
	decoder.nr_wide = head.nr_wide;
	decoder.wide = cursor_take(&payload, decoder.nr_wide * sizeof(uint32_t));
	bodies = cursor_over(cursor_take(&payload, head.body_bytes), head.body_bytes);
	decoder.planes = cursor_take(&payload, decoder.rows * 2 * (1 + nr_counters));
	row_bytes = decoder.rows * LPROF_SLOT_BYTES(nr_counters);
	if (payload.failed || payload.left || row_bytes > chunk->record_bytes ||
	    chunk->records > decoder.rows)
		return error_set(err, "the columns have the wrong lengths");

	spare = chunk->record_bytes - row_bytes;
	notes = decoder.rows - chunk->records;
	if (retvals)
		return decode_rows(decoder, bodies, out, spare, notes, nr_counters, true, err);
	if (nr_counters == 0)
		return decode_rows(decoder, bodies, out, spare, notes, 0, false, err);
	if (nr_counters == 1)
		return decode_rows(decoder, bodies, out, spare, notes, 1, false, err);
	return decode_rows(decoder, bodies, out, spare, notes, nr_counters, false, err);
}
