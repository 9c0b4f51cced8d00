/* SPDX-License-Identifier: GPL-2.0-only */
/* Turns records into the columns of <lprof/file.h> and back. */
#ifndef LPROF_TRACE_COLUMNS_H
#define LPROF_TRACE_COLUMNS_H

#include <lprof/file.h>

#include "base/cursor.h"
#include "base/error.h"
#include "base/vec.h"
#include "trace/record.h"

struct packer;

/* The rows of a chunk, while they are gathered. */
struct columns {
	uint32_t nr_counters;
	bool retvals;
	uint32_t room; /* in rows */
	uint32_t rows;
	uint32_t records;
	uint32_t record_bytes;
	uint32_t info; /* of the last row */
	uint32_t readings[1 + LPROF_MAX_COUNTERS];

	uint32_t *keys;
	uint8_t *planes; /* low and high for each reading, each "room" long */
	u32_vec wide;
	byte_vec bodies;
};

struct columns_tally {
	size_t bytes;
	uint32_t calls;
	uint64_t lost; /* by the notes among them */
	bool full; /* store the columns, then add the rest */
};

/* Has room for @record_bytes, which is at least the longest note. */
int columns_init(struct columns *columns, uint32_t nr_counters, bool retvals, uint32_t record_bytes,
		 struct error *err);
void columns_free(struct columns *columns);

/* Takes records until they end, their block ends or the columns are full. */
int columns_add(struct columns *columns, const void *records, size_t bytes,
		struct columns_tally *tally, struct error *err);

/* Empties the columns into the payload of the packer's chunk, and counts them in @header. */
int columns_store(struct columns *columns, struct packer *packer, struct lprof_chunk *header,
		  struct error *err);

/* Fills @out with exactly chunk->record_bytes of checked records. */
int columns_decode(struct cursor payload, const struct lprof_chunk *chunk, uint32_t nr_counters,
		   bool retvals, void *out, struct error *err);

/* The length of the note at @head, or 0 if it is not a whole one within @left bytes. */
static inline uint32_t note_checked_bytes(const struct lprof_slot *head, size_t left,
					  uint32_t slot_bytes)
{
	uint32_t bytes = record_bytes(head, slot_bytes);

	if (LPROF_NOTE_DATA_BYTES(head->what) > LPROF_NOTE_MAX_DATA || bytes > left ||
	    LPROF_INFO_KIND(record_note_tail(head, slot_bytes)->info) != LPROF_KIND_STAMP)
		return 0;
	return bytes;
}

/* The loops over records are compiled once for each common layout. */
#define COLUMNS_INLINE static inline __attribute__((always_inline))

/* The offset of the first record from @at that is no entry or exit. It may be beyond @bytes. */
static inline size_t records_skip_calls(const void *records, size_t at, size_t bytes,
					uint32_t slot_bytes, uint32_t exit_bytes)
{
	const char *first = records;

	/* Where the stride is fixed, no load waits for the one before it. */
	if (exit_bytes == slot_bytes) {
		while (at + slot_bytes <= bytes &&
		       LPROF_INFO_KIND(record_slot(first + at, 0)->info) <= LPROF_KIND_EXIT)
			at += slot_bytes;
		return at;
	}
	while (at + slot_bytes <= bytes &&
	       LPROF_INFO_KIND(record_slot(first + at, 0)->info) <= LPROF_KIND_EXIT)
		at += record_length(record_slot(first + at, 0), slot_bytes, exit_bytes);
	return at;
}

#endif
