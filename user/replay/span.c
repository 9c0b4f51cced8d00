// SPDX-License-Identifier: GPL-2.0-only
/* Keeps each task's open spans. A span's cost is how far the task's sums have risen in it. */
#include "replay/span.h"

#include <string.h>

#include "replay/frame.h"
#include "replay/stack.h"

static void survey_drop(struct engine *engine, struct task *task, size_t oldest)
{
	uint64_t *numbers = task->surveyed_spans.data;

	task->surveyed_spans.len -= oldest;
	engine->tasks.spans -= oldest;
	if (oldest)
		memmove(numbers, numbers + oldest, task->surveyed_spans.len * sizeof(*numbers));
}

static void survey_begin(struct engine *engine, struct task *task, uint64_t number)
{
	size_t open = task->surveyed_spans.len;

	if (open == TASK_MOST_SPANS || engine->tasks.spans == TASKS_MOST_SPANS)
		survey_drop(engine, task, (open + 1) / 2);
	if (engine->tasks.spans == TASKS_MOST_SPANS)
		return;
	if (vec_add(&task->surveyed_spans, number))
		engine->tasks.spans++;
	else
		engine_no_memory(engine);
}

static void survey_end(struct engine *engine, struct task *task)
{
	if (!task->surveyed_spans.len)
		return;
	if (!bit_set_add(&engine->config.survey->ended_spans, *vec_last(&task->surveyed_spans)))
		engine_no_memory(engine);
	task->surveyed_spans.len--;
	engine->tasks.spans--;
}

/* A span that begins in an interrupt is part of it. Any other leaves interrupts out. */
static struct span_sums sums_so_far(const struct engine *engine, const struct task *task,
				    bool in_interrupt)
{
	struct span_sums sums = { .outside = task->sums.outside.columns[0], .off = task->sums.off };

	if (engine_narrows_spans(engine)) {
		sums.kernel = task->narrowed[in_interrupt];
	} else if (in_interrupt) {
		sums.kernel.self = sums.kernel.total = *task->interrupts;
		sums.kernel.calls = task->interrupts->hooks[HOOK_EXIT];
	} else {
		sums.kernel = (struct kernel_sums){ task->sums.kernel, task->sums.kernel,
						    task->sums.calls, task->sums.sampled,
						    task->sums.sampled };
	}
	return sums;
}

static void sums_subtract(struct span_sums *sums, const struct span_sums *earlier,
			  unsigned int columns)
{
	cost_subtract(&sums->kernel.self, &earlier->kernel.self, columns);
	cost_subtract(&sums->kernel.total, &earlier->kernel.total, columns);
	sums->kernel.calls -= earlier->kernel.calls;
	sums->kernel.sampled_self -= earlier->kernel.sampled_self;
	sums->kernel.sampled_total -= earlier->kernel.sampled_total;
	amount_subtract(&sums->outside, earlier->outside);
	off_cpu_subtract(&sums->off, &earlier->off);
}

static bool is_outside_calls(struct task *task)
{
	return frame_skip_tracer(task->top) == task->frames;
}

static void notify_span(struct engine *engine, struct task *task, const struct open_span *open,
			uint64_t time, bool ended)
{
	const struct replay_observer *observer = &engine->config.observer;
	const struct window *window = &engine->window;
	struct replay_span span;

	if (!observer->span || engine->status || !open->chosen || open->absent ||
	    time < window->from || open->start > window->until)
		return;
	span = (struct replay_span){
		.at = { &task->identity, task->last_cpu->number, window_clamp(window, time) },
		.name = open->name,
		.key = open->key,
		.start = window_clamp(window, open->start),
		.complete = ended && !open->cut && open->start >= window->from &&
			    time <= window->until,
		.encloses_calls = ended && open->outside_calls && is_outside_calls(task),
		.sums = sums_so_far(engine, task, open->in_interrupt),
	};
	sums_subtract(&span.sums, &open->before, engine->columns);
	engine->status = observer->span(observer->context, &span);
}

static void close_innermost(struct engine *engine, struct task *task, uint64_t time, bool ended)
{
	const struct open_span *open = vec_last(&task->spans);

	notify_span(engine, task, open, MAX(time, open->start), ended);
	engine->tally->quality.incomplete_spans += !ended;
	task->chosen_spans -= open->chosen;
	task->spans.len--;
}

static void describe(struct engine *engine, const struct task *task, struct open_span *open,
		     const struct event_hit *hit)
{
	const struct key_rule *selects = hit->table->rules[KEY_SELECTS];
	char text[KEY_TEXT_BYTES];

	open->chosen = !selects ||
		       (event_key(hit, KEY_SELECTS, text) && key_matches(selects, text));
	if (!open->chosen || !engine->config.observer.span)
		return;
	open->before = sums_so_far(engine, task, open->in_interrupt);
	if (!event_key(hit, KEY_GROUPS, text))
		return;
	open->key = keys_intern(engine->config.keys, text);
	if (!open->key)
		engine_no_memory(engine);
}

void span_begin(struct engine *engine, struct cpu *cpu, const struct event_hit *hit)
{
	uint64_t number = engine->spans_begun++;
	struct task *task = cpu->task;
	struct open_span *open;

	if (engine->config.survey->taking) {
		survey_begin(engine, task, number);
		return;
	}
	if (task->spans.len && !vec_last(&task->spans)->will_end)
		close_innermost(engine, task, cpu->time, false);
	open = vec_push(&task->spans);
	if (!open) {
		engine_no_memory(engine);
		return;
	}
	open->name = hit->event->name;
	open->start = cpu->time;
	open->will_end = bit_set_has(&engine->config.survey->ended_spans, number);
	open->in_interrupt = task->base;
	open->outside_calls = is_outside_calls(task);
	open->cut = open->absent = !task->admitted;
	describe(engine, task, open, hit);
	task->chosen_spans += open->chosen;
	engine->tally->quality.spans += open->chosen;
	stack_reselect(engine, task, cpu->time);
}

void span_end(struct engine *engine, struct cpu *cpu, const struct event_hit *hit)
{
	struct task *task = cpu->task;

	if (engine->config.survey->taking) {
		survey_end(engine, task);
		return;
	}
	if (task->spans.len && vec_last(&task->spans)->will_end)
		close_innermost(engine, task, cpu->time, true);
	else if (!hit->event->begins)
		engine->tally->quality.unbegun_spans++;
	/* One that also begins the next span does so without a break. */
	if (!hit->event->begins)
		stack_reselect(engine, task, cpu->time);
}

void span_abandon_all(struct engine *engine, struct task *task)
{
	survey_drop(engine, task, task->surveyed_spans.len);
	while (task->spans.len)
		close_innermost(engine, task, task->left, false);
}
