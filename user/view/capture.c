// SPDX-License-Identifier: GPL-2.0-only
/*
 * Records the steps of the calls that captures_choose() has found, and what other tasks did
 * meanwhile. Each replay looks at so few calls that it stays in its fast loop.
 */
#include "view/capture.h"

#include <string.h>

#include "base/text.h"
#include "trace/reader.h"
#include "view/capture_choice.h"
#include "view/value_columns.h"
#include "view/waits/naming.h"

/* A waker's calls are kept if they last this share of the shortest slow call, and this long. */
#define LONG_CALL_SHARE 200
#define LEAST_LONG_CALL_NS 5000

/* Whether a step that starts now is to be kept. */
static bool capture_has_room(const struct captures *captures, struct capture *capture)
{
	unsigned int depth = captures->job->options.depth;

	if (!capture->steps.len)
		return true;
	if (depth && capture->steps.data[capture->innermost].depth + capture->unkept + 1 >= depth)
		return false;
	if (capture->steps.len < CAPTURE_MOST_STEPS)
		return true;
	capture->dropped++;
	return false;
}

static struct step *capture_add(struct captures *captures, struct capture *capture,
				enum step_kind kind, const struct observed_place *at)
{
	struct step step = { .kind = kind, .cpu = at->cpu, .start_ns = at->time_ns };

	if (capture->steps.len) {
		step.parent = capture->innermost;
		step.depth = capture->steps.data[step.parent].depth + 1;
	}
	if (!vec_extend(&capture->costs, captures->job->profile->metric_count) ||
	    !vec_add(&capture->steps, step))
		return NULL;
	return vec_last(&capture->steps);
}

/* While a chosen call is open, its task's data is the capture. */
static int capture_entered(void *context, const struct observed_call *call)
{
	bool interrupt = call->function->kind == PROFILE_FUNCTION_ROOT;
	struct capture *capture = call->at.task->data;
	struct captures *captures = context;
	struct step *step;

	if (!capture) {
		const union map_value *index = map_find(&captures->numbers, captures->entered++);

		if (!index)
			return 0;
		capture = call->at.task->data = &captures->kept.data[index->number];
		capture->user_stack = call->user_stack;
		*call->expand = true;
	}
	if (!capture_has_room(captures, capture)) {
		capture->unkept++;
		return 0;
	}
	step = capture_add(captures, capture, interrupt ? STEP_INTERRUPT : STEP_CALL, &call->at);
	if (!step)
		return VIEW_NO_MEMORY;
	step->function = call->function;
	capture->innermost = capture->steps.len - 1;
	return 0;
}

static bool capture_values(struct capture *capture, struct step *step,
			   const struct call_values *values)
{
	struct call_words words;

	call_words_spell(&words, values);
	step->words = capture->words.len + 1;
	return call_words_pack(&words, &capture->words);
}

static int capture_completed(void *context, const struct observed_call *call)
{
	struct capture *capture = call->at.task->data;
	struct captures *captures = context;
	unsigned int metrics = captures->job->profile->metric_count;
	struct step *step;

	if (!capture || !call->announced)
		return 0;
	if (capture->unkept) {
		capture->unkept--;
		return 0;
	}
	step = &capture->steps.data[capture->innermost];
	step->wall_ns = call->wall_ns;
	step->off = call->off;
	step->invalid = call->invalid;
	memcpy(&capture->costs.data[capture->innermost * metrics], call->cost,
	       metrics * sizeof(*call->cost));
	capture->innermost = step->parent;
	if (!step->depth)
		call->at.task->data = NULL;
	return !call->values || capture_values(capture, step, call->values) ? 0 : VIEW_NO_MEMORY;
}

static int capture_note(struct captures *captures, enum step_kind kind,
			const struct observed_place *at, const char *name, const char *text)
{
	struct capture *capture = at->task->data;
	struct step *step;

	if (!capture || !capture_has_room(captures, capture))
		return 0;
	step = capture_add(captures, capture, kind, at);
	if (!step)
		return VIEW_NO_MEMORY;
	step->name = capture->texts.len;
	step->text = step->name + strlen(name) + 1;
	if (!vec_append(&capture->texts, name, strlen(name) + 1) ||
	    !vec_append(&capture->texts, text, strlen(text) + 1))
		return VIEW_NO_MEMORY;
	return 0;
}

static int capture_event(void *context, const struct observed_event *event)
{
	char text[EVENT_TEXT_BYTES];

	if (!event->at.task->data)
		return 0;
	return capture_note(context, STEP_EVENT, &event->at, event->name,
			    event_describe(event->hit, text));
}

static int capture_switched(void *context, const struct observed_switch *change)
{
	return capture_note(context, STEP_SWITCH, &change->at, "switched out",
			    change->reason == LPROF_SWITCH_PREEMPTED ? "preempted" : "sleeping");
}

static int capture_waited(void *context, const struct observed_wait *wait)
{
	const struct wait_facts *facts = wait->facts;
	struct captures *captures = context;
	char text[256] = "";

	if (!activity_waited(&captures->activity, wait))
		return VIEW_NO_MEMORY;
	if (!wait->at.task->data)
		return 0;
	if (facts->end != WAIT_PREEMPTED)
		TEXT_ADD(text, "blocked %s", human_ns((double)off_cpu_blocked(&wait->off)).text);
	if (facts->end == WAIT_WOKEN || facts->end == WAIT_UNKNOWN)
		TEXT_ADD(text, ", woken by %s", naming_waker(facts));
	if (facts->end <= WAIT_WOKEN)
		TEXT_ADD(text, "%srunnable %s", *text ? ", " : "",
			 human_ns((double)wait->off.runnable_ns).text);
	return capture_note(captures, STEP_SWITCH, &wait->at,
			    facts->open ? "still out at the stop" : "switched in", text);
}

static int capture_ran(void *context, const struct observed_switch *stint)
{
	return activity_ran(&((struct captures *)context)->activity, stint) ? 0 : VIEW_NO_MEMORY;
}

static int capture_handoff(void *context, const struct observed_handoff *handoff)
{
	return activity_handoff(&((struct captures *)context)->activity, handoff) ? 0 :
										    VIEW_NO_MEMORY;
}

static int capture_long_call(void *context, const struct observed_long_call *call)
{
	return activity_long_call(&((struct captures *)context)->activity, call) ? 0 :
										   VIEW_NO_MEMORY;
}

/* Lists the chosen calls by their number, and subscribes to all activity if any of them waited. */
static bool captures_prepare(struct captures *captures, struct profile_observer *observer)
{
	int64_t shortest_ns = INT64_MAX;

	vec_for_each(capture, &captures->kept) {
		union map_value *index = map_insert(&captures->numbers, capture->number, NULL);

		if (!index)
			return false;
		index->number = capture - captures->kept.data;
		if (!capture->waited || !captures->job->profile->has_wakeups)
			continue;
		shortest_ns = MIN(shortest_ns, capture->wall_ns);
		if (!activity_add_window(&captures->activity, capture->trace, capture->start_ns,
					 capture->start_ns + capture->wall_ns))
			return false;
	}
	if (!captures->activity.windows.len)
		return true;
	observer->ran = capture_ran;
	observer->handoff = capture_handoff;
	observer->waited = capture_waited;
	observer->long_call = capture_long_call;
	observer->long_call_ns = MAX(shortest_ns / LONG_CALL_SHARE, LEAST_LONG_CALL_NS);
	return activity_begin(&captures->activity);
}

int captures_collect(struct captures *captures, struct view_job *job, struct error *err)
{
	struct profile_observer observer = {
		.context = captures,
		.outermost = true,
		.entered = capture_entered,
		.completed = capture_completed,
		.event = capture_event,
		.switched = capture_switched,
	};

	*captures = (struct captures){ .job = job };
	if (captures_choose(captures, job, err))
		return -1;
	if (!captures->kept.len)
		return 0;
	if (!captures_prepare(captures, &observer))
		return error_no_memory(err);
	if (view_observe(job, &observer, false, err))
		return -1;
	vec_for_each(capture, &captures->kept) {
		if (!capture->steps.len)
			return error_set(err, "%s changed while it was read",
					 job->traces[capture->trace]->name);
	}
	return activity_finish(&captures->activity) ? 0 : error_no_memory(err);
}

void captures_free(struct captures *captures)
{
	vec_for_each(capture, &captures->kept) {
		vec_free(&capture->steps);
		vec_free(&capture->costs);
		vec_free(&capture->texts);
		vec_free(&capture->words);
	}
	vec_free(&captures->kept);
	map_free(&captures->numbers);
	activity_free(&captures->activity);
}
