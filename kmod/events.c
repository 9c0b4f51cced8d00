// SPDX-License-Identifier: GPL-2.0-only
/* Opens a perf event for each trace event and CPU, and turns its overflows into notes. */
#include <linux/slab.h>
#include <linux/trace_events.h>
#include <linux/uaccess.h>

#include "calibrate/kernel/targets.h"
#include "error.h"
#include "hook/unexported.h"
#include "lock.h"
#include "note.h"
#include "sample.h"
#include "state.h"
#include "user/unwind.h"

/* What perf's core puts in hw.interrupts. */
#define THROTTLED (~0ULL)
#define MOST_FILTER_BYTES 4096U

static DEFINE_PER_CPU(u32, unthrottled_samples);
static DEFINE_PER_CPU(u32, last_draw);

/* It has one caller, into which LTO inlines it. So it is looked up only when a filter needs it. */
DEFINE_STATIC_CALL_NULL(lprof_set_filter, ftrace_profile_set_filter);

/* Follows the rule for entries. The floor is the last noted task's, so sync first. */
static bool is_wanted(void)
{
	struct lprof_cpu *cpu = lprof_this_cpu();
	u32 context = lprof_context();

	if (!lprof_writer_is_open(&cpu->writer) && lprof_note_sync(context) != LPROF_SYNC_DONE)
		return false;
	return context >= cpu->writer.floor;
}

/*
 * An open call has had its stack noted. But the calls that deliver a uprobe's hit began before the
 * instruction pointer was moved back to the probe.
 */
static bool needs_user_stack(struct pt_regs *regs)
{
	const struct lprof_cpu *cpu = lprof_this_cpu();

	return cpu->recording->user_stacks && !cpu->calibrating && !lprof_context() &&
	       (user_mode(regs) || !lprof_task_of(&cpu->recording->tasks, current)->depth);
}

static void on_event(struct perf_event *event, struct perf_sample_data *data, struct pt_regs *regs)
{
	const struct perf_raw_frag *raw = &data->raw->frag;

	if (!is_wanted())
		return;
	if (unlikely(needs_user_stack(regs)))
		lprof_unwind_note();
	lprof_note_write(LPROF_NOTE_EVENT, event->attr.config, raw->data,
			 min(raw->size, LPROF_NOTE_MAX_DATA));
}

/*
 * perf lets so many samples through between two scheduler ticks, and then throttles the event until
 * the next. On a CPU whose tick is stopped that happens at any rate, and costs next to nothing. So
 * it counts only if the samples since the last time are too few to fill one tick.
 */
static void watch_throttling(const struct perf_event *event)
{
	struct lprof_events *events = event->overflow_handler_context;
	u32 samples = this_cpu_inc_return(unthrottled_samples);

	if (event->hw.interrupts != THROTTLED)
		return;
	this_cpu_write(unthrottled_samples, 0);
	if ((u64)samples * HZ < events->sample_hz)
		WRITE_ONCE(events->throttled_hz, samples * HZ);
}

/*
 * A fixed period can fall in step with a loop, so each is drawn afresh around the nominal one. perf
 * reads the next period after this handler.
 */
static void scatter_period(struct perf_event *event, u64 nominal)
{
	u32 draw = this_cpu_read(last_draw) * 1664525 + 1013904223;

	this_cpu_write(last_draw, draw);
	event->hw.sample_period = nominal - nominal / 8 + (nominal / 4 * (draw >> 16) >> 16);
}

static void on_sample(struct perf_event *event, struct perf_sample_data *data, struct pt_regs *regs)
{
	const struct lprof_events *events = event->overflow_handler_context;
	u64 nominal = READ_ONCE(events->fixed_period);

	watch_throttling(event);
	if (nominal)
		scatter_period(event, nominal);
	if (!is_wanted())
		return;
	if (lprof_this_cpu()->recording->user_stacks && !lprof_this_cpu()->writer.floor)
		lprof_unwind_note();
	lprof_sample_write(regs, nominal ?: data->period);
}

static bool is_sampling(const struct perf_event_attr *attr)
{
	return attr->type != PERF_TYPE_TRACEPOINT;
}

static void add_trace_event(struct lprof_events *events, u32 id)
{
	events->attrs[events->count++] = (struct perf_event_attr){
		.size = sizeof(struct perf_event_attr),
		.type = PERF_TYPE_TRACEPOINT,
		.config = id,
		.sample_period = 1,
		/* Without PERIOD, a hit that has a weight overflows once for each unit of it. */
		.sample_type = PERF_SAMPLE_RAW | PERF_SAMPLE_PERIOD,
	};
}

/*
 * To keep a frequency, perf samples a counter the more densely the more its CPU idles. That would
 * break a budget, which is a share of the work.
 */
static void add_sampling(struct lprof_events *events, const struct lprof_start *start)
{
	if (start->flags & LPROF_START_BUDGET)
		events->fixed_period = NSEC_PER_SEC / start->sample_hz;
	events->sample_hz = start->sample_hz;
	events->attrs[events->count++] = (struct perf_event_attr){
		.size = sizeof(struct perf_event_attr),
		.type = start->sample_type,
		.config = start->sample_config,
		.sample_period = events->fixed_period ?: start->sample_hz,
		.freq = !events->fixed_period,
		.pinned = 1,
		.exclude_guest = 1,
	};
}

/* Gives the event that was added last the filter at @index. */
static int add_filter(struct lprof_events *events, struct lprof_start *start, u32 index)
{
	const u64 __user *filters = u64_to_user_ptr(start->event_filters);
	u64 address = 0;
	char *filter;

	if (filters && get_user(address, &filters[index]))
		return lprof_error(start->error, -EFAULT, "cannot copy the list of filters");
	if (!address)
		return 0;
	filter = strndup_user(u64_to_user_ptr(address), MOST_FILTER_BYTES);
	if (IS_ERR(filter))
		return lprof_error(start->error, PTR_ERR(filter),
				   "cannot copy a filter, which must be under %u bytes",
				   MOST_FILTER_BYTES);
	events->filters[events->count - 1] = filter;
	events->attrs[events->count - 1].disabled = 1;
	return 0;
}

static int find_filtering(struct lprof_events *events, struct lprof_start *start)
{
	unsigned long address;

	if (!memchr_inv(events->filters, 0, events->count * sizeof(*events->filters)))
		return 0;
	address = lprof_unexported_extent("ftrace_profile_set_filter").start;
	if (!address)
		return lprof_error(
			start->error, -EOPNOTSUPP,
			"this kernel lacks ftrace_profile_set_filter(), so events take no filter");
	static_call_update(lprof_set_filter, (typeof(&ftrace_profile_set_filter))address);
	return 0;
}

static int list_events(struct lprof_events *events, struct lprof_start *start)
{
	const u32 __user *ids = u64_to_user_ptr(start->events);
	u32 i, id;
	int err;

	for (i = 0; i < start->nr_events; i++) {
		if (get_user(id, &ids[i]))
			return lprof_error(start->error, -EFAULT, "cannot copy the event list");
		/* The ones before are ftrace's own, such as the function tracer's. */
		if (id <= 1)
			return lprof_error(start->error, -EINVAL, "%u is not an event id", id);
		if (id == lprof_calibration_event_id())
			continue;
		add_trace_event(events, id);
		err = add_filter(events, start, i);
		if (err)
			return err;
	}
	events->traced = start->nr_events;
	if (events->traced)
		add_trace_event(events, lprof_calibration_event_id());
	if (start->sample_hz)
		add_sampling(events, start);
	return find_filtering(events, start);
}

int lprof_events_create(struct lprof_events *events, const struct cpumask *cpus,
			struct lprof_start *start)
{
	unsigned int most = start->nr_events + 2, cpu;
	int err;

	lockdep_assert_held(&lprof_lock);
	if (!start->nr_events && !start->sample_hz)
		return 0;
	if (start->nr_events > LPROF_MAX_EVENTS)
		return lprof_error(start->error, -E2BIG, "more than %u events", LPROF_MAX_EVENTS);
	if (start->sample_hz > LPROF_MAX_SAMPLE_HZ || start->sample_type == PERF_TYPE_TRACEPOINT ||
	    start->sample_type == PERF_TYPE_BREAKPOINT)
		return lprof_error(start->error, -EINVAL,
				   "samples need a timer or a counter, at up to %u Hz",
				   LPROF_MAX_SAMPLE_HZ);

	events->attrs = kvcalloc(most, sizeof(*events->attrs), GFP_KERNEL);
	events->open = kvcalloc(most * nr_cpu_ids, sizeof(*events->open), GFP_KERNEL);
	events->filters = kvcalloc(most, sizeof(*events->filters), GFP_KERNEL);
	if (!events->attrs || !events->open || !events->filters)
		return lprof_no_memory(start->error, "the events");
	err = list_events(events, start);
	if (err)
		return err;

	for_each_cpu_and(cpu, cpus, cpu_online_mask) {
		err = lprof_events_open_cpu(events, cpu, &start->failed_event, start->error);
		if (err)
			return err;
	}
	return 0;
}

void lprof_events_destroy(struct lprof_events *events)
{
	unsigned int cpu, i;

	lockdep_assert_held(&lprof_lock);
	for_each_possible_cpu(cpu)
		lprof_events_close_cpu(events, cpu);
	for (i = 0; i < events->count; i++)
		kfree(events->filters[i]);
	kvfree(events->filters);
	kvfree(events->attrs);
	kvfree(events->open);
	*events = (struct lprof_events){};
}

/* The event was opened disabled, so that no hit slips past its filter. */
static int apply_filter(struct perf_event *event, char *filter, char *error)
{
	int err = static_call(lprof_set_filter)(event, event->attr.config, filter);

	if (err)
		return lprof_error(error, err, "the kernel refuses the filter '%.150s'", filter);
	perf_event_enable(event);
	return 0;
}

static int open_event(struct lprof_events *events, struct perf_event **slot,
		      struct perf_event_attr *attr, unsigned int cpu, char *error)
{
	char *filter = events->filters[attr - events->attrs];
	bool sampling = is_sampling(attr);
	struct perf_event *event;

	event = perf_event_create_kernel_counter(attr, cpu, NULL, sampling ? on_sample : on_event,
						 events);
	if (IS_ERR(event))
		return lprof_error(error, PTR_ERR(event),
				   "perf cannot %s event %llu on CPU %u (error %ld)",
				   sampling ? "sample with" : "attach to trace", attr->config, cpu,
				   PTR_ERR(event));
	*slot = event;
	if (sampling && READ_ONCE(event->state) == PERF_EVENT_STATE_ERROR)
		return lprof_error(error, -ENOSPC, "CPU %u has no free counter to sample with",
				   cpu);
	return filter ? apply_filter(event, filter, error) : 0;
}

int lprof_events_open_cpu(struct lprof_events *events, unsigned int cpu, u64 *failed, char *error)
{
	struct perf_event_attr *attr;
	unsigned int i;
	int err;

	per_cpu(unthrottled_samples, cpu) = 0;
	for (i = 0; i < events->count; i++) {
		attr = &events->attrs[i];
		err = open_event(events, &events->open[cpu * events->count + i], attr, cpu, error);
		if (err) {
			*failed = is_sampling(attr) ? LPROF_FAILED_SAMPLING : attr->config;
			return err;
		}
	}
	return 0;
}

int lprof_events_set_sample_period(struct lprof_events *events, u64 period)
{
	unsigned int last = events->count - 1, cpu;
	struct perf_event *event;
	int err = 0;
	/* Each CPU takes it up at its next sample, which must not be far off. */
	bool urgent = period < events->fixed_period / 2;

	events->attrs[last].sample_period = period;
	WRITE_ONCE(events->fixed_period, period);
	WRITE_ONCE(events->sample_hz, div64_u64(NSEC_PER_SEC, period));
	for_each_possible_cpu(cpu) {
		event = events->open[cpu * events->count + last];
		if (event && urgent)
			err = err ?: perf_event_period(event, period);
	}
	return err;
}

void lprof_events_close_cpu(struct lprof_events *events, unsigned int cpu)
{
	struct perf_event **event;
	unsigned int i;

	for (i = 0; i < events->count; i++) {
		event = &events->open[cpu * events->count + i];
		if (*event)
			perf_event_release_kernel(*event);
		*event = NULL;
	}
}
