// SPDX-License-Identifier: GPL-2.0-only
/* Streams the parts of a trace that grow with its length: records and calibration batches. */
#include "trace/columns.h"
#include "trace/internal.h"
#include "trace/message.h"

struct trace_cursor {
	struct trace *trace;
	const struct trace_stream *stream;
	size_t next;
	uint32_t records[];
};

struct trace_cursor *trace_cursor_new(struct trace *trace, uint32_t index, struct error *err)
{
	const struct trace_stream *stream = &trace->file->streams[index];
	struct trace_cursor *cursor = malloc(sizeof(*cursor) + stream->largest_bytes);

	if (!cursor) {
		error_no_memory(err);
		return NULL;
	}
	*cursor = (struct trace_cursor){ .trace = trace, .stream = stream };
	return cursor;
}

void trace_cursor_free(struct trace_cursor *cursor)
{
	free(cursor);
}

static int cursor_decode(struct trace_cursor *cursor, uint64_t offset, struct trace_run *run,
			 struct error *err)
{
	struct trace *trace = cursor->trace;
	struct lprof_chunk chunk;
	struct cursor payload;

	if (chunk_read(trace, offset, &chunk, &payload, err))
		return -1;
	if (!chunk.records || chunk.record_bytes > cursor->stream->largest_bytes)
		return error_set(err, "the file changed while it was being read");
	run->first = record_slot(cursor->records, 0);
	run->end = record_slot(cursor->records, chunk.record_bytes);
	run->records = chunk.records;
	return columns_decode(payload, &chunk, trace->info.nr_counters, cursor->records, err);
}

int trace_cursor_next(struct trace_cursor *cursor, struct trace_run *run, struct error *err)
{
	uint64_t offset;

	if (cursor->next == cursor->stream->chunks.len)
		return 0;
	offset = cursor->stream->chunks.data[cursor->next++];
	return cursor_decode(cursor, offset, run, err) ? chunk_blame(cursor->trace, offset, err) :
							 1;
}

/* Counts the records of @run, and returns false unless they are whole and between two stamps. */
static bool batch_check_run(struct trace_run *run, uint32_t slot_bytes)
{
	const struct lprof_slot *slot = run->first;
	uint32_t kind = LPROF_KIND_ENTRY;

	for (run->records = 0; slot < run->end; run->records++) {
		size_t left = (const char *)run->end - (const char *)slot;

		if (left < slot_bytes)
			return false;
		kind = LPROF_INFO_KIND(slot->info);
		if (kind == LPROF_KIND_NOTE && !note_checked_bytes(slot, left, slot_bytes))
			return false;
		slot = record_next(slot, slot_bytes);
	}
	return run->records >= 2 && kind == LPROF_KIND_STAMP &&
	       LPROF_INFO_KIND(run->first->info) == LPROF_KIND_STAMP;
}

/* 1 with a batch, 0 for one that is of no use, or -1. */
static int batch_parse(const struct trace *trace, const struct lprof_side *header,
		       struct cursor body, struct trace_batch *batch, struct error *err)
{
	int index = trace_cpu_index(&trace->info, header->cpu);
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
	       head.iterations && batch_check_run(&batch->run, trace->slot_bytes);
}

/* Undoes batches_subtract(). */
static void batches_add(void *payload, size_t bytes, uint32_t slot_bytes)
{
	uint32_t *words = payload;
	size_t stride = slot_bytes / sizeof(*words);

	for (size_t i = stride; i < bytes / sizeof(*words); i++)
		words[i] += words[i - stride];
}

static int batch_visit_chunk(struct trace *trace, uint64_t offset, trace_batch_fn *visit,
			     void *context, struct error *err)
{
	struct cursor payload, body;
	struct lprof_side header;
	struct lprof_chunk chunk;
	int found;

	if (chunk_read(trace, offset, &chunk, &payload, err))
		return chunk_blame(trace, offset, err);
	batches_add(trace->file->payload.data, payload.left, trace->slot_bytes);
	while ((found = message_next(&payload, &header, &body, err)) > 0) {
		struct trace_batch batch;

		if (header.type != LPROF_SIDE_BATCH)
			continue;
		found = batch_parse(trace, &header, body, &batch, err);
		if (found < 0)
			break;
		if (found && visit(context, &batch, err) < 0)
			return -1;
	}
	return found ? chunk_blame(trace, offset, err) : 0;
}

int trace_for_each_batch(struct trace *trace, trace_batch_fn *visit, void *context,
			 struct error *err)
{
	vec_for_each(offset, &trace->file->batches) {
		if (batch_visit_chunk(trace, *offset, visit, context, err))
			return -1;
	}
	return 0;
}
