// SPDX-License-Identifier: GPL-2.0-only
/*
 * Times the reader's own code on rings in ordinary memory, filled from a real trace, beside a copy
 * and a write() of the same bytes. Prints: ring bytes, file bytes, records, and the wall seconds of
 * the drain with one thread and with two, the copy and the write. Then come the seconds and file
 * bytes of one thread that its ring outruns. The reader's sleeps are in the times.
 */
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/io.h"
#include "base/pace.h"
#include "device/drainers.h"
#include "symbols/emitter.h"
#include "trace/limits.h"
#include "trace/packer.h"
#include "trace/task_names.h"
#include "trace/writer.h"

#define RUNS 7
/* The reader is allowed this many of the host's CPUs, and so has as many threads. */
#define THREADS 2
/* Each of the trace's CPUs fills two rings. */
#define CPUS 4

static struct error err;
static struct trace_writer_totals totals;

static void must(bool worked)
{
	if (worked)
		return;
	fprintf(stderr, "drain: %s\n", err.text[0] ? err.text : strerror(errno));
	exit(EXIT_FAILURE);
}

static double seconds_now(void)
{
	return (double)pace_now_ns() / NS_PER_SECOND;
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

static struct drainers *start_drainers(const u32_vec *cpus, size_t threads)
{
	static struct topology topology;
	struct placement placement;
	struct drainers *drainers;
	struct cpu_mask allowed;

	must(!sched_getaffinity(0, sizeof(allowed), allowed.sets));
	for (uint32_t cpu = 0, taken = 0; cpu < LPROF_MAX_CPUS && taken < THREADS; cpu++) {
		if (cpu_mask_has(&allowed, cpu)) {
			cpu_mask_add(&topology.allowed, cpu);
			taken++;
		}
	}
	must(!placement_plan(&placement, &topology, cpus, threads > 1, &err));
	errno = ERANGE;
	must(placement.groups.len == threads);
	/* None of this machine's CPUs is really recorded. */
	vec_for_each(group, &placement.groups)
		group->preferred = group->nearby;
	drainers = drainers_new(&placement, NULL, &err);
	must(drainers);
	placement_free(&placement);
	return drainers;
}

/* Through the consumers that lprofctl puts before a file. */
static double time_drain(struct rings *rings, const struct trace *trace, const byte_vec *dump,
			 size_t threads)
{
	static struct limits limits;
	uint32_t cpus[CPUS] = { 0, 1, 2, 3 };
	struct trace_info info = trace->info;
	struct emitter *emitter = emitter_new(dump->data, dump->len, &err);
	struct task_names *names = task_names_new(&info, &err);
	struct drainers *drainers = start_drainers(&(u32_vec){ cpus, CPUS, CPUS }, threads);
	int fd = io_temporary(&err);
	struct trace_writer *writer;
	struct consumer *input;
	double seconds;

	info.nr_cpus = CPUS;
	info.cpus = cpus;
	writer = fd < 0 ? NULL : trace_writer_new(fd, &info, &err);
	must(emitter && names && writer &&
	     !limits_init(&limits, trace_writer_consumer(writer), NULL, 0, &err));
	input = emitter_attach(emitter, task_names_attach(names, &limits.consumer), &info);
	for (uint32_t index = 0; index < CPUS; index++)
		rings->ring[RING_OF_CPU(index)].tail = 0;
	rings_load_heads(rings);
	seconds = -seconds_now();
	must(!drainers_drain(drainers, rings, input, &err) && !input->flush(input, 0, &err));
	seconds += seconds_now();

	totals = trace_writer_totals(writer);
	errno = EBADMSG;
	must(totals.records == trace->records * CPUS / trace->info.nr_cpus);
	drainers_free(drainers);
	trace_writer_free(writer);
	task_names_free(names);
	emitter_free(emitter);
	close(fd);
	return seconds;
}

/* Writes the rings to a file as they are, or only copies them if @fd is -1. */
static double time_plain(const struct rings *rings, int fd)
{
	static char buffer[1 << 20];
	double start = seconds_now();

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
	return seconds_now() - start;
}

int main(int argc, char **argv)
{
	static struct lprof_control control[CPUS + 1];
	static struct lprof_tail tails[CPUS + 1];
	static struct ring ring[CPUS + 1];
	struct rings rings = { .nr_cpus = CPUS, .ring = ring, .control = control, .tails = tails };
	struct trace *trace = trace_open(argc > 1 ? argv[1] : "trace.bin", &err);
	double one = INFINITY, two = INFINITY, copy = INFINITY, plain = INFINITY, rushed = INFINITY;
	uint64_t rushed_bytes = 0;
	byte_vec dump;

	must(trace);
	for (uint32_t i = 1; i <= rings.nr_cpus; i++) {
		ring[i] = ring_fill(trace, (i - 1) % trace->info.nr_cpus);
		control[i].head = ring[i].bytes;
	}
	dump = dump_symbols(trace);
	for (int run = 0; run < RUNS; run++) {
		int fd = io_temporary(&err);

		must(fd >= 0);
		packer_rush(true);
		rushed = fmin(rushed, time_drain(&rings, trace, &dump, 1));
		rushed_bytes = totals.file_bytes;
		packer_rush(false);
		one = fmin(one, time_drain(&rings, trace, &dump, 1));
		two = fmin(two, time_drain(&rings, trace, &dump, THREADS));
		copy = fmin(copy, time_plain(&rings, -1));
		plain = fmin(plain, time_plain(&rings, fd));
		close(fd);
	}
	printf("%" PRIu64 " %" PRIu64 " %" PRIu64 " %f %f %f %f %f %" PRIu64 "\n",
	       totals.record_bytes, totals.file_bytes, totals.records, one, two, copy, plain,
	       rushed, rushed_bytes);
	vec_free(&dump);
	trace_close(trace);
	return EXIT_SUCCESS;
}
