// SPDX-License-Identifier: GPL-2.0-only
/* A stream's threads wait neither for each other nor for a flush, and still keep things in order. */
#include <unistd.h>

#include "base/pace.h"
#include "device/recording.h"
#include "support/scratch.h"

#define CPUS 2
#define RING_BYTES (256ULL * LPROF_BLOCK_BYTES)
#define FILLING (RING_BYTES / 4 + LPROF_BLOCK_BYTES)
/* A test that waits this long has failed. */
#define PATIENCE_NS (20 * NS_PER_SECOND)

#define GET(field) __atomic_load_n(&(field), __ATOMIC_ACQUIRE)
#define SET(field, value) __atomic_store_n(&(field), value, __ATOMIC_RELEASE)
#define ADD(field, value) __atomic_add_fetch(&(field), value, __ATOMIC_ACQ_REL)

/* The module's rings, and a consumer that only counts. */
static struct rig {
	struct consumer consumer;
	struct recording recording;
	struct lprof_control control[CPUS + 1];
	struct lprof_tail tails[CPUS + 1];
	struct ring ring[CPUS + 1];
	struct lprof_side side[64];
	struct cpu_mask allowed;

	bool stuck[CPUS], arrived[CPUS], broken[CPUS], endless[CPUS];
	uint64_t taken[CPUS], messages, messages_at_records[CPUS];
	uint64_t flush_time, taken_at_flush[CPUS];
	void (*in_flush)(void);
} rig;

static void produce(uint32_t index, uint64_t bytes)
{
	ADD(rig.control[RING_OF_CPU(index)].head, bytes);
}

static int take_records(struct consumer *self, uint32_t index, const void *records, size_t bytes,
			struct error *error)
{
	(void)self;
	(void)records;
	SET(rig.arrived[index], true);
	while (GET(rig.stuck[index]))
		usleep(100);
	if (rig.broken[index])
		return error_set(error, "ring %u is broken", index);
	SET(rig.messages_at_records[index], GET(rig.messages));
	ADD(rig.taken[index], bytes);
	if (rig.endless[index])
		produce(index, bytes);
	return 0;
}

static int take_message(struct consumer *self, const struct lprof_side *message,
			struct error *error)
{
	(void)self;
	(void)message;
	(void)error;
	ADD(rig.messages, 1);
	return 0;
}

static int take_flush(struct consumer *self, uint64_t time, struct error *error)
{
	(void)self;
	(void)error;
	rig.flush_time = time;
	for (int index = 0; index < CPUS; index++)
		rig.taken_at_flush[index] = GET(rig.taken[index]);
	if (rig.in_flush)
		rig.in_flush();
	return 0;
}

static void rig_reset(void)
{
	static unsigned char data[RING_BYTES];
	static struct request request = { .mode = LPROF_MODE_STREAM };
	static uint32_t cpus[CPUS] = { 0, 1 };

	rig = (struct rig){
		.consumer = { take_message, take_records, take_flush },
		.recording = { .request = &request,
			       .cpus = { cpus, CPUS, CPUS },
			       .rings = { .nr_cpus = CPUS,
					  .ring = rig.ring,
					  .control = rig.control,
					  .tails = rig.tails } },
		.ring[LPROF_SIDE_RING] = { .data = (unsigned char *)rig.side,
					   .bytes = sizeof(rig.side) },
	};
	for (int index = 0; index < CPUS; index++)
		rig.ring[RING_OF_CPU(index)] = (struct ring){ .data = data, .bytes = RING_BYTES };
	assert_int_equal(sched_getaffinity(0, sizeof(rig.allowed), rig.allowed.sets), 0);
}

static void rig_start(void)
{
	rig_reset();
	if (CPU_COUNT_S(sizeof(rig.allowed), rig.allowed.sets) < CPUS)
		skip();
	assert_works(recording_become_reader(&rig.recording, true, &err));
}

static int rig_stop(void **state)
{
	(void)state;
	for (int index = 0; index < CPUS; index++)
		SET(rig.stuck[index], false);
	drainers_free(rig.recording.drainers);
	return sched_setaffinity(0, sizeof(rig.allowed), rig.allowed.sets);
}

static void send_message(void)
{
	size_t sent = rig.control[LPROF_SIDE_RING].head / sizeof(*rig.side);

	rig.side[sent] = (struct lprof_side){ .type = LPROF_SIDE_MARK, .bytes = sizeof(*rig.side) };
	ADD(rig.control[LPROF_SIDE_RING].head, sizeof(*rig.side));
}

static void stream(void)
{
	assert_works(recording_stream(&rig.recording, &rig.consumer, &err));
}

static void nap(void)
{
	usleep(100);
}

#define UNTIL(condition, meanwhile)                                                    \
	for (uint64_t end_ns = pace_now_ns() + PATIENCE_NS; !(condition); (meanwhile)) \
	assert_true(pace_now_ns() < end_ns)

/* Leaves that CPU's thread in the consumer, with a backlog. */
static void get_stuck(uint32_t index)
{
	SET(rig.stuck[index], true);
	produce(index, FILLING);
	UNTIL(GET(rig.arrived[index]), stream());
}

TEST(a_thread_that_is_stuck_holds_up_the_flush_but_no_other_ring)
{
	for (uint32_t stuck = 0; stuck < CPUS; stuck++) {
		rig_start();
		get_stuck(stuck);
		rings_set_goals(&rig.recording.rings);
		rig.recording.flush_time = 7;
		for (uint64_t times = 1; times <= 8; times++) {
			produce(!stuck, FILLING);
			UNTIL(GET(rig.taken[!stuck]) == times * FILLING, stream());
		}
		assert_int_equal(rig.flush_time, 0);

		SET(rig.stuck[stuck], false);
		UNTIL(rig.flush_time == 7, stream());
		assert_int_equal(rig.taken_at_flush[stuck], FILLING);
		rig_stop(NULL);
	}
	rig_reset();
}

TEST(a_thread_takes_later_records_by_itself_and_their_messages_first)
{
	rig_start();
	get_stuck(0);
	send_message();
	produce(0, FILLING);
	SET(rig.stuck[0], false);
	UNTIL(GET(rig.taken[0]) == 2 * FILLING, nap());
	assert_int_equal(GET(rig.messages_at_records[0]), 1);
}

static void fill_the_second_ring(void)
{
	produce(1, FILLING);
	SET(rig.stuck[0], false);
	UNTIL(GET(rig.taken[1]) == FILLING, nap());
}

TEST(a_ring_that_fills_during_a_flush_gets_its_thread)
{
	rig_start();
	rig.endless[0] = true;
	get_stuck(0);
	rig.in_flush = fill_the_second_ring;
	rig.recording.flush_time = 7;
	stream();
	assert_int_equal(rig.taken_at_flush[1], 0);
	assert_int_equal(GET(rig.taken[1]), FILLING);
}

TEST(a_drain_ends_even_an_endless_stream_and_takes_the_rest)
{
	rig_start();
	rig.endless[0] = true;
	get_stuck(0);
	produce(1, LPROF_BLOCK_BYTES);
	SET(rig.stuck[0], false);
	assert_works(recording_drain(&rig.recording, &rig.consumer, &err));
	assert_int_equal(rig.taken[0], rig.ring[RING_OF_CPU(0)].head);
	assert_int_equal(rig.taken[1], LPROF_BLOCK_BYTES);
}

TEST(the_only_thread_comes_back_from_an_endless_stream_to_flush)
{
	rig_reset();
	assert_works(recording_become_reader(&rig.recording, false, &err));
	rig.endless[0] = true;
	produce(0, FILLING);
	produce(1, LPROF_BLOCK_BYTES);
	rings_set_goals(&rig.recording.rings);
	rig.recording.flush_time = 7;
	UNTIL(rig.flush_time == 7, stream());
	assert_true(rig.taken_at_flush[0] >= FILLING);
	assert_int_equal(rig.taken_at_flush[1], LPROF_BLOCK_BYTES);
}

TEST(messages_are_taken_when_no_cpu_has_records)
{
	rig_start();
	send_message();
	stream();
	assert_int_equal(rig.messages, 1);
}

TEST(a_threads_failure_reaches_the_caller_once)
{
	struct error error;

	rig_start();
	rig.broken[1] = true;
	get_stuck(1);
	SET(rig.stuck[1], false);
	UNTIL(recording_stream(&rig.recording, &rig.consumer, &error), nap());
	assert_string_equal(error.text, "ring 1 is broken");
	assert_works(drainers_halt(rig.recording.drainers, &err));
}

/* Of a ring with @bytes to drain, whose drainer has been behind for @ms. */
static enum rings_urgency urgency(uint64_t bytes, uint64_t ms)
{
	rig_reset();
	produce(0, bytes);
	rings_load_heads(&rig.recording.rings);
	rig.ring[RING_OF_CPU(0)].caught_up_ns -= ms * NS_PER_SECOND / 1000;
	rings_load_heads(&rig.recording.rings);
	return rings_urgency(&rig.recording.rings, &(u32_vec){ (uint32_t[]){ 0, 1 }, 2, 2 });
}

TEST(a_ring_is_more_urgent_the_fuller_it_is_and_the_longer_it_has_waited)
{
	assert_int_equal(urgency(LPROF_BLOCK_BYTES, 1000), RINGS_LIGHT);
	assert_int_equal(urgency(RING_BYTES / 4, 0), RINGS_HEAVY);
	assert_int_equal(urgency(RING_BYTES / 4, 1000), RINGS_LAGGING);
	assert_int_equal(urgency(RING_BYTES / 2, 0), RINGS_FILLING);
	assert_int_equal(urgency(FILLING, 1000), RINGS_OUTRUNNING);
	assert_int_equal(urgency(RING_BYTES / 2 + LPROF_BLOCK_BYTES, 0), RINGS_OUTRUNNING);
}

#define STREAM_TEST(name) cmocka_unit_test_teardown(name, rig_stop)

int main(void)
{
	const struct CMUnitTest tests[] = {
		STREAM_TEST(a_thread_that_is_stuck_holds_up_the_flush_but_no_other_ring),
		STREAM_TEST(a_thread_takes_later_records_by_itself_and_their_messages_first),
		STREAM_TEST(a_ring_that_fills_during_a_flush_gets_its_thread),
		STREAM_TEST(a_drain_ends_even_an_endless_stream_and_takes_the_rest),
		STREAM_TEST(the_only_thread_comes_back_from_an_endless_stream_to_flush),
		STREAM_TEST(messages_are_taken_when_no_cpu_has_records),
		STREAM_TEST(a_threads_failure_reaches_the_caller_once),
		cmocka_unit_test(
			a_ring_is_more_urgent_the_fuller_it_is_and_the_longer_it_has_waited),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
