// SPDX-License-Identifier: GPL-2.0-only
/* Tests the reader on traces that are cut, damaged, too new or beyond the limits. */
#include <unistd.h>
#include <xxhash.h>

#include "base/io.h"
#include "tests/unit/support/scratch.h"
#include "trace/container.h"
#include "trace/feed.h"

#define ROUNDS 3
#define ROUND_RECORDS 10

struct sample {
	byte_vec file;
	uint64_t info_end;
	uint64_t round_ends[ROUNDS]; /* a round's last chunk has its records */
};

static struct sample sample_make(void)
{
	struct lprof_side_batch batch = { .iterations = 1 };
	struct sample sample = { 0 };
	struct scratch scratch;

	scratch_begin(&scratch, 1);
	sample.info_end = trace_writer_totals(scratch.writer).file_bytes;
	for (uint32_t round = 0; round < ROUNDS; round++) {
		struct trace_builder cpu = { .nr_counters = 1 };

		trace_builder_stamp(&cpu);
		trace_builder_stamp(&cpu);
		assert_works(trace_builder_write_batch(&cpu, scratch.writer, 0, batch, &err));
		assert_works(
			trace_write_function(scratch.writer, 0, round, 1, "f", "vmlinux", &err));
		for (int i = 1; i < ROUND_RECORDS; i++)
			trace_builder_entry(&cpu, round);
		assert_works(trace_builder_write(&cpu, scratch.writer, round % 2, &err));
		assert_works(trace_writer_flush(scratch.writer, &err));
		sample.round_ends[round] = trace_writer_totals(scratch.writer).file_bytes;
		trace_builder_free(&cpu);
	}
	sample.file = scratch_end(&scratch);
	return sample;
}

static int take_records(struct consumer *self, uint32_t index, const void *records, size_t bytes,
			struct error *err)
{
	(void)self, (void)index, (void)records, (void)err;
	assert_true(bytes > 0);
	return 0;
}

/* Opens the file and reads all its records, as a replay does. NULL if either fails. */
static struct trace *read_all(int fd, struct error *err)
{
	struct trace *trace = trace_open_fd(fd, "sample", err);
	struct trace_feed *feed = trace ? trace_feed_new(trace, err) : NULL;
	struct consumer consumer = { .records = take_records };
	uint64_t records = 0;
	int found = 0;

	/* In turns, which gives the second thread the time to get ahead. */
	for (uint32_t turn = 0; feed && found >= 0 && records < trace->records; turn++) {
		found = trace_feed_records(feed, turn % trace->info.nr_cpus, &consumer, err);
		records += MAX(found, 0);
	}
	if (feed)
		trace_feed_free(feed);
	if (!trace || found < 0) {
		trace_close(trace);
		return NULL;
	}
	assert_int_equal(records, trace->records);
	return trace;
}

TEST(a_cut_at_any_byte_leaves_the_whole_chunks)
{
	struct sample sample = sample_make();

	for (size_t length = 0; length < sample.file.len; length++) {
		struct error err;
		struct trace *trace = read_all(scratch_file(sample.file.data, length), &err);
		size_t rounds = 0;

		if (length < sample.info_end) {
			assert_null(trace);
			assert_contains(err.text, length ? "cut short" : "empty");
			continue;
		}
		while (rounds < ROUNDS && sample.round_ends[rounds] <= length)
			rounds++;
		assert_non_null(trace);
		assert_true(trace->cut);
		assert_contains(trace->warnings.data[0], "cut short");
		assert_int_equal(trace->records, rounds * ROUND_RECORDS);
		assert_true(trace->symbols.len >= rounds);
		trace_close(trace);
	}
	vec_free(&sample.file);
}

TEST(every_flipped_bit_is_an_error)
{
	struct sample sample = sample_make();

	for (size_t bit = 0; bit < 8 * sample.file.len; bit++) {
		struct error err;

		sample.file.data[bit / 8] ^= 1 << bit % 8;
		assert_null(read_all(scratch_file(sample.file.data, sample.file.len), &err));
		assert_contains(err.text, bit < 64 ? "not an lprof trace" : "damaged");
		sample.file.data[bit / 8] ^= 1 << bit % 8;
	}
	vec_free(&sample.file);
}

static void assert_refused(int fd, const char *cause)
{
	struct error err;

	assert_null(read_all(fd, &err));
	assert_contains(err.text, cause);
}

TEST(a_newer_format_is_refused_with_advice)
{
	struct sample sample = sample_make();
	struct lprof_file_header *header = (void *)sample.file.data;

	header->version = LPROF_FILE_VERSION + 1;
	header->checksum = XXH3_64bits(header, offsetof(struct lprof_file_header, checksum));
	assert_refused(scratch_file(sample.file.data, sample.file.len), "upgrade lprof-post");
	vec_free(&sample.file);
}

TEST(missing_chunks_are_noticed)
{
	struct sample sample = sample_make();
	int fd = scratch_file(sample.file.data, sample.round_ends[0]);

	io_write(fd, sample.file.data + sample.round_ends[1],
		 sample.file.len - sample.round_ends[1]);
	assert_refused(fd, "out of order");
	vec_free(&sample.file);
}

static void craft_chunk(struct container *container, struct lprof_chunk header, const void *payload,
			size_t bytes)
{
	assert_works(packer_add(&container->packer, payload, bytes, &err));
	assert_works(container_write(container, &container->packer, header, &err));
}

/* Starts a file that the writer would not make. Its CPUs are numbered from 0. */
static void craft_begin(struct container *container, uint32_t nr_cpus, uint32_t nr_counters)
{
	static struct {
		struct lprof_file_info info;
		uint32_t cpus[LPROF_MAX_CPUS + 1];
	} payload;

	payload.info = (struct lprof_file_info){ .clock_hz = NS_PER_SECOND,
						 .nr_cpus = nr_cpus,
						 .nr_counters = nr_counters };
	for (uint32_t cpu = 0; cpu < nr_cpus; cpu++)
		payload.cpus[cpu] = cpu;
	assert_works(container_init(container, scratch_file(NULL, 0), LPROF_FILE_VERSION, &err));
	craft_chunk(container, (struct lprof_chunk){ .type = LPROF_CHUNK_INFO }, &payload,
		    sizeof(payload.info) + nr_cpus * sizeof(uint32_t));
}

static int craft_end(struct container *container)
{
	container_free(container);
	return container->fd;
}

static struct lprof_chunk records_header(uint32_t index, uint32_t record_bytes)
{
	return (struct lprof_chunk){ .type = LPROF_CHUNK_RECORDS,
				     .index = index,
				     .records = 1,
				     .record_bytes = record_bytes };
}

TEST(unknown_chunks_are_skipped)
{
	static const uint64_t mark[] = { 24 | (uint64_t)LPROF_SIDE_MARK << 32, 5, 'x' };
	struct trace *trace;
	struct error err;
	struct container container;

	craft_begin(&container, LPROF_MAX_CPUS, 0);
	craft_chunk(&container, (struct lprof_chunk){ .type = 77 }, "news", 4);
	craft_chunk(&container, (struct lprof_chunk){ .type = LPROF_CHUNK_MARKS }, mark,
		    sizeof(mark));
	trace = read_all(craft_end(&container), &err);
	assert_non_null(trace);
	assert_string_equal(trace->marks.data[0].text, "x");
	trace_close(trace);
}

TEST(limits_are_refused)
{
	static uint64_t marks[1U << 16][3];
	struct container container;

	craft_begin(&container, LPROF_MAX_CPUS + 1, 0);
	assert_refused(craft_end(&container), "limit is 1 to 8192");

	craft_begin(&container, 1, LPROF_MAX_COUNTERS + 1);
	assert_refused(craft_end(&container), "7 counters");

	craft_begin(&container, 1, 0);
	craft_chunk(&container, records_header(0, LPROF_FILE_MAX_CHUNK_BYTES + 1), NULL, 0);
	assert_refused(craft_end(&container), "the limit is 4194304");

	craft_begin(&container, 65, 0);
	for (uint32_t index = 0; index < 65; index++)
		craft_chunk(&container, records_header(index, LPROF_FILE_MAX_CHUNK_BYTES), NULL, 0);
	assert_refused(craft_end(&container), "chunks together");

	for (size_t i = 0; i < ARRAY_SIZE(marks); i++)
		marks[i][0] = sizeof(*marks) | (uint64_t)LPROF_SIDE_MARK << 32;
	craft_begin(&container, 1, 0);
	for (size_t i = 0; i <= LPROF_FILE_MAX_MARKS / ARRAY_SIZE(marks); i++)
		craft_chunk(&container, (struct lprof_chunk){ .type = LPROF_CHUNK_MARKS }, marks,
			    sizeof(marks));
	assert_refused(craft_end(&container), "limit of 1048576 marks");
}

TEST(columns_that_make_no_records_are_refused)
{
	/* The info and the time's delta of a chunk's only row. */
	static const uint32_t rows[][2] = {
		{ LPROF_KIND_STAMP << LPROF_KIND_SHIFT, 0 },
		{ LPROF_KIND_NOTE << LPROF_KIND_SHIFT, 0 },
		{ 0, LPROF_FILE_WIDE },
	};

	for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
		uint32_t payload[] = { 1, 0, 0, 0, 0, rows[i][0], rows[i][1] };
		struct container container;

		craft_begin(&container, 1, 0);
		craft_chunk(&container, records_header(0, 12), payload, sizeof(payload) - 2);
		assert_refused(craft_end(&container), "do not make whole records");
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_cut_at_any_byte_leaves_the_whole_chunks),
		cmocka_unit_test(every_flipped_bit_is_an_error),
		cmocka_unit_test(a_newer_format_is_refused_with_advice),
		cmocka_unit_test(missing_chunks_are_noticed),
		cmocka_unit_test(unknown_chunks_are_skipped),
		cmocka_unit_test(limits_are_refused),
		cmocka_unit_test(columns_that_make_no_records_are_refused),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
