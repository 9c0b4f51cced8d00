/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Writes a trace to a descriptor, without seeking. Side messages always reach the file before
 * the records that were given after them. After a failure, only trace_writer_free() is of use.
 */
#ifndef LPROF_TRACE_WRITER_H
#define LPROF_TRACE_WRITER_H

#include <stddef.h>
#include <stdint.h>

#include <lprof/side.h>

#include "base/error.h"
#include "trace/consumer.h"
#include "trace/info.h"

struct trace_writer;

struct trace_writer_totals {
	uint64_t file_bytes; /* written so far */
	uint64_t record_bytes; /* taken so far, as they were in the rings */
	uint64_t records; /* taken so far; a note is one */
	uint64_t calls; /* the entries among them */
};

/* Writes the file's header and @info at once. The caller keeps and closes @fd. */
struct trace_writer *trace_writer_new(int fd, const struct trace_info *info, struct error *err);
void trace_writer_free(struct trace_writer *writer);

int trace_writer_event_format(struct trace_writer *writer, const struct trace_event_format *format,
			      struct error *err);

/* Stores one message as it is. Padding is dropped. */
int trace_writer_side(struct trace_writer *writer, const struct lprof_side *message,
		      struct error *err);
/* Makes the message from a header (whose "bytes" is ignored) and its body. */
int trace_writer_message(struct trace_writer *writer, struct lprof_side header, const void *body,
			 size_t bytes, struct error *err);
int trace_writer_symbol(struct trace_writer *writer, uint64_t time,
			const struct lprof_side_symbol *symbol, const char *name,
			const char *module, struct error *err);

/*
 * Adds whole records to the stream of the CPU at @index. It stops without an error where a ring's
 * block ends (at a stamp, or where no slot fits), so pass at most one block of a ring at a time.
 */
int trace_writer_records(struct trace_writer *writer, uint32_t index, const void *records,
			 size_t bytes, struct error *err);

/* Writes all that is buffered, so that it would survive the death of this process. */
int trace_writer_flush(struct trace_writer *writer, struct error *err);
/* Flushes, and ends the trace. One without an end reads as cut short. */
int trace_writer_finish(struct trace_writer *writer, const struct trace_summary *summary,
			struct error *err);

/* It may be asked while other threads write. */
struct trace_writer_totals trace_writer_totals(const struct trace_writer *writer);
/* The records taken so far from one CPU. */
uint64_t trace_writer_cpu_records(const struct trace_writer *writer, uint32_t index);
/* The records that the notes among those say were lost. */
uint64_t trace_writer_cpu_lost(const struct trace_writer *writer, uint32_t index);

/* trace_writer_side(), _records() and _flush() as a consumer, which takes threads. */
struct consumer *trace_writer_consumer(struct trace_writer *writer);

#endif
