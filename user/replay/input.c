// SPDX-License-Identifier: GPL-2.0-only
/* Keeps the records that a CPU has been given and has not replayed. */
#include "replay/input.h"

#include <string.h>

#include "trace/columns.h"

void input_borrow(struct cpu *cpu, const void *records, size_t bytes)
{
	cpu->slot = records;
	cpu->end = (const void *)((const char *)records + bytes);
}

/* Cuts *@bytes down to where the ring's block ends. */
static int input_measure(const char *records, size_t *bytes, const struct trace_info *info,
			 struct error *err)
{
	uint32_t slot_bytes = LPROF_SLOT_BYTES(info->nr_counters);
	size_t at = 0;

	while (*bytes - at >= slot_bytes) {
		const struct lprof_slot *slot = (const void *)(records + at);
		uint32_t kind = LPROF_INFO_KIND(slot->info), length = slot_bytes;

		if (kind == LPROF_KIND_STAMP)
			break;
		if (kind == LPROF_KIND_NOTE)
			length = note_checked_bytes(slot, *bytes - at, slot_bytes);
		else if (kind == LPROF_KIND_EXIT)
			length = trace_exit_bytes(info);
		if (!length || length > *bytes - at)
			return error_set(err, "a ring holds %s that is not whole",
					 length ? "an exit" : "a note");
		at += length;
	}
	*bytes = at;
	return 0;
}

int input_copy(struct cpu *cpu, const void *records, size_t bytes, const struct trace_info *info,
	       struct error *err)
{
	size_t waiting = (const char *)cpu->end - (const char *)cpu->slot;
	byte_vec *copies = &cpu->copies;

	if (input_measure(records, &bytes, info, err))
		return -1;
	if (!bytes)
		return 0;
	/* Moving what waits only once it is the smaller part keeps the cost linear. */
	if (copies->len && waiting <= copies->len / 2) {
		memmove(copies->data, cpu->slot, waiting);
		copies->len = waiting;
	}
	if (vec_append(copies, records, bytes))
		waiting += bytes;
	else
		return error_no_memory(err);
	input_borrow(cpu, copies->data + copies->len - waiting, waiting);
	return 0;
}
