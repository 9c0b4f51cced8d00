// SPDX-License-Identifier: GPL-2.0-only
/* What must hold of waits and critical paths in any recording, however little sense it makes. */
#include "tests/unit/support/world.h"
#include "view/capture.h"
#include "view/waits/critical.h"

#define SEEDS 40

/* Latency has a column of its own, and the off-CPU times are summed apart from it. */
TEST(latency_is_time_on_and_off_the_cpu)
{
	for (unsigned int seed = 0; seed < SEEDS / 4; seed++) {
		struct world world = { .stage = stage_new_waking(NS_PER_SECOND), .seed = seed };
		const struct profile *profile;

		world_simulate(&world, seed & 1, false);
		world.stage->options.metric = "latency";
		profile = stage_replay(world.stage);
		assert_true(off_cpu_total(&profile->root->stats.off) > 0);
		for (size_t i = 0; i < profile->node_count; i++) {
			const struct profile_stats *stats = &profile->nodes[i].stats;

			assert_int_equal(stats->cost[profile->metric].raw_total,
					 stats->cost[NS].raw_total + off_cpu_total(&stats->off));
		}
		world_release(&world);
	}
}

/* A waker reads the clock first, and may then be held up until the task has run and slept again. */
TEST(a_wake_up_outlasts_the_next_sleeps)
{
	struct stage *stage = stage_new_waking(NS_PER_SECOND);

	stage_play(stage, "start:1 >f at:1000 sleep run:0 cpu:3 start:2 at:4000 wake:1");
	stage_play(stage, "cpu:0 at:5000 preempt at:9000 run:1 sleep run:0 cpu:3 at:8000 wake:1");
	stage_play(stage, "cpu:0 at:12000 preempt run:1 <f stop cpu:3 at:13000 stop");
	assert_int_equal(stage_replay(stage)->quality.unknown_wakers, 0);
	assert_in_range(off_cpu_blocked(&stage_path(stage, "f")->off), 2900, 3000);
	stage_free(stage);
}

/* Task 5 holds up its CPU's replay, while the other CPU is searched for an earlier stint of it. */
static void expect_wake_ups_behind_a_new_task(const char *opening)
{
	struct stage *stage = stage_new_waking(NS_PER_SECOND);

	stage_play(stage, "cpu:3 start:2 cpu:0 %s elsewhere:5 at:2000 preempt run:5", opening);
	stage_play(stage, "at:3000 wake:1 at:4000 sleep run:1 >g");
	for (int time = 10000; time <= 100000; time += 10000)
		stage_play(stage, "at:%d sleep run:0 cpu:3 at:%d wake:1 cpu:0 at:%d preempt run:1",
			   time, time + 3000, time + 5000);
	stage_play(stage, "<g stop cpu:3 at:110000 stop");
	assert_int_equal(stage_replay(stage)->quality.unknown_wakers, 0);
	assert_in_range(off_cpu_blocked(&stage_function(stage, "g")->stats.off), 29000, 30000);
	stage_free(stage);
}

TEST(wake_ups_do_not_overtake_the_stints_before_them)
{
	expect_wake_ups_behind_a_new_task("start:1 at:1000 sleep run:0");
	expect_wake_ups_behind_a_new_task("start:0 elsewhere:1");
}

static int note_handoff_cpu(void *cpus, const struct observed_handoff *handoff)
{
	assert_true(vec_add((u32_vec *)cpus, handoff->at.cpu));
	return 0;
}

/* Critical paths pair the two steps in the order in which they come. */
static void expect_order_behind_a_new_task(enum lprof_note_type first, enum lprof_note_type second)
{
	struct stage *stage = stage_new_waking(NS_PER_SECOND);
	u32_vec cpus = { 0 };
	const struct profile_observer observer = { .context = &cpus, .handoff = note_handoff_cpu };

	stage_play(stage, "start:1 elsewhere:5 at:2000 preempt run:5 at:3000 handoff:%d stop",
		   first);
	stage_play(stage, "cpu:3 start:2 at:9000 handoff:%d stop", second);
	stage->options.observer = &observer;
	stage_replay(stage);
	assert_int_equal(cpus.len, 2);
	assert_int_equal(cpus.data[0], 0);
	assert_int_equal(cpus.data[1], 3);
	vec_free(&cpus);
	stage_free(stage);
}

TEST(work_items_and_requests_come_in_the_order_of_time)
{
	expect_order_behind_a_new_task(LPROF_NOTE_WORK_QUEUE, LPROF_NOTE_WORK_START);
	expect_order_behind_a_new_task(LPROF_NOTE_WORK_START, LPROF_NOTE_WORK_QUEUE);
	expect_order_behind_a_new_task(LPROF_NOTE_REQUEST_ISSUE, LPROF_NOTE_REQUEST_DONE);
	expect_order_behind_a_new_task(LPROF_NOTE_REQUEST_DONE, LPROF_NOTE_REQUEST_ISSUE);
}

/* With few functions hooked, a task may run for long before its first note. */
TEST(a_wake_up_that_raced_with_the_switch_outlasts_the_next)
{
	struct stage *stage = stage_new_waking(NS_PER_SECOND);

	stage_play(stage, "start:1 >f at:1000 sleep run:0 at:5000 preempt at:9000 run:1 <f stop");
	stage_play(stage, "cpu:3 start:2 at:900 early:1 at:7000 early:1 at:9000 stop");
	assert_int_equal(stage_replay(stage)->quality.unknown_wakers, 0);
	assert_true(stage_path(stage, "f")->off.runnable_ns >= 4000);
	assert_int_equal(off_cpu_blocked(&stage_path(stage, "f")->off), 0);
	stage_free(stage);
}

/* The outermost complete calls of one function, as an observer of every call finds them. */
struct outermost {
	uint64_t count;
	int64_t latency_ns;
};

static int outermost_entered(void *context, const struct observed_call *call)
{
	unsigned int *open = call->at.task->data ?: calloc(1, sizeof(*open));

	(void)context;
	call->at.task->data = open;
	*open += call->function->selected;
	return 0;
}

static int outermost_completed(void *context, const struct observed_call *call)
{
	unsigned int *open = call->at.task->data;
	struct outermost *sum = context;

	if (!call->announced || !call->function->selected || --*open ||
	    !(call->complete || call->off.open_ns))
		return 0;
	sum->count++;
	sum->latency_ns += call->cost[NS].total + off_cpu_total(&call->off) - call->off.reader_ns;
	return 0;
}

static void outermost_task_ended(void *context, struct observed_task *task)
{
	(void)context;
	free(task->data);
}

/* Returns how many pieces there were. */
static size_t check_critical_path(struct captures *captures, const struct capture *capture)
{
	int64_t now = capture->start_ns, end = now + MAX(capture->wall_ns, 0);
	piece_vec pieces = { 0 };
	size_t count;

	assert_true(
		critical_path_find(&pieces, &captures->activity, 0, capture->task.id, now, end));
	vec_for_each(piece, &pieces) {
		assert_int_equal(piece->start_ns, now);
		assert_true(piece->ns > 0);
		now += piece->opened ? 0 : piece->ns;
	}
	assert_int_equal(now, end);
	count = pieces.len;
	vec_free(&pieces);
	return count;
}

static size_t check_slowest(struct stage *stage)
{
	static const char *const function = "a";
	struct trace *trace = stage_trace(stage);
	struct view_job job = { .traces = &trace, .trace_count = 1, .replay = stage->options };
	struct outermost all = { 0 };
	const struct profile_observer observer = { .context = &all,
						   .entered = outermost_entered,
						   .completed = outermost_completed,
						   .task_ended = outermost_task_ended };
	struct captures captures;
	double latency_ns = 0;
	size_t pieces = 0;

	job.replay.selection =
		(struct profile_selection){ .functions = &function, .function_count = 1 };
	job.replay.observer = &observer;
	assert_works(profile_build(&job.profile, &trace, 1, &job.replay, &err));
	assert_works(captures_collect(&captures, &job, &err));
	vec_for_each(capture, &captures.kept) {
		latency_ns += capture->key;
		assert_int_equal(capture->steps.data->wall_ns, capture->wall_ns);
		if (capture->waited)
			pieces += check_critical_path(&captures, capture);
	}
	assert_int_equal(captures.kept.len, all.count);
	assert_int_equal((int64_t)latency_ns, all.latency_ns);
	captures_free(&captures);
	view_job_release(&job);
	return pieces;
}

TEST(the_fast_loop_finds_the_calls_that_the_general_code_does)
{
	for (unsigned int seed = 0; seed < SEEDS / 4; seed++) {
		struct world world = { .stage = stage_new_waking(NS_PER_SECOND), .seed = seed };

		world_simulate(&world, seed & 1, seed & 2);
		assert_true(check_slowest(world.stage) > 0);
		world_release(&world);
	}
}

TEST(critical_paths_cover_their_calls_in_nonsense_too)
{
	size_t pieces = 0;

	for (unsigned int seed = 0; seed < SEEDS; seed++) {
		struct stage *stage = stage_new_waking(NS_PER_SECOND);

		stage_babble(stage, seed);
		pieces += check_slowest(stage);
		stage_free(stage);
	}
	assert_true(pieces > SEEDS);
}

int main(void)
{
	static const struct CMUnitTest tests[] = {
		cmocka_unit_test(latency_is_time_on_and_off_the_cpu),
		cmocka_unit_test(a_wake_up_outlasts_the_next_sleeps),
		cmocka_unit_test(wake_ups_do_not_overtake_the_stints_before_them),
		cmocka_unit_test(work_items_and_requests_come_in_the_order_of_time),
		cmocka_unit_test(a_wake_up_that_raced_with_the_switch_outlasts_the_next),
		cmocka_unit_test(the_fast_loop_finds_the_calls_that_the_general_code_does),
		cmocka_unit_test(critical_paths_cover_their_calls_in_nonsense_too),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
