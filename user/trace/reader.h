/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Reads a trace. Opening indexes its chunks and loads all but the records and the calibration
 * batches, which cursors then stream, as often as wanted. Errors start with the file's name.
 * Every name and text is safe to print (base/text.h), except event formats.
 */
#ifndef LPROF_TRACE_READER_H
#define LPROF_TRACE_READER_H

#include <stddef.h>
#include <stdint.h>

#include <lprof/side.h>

#include "base/error.h"
#include "base/text.h"
#include "base/vec.h"
#include "trace/consumer.h"
#include "trace/info.h"
#include "trace/record.h"

/* Of a symbol, a module or an event's system, once escaped. Reports copy these many times. */
#define TRACE_MOST_NAME_BYTES 1024U
/* What keeping a text costs beyond its bytes, so that many short ones meet the limit too. */
#define TRACE_TEXT_OVERHEAD_BYTES 64
/* An event's id has 16 bits. Parsing a format takes many times its length in memory. */
#define TRACE_MOST_FORMATS (1U << 16)
#define TRACE_MOST_FORMAT_BYTES (32U << 20)
/* Further LPROF_SIDE_WARNING messages are summed up in one, and longer ones are cut. */
#define TRACE_MOST_NOTICES 64U
#define TRACE_MOST_NOTICE_BYTES 512U

struct trace_task {
	uint64_t time;
	uint32_t news; /* enum lprof_task_news */
	uint32_t pid;
	uint32_t tgid;
	uint32_t parent;
	const char *comm;
};

struct trace_symbol {
	uint64_t time;
	uint64_t address;
	uint32_t size;
	uint32_t flags; /* LPROF_SYMBOL_* */
	const char *name;
	const char *module;
};

struct trace_mark {
	uint64_t time;
	const char *text;
};

/* What the module or the recorder could not record or measure. */
struct trace_notice {
	uint32_t flags; /* LPROF_WARNING_* */
	const char *text;
};

struct trace {
	const char *name; /* the path, for messages */
	struct trace_info info;
	uint32_t slot_bytes;
	uint64_t file_bytes;
	uint64_t records; /* in the file */
	const uint64_t *cpu_records; /* the same by index */

	/* A trace that was cut short has a summary of zeroes, with "cpus" still valid. */
	bool cut;
	struct trace_summary summary;
	/* Lines for the user, without the file's name: a cut, or what an import left out. */
	VEC(const char *) warnings;
	VEC(struct trace_notice) notices; /* the LPROF_SIDE_WARNING messages, each text once */

	/* In the order they were written, which for different CPUs may not be the clock's. */
	VEC(struct trace_task) tasks;
	VEC(struct trace_symbol) symbols;
	VEC(struct trace_mark) marks;
	VEC(struct trace_event_format) formats;

	struct trace_file *file; /* private */
};

/* @path may be a pipe, or "-" for standard input. Commands use import_open() instead. */
struct trace *trace_open(const char *path, struct error *err);
/* The same for a seekable descriptor, which it takes over even when it fails. */
struct trace *trace_open_fd(int fd, const char *name, struct error *err);
void trace_close(struct trace *trace);

int trace_add_warning(struct trace *trace, const char *text, struct error *err);

/*
 * Whole records, from "first" up to "end". What has been checked: each is an entry, an exit (of
 * trace_exit_bytes()) or a note; a note has at most LPROF_NOTE_MAX_DATA bytes, lies inside the run
 * and ends in a stamp. What has not: the values, such as times, PIDs, note types and the length
 * that a type implies.
 */
struct trace_run {
	const struct lprof_slot *first;
	const struct lprof_slot *end;
	uint32_t records;
};

/* One CPU's stream. A cursor holds one chunk. The cursors of a trace belong to one thread. */
struct trace_cursor;

struct trace_cursor *trace_cursor_new(struct trace *trace, uint32_t index, struct error *err);
void trace_cursor_free(struct trace_cursor *cursor);
/* 1 with a run that is not empty and lasts until the next call, 0 at the end, or -1. */
int trace_cursor_next(struct trace_cursor *cursor, struct trace_run *run, struct error *err);

/* Gives every side message to @consumer, in the order written, and nothing else. */
int trace_feed_messages(struct trace *trace, struct consumer *consumer, struct error *err);

/* A calibration batch. Its run is checked as above, but has bare stamps, first and last at least. */
struct trace_batch {
	uint64_t time;
	uint32_t index; /* of its CPU */
	uint32_t kind; /* enum lprof_batch, below LPROF_BATCH_KINDS */
	uint32_t phase; /* enum lprof_phase */
	uint32_t round;
	uint32_t iterations; /* not 0 */
	struct trace_run run;
};

/* Calls @visit for each batch in the order written, and stops with -1 if that returns -1. */
typedef int trace_batch_fn(void *context, const struct trace_batch *batch, struct error *err);
int trace_for_each_batch(struct trace *trace, trace_batch_fn *visit, void *context,
			 struct error *err);

#endif
