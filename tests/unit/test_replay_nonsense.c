// SPDX-License-Identifier: GPL-2.0-only
/* Records in any order still give a profile that adds up, and an observer calls that nest. */
#include "profile/observer.h"
#include "tests/unit/support/stage.h"

#define SEEDS 150

struct watcher {
	VEC(const struct profile_function *) open;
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
		struct stage *stage = (seed % 3 ? stage_new : stage_new_detailed)(NS_PER_SECOND, 1);
		int open = 0;
		struct profile_observer observer = { .context = &open,
						     .entered = entered,
						     .completed = completed,
						     .task_ended = task_ended };

		stage_babble(stage, seed);
		stage->options.selection = selections[seed % ARRAY_SIZE(selections)];
		stage_replay(stage);

		stage->options.observer = &observer;
		stage->options.sums = &sum;
		stage->options.sum_count = 1;
		stage_replay(stage);
		assert_int_equal(open, 0);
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
