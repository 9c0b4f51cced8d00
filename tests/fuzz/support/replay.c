// SPDX-License-Identifier: GPL-2.0-only
/* Replays whatever trace a fuzzer has got past the reader. */
#include "profile/observer.h"
#include "tests/fuzz/support/fuzz.h"

static int ignore_call(void *context, const struct observed_call *call)
{
	struct value_text text;

	(void)context;
	fuzz_require(call->function->name);
	if (!call->values)
		return 0;
	values_result(call->values, &text);
	for (uint32_t index = 0; values_argument(call->values, index, &text);)
		index++;
	return 0;
}

static int ignore_span(void *context, const struct observed_span *span)
{
	(void)context;
	(void)span;
	return 0;
}

static int ignore_handoff(void *context, const struct observed_handoff *handoff)
{
	(void)context;
	(void)handoff;
	return 0;
}

static int ignore_wait(void *context, const struct observed_wait *wait)
{
	(void)context;
	(void)wait;
	return 0;
}

static void replay_with(struct trace *trace, const struct profile_options *options)
{
	struct profile *profile;
	struct error err = { 0 };

	if (profile_build(&profile, &trace, 1, options, &err))
		fuzz_check_error(&err);
	else
		profile_free(profile);
}

void fuzz_replay(struct trace *trace)
{
	static const struct profile_observer observer = { .entered = ignore_call,
							  .completed = ignore_call };
	static const struct profile_observer waits = {
		.paths = true, .span = ignore_span, .handoff = ignore_handoff, .waited = ignore_wait
	};
	static const char *const function = "vfs_read";

	replay_with(trace, &(struct profile_options){ 0 });
	replay_with(trace, &(struct profile_options){
				   .calibrate = true,
				   .overhead_given = trace->info.flags & TRACE_IMPORTED,
				   .inner_ns = 10,
				   .outer_ns = 20,
				   .observer = &observer,
			   });
	if (trace->info.flags & TRACE_WAKEUPS)
		replay_with(trace,
			    &(struct profile_options){ .metric = "latency", .observer = &waits });
	if (trace->info.flags & TRACE_USER_STACKS)
		replay_with(trace, &(struct profile_options){
					   .selection = { .span_begin = "contention_begin",
							  .span_end = "contention_begin" },
					   .samples = true,
					   .observer = &waits,
				   });
	if (trace->info.flags & TRACE_RETVALS)
		replay_with(trace, &(struct profile_options){
					   .selection = { .functions = &function,
							  .function_count = 1,
							  .failed = true },
					   .groups = PROFILE_GROUPS_CALLS,
					   .by = { .name = "count" },
				   });
	trace_close(trace);
}
