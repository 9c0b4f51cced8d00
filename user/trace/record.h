/* SPDX-License-Identifier: GPL-2.0-only */
/* Walks records in the layout of <lprof/record.h>, which must be whole and aligned to 4 bytes. */
#ifndef LPROF_TRACE_RECORD_H
#define LPROF_TRACE_RECORD_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include <lprof/record.h>

static inline const struct lprof_slot *record_slot(const void *record, uint32_t byte_offset)
{
	return (const struct lprof_slot *)((const char *)record + byte_offset);
}

static inline uint32_t record_bytes(const struct lprof_slot *slot, uint32_t slot_bytes)
{
	if (LPROF_INFO_KIND(slot->info) != LPROF_KIND_NOTE)
		return slot_bytes;
	return lprof_note_bytes(slot_bytes, LPROF_NOTE_DATA_BYTES(slot->what));
}

/* The same where exits may have return values. */
static inline uint32_t record_length(const struct lprof_slot *slot, uint32_t slot_bytes,
				     uint32_t exit_bytes)
{
	return LPROF_INFO_KIND(slot->info) == LPROF_KIND_EXIT ? exit_bytes :
								record_bytes(slot, slot_bytes);
}

static inline const struct lprof_slot *record_next(const struct lprof_slot *slot,
						   uint32_t slot_bytes)
{
	return record_slot(slot, record_bytes(slot, slot_bytes));
}

static inline uint64_t record_retval(const struct lprof_slot *exit, uint32_t slot_bytes)
{
	uint64_t value;

	memcpy(&value, record_slot(exit, slot_bytes), sizeof(value));
	return value;
}

/*
 * Whether a reading's low half is behind the one before it, as a faulty clock's can be. It could
 * also be 2^31 ticks or more ahead and have wrapped, but writers put a note there.
 */
static inline bool record_steps_back(uint32_t time, uint32_t before)
{
	return time < before && before - time <= 1U << 31;
}

/* The parts of the note that starts at @head. */
static inline const struct lprof_note *record_note(const struct lprof_slot *head,
						   uint32_t slot_bytes)
{
	return (const struct lprof_note *)record_slot(head, slot_bytes);
}

static inline const void *record_note_data(const struct lprof_slot *head, uint32_t slot_bytes)
{
	return record_note(head, slot_bytes) + 1;
}

static inline const struct lprof_slot *record_note_tail(const struct lprof_slot *head,
							uint32_t slot_bytes)
{
	return record_slot(head, record_bytes(head, slot_bytes) - slot_bytes);
}

#endif
