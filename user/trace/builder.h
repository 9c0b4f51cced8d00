/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Makes one CPU's records as the module would, for importers and tests. Set the public members,
 * then add a record, which takes its reading from them:
 *
 *	struct trace_builder cpu = { .pid = 7, .time = 100 };
 *
 *	trace_builder_note(&cpu, LPROF_NOTE_START, 0, NULL, 0);
 *	trace_builder_entry(&cpu, address);
 *	cpu.time += 50;
 *	trace_builder_exit(&cpu, address);
 *	trace_builder_write(&cpu, writer, 0, err);
 *	trace_builder_free(&cpu);
 *
 * An entry or exit gets an LPROF_NOTE_SYNC before it if it is the first record, if pid or stint
 * have changed, if "lost" is set, or if the clock has moved by 2^32 or more. Running out of memory
 * is reported by the next write.
 */
#ifndef LPROF_TRACE_BUILDER_H
#define LPROF_TRACE_BUILDER_H

#include "base/vec.h"
#include "trace/writer.h"

struct trace_builder {
	uint32_t nr_counters; /* as in the trace_info */
	bool retvals; /* the trace_info has TRACE_RETVALS */
	uint64_t retval; /* of the next exit, which clears it */
	uint64_t time;
	uint32_t counters[LPROF_MAX_COUNTERS]; /* cut to 31 bits unless just LPROF_COUNT_INVALID */
	uint32_t context; /* LPROF_IN_* */
	uint32_t rejected;
	uint32_t depth; /* an entry raises it, and an exit lowers it */

	/* For notes. */
	uint32_t pid;
	uint32_t stint;
	uint32_t role;
	uint32_t overrun;
	uint32_t lost; /* the next note takes and clears it */
	/* What passes between a note's two readings; added to "time" and "counters". */
	uint32_t note_ticks;
	uint32_t note_counts[LPROF_MAX_COUNTERS];

	/* Private. */
	byte_vec records;
	uint64_t last_time;
	uint32_t noted_pid;
	uint32_t noted_stint;
	bool started;
	bool failed;
};

void trace_builder_entry(struct trace_builder *builder, uint64_t address);
void trace_builder_exit(struct trace_builder *builder, uint64_t address);
void trace_builder_note(struct trace_builder *builder, enum lprof_note_type type, uint32_t arg,
			const void *data, uint32_t bytes);
/* Either end of a calibration batch. */
void trace_builder_stamp(struct trace_builder *builder);

/* Moves the records so far to the stream of the CPU at @index. */
int trace_builder_write(struct trace_builder *builder, struct trace_writer *writer, uint32_t index,
			struct error *err);
/* Moves them into a batch of CPU number @cpu instead. batch.record_bytes is filled in. */
int trace_builder_write_batch(struct trace_builder *builder, struct trace_writer *writer,
			      uint32_t cpu, struct lprof_side_batch batch, struct error *err);
void trace_builder_free(struct trace_builder *builder);

/* Side messages. A symbol is hookable text; trace_writer_symbol() takes other flags. */
int trace_write_function(struct trace_writer *writer, uint64_t time, uint64_t address,
			 uint32_t size, const char *name, const char *module, struct error *err);
int trace_write_task(struct trace_writer *writer, uint64_t time, const struct lprof_side_task *task,
		     struct error *err);
int trace_write_mark(struct trace_writer *writer, uint64_t time, const char *text,
		     struct error *err);
int trace_write_module(struct trace_writer *writer, uint64_t time, const char *name, bool loaded,
		       struct error *err);

#endif
