// SPDX-License-Identifier: GPL-2.0-only
/*
 * Times the reader's own code on rings in ordinary memory, filled from a real trace, beside a copy
 * and a write() of the same bytes. Prints: ring bytes, file bytes, records, and the CPU seconds of
 * the drain, the copy and the write.
 */
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "base/io.h"
#include "device/rings.h"

#define RUNS 5

static struct error err;
static struct trace_writer_totals totals;

static void must(bool worked)
{
	if (worked)
		return;
	fprintf(stderr, "drain: %s\n", err.text[0] ? err.text : strerror(errno));
	exit(EXIT_FAILURE);
}

static double cpu_seconds(void)
{
	struct timespec now;

	clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
	return (double)now.tv_sec + (double)now.tv_nsec / NS_PER_SECOND;
}

/* As the module does: a record that does not fit ends the block with a stamp. */
static void ring_add(byte_vec *ring, const struct lprof_slot *record, uint32_t slot_bytes)
{
	size_t room = LPROF_BLOCK_BYTES - ring->len % LPROF_BLOCK_BYTES;
	uint32_t bytes = record_bytes(record, slot_bytes);

	if (bytes > room) {
		struct lprof_slot *end = (struct lprof_slot *)vec_extend(ring, room);

		must(end);
		if (room >= slot_bytes)
			end->info = LPROF_KIND_STAMP << LPROF_KIND_SHIFT;
	}
	must(vec_append(ring, record, bytes));
}

static struct ring ring_fill(struct trace *trace, uint32_t index)
{
	struct trace_cursor *cursor = trace_cursor_new(trace, index, &err);
	byte_vec ring = { 0 };
	struct trace_run run;
	int more;

	must(cursor);
	while ((more = trace_cursor_next(cursor, &run, &err)) > 0) {
		for (const struct lprof_slot *record = run.first; record < run.end;
		     record = record_next(record, trace->slot_bytes))
			ring_add(&ring, record, trace->slot_bytes);
	}
	must(!more && ring.len);
	trace_cursor_free(cursor);
	return (struct ring){ .data = ring.data, .bytes = ring.len };
}

static byte_vec dump_symbols(const struct trace *trace)
{
	byte_vec dump = { 0 };

	vec_for_each(symbol, &trace->symbols) {
		struct lprof_side_symbol *body;
		size_t bytes = ROUND_UP(sizeof(struct lprof_side) + sizeof(*body) +
						strlen(symbol->name) + strlen(symbol->module) + 2,
					8);
		struct lprof_side *message = (struct lprof_side *)vec_extend(&dump, bytes);

		must(message);
		*message = (struct lprof_side){ .bytes = bytes, .type = LPROF_SIDE_SYMBOL };
		body = (struct lprof_side_symbol *)(message + 1);
		*body = (struct lprof_side_symbol){ symbol->address, symbol->size, symbol->flags };
		stpcpy(stpcpy((char *)(body + 1), symbol->name) + 1, symbol->module);
	}
	return dump;
}

static double time_drain(struct rings *rings, const struct trace *trace, const byte_vec *dump)
{
	struct emitter *emitter = emitter_new(dump->data, dump->len, &err);
	int fd = io_temporary(&err);
	struct trace_writer *writer = fd < 0 ? NULL : trace_writer_new(fd, &trace->info, &err);
	double seconds;

	must(emitter && writer);
	emitter_attach(emitter, writer, &trace->info);
	for (uint32_t i = 1; i <= rings->nr_cpus; i++)
		rings->ring[i].tail = 0;
	seconds = -cpu_seconds();
	must(!rings_drain(rings, emitter, &err) && !trace_writer_flush(writer, &err));
	seconds += cpu_seconds();

	totals = *trace_writer_totals(writer);
	errno = EBADMSG;
	must(totals.records == trace->records);
	trace_writer_free(writer);
	emitter_free(emitter);
	close(fd);
	return seconds;
}

/* Writes the rings to a file as they are, or only copies them if @fd is -1. */
static double time_plain(const struct rings *rings, int fd)
{
	static char buffer[1 << 20];
	double start = cpu_seconds();

	for (const struct ring *ring = rings->ring + 1; ring <= rings->ring + rings->nr_cpus;
	     ring++) {
		for (size_t at = 0; at < ring->bytes; at += sizeof(buffer)) {
			size_t bytes = MIN(sizeof(buffer), ring->bytes - at);

			if (fd >= 0)
				must(!io_write(fd, ring->data + at, bytes));
			else
				memcpy(buffer, ring->data + at, bytes);
			__asm__ volatile("" : : "r"(buffer) : "memory");
		}
	}
	return cpu_seconds() - start;
}

int main(int argc, char **argv)
{
	static struct lprof_control control[LPROF_MAX_CPUS + 1];
	static struct lprof_tail tails[LPROF_MAX_CPUS + 1];
	static struct ring ring[LPROF_MAX_CPUS + 1];
	struct rings rings = { .ring = ring, .control = control, .tails = tails };
	struct trace *trace = trace_open(argc > 1 ? argv[1] : "trace.bin", &err);
	double drain = INFINITY, copy = INFINITY, plain = INFINITY;
	byte_vec dump;

	must(trace);
	rings.nr_cpus = trace->info.nr_cpus;
	for (uint32_t i = 1; i <= rings.nr_cpus; i++) {
		ring[i] = ring_fill(trace, i - 1);
		control[i].head = ring[i].bytes;
	}
	dump = dump_symbols(trace);
	for (int run = 0; run < RUNS; run++) {
		int fd = io_temporary(&err);

		must(fd >= 0);
		drain = fmin(drain, time_drain(&rings, trace, &dump));
		copy = fmin(copy, time_plain(&rings, -1));
		plain = fmin(plain, time_plain(&rings, fd));
		close(fd);
	}
	printf("%" PRIu64 " %" PRIu64 " %" PRIu64 " %f %f %f\n", totals.record_bytes,
	       totals.file_bytes, totals.records, drain, copy, plain);
	vec_free(&dump);
	trace_close(trace);
	return EXIT_SUCCESS;
}
