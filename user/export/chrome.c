// SPDX-License-Identifier: GPL-2.0-only
/* Chrome's trace event format: a timeline of every call, written as the replay goes. */
#include <errno.h>

#include "base/json.h"
#include "base/map.h"
#include "export/export.h"
#include "profile/label.h"
#include "profile/observer.h"

/* Above the kernel's highest PID. */
#define CHROME_FIRST_SPARE_ID (1U << 22)

struct chrome_track {
	uint32_t pid, tid;
	int64_t earliest_ns; /* for its next event: a migration can step the clock back */
	bool just_entered;
	uint32_t span_tid; /* of a second track, for spans that begin or end inside a call; or 0 */
};

struct chrome {
	FILE *stream;
	const struct profile *profile;
	struct arena arena;
	struct buffer event;
	struct json json;
	struct map names; /* function id to its label */
	struct map threads; /* the PIDs that are taken */
	struct map processes; /* trace and TGID to the id that stands for them */
	struct map cpus; /* trace and CPU to its track */
	uint32_t spare_id, idle_process, cpu_process;
	int64_t arrows; /* so far */
	bool focused; /* on some functions, whose calls are then the outermost slices */
	bool started;
	int failure; /* an errno value */
};

/* The format counts in microseconds. */
static void chrome_put_time(struct chrome *out, const char *key, int64_t ns)
{
	json_start(&out->json, key);
	buffer_add_number(&out->event, MAX(ns, 0), 3);
}

/* Opens an event, whose name may be followed by more members. */
static void chrome_begin_event(struct chrome *out, char phase, const struct chrome_track *track,
			       int64_t ns, const char *name)
{
	struct json *json = &out->json;

	/* Not before, so that a replay that is refused writes nothing. */
	if (!out->started) {
		json_open(json, NULL, JSON_OBJECT);
		json_string(json, "displayTimeUnit", "ns");
		json_open(json, "traceEvents", JSON_ARRAY | JSON_LINES);
		out->started = true;
	}
	json_open(json, NULL, JSON_OBJECT);
	json_string(json, "ph", (const char[]){ phase, '\0' });
	json_number(json, "pid", track->pid);
	json_number(json, "tid", track->tid);
	chrome_put_time(out, "ts", ns);
	json_string(json, "name", name);
}

/* Returns what stops the replay, if anything does. */
static int chrome_end_event(struct chrome *out)
{
	json_close(&out->json);
	buffer_flush(&out->event, out->stream);
	if (out->event.out_of_memory)
		out->failure = ENOMEM;
	if (!out->failure && ferror(out->stream))
		out->failure = errno ?: EIO;
	return out->failure;
}

/* @title is NULL if there was no memory to format it. */
static void chrome_put_title(struct chrome *out, const struct chrome_track *track, bool process,
			     const char *title)
{
	out->event.out_of_memory |= !title;
	chrome_begin_event(out, 'M', track, 0, process ? "process_name" : "thread_name");
	json_open(&out->json, "args", JSON_OBJECT);
	json_string(&out->json, "name", title ?: "");
	json_close(&out->json);
	chrome_end_event(out);
}

/* Makes the process that gathers tracks of one kind when the first of them appears. */
static uint32_t chrome_group(struct chrome *out, uint32_t *id, const char *title)
{
	if (!*id) {
		*id = out->spare_id++;
		chrome_put_title(out, &(struct chrome_track){ .pid = *id, .tid = *id }, true,
				 title);
	}
	return *id;
}

/* The id of the task's process, or 0 when out of memory. */
static uint32_t chrome_process(struct chrome *out, const struct observed_place *at)
{
	uint32_t tgid = at->task->tgid ?: at->task->pid;
	union map_value *process;

	if (!tgid)
		return chrome_group(out, &out->idle_process, "idle");
	if (tgid >= CHROME_FIRST_SPARE_ID)
		return out->spare_id++;
	process = map_insert(&out->processes, (uint64_t)at->trace << 32 | tgid, NULL);
	if (process && !process->number)
		process->number = at->trace ? out->spare_id++ : tgid;
	return process ? process->number : 0;
}

/*
 * Viewers tell tasks apart by number alone, so a PID gets a spare one if it is 0, used again, or
 * as high as the spare ones, like those that an import makes up.
 */
static struct chrome_track *chrome_task_track(struct chrome *out, const struct observed_place *at)
{
	struct observed_task *task = at->task;
	struct chrome_track *track = task->data;
	bool fresh = false;
	uint32_t process;

	if (track)
		return track;
	if (task->pid && task->pid < CHROME_FIRST_SPARE_ID &&
	    !map_insert(&out->threads, task->pid, &fresh))
		return NULL;
	process = chrome_process(out, at);
	track = task->data = process ? calloc(1, sizeof(*track)) : NULL;
	if (!track)
		return NULL;
	track->pid = process;
	track->tid = fresh ? task->pid : out->spare_id++;
	return track;
}

static struct chrome_track *chrome_cpu_track(struct chrome *out, const struct observed_place *at)
{
	union map_value *slot = map_insert(&out->cpus, (uint64_t)at->trace << 32 | at->cpu, NULL);
	struct chrome_track *track;

	if (!slot || slot->pointer)
		return slot ? slot->pointer : NULL;
	track = slot->pointer = arena_alloc(&out->arena, sizeof(*track));
	if (!track)
		return NULL;
	track->pid = chrome_group(out, &out->cpu_process, "CPUs");
	track->tid = out->spare_id++;
	chrome_put_title(out, track, false,
			 out->profile->source_count > 1 ?
				 arena_printf(&out->arena, "trace %u CPU %u", at->trace + 1,
					      at->cpu) :
				 arena_printf(&out->arena, "CPU %u", at->cpu));
	return track;
}

static const char *chrome_function_name(struct chrome *out, const struct profile_function *function)
{
	union map_value *slot = map_insert(&out->names, function->id, NULL);

	if (slot && !slot->pointer)
		slot->pointer = arena_strdup(&out->arena, function_label(function).text);
	return slot ? slot->pointer : NULL;
}

static int chrome_begin(void *context, const struct profile *profile)
{
	struct chrome *out = context;

	out->profile = profile;
	return 0;
}

static int chrome_entered(void *context, const struct observed_call *call)
{
	struct chrome *out = context;
	struct chrome_track *track = chrome_task_track(out, &call->at);
	const char *name = chrome_function_name(out, call->function);

	if (!track || !name)
		return out->failure = ENOMEM;
	track->earliest_ns = MAX(track->earliest_ns, call->at.time_ns);
	track->just_entered = true;
	chrome_begin_event(out, 'B', track, track->earliest_ns, name);
	return chrome_end_event(out);
}

/* Leaves the event's "args" open. */
static void chrome_put_costs(struct chrome *out, uint32_t cpu, bool complete,
			     const struct profile_cost *cost)
{
	struct json *json = &out->json;

	json_open(json, "args", JSON_OBJECT);
	json_number(json, "cpu", cpu);
	if (!complete)
		json_flag(json, "incomplete", true);
	for (unsigned int i = 0; i < out->profile->metric_count; i++) {
		json_open(json, out->profile->metrics[i].name, JSON_OBJECT);
		json_number(json, "self", cost[i].self);
		json_number(json, "total", cost[i].total);
		json_close(json);
	}
}

static void chrome_put_values(struct chrome *out, const struct call_values *values)
{
	struct value_text value;
	uint32_t count = 0;

	for (; values_argument(values, count, &value); count++) {
		if (!count)
			json_open(&out->json, "arguments", JSON_ARRAY);
		json_string(&out->json, NULL, value.text);
	}
	if (count)
		json_close(&out->json);
	if (!values_result(values, &value))
		return;
	if (value.is_number)
		json_number(&out->json, "retval", value.number);
	else
		json_string(&out->json, "retval", value.text);
	if (values_error(values))
		json_string(&out->json, "error", values_error_name(values_error(values)));
}

static void chrome_put_frames(struct json *json, const struct backtrace *stack)
{
	if (stack->caller)
		chrome_put_frames(json, stack->caller);
	json_string(json, NULL, stack->function->name);
}

/* It is known at one moment only, so its functions cannot be slices. */
static void chrome_put_user_stack(struct chrome *out, const struct backtrace *stack)
{
	if (!stack)
		return;
	json_open(&out->json, "user_stack", JSON_ARRAY);
	chrome_put_frames(&out->json, stack);
	json_close(&out->json);
}

static int chrome_completed(void *context, const struct observed_call *call)
{
	struct chrome *out = context;
	struct chrome_track *track = chrome_task_track(out, &call->at);
	const char *name = chrome_function_name(out, call->function);

	if (!track || !name)
		return out->failure = ENOMEM;
	/* Viewers sort by time, and could put the end of a call of no length before its start. */
	track->earliest_ns = MAX(track->earliest_ns + track->just_entered, call->at.time_ns);
	track->just_entered = false;
	if (call->announced) {
		chrome_begin_event(out, 'E', track, track->earliest_ns, name);
	} else {
		chrome_begin_event(out, 'X', track, call->start_ns, name);
		chrome_put_time(out, "dur", track->earliest_ns - call->start_ns);
	}
	chrome_put_costs(out, call->at.cpu, call->complete, call->cost);
	if (call->values)
		chrome_put_values(out, call->values);
	if (!call->depth || (call->selected && out->focused))
		chrome_put_user_stack(out, call->user_stack);
	json_close(&out->json);
	return chrome_end_event(out);
}

static int chrome_event(void *context, const struct observed_event *event)
{
	struct chrome *out = context;
	struct chrome_track *track = chrome_task_track(out, &event->at);
	char text[EVENT_TEXT_BYTES];

	if (!track)
		return out->failure = ENOMEM;
	chrome_begin_event(out, 'i', track, event->at.time_ns, event->name);
	json_string(&out->json, "s", "t");
	json_string(&out->json, "cat", "event");
	json_open(&out->json, "args", JSON_OBJECT);
	json_string(&out->json, "fields", event_describe(event->hit, text));
	chrome_put_user_stack(out, event->user_stack);
	json_close(&out->json);
	return chrome_end_event(out);
}

/* The slices of a track must nest, which a span and a call that straddles its end would not. */
static struct chrome_track chrome_span_track(struct chrome *out, struct chrome_track *track,
					     const struct observed_span *span)
{
	struct chrome_track beside = { .pid = track->pid, .tid = track->span_tid };
	char title[SAFE_COMM_BYTES + 32];

	if (span->encloses_calls)
		return *track;
	if (!beside.tid) {
		beside.tid = track->span_tid = out->spare_id++;
		snprintf(title, sizeof(title), "%s-%u spans", span->at.task->comm,
			 span->at.task->pid);
		chrome_put_title(out, &beside, false, title);
	}
	return beside;
}

static int chrome_span(void *context, const struct observed_span *span)
{
	struct chrome *out = context;
	struct chrome_track *own = chrome_task_track(out, &span->at), track;

	if (!own)
		return out->failure = ENOMEM;
	track = chrome_span_track(out, own, span);
	chrome_begin_event(out, 'X', &track, span->start_ns, span->key ?: span->name);
	chrome_put_time(out, "dur", span->at.time_ns - span->start_ns);
	json_string(&out->json, "cat", "span");
	chrome_put_costs(out, span->at.cpu, span->complete, span->cost);
	json_close(&out->json);
	return chrome_end_event(out);
}

static int chrome_switched(void *context, const struct observed_switch *change)
{
	const struct observed_task *task = change->at.task;
	struct chrome *out = context;
	struct chrome_track *track;

	/* An idle CPU is best seen as a blank. */
	if (!task->pid || change->at.time_ns <= change->start_ns)
		return 0;
	track = chrome_cpu_track(out, &change->at);
	if (!track)
		return out->failure = ENOMEM;
	chrome_begin_event(out, 'X', track, change->start_ns, task->comm);
	chrome_put_time(out, "dur", change->at.time_ns - change->start_ns);
	json_string(&out->json, "cat", "task");
	json_open(&out->json, "args", JSON_OBJECT);
	json_number(&out->json, "pid", task->pid);
	json_close(&out->json);
	return chrome_end_event(out);
}

/* The waker may have ended by the time that its arrow is drawn, so the cookie is its track. */
static int chrome_handoff(void *context, const struct observed_handoff *handoff)
{
	const struct chrome_track *track = handoff->at.task->data;

	(void)context;
	if (track && handoff->facts->actor.shown)
		*handoff->cookie = (uint64_t)track->pid << 32 | track->tid;
	return 0;
}

static void chrome_put_arrow_end(struct chrome *out, char phase, const struct chrome_track *track,
				 int64_t ns)
{
	chrome_begin_event(out, phase, track, ns, "wake-up");
	json_string(&out->json, "cat", "wakeup");
	json_number(&out->json, "id", out->arrows);
}

/* An arrow must start in a slice, so a waker that has no call on the timeline gets one on its CPU. */
static bool chrome_put_waker(struct chrome *out, const struct observed_wait *wait,
			     struct chrome_track *track)
{
	const struct actor *waker = &wait->facts->waker;
	struct observed_place at = wait->at;
	const struct chrome_track *cpu_track;

	at.cpu = waker->cpu == ACTOR_NO_CPU ? at.cpu : waker->cpu;
	cpu_track = chrome_cpu_track(out, &at);
	if (!cpu_track)
		return false;
	*track = *cpu_track;
	chrome_begin_event(out, 'X', track, wait->woken_ns, actor_name(waker->level, waker->comm));
	chrome_put_time(out, "dur", 0);
	json_string(&out->json, "cat", "waker");
	chrome_end_event(out);
	return true;
}

/* From the wake-up to where the task runs again: its open call, or else its stint on the CPU. */
static int chrome_waited(void *context, const struct observed_wait *wait)
{
	const struct wait_facts *facts = wait->facts;
	struct chrome_track from = { .pid = facts->cookie >> 32, .tid = (uint32_t)facts->cookie };
	const struct chrome_track *to;
	struct chrome *out = context;

	if (facts->end != WAIT_WOKEN || facts->open || !facts->selected ||
	    wait->off.runnable_ns + 1 < wait->at.time_ns - wait->woken_ns)
		return 0;
	to = facts->waiter.shown ? wait->at.task->data : chrome_cpu_track(out, &wait->at);
	if (!to || (!facts->cookie && !chrome_put_waker(out, wait, &from)))
		return out->failure = ENOMEM;
	out->arrows++;
	chrome_put_arrow_end(out, 's', &from, wait->woken_ns);
	chrome_end_event(out);
	/* It binds to the slice around it, and a stint only begins at this time. */
	chrome_put_arrow_end(out, 'f', to, wait->at.time_ns + !facts->waiter.shown);
	json_string(&out->json, "bp", "e");
	return chrome_end_event(out);
}

static int chrome_mark(void *context, const struct profile_mark *mark)
{
	struct chrome *out = context;

	chrome_begin_event(out, 'i', &(struct chrome_track){ 0 }, mark->time_ns, mark->text);
	json_string(&out->json, "s", "g");
	json_string(&out->json, "cat", "mark");
	return chrome_end_event(out);
}

/* A task is named at its end, after any exec. */
static void chrome_task_ended(void *context, struct observed_task *task)
{
	char title[sizeof(task->comm) + 16];
	struct chrome_track *track = task->data;

	if (!track)
		return;
	snprintf(title, sizeof(title), "%s-%u", task->comm, task->pid);
	chrome_put_title(context, track, false,
			 task->pid && track->tid != task->pid ? title : task->comm);
	if (task->pid && task->pid == (task->tgid ?: task->pid))
		chrome_put_title(context, track, true, task->comm);
	free(track);
}

static int chrome_finish(struct chrome *out, struct error *err)
{
	if (!out->started)
		return error_set(err, "there is nothing to put on a timeline; record for longer");
	json_close(&out->json);
	json_open(&out->json, "otherData", JSON_OBJECT);
	json_flag(&out->json, "calibrated", out->profile->calibrated);
	json_number(&out->json, "lost_records",
		    (int64_t)MIN(out->profile->quality.lost_records, INT64_MAX));
	json_close(&out->json);
	json_close(&out->json);
	buffer_add_char(&out->event, '\n');
	buffer_flush(&out->event, out->stream);
	return out->event.out_of_memory ? error_no_memory(err) : 0;
}

static int chrome_write(struct export_job *job, struct error *err)
{
	struct chrome out = {
		.stream = job->stream,
		.json.out = &out.event,
		.focused = job->options.selection.function_count,
		.spare_id = CHROME_FIRST_SPARE_ID,
	};
	const struct profile_observer observer = {
		.context = &out,
		.begin = chrome_begin,
		.entered = chrome_entered,
		.completed = chrome_completed,
		.event = chrome_event,
		.span = job->options.selection.span_begin ? chrome_span : NULL,
		.switched = chrome_switched,
		.handoff = chrome_handoff,
		.waited = chrome_waited,
		.mark = chrome_mark,
		.task_ended = chrome_task_ended,
	};
	struct profile_options options = job->options;
	int ret;

	options.observer = &observer;
	ret = profile_build(&job->profile, job->traces, job->trace_count, &options, err);
	if (out.failure)
		ret = error_errno(err, out.failure, "cannot write the timeline");
	if (!ret) {
		out.profile = job->profile;
		ret = chrome_finish(&out, err);
	}
	map_free(&out.cpus);
	map_free(&out.processes);
	map_free(&out.threads);
	map_free(&out.names);
	buffer_free(&out.event);
	arena_free(&out.arena);
	return ret;
}

const struct export_format export_chrome = {
	.name = "chrome",
	.summary = "a timeline of calls, events, spans and wake-ups, for Perfetto",
	.has_spans = true,
	.write = chrome_write,
};
