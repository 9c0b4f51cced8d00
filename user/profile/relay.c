// SPDX-License-Identifier: GPL-2.0-only
/* Converts observed calls, events, switches and waits, and puts the markers in between. */
#include "profile/relay.h"

#include <math.h>

#include "profile/setup.h"

/* Small enough that an observer can add and subtract a few. */
static int64_t relay_round(double value)
{
	const double most = 0x1p59;

	return fabs(value) < most ? (int64_t)(value + copysign(0.5, value)) : copysign(most, value);
}

static int64_t relay_ns(const struct relay *relay, uint64_t ticks)
{
	return relay_round((int64_t)ticks * relay->source.tick_ns);
}

static struct profile_off_cpu relay_off_cpu(const struct relay *relay, const struct off_cpu *off)
{
	if (!(off->sleeping | off->preempted))
		return (struct profile_off_cpu){ 0 };
	return source_off_cpu_scaled(off, relay->source.tick_ns);
}

static struct observed_place relay_place(const struct relay *relay, const struct replay_place *at)
{
	return (struct observed_place){
		.task = at->task,
		.trace = relay->source.index,
		.cpu = at->cpu,
		.time_ns = relay_ns(relay, at->time - relay->origin),
	};
}

static int relay_marks_up_to(struct relay *relay, uint64_t time)
{
	const struct profile_observer *observer = relay->observer;
	const struct builder *builder = relay->source.builder;

	while (!relay->status && relay->marks_told < relay->marks.len &&
	       relay->marks.data[relay->marks_told]->time <= time) {
		size_t index = relay->marks_told++;
		/* This trace's markers are the profile's last. */
		const struct profile_mark *mark =
			&builder->marks.data[builder->marks.len - relay->marks.len + index];

		if (observer->mark && window_has(&relay->window, relay->marks.data[index]->time))
			relay->status = observer->mark(observer->context, mark);
	}
	return relay->status;
}

/* Comes before anything else is told. */
static int relay_marks(struct relay *relay)
{
	return relay_marks_up_to(relay, replay_latest(relay->replay));
}

static int relay_began(void *context, uint64_t origin, struct window *window, struct error *err)
{
	struct relay *relay = context;
	struct source *source = &relay->source;

	if (setup_check_calibration(source, relay->replay, err) ||
	    range_list_marks(source, origin, &relay->marks, err) ||
	    range_find(source, origin, &relay->marks, window, err))
		return relay->status = -1;
	relay->origin = origin;
	relay->columns = replay_columns(relay->replay);
	relay->window = *window;
	for (uint32_t index = 0; index < source->trace->info.nr_cpus; index++)
		source_weigh(source, replay_model(relay->replay, index),
			     source->trace->cpu_records[index]);
	return 0;
}

/* Fills in what entered() and completed() have in common. */
static int relay_call(struct relay *relay, const struct replay_call *from,
		      struct observed_call *call)
{
	struct function_row *function = builder_function(relay->source.builder, from->function);

	if (!function)
		return relay->status = error_no_memory(relay->err);
	*call = (struct observed_call){
		.at = relay_place(relay, &from->at),
		.function = &function->row,
		.depth = from->depth,
		.inside = from->inside,
		.selected = from->selected,
		.expand = from->expand,
		.user_stack = from->user_stack,
	};
	return relay_marks(relay);
}

static int relay_entered(void *context, const struct replay_call *from)
{
	struct relay *relay = context;
	struct observed_call call;

	if (!relay_call(relay, from, &call))
		relay->status = relay->observer->entered(relay->observer->context, &call);
	return relay->status;
}

static void relay_cost(const struct source *source, const struct cost *self, const struct cost *all,
		       struct profile_cost *cost)
{
	for (unsigned int m = 0; m < source->builder->profile.metric_count; m++) {
		struct amount own = source_amount(source, m, self->columns);
		struct amount total = source_amount(source, m, all->columns);
		double scale = source->metrics[m].scale;

		cost[m] = (struct profile_cost){
			.self = relay_round(amount_calibrated(own) * scale),
			.total = relay_round(amount_calibrated(total) * scale),
			.raw_self = relay_round(amount_raw(own) * scale),
			.raw_total = relay_round(amount_raw(total) * scale),
			.self_uncertainty = relay_round(uncertainty_value(source_uncertainty(
				source, m, self->hooks, hooks_total(self->hooks)))),
			.total_uncertainty = relay_round(
				uncertainty_value(source_uncertainty(source, m, all->hooks, 1))),
		};
	}
}

static int relay_completed(void *context, const struct replay_call *from)
{
	struct profile_cost cost[PROFILE_MAX_METRICS];
	struct relay *relay = context;
	struct cost total = *from->callees;
	struct observed_call call;

	if (relay_call(relay, from, &call))
		return relay->status;
	cost_add(&total, from->self, relay->columns);
	relay_cost(&relay->source, from->self, &total, cost);
	call.announced = from->announced;
	call.complete = from->complete;
	call.start_cpu = from->start_cpu;
	call.start_ns = relay_ns(relay, from->start - relay->origin);
	call.wall_ns = relay_ns(relay, from->wall);
	call.off = relay_off_cpu(relay, &from->off);
	call.invalid = from->invalid ? source_metric_mask(&relay->source, from->invalid) : 0;
	call.cost = cost;
	call.values = from->values;
	call.backtrace = from->backtrace;
	return relay->status = relay->observer->completed(relay->observer->context, &call);
}

static int relay_event(void *context, const struct replay_event *from)
{
	struct relay *relay = context;
	struct builder *builder = relay->source.builder;
	struct observed_event event = {
		.at = relay_place(relay, &from->at),
		.name = from->hit->event->name,
		.hit = from->hit,
		.user_stack = from->user_stack,
		.backtrace = from->backtrace,
		.depth = from->depth,
		.inside = from->inside,
	};
	char key[KEY_TEXT_BYTES];

	if (builder->options->groups == PROFILE_GROUPS_EVENTS &&
	    event_key(from->hit, KEY_GROUPS, key) &&
	    !(event.key = keys_intern(&builder->keys, key)))
		return relay->status = error_no_memory(relay->err);
	if (!relay_marks(relay))
		relay->status = relay->observer->event(relay->observer->context, &event);
	if (!relay->status && from->hit->table->out_of_memory)
		relay->status = error_no_memory(relay->err);
	return relay->status;
}

static int relay_span(void *context, const struct replay_span *from)
{
	const struct kernel_sums *kernel = &from->sums.kernel;
	struct profile_cost cost[PROFILE_MAX_METRICS];
	struct relay *relay = context;
	const struct observed_span span = {
		.at = relay_place(relay, &from->at),
		.name = from->name,
		.key = from->key,
		.complete = from->complete,
		.encloses_calls = from->encloses_calls,
		.start_ns = relay_ns(relay, from->start - relay->origin),
		.wall_ns = relay_ns(relay, from->at.time - from->start),
		.outside_ns =
			relay_round(amount_calibrated(from->sums.outside) * relay->source.tick_ns),
		.off = relay_off_cpu(relay, &from->sums.off),
		.calls = kernel->calls,
		.cost = cost,
		.sampled_self = (double)kernel->sampled_self,
		.sampled_total = (double)kernel->sampled_total,
	};

	relay_cost(&relay->source, &kernel->self, &kernel->total, cost);
	if (!relay_marks(relay))
		relay->status = relay->observer->span(relay->observer->context, &span);
	return relay->status;
}

static struct observed_switch relay_switch(const struct relay *relay,
					   const struct replay_switch *from)
{
	return (struct observed_switch){
		.at = relay_place(relay, &from->at),
		.start_ns = relay_ns(relay, from->start - relay->origin),
		.reason = from->reason,
		.reader = from->reader,
	};
}

static int relay_switched(void *context, const struct replay_switch *from)
{
	struct relay *relay = context;
	struct observed_switch change = relay_switch(relay, from);

	if (!relay_marks(relay))
		relay->status = relay->observer->switched(relay->observer->context, &change);
	return relay->status;
}

static int relay_ran(void *context, const struct replay_switch *from)
{
	struct relay *relay = context;
	struct observed_switch stint = relay_switch(relay, from);

	if (!relay->status)
		relay->status = relay->observer->ran(relay->observer->context, &stint);
	return relay->status;
}

static int relay_handoff(void *context, const struct replay_handoff *from)
{
	struct relay *relay = context;
	struct replay_place at = { from->task, from->facts->actor.cpu, from->time };
	struct observed_handoff handoff = { relay_place(relay, &at), from->facts, from->cookie };

	if (!relay->status)
		relay->status = relay->observer->handoff(relay->observer->context, &handoff);
	return relay->status;
}

static int relay_waited(void *context, const struct replay_wait *from)
{
	struct relay *relay = context;
	struct replay_place at = { from->task, from->facts.waiter.cpu, from->end };
	struct observed_wait wait = {
		.at = relay_place(relay, &at),
		.start_ns = relay_ns(relay, from->start - relay->origin),
		.woken_ns = relay_ns(relay, from->woken - relay->origin),
		.migrated_ns = relay_ns(relay, from->migrated - relay->origin),
		.off = relay_off_cpu(relay, &from->off),
		.facts = &from->facts,
	};

	if (!relay_marks(relay))
		relay->status = relay->observer->waited(relay->observer->context, &wait);
	return relay->status;
}

static int relay_long_call(void *context, const struct replay_long_call *from)
{
	struct relay *relay = context;
	struct observed_long_call call = {
		.task = from->task,
		.trace = relay->source.index,
		.start_ns = relay_ns(relay, from->start - relay->origin),
		.end_ns = relay_ns(relay, from->end - relay->origin),
		.backtrace = from->backtrace,
	};

	if (!relay->status)
		relay->status = relay->observer->long_call(relay->observer->context, &call);
	return relay->status;
}

static void relay_task_ended(void *context, struct observed_task *task)
{
	struct relay *relay = context;

	relay_marks(relay);
	relay->observer->task_ended(relay->observer->context, task);
}

struct replay_observer relay_subscribe(struct relay *relay)
{
	static const struct profile_observer nobody;
	const struct profile_observer *wants = relay->observer ?: &nobody;

	return (struct replay_observer){
		.context = relay,
		.outermost = wants->outermost,
		.paths = wants->paths,
		.long_call_ticks = relay_round((double)wants->long_call_ns / relay->source.tick_ns),
		.began = relay_began,
		.entered = wants->entered ? relay_entered : NULL,
		.completed = wants->completed ? relay_completed : NULL,
		.event = wants->event ? relay_event : NULL,
		.span = wants->span ? relay_span : NULL,
		.switched = wants->switched ? relay_switched : NULL,
		.ran = wants->ran ? relay_ran : NULL,
		.handoff = wants->handoff ? relay_handoff : NULL,
		.waited = wants->waited ? relay_waited : NULL,
		.long_call = wants->long_call ? relay_long_call : NULL,
		.task_ended = wants->task_ended ? relay_task_ended : NULL,
	};
}

int relay_finish(struct relay *relay)
{
	return relay->observer ? relay_marks_up_to(relay, UINT64_MAX) : 0;
}

void relay_release(struct relay *relay)
{
	vec_free(&relay->marks);
}
