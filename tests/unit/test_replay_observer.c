// SPDX-License-Identifier: GPL-2.0-only
/* What an observer is told, and in which order. */
#include <inttypes.h>
#include <stdio.h>

#include "profile/observer.h"
#include "tests/unit/support/stage.h"

struct diary {
	char text[1024];
	int left; /* callbacks before it asks to stop */
	int tasks_ended;
};

static PRINTF_LIKE(2, 3) int diary_add(struct diary *diary, const char *format, ...)
{
	size_t used = strlen(diary->text);
	va_list args;

	va_start(args, format);
	vsnprintf(diary->text + used, sizeof(diary->text) - used, format, args);
	va_end(args);
	return --diary->left ? 0 : 42;
}

static int entered(void *diary, const struct observed_call *call)
{
	return diary_add(diary, "%" PRIu32 ">%s ", call->depth, call->function->name);
}

static int completed(void *diary, const struct observed_call *call)
{
	return diary_add(diary, "%" PRIu32 "<%s%s%s=%" PRId64 "/%" PRId64 " ", call->depth,
			 call->function->name, call->announced ? "" : "!",
			 call->complete ? "" : "?", call->cost[NS].self, call->cost[NS].total);
}

static int event(void *diary, const struct observed_event *seen)
{
	char text[EVENT_TEXT_BYTES];

	return diary_add(diary, "%s(%s) ", seen->name, event_describe(seen->hit, text));
}

static int switched(void *diary, const struct observed_switch *change)
{
	return diary_add(diary, "out:%" PRIu32 " ", change->at.task->pid);
}

static int mark(void *diary, const struct profile_mark *seen)
{
	return diary_add(diary, "'%s' ", seen->text);
}

static void task_ended(void *diary, struct observed_task *task)
{
	((struct diary *)diary)->tasks_ended += task->pid;
}

static int observe(struct stage *stage, struct diary *diary)
{
	struct profile_observer observer = {
		.context = diary,
		.entered = entered,
		.completed = completed,
		.event = event,
		.switched = switched,
		.mark = mark,
		.task_ended = task_ended,
	};
	struct profile_options options = stage->options;
	struct trace *trace = stage_trace(stage);
	struct error err;

	options.observer = &observer;
	return profile_build(&stage->profile, &trace, 1, &options, &err);
}

STAGE_TEST(calls_nest_and_carry_their_values)
{
	struct diary diary = { 0 };

	stage_calibrate(stage, LPROF_PHASE_START, 1);
	stage_play(stage, "start:1 depth:1 >g 2 <g 3 <stale >f 10 mark:here >g 5 alloc:64 <g");
	stage_play(stage, ">x@lprof nmi >n 7 <n task <x@lprof sleep run:2 >h 1 sleep run:1 <f");
	assert_int_equal(observe(stage, &diary), 0);
	assert_string_equal(
		diary.text,
		"0>g 0<g=2/2 0<stale!?=3/5 0>f 'here' 1>g "
		"kmem:kmalloc(bytes_alloc=64 flags=0) 1<g=5/5 "
		"1>[nmi] 2>n 2<n=7/7 1<[nmi]=0/7 out:1 0>h out:2 0<f=10/15 out:1 0<h?=1/1 ");
	assert_int_equal(diary.tasks_ended, 1 + 2);
}

STAGE_TEST(a_call_that_the_range_cuts_is_still_completed)
{
	struct diary diary = { 0 };

	stage_play(stage, "start:1 >a at:200 >b at:400 >c <c <b <a");
	stage->options.selection = (struct profile_selection){ .from_ns = 100, .until_ns = 300 };
	assert_int_equal(observe(stage, &diary), 0);
	assert_string_equal(diary.text, "1>b 1<b?=100/100 0<a!?=100/200 out:1 ");
}

STAGE_TEST(an_observer_can_stop_the_replay)
{
	struct diary diary = { .left = 3 };

	stage_play(stage, "start:1 >f sleep run:2 >g >h <h <g sleep run:4");
	assert_int_equal(observe(stage, &diary), 42);
	assert_string_equal(diary.text, "0>f out:1 0>g ");
	assert_int_equal(diary.tasks_ended, 1 + 2);
}

int main(void)
{
	static const struct CMUnitTest tests[] = {
		stage_test(calls_nest_and_carry_their_values),
		stage_test(a_call_that_the_range_cuts_is_still_completed),
		stage_test(an_observer_can_stop_the_replay),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
