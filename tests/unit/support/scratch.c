// SPDX-License-Identifier: GPL-2.0-only
/* Makes traces in memory. */
#include "tests/unit/support/scratch.h"

#include <sys/mman.h>
#include <unistd.h>

#include "base/io.h"

int scratch_file(const void *data, size_t bytes)
{
	int fd = memfd_create("scratch", 0);

	assert_true(fd >= 0);
	assert_int_equal(io_write(fd, data, bytes), 0);
	return fd;
}

struct trace_info scratch_info(uint32_t nr_counters)
{
	static const uint32_t cpus[] = { 0, 3 };

	return (struct trace_info){
		.kernel = "6.12.0",
		.host = "evil\033[2Jhost",
		.clock_hz = NS_PER_SECOND,
		.text_base = SCRATCH_TEXT_BASE,
		.flags = TRACE_CALLS,
		.cycles_column = TRACE_CYCLES_CLOCK,
		.nr_counters = nr_counters,
		.counters = { "c0", "c1", "c2", "c3", "c4", "c5" },
		.nr_cpus = ARRAY_SIZE(cpus),
		.cpus = cpus,
	};
}

void scratch_begin(struct scratch *scratch, uint32_t nr_counters)
{
	struct error err;

	scratch->fd = scratch_file(NULL, 0);
	scratch->info = scratch_info(nr_counters);
	scratch->writer = trace_writer_new(scratch->fd, &scratch->info, &err);
	assert_non_null(scratch->writer);
}

byte_vec scratch_end(struct scratch *scratch)
{
	static const struct trace_cpu_summary cpus[] = { { 1, 2, 3, 4 }, { 5, 6, 7, 8 } };
	struct trace_summary summary = { LPROF_STOP_FULL, "why", 10, 20, 30, cpus };
	byte_vec file = { 0 };

	assert_works(trace_writer_finish(scratch->writer, &summary, &err));
	assert_non_null(vec_extend(&file, trace_writer_totals(scratch->writer).file_bytes));
	assert_int_equal(io_read_at(scratch->fd, file.data, file.len, 0), file.len);
	trace_writer_free(scratch->writer);
	close(scratch->fd);
	return file;
}

struct trace *scratch_open(struct scratch *scratch)
{
	byte_vec file = scratch_end(scratch);
	struct error err;
	struct trace *trace = trace_open_fd(scratch_file(file.data, file.len), "scratch", &err);

	vec_free(&file);
	if (!trace)
		fail_msg("%s", err.text);
	return trace;
}
