// SPDX-License-Identifier: GPL-2.0-only
/* Records in any order still give a profile that adds up, and an observer calls that nest. */
#include "profile/observer.h"
#include "tests/unit/support/stage.h"

#define SEEDS 150
#define WORDS 800

struct watcher {
	VEC(const struct profile_function *) open;
};

static const char *const functions[] = {
	"a", "a", "b", "c@mod", "x@lprof", "irq_enter_rcu", "irq_exit_rcu", "do_idle", "u@0x40",
};

static const char *const words[] = {
	"cpu:0",   "cpu:3",    "cpu:4",	      "task",	   "task",     "task",	    "soft",
	"hard",	   "nmi",      "hard+soft",   "run:0",	   "run:1",    "run:101",   "start:2",
	"pid:100", "exec:101", "sleep",	      "preempt",   "die",      "stop",	    "tick",
	"drop",	   "resume",   "resume",      "resume",	   "depth:0",  "depth:9",   "reject:2",
	"role:0",  "role:2",   "counter:0",   "counter:1", "name:x",   "name:y",    "fork:1",
	"alloc:5", "lock:a",   "elsewhere:1", "locked:a",  "sample:b", "mark:here", "30000",
};

static int entered(void *context, const struct observed_call *call)
{
	struct watcher *watcher = call->at.task->data ?: calloc(1, sizeof(*watcher));

	call->at.task->data = watcher;
	assert_true(watcher && vec_add(&watcher->open, call->function));
	++*(int *)context;
	return 0;
}

static int completed(void *context, const struct observed_call *call)
{
	struct watcher *watcher = call->at.task->data;

	if (!call->announced)
		return 0;
	assert_true(watcher && watcher->open.len);
	assert_ptr_equal(watcher->open.data[--watcher->open.len], call->function);
	--*(int *)context;
	return 0;
}

static void task_ended(void *context __attribute__((unused)), struct observed_task *task)
{
	struct watcher *watcher = task->data;

	if (watcher)
		vec_free(&watcher->open);
	free(watcher);
}

static void babble(struct stage *stage, unsigned int seed)
{
	stage_calibrate(stage, LPROF_PHASE_START, 1);
	stage_play(stage, "start:1 name:x alloc:1 >a 2000");
	for (int i = 0; i < WORDS; i++) {
		const char *function = functions[rand_r(&seed) % ARRAY_SIZE(functions)];
		int choice = rand_r(&seed) % 8;

		if (choice < 5)
			stage_play(stage, "%d %c%s", choice * 7, choice < 3 ? '>' : '<', function);
		else
			stage_play(stage, "%s", words[rand_r(&seed) % ARRAY_SIZE(words)]);
		if (rand_r(&seed) % 500 == 0)
			stage->cpu->now -= 5000;
	}
}

TEST(nonsense_adds_up)
{
	static const char *const comm = "x", *const function = "a",
				 *const sum = "kmalloc.bytes_alloc";
	static const struct profile_selection selections[] = {
		{ 0 },
		{ .comms = &comm, .comm_count = 1 },
		{ .functions = &function, .function_count = 1, .focus = true },
		{ .from_ns = 1000, .until_ns = 90000 },
	};

	for (unsigned int seed = 0; seed < SEEDS; seed++) {
		struct stage *stage = stage_new(NS_PER_SECOND);
		int open = 0;
		struct profile_observer observer = { .context = &open,
						     .entered = entered,
						     .completed = completed,
						     .task_ended = task_ended };
		struct profile_stats fast;
		int64_t total;

		babble(stage, seed);
		stage->options.selection = selections[seed % ARRAY_SIZE(selections)];
		stage_replay(stage);
		fast = stage_function(stage, "a")->stats;
		total = fast.cost[NS].total;

		stage->options.observer = &observer;
		stage->options.sums = &sum;
		stage->options.sum_count = 1;
		stage_replay(stage);
		assert_int_equal(open, 0);
		assert_int_equal(stage_function(stage, "a")->stats.calls, fast.calls);
		assert_int_equal(stage_function(stage, "a")->stats.wall_ns, fast.wall_ns);
		assert_int_equal(stage_function(stage, "a")->stats.cost[NS].total, total);
		stage_free(stage);
	}
}

int main(void)
{
	static const struct CMUnitTest tests[] = {
		cmocka_unit_test(nonsense_adds_up),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
