// SPDX-License-Identifier: GPL-2.0-only
/* A recording that is replayed as it arrives, in intervals, adds up to what its file gives. */
#include "profile/caveats.h"
#include "profile/histogram.h"
#include "tests/unit/support/compare.h"
#include "tests/unit/support/playback.h"
#include "tests/unit/support/world.h"

#define SEEDS 24
/* At this rate a world lasts for many times the skew that the replay allows for. */
#define SLOW_HZ (NS_PER_SECOND / 100)

/* AddressSanitizer's. */
size_t __sanitizer_get_current_allocated_bytes(void); /* NOLINT(bugprone-reserved-identifier) */

struct intervals {
	struct tally *merged;
	uint64_t calls;
	int64_t total, raw_total, duration_ns;
};

static void intervals_take(struct intervals *intervals, struct playback *playback)
{
	struct tally *tally = playback_take(playback);
	struct profile *profile = playback_profile(playback, tally);

	for (size_t i = 0; i < profile->function_count; i++)
		intervals->calls += profile->functions[i]->stats.calls;
	intervals->total += profile->root->stats.cost[NS].total;
	intervals->raw_total += profile->root->stats.cost[NS].raw_total;
	intervals->duration_ns += profile->sources->duration_ns;
	profile_free(profile);
	if (!intervals->merged) {
		intervals->merged = tally;
		return;
	}
	assert_works(tally_merge(intervals->merged, tally, &err));
	tally_free(tally);
}

/* Flushes at random times, and if it @takes, takes a tally after some of the flushes. */
static void compare_with_file(struct stage *stage, unsigned int seed, bool takes,
			      unsigned int parts)
{
	const struct profile *whole = stage_replay(stage);
	struct intervals intervals = { 0 };
	struct playback playback;
	struct profile *merged;
	uint64_t length;

	playback_init(&playback, stage, seed);
	length = playback.last - playback.first;
	for (uint64_t time = playback.first; time < playback.last;
	     time += rand_r(&seed) % (length / 30)) {
		playback_until(&playback, time);
		if (takes && rand_r(&seed) % 2)
			intervals_take(&intervals, &playback);
	}
	playback_finish(&playback);
	intervals_take(&intervals, &playback);

	merged = playback_profile(&playback, intervals.merged);
	assert_same_profile(whole, merged, parts);
	for (size_t i = 0; i < whole->function_count; i++)
		intervals.calls -= whole->functions[i]->stats.calls;
	assert_int_equal(intervals.calls, 0);
	assert_int_equal(intervals.total, whole->root->stats.cost[NS].total);
	assert_int_equal(intervals.raw_total, whole->root->stats.cost[NS].raw_total);
	assert_int_equal(intervals.duration_ns, whole->sources->duration_ns);
	profile_free(merged);
	tally_free(intervals.merged);
	playback_release(&playback);
}

static void compare_worlds(bool gaps, bool skewed, bool takes, unsigned int parts)
{
	static const char *const sum = "kmalloc.bytes_alloc";
	static const uint32_t pid = 2;

	for (unsigned int seed = 0; seed < SEEDS; seed++) {
		struct stage *stage = stage_new(skewed ? NS_PER_SECOND : SLOW_HZ, seed % 3);
		struct world world = { .stage = stage, .seed = seed };

		world_simulate(&world, gaps, skewed);
		if (seed % 4 == 1 && !gaps) {
			stage->options.sums = &sum;
			stage->options.sum_count = 1;
		} else if (seed % 4 == 2) {
			stage->options.selection =
				(struct profile_selection){ .pids = &pid, .pid_count = 1 };
		}
		compare_with_file(stage, seed, takes, parts);
		world_release(&world);
	}
}

TEST(intervals_add_up_to_the_whole_profile)
{
	compare_worlds(false, false, true, COMPARE_ALL);
}

TEST(they_do_when_clocks_disagree)
{
	compare_worlds(false, true, true, COMPARE_ALL);
}

TEST(slices_do_not_matter_when_records_are_lost)
{
	compare_worlds(true, false, false, COMPARE_ALL);
}

/* A call whose entry was lost cannot take over the callees that an earlier interval has shown. */
TEST(after_a_loss_all_but_the_paths_add_up)
{
	compare_worlds(true, false, true, COMPARE_ALL & ~COMPARE_PATHS);
}

STAGE_TEST(names_locks_samples_and_marks_add_up)
{
	stage_calibrate(stage, LPROF_PHASE_START, 1);
	stage_play(stage, "start:1 name:sh cpu:3 start:0 preempt cpu:4 start:0 cpu:0");
	for (int i = 0; i < 60; i++) {
		stage_play(stage, ">f 500 lock:m%d 90000 locked:m%d sample:g mark:m%d fork:7 <f",
			   i % 7, i % 7, i);
		stage_play(stage, "sleep run:7 >h 40 name:n%d 70000 >k sample:user die run:1", i);
	}
	compare_with_file(stage, 1, true, COMPARE_ALL);
	assert_int_equal(stage->profile->task_count, 60 + 3);
	assert_int_equal(stage->profile->lock_count, 7);
}

TEST(user_stacks_and_values_add_up)
{
	struct stage *stage = stage_new_detailed(NS_PER_SECOND, 1);

	stage_calibrate(stage, LPROF_PHASE_START, 1);
	stage_play(stage, "start:1 name:sh cpu:3 start:0 cpu:4 start:0 cpu:0");
	for (int i = 0; i < 60; i++)
		stage_play(stage, "user:%d >f arguments:f 500 >g 90000 tick returns:-2 <g <f 700",
			   i % 4);
	compare_with_file(stage, 1, true, COMPARE_ALL);
	assert_path(stage, "u1/u2/f/g", 15, 0, 15 * 90000, 15 * 90000);
	assert_path(stage, "u1", 0, 0, 0, 45 * 90500);
	stage_free(stage);
}

/* The fast loop has learnt the old function's site by the time that the module comes. */
STAGE_TEST(a_module_can_be_loaded_over_a_site)
{
	const uint64_t address = SCRATCH_TEXT_BASE + 0x8000;

	assert_works(trace_write_function(stage->writer, 0, address, 64, "old", "one", &err));
	stage_play(stage, "start:1 >f");
	for (int i = 0; i < 1000; i++) {
		if (i == 600)
			assert_works(trace_write_function(stage->writer, stage->cpu->now, address,
							  64, "new", "two", &err));
		stage_play(stage, "10 >x@0x8000 1000 <x@0x8000 500");
	}
	compare_with_file(stage, 1, false, COMPARE_ALL);
	assert_path(stage, "f/new", 400, 0, 400000, 400000);
}

/* Plays up to @time after the stage's start, and makes that interval the stage's profile. */
static void show_interval(struct stage *stage, struct playback *playback, uint64_t time)
{
	struct tally *tally;

	playback_until(playback, STAGE_START + time);
	tally = playback_take(playback);
	profile_free(stage->profile);
	stage->profile = playback_profile(playback, tally);
	tally_free(tally);
}

static void playback_end(struct stage *stage, struct playback *playback)
{
	profile_free(stage->profile);
	stage->profile = NULL;
	playback_release(playback);
}

STAGE_TEST(a_long_call_is_counted_where_it_returns)
{
	struct playback playback;

	stage_play(stage, "start:1 >f 10 >g 100 <g >g 7 tick at:9000 tick 3 <g <f stop");
	playback_init(&playback, stage, 1);
	show_interval(stage, &playback, 5000);
	assert_path(stage, "f", 0, 0, 10, 117);
	assert_path(stage, "f/g", 1, 0, 107, 107);
	assert_float_equal(stage_function(stage, "g")->mean[NS], 100, 0);
	assert_int_equal(stage->profile->sources->duration_ns, 5000);

	/* Before the second tick lie the start, the first tick and 117 ns of work. */
	show_interval(stage, &playback, 10000);
	assert_path(stage, "f/g", 1, 0, 9000 - 140 - 117 + 3, 9000 - 140 - 117 + 3);
	assert_float_equal(stage_function(stage, "g")->mean[NS], 9000 - 140 - 110 + 3, 0);
	assert_int_equal(stage_function(stage, "g")->histogram->max, 9000 - 140 - 110 + 3);
	playback_end(stage, &playback);
}

/* CPU 0 writes nothing after task 1 has left it, as when a filter hooks little. */
STAGE_TEST(a_quiet_cpu_holds_nothing_up)
{
	struct playback playback;

	stage_play(stage, "start:1 >f 10 sleep cpu:3 start:0 at:5000000 preempt run:1 5 <f");
	playback_init(&playback, stage, 1);
	show_interval(stage, &playback, 5001000);
	assert_path(stage, "f", 1, 0, 15, 15);
	assert_int_equal(stage->profile->quality.malformed + stage->profile->quality.task_gaps, 0);
	playback_end(stage, &playback);
}

STAGE_TEST(prices_follow_the_hooks_cost)
{
	struct playback playback;

	stage_calibrate(stage, LPROF_PHASE_START, 1);
	stage_play(stage, "start:1 >f 10 <f");
	for (int i = 1; i <= 6; i++) {
		stage_play(stage, "at:%d00000 cpu:3 at:%d00000 cpu:4 at:%d00000 cpu:0", i, i, i);
		stage_calibrate(stage, LPROF_PHASE_PERIODIC, 2);
	}
	stage_play(stage, "at:900000 tick >f 10 <f");
	playback_init(&playback, stage, 1);
	show_interval(stage, &playback, 50000);
	assert_path(stage, "f", 1, 0, 10, 10);
	show_interval(stage, &playback, 1000000);
	assert_path(stage, "f", 1, 0, 10, 10);
	assert_int_equal(stage_path(stage, "f")->cost[NS].raw_self, 10 + 2 * 190);
	playback_end(stage, &playback);
}

static void add_line(void *text, enum caveat_level level __attribute__((unused)), const char *line)
{
	text_append(text, 1024, "%s\n", line);
}

STAGE_TEST(each_interval_has_its_own_losses)
{
	struct trace_cpu_summary cpus[STAGE_CPUS] = { 0 };
	const struct trace_summary summary = { .cpus = cpus };
	struct playback playback;

	stage_play(stage, "start:1 >f <f");
	playback_init(&playback, stage, 1);
	playback_until(&playback, STAGE_START + 1000);
	for (uint64_t more = 5; more <= 6; more++) {
		char text[1024] = "", expected[64] = "";
		struct profile *profile;
		struct tally *tally;
		struct error err;

		cpus[1].lost += more;
		cpus[2].skipped += more;
		tally = live_take(playback.live, &summary, &err);
		profile = playback_profile(&playback, tally);
		assert_int_equal(profile->quality.lost_records, more);
		caveats_visit(profile, CAVEAT_LOSS, add_line, text);
		TEXT_ADD(expected, "stage: %d calls and samples were skipped", (int)more);
		assert_contains(text, expected);
		profile_free(profile);
		tally_free(tally);
	}
	playback_release(&playback);
}

STAGE_TEST(memory_is_flat_while_tasks_come_and_go)
{
	const int tasks = 12000, intervals = 40;
	struct playback playback;
	size_t settled = 0;

	stage_calibrate(stage, LPROF_PHASE_START, 1);
	stage_play(stage, "start:1");
	for (int i = 0; i < tasks; i++) {
		stage_play(stage, "fork:%d sleep run:%d name:n%d mark:m", i + 2, i + 2, i);
		stage_play(stage, ">f%d >f%d >f%d 50 lock:u@%d locked:u@%d die run:1", i % 23,
			   i % 29, i % 31, 8 * i, 8 * i);
		if (i % 100 == 0) {
			stage->cpus[1].now = stage->cpus[2].now = stage->cpu->now;
			stage_calibrate(stage, LPROF_PHASE_PERIODIC, 1);
		}
	}
	playback_init(&playback, stage, 1);
	for (int i = 1; i < intervals; i++) {
		playback_until(&playback,
			       playback.first + (playback.last - playback.first) * i / intervals);
		tally_free(playback_take(&playback));
		if (i == intervals / 4)
			settled = __sanitizer_get_current_allocated_bytes();
	}
	/* Keeping just the dead tasks' names would take 700,000 bytes. */
	assert_in_range(__sanitizer_get_current_allocated_bytes(), 0, settled + 50000);
	playback_release(&playback);
}

int main(void)
{
	static const struct CMUnitTest tests[] = {
		cmocka_unit_test(intervals_add_up_to_the_whole_profile),
		cmocka_unit_test(they_do_when_clocks_disagree),
		cmocka_unit_test(slices_do_not_matter_when_records_are_lost),
		cmocka_unit_test(after_a_loss_all_but_the_paths_add_up),
		stage_test(names_locks_samples_and_marks_add_up),
		cmocka_unit_test(user_stacks_and_values_add_up),
		stage_test(a_module_can_be_loaded_over_a_site),
		stage_test(a_long_call_is_counted_where_it_returns),
		stage_test(a_quiet_cpu_holds_nothing_up),
		stage_test(prices_follow_the_hooks_cost),
		stage_test(each_interval_has_its_own_losses),
		stage_test(memory_is_flat_while_tasks_come_and_go),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
