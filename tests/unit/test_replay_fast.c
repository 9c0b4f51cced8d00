// SPDX-License-Identifier: GPL-2.0-only
/* The fast loop and the general code give the same profile, for each number of counters. */
#include "profile/observer.h"
#include "tests/unit/support/compare.h"
#include "tests/unit/support/world.h"

#define SEEDS 8

static int count_call(void *count, const struct observed_call *call __attribute__((unused)))
{
	++*(size_t *)count;
	return 0;
}

/* An observer of calls keeps the replay out of the fast loop. */
static void compare_loops(struct stage *stage)
{
	size_t calls = 0;
	const struct profile_observer observer = { .context = &calls, .completed = count_call };
	struct profile_options options = stage->options;
	struct trace *trace = stage_trace(stage);
	struct profile *slow;

	options.observer = &observer;
	assert_works(profile_build(&slow, &trace, 1, &options, &err));
	assert_true(calls > 0);
	assert_same_profile(stage_replay(stage), slow, COMPARE_ALL);
	profile_free(slow);
}

static struct stage *stage_for(uint32_t counters, unsigned int seed)
{
	/* A tick that is no whole number of nanoseconds brings in the rounding. */
	uint64_t hz = seed & 1 ? NS_PER_SECOND : 7 * NS_PER_SECOND / 10;
	struct stage *stage = (seed % 3 ? stage_new : stage_new_detailed)(hz, counters);

	if (seed & 2)
		stage->skipped_batches = 1U << LPROF_BATCH_REJECTED;
	/* The histograms hold the last counter. */
	if (counters && seed & 4)
		stage->options.metric = stage->info.counters[counters - 1];
	return stage;
}

static void compare_selections(struct stage *stage)
{
	static const char *const function = "a";
	static const uint32_t pid = 1, cpu = 0;
	static const struct profile_selection selections[] = {
		{ 0 },
		{ .pids = &pid, .pid_count = 1 },
		{ .cpus = &cpu, .cpu_count = 1 },
		{ .functions = &function, .function_count = 1, .focus = true },
		{ .from_ns = 1000, .until_ns = 90000 },
	};

	/* Constants that drift have an uncertainty, which is where the counts of hooks show. */
	stage_calibrate(stage, LPROF_PHASE_STOP, 2);
	for (size_t i = 0; i < ARRAY_SIZE(selections); i++) {
		stage->options.selection = selections[i];
		compare_loops(stage);
	}
	stage->options.selection = selections[0];
	stage->options.calibrate = false;
	compare_loops(stage);
	stage->options.calibrate = true;
	stage->options.metric = "latency";
	compare_loops(stage);
}

TEST(on_recordings_that_a_kernel_could_write)
{
	for (uint32_t counters = 0; counters <= LPROF_MAX_COUNTERS; counters++) {
		for (unsigned int seed = 0; seed < SEEDS; seed++) {
			struct world world = { .stage = stage_for(counters, seed),
					       .seed = counters * SEEDS + seed };

			world_simulate(&world, seed % 3, false);
			compare_selections(world.stage);
			world_release(&world);
		}
	}
}

TEST(on_nonsense)
{
	for (uint32_t counters = 0; counters <= LPROF_MAX_COUNTERS; counters++) {
		for (unsigned int seed = 0; seed < SEEDS; seed++) {
			struct stage *stage = stage_for(counters, seed);

			stage_babble(stage, counters * SEEDS + seed);
			compare_selections(stage);
			stage_free(stage);
		}
	}
}

int main(void)
{
	static const struct CMUnitTest tests[] = {
		cmocka_unit_test(on_recordings_that_a_kernel_could_write),
		cmocka_unit_test(on_nonsense),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
