// SPDX-License-Identifier: GPL-2.0-only
/* Tests that what is written to a trace comes back. */
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <unistd.h>

#include <lprof/file.h>

#include "base/chore.h"
#include "tests/unit/support/scratch.h"
#include "trace/message.h"
#include "trace/packer.h"
#include "trace/prototype.h"

static void add_random_record(struct trace_builder *cpu, unsigned int *seed)
{
	static const uint32_t steps[] = { 0, 1, 255, 256, 0xfffe, 0xffff, 0x10000, UINT32_MAX };
	static const char data[LPROF_NOTE_MAX_DATA] = "some data";
	int choice = rand_r(seed) % 1000;

	cpu->time += choice % 2 ? steps[rand_r(seed) % ARRAY_SIZE(steps)] : 40;
	for (uint32_t i = 0; i < cpu->nr_counters; i++)
		cpu->counters[i] = choice == 7 ? LPROF_COUNT_INVALID :
						 cpu->counters[i] + choice * i;
	cpu->context = (uint32_t)(choice % 8) << 29;
	cpu->rejected += choice;
	cpu->retval = (uint64_t)rand_r(seed) * 0x9e3779b97f4a7c15ULL;
	if (choice < 20)
		trace_builder_note(cpu, LPROF_NOTE_EVENT, choice, data,
				   choice ? choice : (int)sizeof(data));
	else if (choice < 510)
		trace_builder_entry(cpu, SCRATCH_TEXT_BASE + choice);
	else
		trace_builder_exit(cpu, SCRATCH_TEXT_BASE + choice);
}

/* Returns the number of runs. */
static size_t assert_stream(struct trace *trace, uint32_t index, const byte_vec *expected)
{
	struct error err;
	struct trace_cursor *cursor = trace_cursor_new(trace, index, &err);
	size_t at = 0, runs = 0;
	struct trace_run run;
	int found;

	for (; (found = trace_cursor_next(cursor, &run, &err)) > 0; runs++) {
		size_t bytes = (const char *)run.end - (const char *)run.first;

		assert_true(at + bytes <= expected->len);
		assert_int_equal(memcmp(run.first, expected->data + at, bytes), 0);
		at += bytes;
	}
	assert_int_equal(found, 0);
	assert_int_equal(at, expected->len);
	trace_cursor_free(cursor);
	return runs;
}

/* Starts the scratch trace afresh, with TRACE_RETVALS. */
static void switch_to_retvals(struct scratch *scratch)
{
	struct error err;

	trace_writer_free(scratch->writer);
	close(scratch->fd);
	scratch->fd = scratch_file(NULL, 0);
	scratch->info.flags |= TRACE_RETVALS;
	scratch->writer = trace_writer_new(scratch->fd, &scratch->info, &err);
	assert_non_null(scratch->writer);
}

static void assert_records_come_back(bool retvals)
{
	for (uint32_t counters = 0; counters <= LPROF_MAX_COUNTERS; counters++) {
		struct trace_builder cpus[2] = { { counters, .retvals = retvals },
						 { counters, .retvals = retvals } };
		unsigned int seed = counters;
		struct scratch scratch;
		struct trace *trace;

		scratch_begin(&scratch, counters);
		if (retvals)
			switch_to_retvals(&scratch);
		for (uint32_t index = 0; index < 2; index++) {
			for (int i = 0; i < 50000; i++)
				add_random_record(&cpus[index], &seed);
			assert_works(trace_writer_records(scratch.writer, index,
							  cpus[index].records.data,
							  cpus[index].records.len, &err));
		}
		trace = scratch_open(&scratch);
		for (uint32_t index = 0; index < 2; index++) {
			assert_true(assert_stream(trace, index, &cpus[index].records) > 1);
			trace_builder_free(&cpus[index]);
		}
		trace_close(trace);
	}
}

TEST(records_come_back_with_any_number_of_counters)
{
	assert_records_come_back(false);
	assert_records_come_back(true);
}

TEST(a_return_value_adds_eight_bytes_and_needs_the_later_version)
{
	for (uint32_t retvals = 0; retvals <= 1; retvals++) {
		struct trace_builder cpu = { .retvals = retvals };
		struct scratch scratch;
		struct error err;
		byte_vec file;
		size_t before;

		scratch_begin(&scratch, 0);
		if (retvals)
			switch_to_retvals(&scratch);
		trace_builder_note(&cpu, LPROF_NOTE_START, 0, NULL, 0);
		before = cpu.records.len;
		trace_builder_entry(&cpu, SCRATCH_TEXT_BASE);
		trace_builder_exit(&cpu, SCRATCH_TEXT_BASE);
		assert_int_equal(cpu.records.len - before, retvals ? 32 : 24);
		/* Half of a slot ends a block, but half of a return value is a fault. */
		assert_int_equal(trace_writer_records(scratch.writer, 0, cpu.records.data,
						      cpu.records.len - 4, &err),
				 retvals ? -1 : 0);
		file = scratch_end(&scratch);
		assert_int_equal(((struct lprof_file_header *)file.data)->version, 1 + retvals);
		vec_free(&file);
		trace_builder_free(&cpu);
	}
}

TEST(a_prototype_is_refused_unless_it_is_whole_and_within_the_registers)
{
	struct trace_prototype parsed, prototype = {
		.result = { .type = "short", .kind = LPROF_VALUE_SIGNED, .bytes = 2 },
		.nr_arguments = 1,
		.arguments = { { "pair", "struct pair", LPROF_VALUE_UNTYPED, 16,
				 .first_register = 6 } },
	};
	byte_vec message = { 0 };
	struct cursor body;
	struct error err;

	assert_works(prototype_store(&prototype, &message, &err));
	body = message_body((void *)message.data);
	assert_works(prototype_parse((void *)message.data, body, &parsed, &err));
	assert_string_equal(parsed.arguments[0].type, "struct pair");
	assert_int_equal(trace_value_number(&parsed.result, 0x1234fffe), -2);
	for (body.left -= sizeof(uint64_t); body.left; body.left--)
		assert_int_equal(prototype_parse((void *)message.data, body, &parsed, &err), -1);

	prototype.arguments[0].first_register = 7;
	assert_works(prototype_store(&prototype, &message, &err));
	assert_int_equal(prototype_parse((void *)message.data, message_body((void *)message.data),
					 &parsed, &err),
			 -1);
	vec_free(&message);
}

TEST(a_block_ends_at_a_stamp_or_a_partial_slot)
{
	struct trace_builder cpu = { 0 };
	struct scratch scratch;
	struct error err;
	size_t whole;

	scratch_begin(&scratch, 0);
	trace_builder_entry(&cpu, SCRATCH_TEXT_BASE);
	trace_builder_exit(&cpu, SCRATCH_TEXT_BASE);
	whole = cpu.records.len;
	trace_builder_stamp(&cpu);
	trace_builder_entry(&cpu, SCRATCH_TEXT_BASE);
	assert_int_equal(trace_writer_records(scratch.writer, 0, cpu.records.data, cpu.records.len,
					      &err),
			 0);
	assert_int_equal(trace_writer_records(scratch.writer, 0, cpu.records.data, whole + 4, &err),
			 0);
	assert_int_equal(trace_writer_totals(scratch.writer).record_bytes, 2 * whole);
	assert_int_equal(trace_writer_totals(scratch.writer).records, 6);
	assert_int_equal(trace_writer_totals(scratch.writer).calls, 2);
	assert_int_equal(trace_writer_records(scratch.writer, 0, cpu.records.data, 24, &err), -1);
	assert_contains(err.text, "not whole");
	trace_builder_free(&cpu);
	trace_close(scratch_open(&scratch));
}

TEST(names_and_the_summary_come_back_as_safe_text)
{
	struct trace_event_format format = { 42, "kmem", "name: kmalloc\n" };
	struct lprof_side_task task = { LPROF_TASK_FORKED, 7, 6, 5, "a\nb" };
	struct lprof_side future = { .type = 999 };
	struct scratch scratch;
	struct trace *trace;

	scratch_begin(&scratch, 2);
	assert_works(trace_writer_event_format(scratch.writer, &format, &err));
	assert_works(trace_write_task(scratch.writer, 11, &task, &err));
	assert_works(trace_write_mark(scratch.writer, 12, "go", &err));
	assert_works(trace_write_module(scratch.writer, 13, "ext4", true, &err));
	assert_works(trace_writer_message(scratch.writer, future, "?", 1, &err));
	trace = scratch_open(&scratch);

	assert_string_equal(trace->info.kernel, "6.12.0");
	assert_string_equal(trace->info.host, "evil\\x1b[2Jhost");
	assert_string_equal(trace->info.arch, "");
	assert_string_equal(trace->info.counters[1], "c1");
	assert_int_equal(trace_cpu_index(&trace->info, 3), 1);
	assert_int_equal(trace_cpu_index(&trace->info, 1), -1);
	assert_string_equal(trace->formats.data[0].text, format.text);
	assert_string_equal(trace->tasks.data[0].comm, "a\\x0ab");
	assert_int_equal(trace->tasks.data[0].parent, 5);
	assert_int_equal(trace->marks.data[0].time, 12);
	assert_string_equal(trace->summary.reason, "why");
	assert_int_equal(trace->summary.side_lost, 30);
	assert_int_equal(trace->summary.cpus[1].overwritten, 8);
	assert_false(trace->cut);
	assert_int_equal(trace->warnings.len, 0);
	trace_close(trace);
}

static int sum_batch(void *context, const struct trace_batch *batch,
		     struct error *err __attribute__((unused)))
{
	assert_int_equal(batch->index, 1);
	assert_int_equal(batch->kind, LPROF_BATCH_EMPTY);
	assert_int_equal(batch->run.records, 4);
	*(uint64_t *)context += batch->round;
	return 0;
}

TEST(batches_are_streamed_and_unfinished_ones_left_out)
{
	struct lprof_side_batch batch = { .kind = LPROF_BATCH_EMPTY, .iterations = 1 };
	struct trace_builder cpu = { 0 };
	struct scratch scratch;
	struct trace *trace;
	uint64_t sum = 0;

	scratch_begin(&scratch, 0);
	for (batch.round = 1; batch.round <= 10001; batch.round++) {
		trace_builder_stamp(&cpu);
		trace_builder_entry(&cpu, SCRATCH_TEXT_BASE);
		trace_builder_exit(&cpu, SCRATCH_TEXT_BASE);
		if (batch.round <= 10000)
			trace_builder_stamp(&cpu);
		assert_works(trace_builder_write_batch(&cpu, scratch.writer, 3, batch, &err));
	}
	trace = scratch_open(&scratch);
	assert_works(trace_for_each_batch(trace, sum_batch, &sum, &err));
	assert_int_equal(sum, 10000 * 10001 / 2);
	trace_builder_free(&cpu);
	trace_close(trace);
}

TEST(a_full_disk_is_an_error)
{
	int fd = open("/dev/full", O_WRONLY);
	struct scratch scratch;
	struct error err;

	scratch_begin(&scratch, 0);
	assert_null(trace_writer_new(fd, &scratch.info, &err));
	assert_contains(err.text, "No space left");
	trace_close(scratch_open(&scratch));
	close(fd);
}

TEST(records_that_were_written_in_a_rush_come_back)
{
	packer_rush(true);
	assert_records_come_back(true);
	packer_rush(false);
}

static void *read_slowly(void *fd)
{
	static char buffer[64 << 10];

	while (read(*(int *)fd, buffer, sizeof(buffer)) > 0)
		usleep(30000);
	return NULL;
}

/* Closes @fd. */
static uint64_t size_of_trace(int fd, bool rushed)
{
	struct trace_builder cpu = { 0 };
	struct trace_info info = scratch_info(0);
	struct trace_writer *writer;
	unsigned int seed = 1;
	struct error error;
	uint64_t bytes;

	writer = trace_writer_new(fd, &info, &error);
	assert_non_null(writer);
	for (int i = 0; i < 500000; i++)
		add_random_record(&cpu, &seed);
	packer_rush(rushed);
	assert_works(trace_builder_write(&cpu, writer, 0, &err));
	packer_rush(false);
	bytes = trace_writer_totals(writer).file_bytes;

	trace_writer_free(writer);
	trace_builder_free(&cpu);
	close(fd);
	return bytes;
}

TEST(a_thread_in_a_rush_compresses_less_unless_the_file_is_slow)
{
	uint64_t usual = size_of_trace(open("/dev/null", O_WRONLY), false);
	uint64_t rushed = size_of_trace(open("/dev/null", O_WRONLY), true);
	pthread_t disk;
	int fds[2];

	assert_in_range(rushed, usual + usual / 4, UINT64_MAX);
	assert_int_equal(pipe(fds), 0);
	assert_int_equal(pthread_create(&disk, NULL, read_slowly, &fds[0]), 0);
	assert_in_range(size_of_trace(fds[1], true), usual, (usual + rushed) / 2);
	pthread_join(disk, NULL);
	close(fds[0]);
}

/* Takes two chores in three. Each waits less than the one before, so they are ready out of order. */
struct helpers {
	struct helper {
		pthread_t thread;
		struct chore *chore;
		useconds_t delay;
	} each[256];
	size_t offers, count;
};

static void *help(void *context)
{
	struct helper *helper = context;

	usleep(helper->delay);
	helper->chore->run(helper->chore);
	return NULL;
}

static bool take_chore(void *context, struct chore *chore)
{
	struct helpers *helpers = context;
	struct helper *helper = &helpers->each[helpers->count];
	size_t place = helpers->offers++ % 3;

	if (place == 2 || helpers->count == ARRAY_SIZE(helpers->each))
		return false;
	*helper = (struct helper){ .chore = chore, .delay = place ? 0 : 50000 };
	assert_int_equal(pthread_create(&helper->thread, NULL, help, helper), 0);
	helpers->count++;
	return true;
}

static void dismiss(struct helpers *helpers)
{
	chore_set_taker(NULL, NULL);
	for (size_t i = 0; i < helpers->count; i++)
		pthread_join(helpers->each[i].thread, NULL);
}

TEST(chunks_that_other_threads_compress_are_written_in_order_by_the_end_of_a_flush)
{
	struct trace_builder cpu = { 0 };
	struct helpers helpers = { 0 };
	struct scratch scratch;
	unsigned int seed = 1;
	struct trace *trace;
	size_t written;
	off_t flushed;

	scratch_begin(&scratch, 0);
	for (int i = 0; i < 300000; i++)
		add_random_record(&cpu, &seed);
	chore_set_taker(take_chore, &helpers);
	assert_works(
		trace_writer_records(scratch.writer, 0, cpu.records.data, cpu.records.len, &err));
	assert_works(trace_writer_flush(scratch.writer, &err));

	/* The last chunk goes to the slowest helper. */
	written = cpu.records.len;
	for (int i = 0; i < 20000; i++)
		trace_builder_entry(&cpu, SCRATCH_TEXT_BASE);
	assert_works(trace_writer_records(scratch.writer, 0, cpu.records.data + written,
					  cpu.records.len - written, &err));
	helpers.offers = 0;
	assert_works(trace_writer_flush(scratch.writer, &err));
	flushed = lseek(scratch.fd, 0, SEEK_CUR);
	dismiss(&helpers);

	assert_int_equal(helpers.offers, 1);
	assert_in_range(helpers.count, 3, SIZE_MAX);
	assert_int_equal(flushed, lseek(scratch.fd, 0, SEEK_CUR));
	trace = scratch_open(&scratch);
	assert_stream(trace, 0, &cpu.records);
	trace_builder_free(&cpu);
	trace_close(trace);
}

static bool hoard_first_chore(void *context, struct chore *chore)
{
	struct chore **hoard = context;

	*hoard = *hoard ?: chore;
	return *hoard == chore;
}

TEST(a_few_chunks_go_on_without_one_that_another_thread_is_slow_with)
{
	struct trace_builder cpu = { 0 };
	struct chore *hoard = NULL;
	struct scratch scratch;
	struct trace *trace;
	off_t before;

	scratch_begin(&scratch, 0);
	before = lseek(scratch.fd, 0, SEEK_CUR);
	while (cpu.records.len < 3U << 20)
		trace_builder_entry(&cpu, SCRATCH_TEXT_BASE + cpu.records.len % 4096);
	chore_set_taker(hoard_first_chore, &hoard);
	assert_works(
		trace_writer_records(scratch.writer, 0, cpu.records.data, cpu.records.len, &err));
	chore_set_taker(NULL, NULL);
	assert_int_equal(lseek(scratch.fd, 0, SEEK_CUR), before);

	hoard->run(hoard);
	assert_in_range(lseek(scratch.fd, 0, SEEK_CUR), before + 1, INT64_MAX);
	trace = scratch_open(&scratch);
	assert_stream(trace, 0, &cpu.records);
	trace_builder_free(&cpu);
	trace_close(trace);
}

struct flusher {
	struct trace_writer *writer;
	unsigned int flushes; /* atomic, like the next */
	bool dismissed;
	int failed;
};

static void *keep_flushing(void *context)
{
	struct flusher *flusher = context;
	struct error error;

	while (!__atomic_load_n(&flusher->dismissed, __ATOMIC_RELAXED)) {
		flusher->failed |= trace_writer_flush(flusher->writer, &error);
		__atomic_add_fetch(&flusher->flushes, 1, __ATOMIC_RELAXED);
	}
	return NULL;
}

TEST(records_come_back_though_another_thread_flushes_as_they_arrive)
{
	struct trace_builder cpu = { 0 };
	struct flusher flusher = { 0 };
	struct scratch scratch;
	unsigned int seed = 1;
	struct trace *trace;
	pthread_t thread;

	scratch_begin(&scratch, 0);
	flusher.writer = scratch.writer;
	assert_int_equal(pthread_create(&thread, NULL, keep_flushing, &flusher), 0);
	for (int i = 0; i < 300 || __atomic_load_n(&flusher.flushes, __ATOMIC_RELAXED) < 300; i++) {
		size_t written = cpu.records.len;

		for (int count = i % 50 ? 100 : 50000; count; count--)
			add_random_record(&cpu, &seed);
		assert_works(trace_writer_records(scratch.writer, 0, cpu.records.data + written,
						  cpu.records.len - written, &err));
	}
	__atomic_store_n(&flusher.dismissed, true, __ATOMIC_RELAXED);
	pthread_join(thread, NULL);

	assert_int_equal(flusher.failed, 0);
	trace = scratch_open(&scratch);
	assert_stream(trace, 0, &cpu.records);
	trace_builder_free(&cpu);
	trace_close(trace);
}

TEST(a_small_chunk_is_not_offered_to_another_thread)
{
	struct trace_builder cpu = { 0 };
	struct helpers helpers = { 0 };
	struct scratch scratch;

	scratch_begin(&scratch, 0);
	trace_builder_entry(&cpu, SCRATCH_TEXT_BASE);
	assert_works(trace_builder_write(&cpu, scratch.writer, 0, &err));
	chore_set_taker(take_chore, &helpers);
	trace_close(scratch_open(&scratch));
	dismiss(&helpers);
	assert_int_equal(helpers.offers, 0);
	trace_builder_free(&cpu);
}

TEST(a_write_that_fails_in_another_thread_fails_the_flush)
{
	struct trace_info info = scratch_info(0);
	struct trace_builder cpu = { 0 };
	struct helpers helpers = { 0 };
	struct trace_writer *writer;
	struct error error;
	int fds[2];

	signal(SIGPIPE, SIG_IGN);
	assert_int_equal(pipe(fds), 0);
	writer = trace_writer_new(fds[1], &info, &error);
	assert_non_null(writer);
	close(fds[0]);
	for (int i = 0; i < 20000; i++)
		trace_builder_entry(&cpu, SCRATCH_TEXT_BASE);
	assert_works(trace_builder_write(&cpu, writer, 0, &err));
	chore_set_taker(take_chore, &helpers);
	assert_int_equal(trace_writer_flush(writer, &error), -1);
	dismiss(&helpers);

	assert_int_equal(helpers.count, 1);
	assert_contains(error.text, "Broken pipe");
	trace_writer_free(writer);
	trace_builder_free(&cpu);
	close(fds[1]);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(
			chunks_that_other_threads_compress_are_written_in_order_by_the_end_of_a_flush),
		cmocka_unit_test(a_few_chunks_go_on_without_one_that_another_thread_is_slow_with),
		cmocka_unit_test(records_come_back_though_another_thread_flushes_as_they_arrive),
		cmocka_unit_test(a_small_chunk_is_not_offered_to_another_thread),
		cmocka_unit_test(a_write_that_fails_in_another_thread_fails_the_flush),
		cmocka_unit_test(records_that_were_written_in_a_rush_come_back),
		cmocka_unit_test(a_thread_in_a_rush_compresses_less_unless_the_file_is_slow),
		cmocka_unit_test(records_come_back_with_any_number_of_counters),
		cmocka_unit_test(a_return_value_adds_eight_bytes_and_needs_the_later_version),
		cmocka_unit_test(
			a_prototype_is_refused_unless_it_is_whole_and_within_the_registers),
		cmocka_unit_test(a_block_ends_at_a_stamp_or_a_partial_slot),
		cmocka_unit_test(names_and_the_summary_come_back_as_safe_text),
		cmocka_unit_test(batches_are_streamed_and_unfinished_ones_left_out),
		cmocka_unit_test(a_full_disk_is_an_error),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
