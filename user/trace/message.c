// SPDX-License-Identifier: GPL-2.0-only
/* Checks the framing of side messages. */
#include "trace/message.h"

#include <string.h>

#include "trace/columns.h"

int message_next(struct cursor *messages, struct lprof_side *header, struct cursor *body,
		 struct error *err)
{
	while (messages->left) {
		*header = (struct lprof_side){ 0 };
		memcpy(header, messages->next, MIN(messages->left, sizeof(*header)));
		*body = cursor_over(cursor_take(messages, header->bytes), header->bytes);
		if (messages->failed || !header->bytes || header->bytes % sizeof(uint64_t))
			return error_set(err, "a message has the impossible length %u",
					 header->bytes);
		if (header->type == LPROF_SIDE_PAD)
			continue;
		if (!cursor_take(body, sizeof(*header)))
			return error_set(err, "a message is shorter than its header");
		return 1;
	}
	return 0;
}

int message_symbol(const struct lprof_side *header, struct cursor body, struct trace_symbol *symbol,
		   struct error *err)
{
	struct lprof_side_symbol head;

	cursor_copy(&body, &head, sizeof(head));
	symbol->time = header->time;
	symbol->address = head.address;
	symbol->size = head.size;
	symbol->flags = head.flags;
	symbol->name = cursor_string(&body);
	symbol->module = cursor_string(&body);
	return body.failed ? error_set(err, "a symbol's message is too short") : 0;
}

/* Counts the records of @run, and returns false unless they are whole and between two stamps. */
static bool batch_check_run(struct trace_run *run, const struct trace_info *info)
{
	uint32_t slot_bytes = LPROF_SLOT_BYTES(info->nr_counters),
		 exit_bytes = trace_exit_bytes(info);
	const struct lprof_slot *slot = run->first;
	uint32_t kind = LPROF_KIND_ENTRY;

	for (run->records = 0; slot < run->end; run->records++) {
		size_t left = (const char *)run->end - (const char *)slot;

		if (left < slot_bytes)
			return false;
		kind = LPROF_INFO_KIND(slot->info);
		if (kind == LPROF_KIND_NOTE && !note_checked_bytes(slot, left, slot_bytes))
			return false;
		if (kind == LPROF_KIND_EXIT && left < exit_bytes)
			return false;
		slot = record_slot(slot, record_length(slot, slot_bytes, exit_bytes));
	}
	return run->records >= 2 && kind == LPROF_KIND_STAMP &&
	       LPROF_INFO_KIND(run->first->info) == LPROF_KIND_STAMP;
}

int message_batch(const struct trace_info *info, const struct lprof_side *header,
		  struct cursor body, struct trace_batch *batch, struct error *err)
{
	int index = trace_cpu_index(info, header->cpu);
	struct lprof_side_batch head;
	const void *records;

	cursor_copy(&body, &head, sizeof(head));
	records = cursor_take(&body, head.record_bytes);
	if (!records || head.record_bytes % sizeof(uint32_t))
		return error_set(err, "a calibration batch has the wrong length");
	*batch = (struct trace_batch){
		.time = header->time,
		.index = index,
		.kind = head.kind,
		.phase = head.phase,
		.round = head.round,
		.iterations = head.iterations,
		.run = { .first = records, .end = record_slot(records, head.record_bytes) },
	};
	/* A storm of NMIs can fill a batch before its last stamp, which is no fault of the file. */
	return index >= 0 && head.kind < LPROF_BATCH_KINDS && head.phase <= LPROF_PHASE_STOP &&
	       head.iterations && batch_check_run(&batch->run, info);
}
