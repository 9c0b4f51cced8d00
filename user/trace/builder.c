// SPDX-License-Identifier: GPL-2.0-only
/* Makes records and side messages without the module. */
#include "trace/builder.h"

#include <string.h>

#include "base/text.h"
#include "trace/record.h"

static void *builder_extend(struct trace_builder *builder, size_t bytes)
{
	void *room = vec_extend(&builder->records, bytes);

	builder->failed |= !room;
	return room;
}

static void builder_slot(struct trace_builder *builder, enum lprof_kind kind, uint32_t what)
{
	struct lprof_slot *slot = builder_extend(builder, LPROF_SLOT_BYTES(builder->nr_counters));

	if (!slot)
		return;
	slot->what = what;
	slot->time = builder->time;
	slot->info = builder->context | MIN(builder->depth, LPROF_MAX_DEPTH) |
		     kind << LPROF_KIND_SHIFT |
		     (builder->rejected & LPROF_REJECTED_MASK) << LPROF_REJECTED_SHIFT;
	for (uint32_t i = 0; i < builder->nr_counters; i++) {
		uint32_t count = builder->counters[i];

		slot->counters[i] = count == LPROF_COUNT_INVALID ? count : count & LPROF_COUNT_MASK;
	}
	builder->last_time = builder->time;
}

static void builder_set_noted(struct trace_builder *builder)
{
	builder->started = true;
	builder->noted_pid = builder->pid;
	builder->noted_stint = builder->stint;
}

void trace_builder_note(struct trace_builder *builder, enum lprof_note_type type, uint32_t arg,
			const void *data, uint32_t bytes)
{
	uint32_t slot_bytes = LPROF_SLOT_BYTES(builder->nr_counters);
	struct lprof_note *note;

	builder_slot(builder, LPROF_KIND_NOTE, LPROF_NOTE_WHAT(type, builder->role, bytes));
	note = builder_extend(builder, lprof_note_bytes(slot_bytes, bytes) - 2 * slot_bytes);
	if (!note)
		return;
	*note = (struct lprof_note){
		.time_high = builder->time >> 32,
		.pid = builder->pid,
		.stint = builder->stint,
		.lost = builder->lost,
		.overrun = builder->overrun,
		.arg = arg,
	};
	if (bytes)
		memcpy(note + 1, data, bytes);
	builder->lost = 0;
	builder->time += builder->note_ticks;
	for (uint32_t i = 0; i < builder->nr_counters; i++) {
		if (builder->counters[i] != LPROF_COUNT_INVALID)
			builder->counters[i] += builder->note_counts[i];
	}
	builder_slot(builder, LPROF_KIND_STAMP, 0);
	builder_set_noted(builder);
}

static void builder_sync(struct trace_builder *builder)
{
	if (!builder->started || builder->lost || builder->pid != builder->noted_pid ||
	    builder->stint != builder->noted_stint ||
	    builder->time - builder->last_time > UINT32_MAX ||
	    record_steps_back(builder->time, builder->last_time))
		trace_builder_note(builder, LPROF_NOTE_SYNC, 0, NULL, 0);
}

void trace_builder_entry(struct trace_builder *builder, uint64_t address)
{
	builder_sync(builder);
	builder_slot(builder, LPROF_KIND_ENTRY, address);
	builder->depth++;
}

void trace_builder_exit(struct trace_builder *builder, uint64_t address)
{
	builder_sync(builder);
	builder->depth -= builder->depth > 0;
	builder_slot(builder, LPROF_KIND_EXIT, address);
	if (builder->retvals)
		builder->failed |=
			!vec_append(&builder->records, &builder->retval, LPROF_RETVAL_BYTES);
	builder->retval = 0;
}

void trace_builder_stamp(struct trace_builder *builder)
{
	builder_slot(builder, LPROF_KIND_STAMP, 0);
	/* A batch has only the notes that it asks for. */
	builder_set_noted(builder);
}

int trace_builder_write(struct trace_builder *builder, struct trace_writer *writer, uint32_t index,
			struct error *err)
{
	size_t bytes = builder->records.len;

	if (builder->failed)
		return error_no_memory(err);
	builder->records.len = 0;
	return bytes ? trace_writer_records(writer, index, builder->records.data, bytes, err) : 0;
}

int trace_builder_write_batch(struct trace_builder *builder, struct trace_writer *writer,
			      uint32_t cpu, struct lprof_side_batch batch, struct error *err)
{
	struct lprof_side header = { .type = LPROF_SIDE_BATCH, .cpu = cpu, .time = builder->time };
	byte_vec *body = &builder->records;

	batch.record_bytes = body->len;
	builder_extend(builder, sizeof(batch));
	if (builder->failed)
		return error_no_memory(err);
	memmove(body->data + sizeof(batch), body->data, batch.record_bytes);
	memcpy(body->data, &batch, sizeof(batch));
	body->len = 0;
	builder->started = false;
	return trace_writer_message(writer, header, body->data, sizeof(batch) + batch.record_bytes,
				    err);
}

void trace_builder_free(struct trace_builder *builder)
{
	vec_free(&builder->records);
}

int trace_write_function(struct trace_writer *writer, uint64_t time, uint64_t address,
			 uint32_t size, const char *name, const char *module, struct error *err)
{
	struct lprof_side_symbol symbol = {
		.address = address,
		.size = size,
		.flags = LPROF_SYMBOL_TEXT | LPROF_SYMBOL_HOOKABLE,
	};

	return trace_writer_symbol(writer, time, &symbol, name, module, err);
}

int trace_write_task(struct trace_writer *writer, uint64_t time, const struct lprof_side_task *task,
		     struct error *err)
{
	struct lprof_side header = { .type = LPROF_SIDE_TASK, .time = time };

	return trace_writer_message(writer, header, task, sizeof(*task), err);
}

int trace_write_mark(struct trace_writer *writer, uint64_t time, const char *text,
		     struct error *err)
{
	struct lprof_side header = { .type = LPROF_SIDE_MARK, .time = time };

	return trace_writer_message(writer, header, text, strlen(text) + 1, err);
}

int trace_write_module(struct trace_writer *writer, uint64_t time, const char *name, bool loaded,
		       struct error *err)
{
	struct lprof_side header = { .type = LPROF_SIDE_MODULE, .time = time };
	struct lprof_side_module module = { .loaded = loaded };

	text_copy(module.name, sizeof(module.name), name);
	return trace_writer_message(writer, header, &module, sizeof(module), err);
}
