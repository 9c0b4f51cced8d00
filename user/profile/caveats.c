// SPDX-License-Identifier: GPL-2.0-only
/* Words the losses and warnings of a profile. */
#include "profile/caveats.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/human.h"
#include "profile/metrics.h"
#include "trace/reader.h"

#define FEW_SAMPLES 100
#define OVER_BUDGET 1.1
/* Periods come in runs, so a short stretch of a recording can be over its budget. */
#define LEAST_JUDGED_NS 2e9
/* The share of the total that hooks can have added beyond what is subtracted. */
#define SWAMPED 0.1
#define NAMED_LEFT_OUT 3
#define MANY_INCOMPLETE 0.01

struct listener {
	enum caveat_level level;
	caveat_fn *visit;
	void *context;
	bool on_cpu; /* it wants no notes on waiting */
};

#define COUNT(member) #member, offsetof(struct quality, member)

static const struct quality_count {
	const char *name;
	size_t offset;
	enum caveat_level level;
	const char *meaning; /* NULL if it is worded elsewhere, or not at all */
} counts[] = {
	{ COUNT(gaps), CAVEAT_NOTE, NULL },
	{ COUNT(task_gaps), CAVEAT_NOTE, NULL },
	{ COUNT(entries_lost), CAVEAT_NOTE, NULL },
	{ COUNT(exits_lost), CAVEAT_NOTE, NULL },
	{ COUNT(stale_exits), CAVEAT_NOTE, NULL },
	{ COUNT(resumed_calls), CAVEAT_NOTE,
	  "calls that began in an earlier file (in counts, not in means or percentiles)" },
	{ COUNT(never_returned), CAVEAT_NOTE, NULL },
	{ COUNT(rejected_calls), CAVEAT_NOTE,
	  "calls that -g or --depth turned away, which count for their callers" },
	{ COUNT(too_deep), CAVEAT_WARNING,
	  "calls past the depth limit, which count for their callers" },
	{ COUNT(invalid_stretches), CAVEAT_WARNING,
	  "stretches in which a counter is unknown, and so adds nothing" },
	{ COUNT(shared_sites), CAVEAT_WARNING,
	  "functions that another tracer hooks too, and so look slower" },
	{ COUNT(unnamed_frames), CAVEAT_WARNING, "calls of addresses without a symbol" },
	{ COUNT(excess_frames), CAVEAT_WARNING,
	  "calls past the limit of functions, which are filed under [unknown]" },
	{ COUNT(excess_user_frames), CAVEAT_WARNING,
	  "user frames past the limit of functions, which are named [unknown]" },
	{ COUNT(forgotten_tasks), CAVEAT_WARNING,
	  "tasks ended early at the limit of live tasks, whose open calls are incomplete" },
	{ COUNT(pathless_calls), CAVEAT_WARNING,
	  "calls filed under [too many paths], which a narrower selection would avoid" },
	{ COUNT(unpriced_hooks), CAVEAT_WARNING,
	  "hook runs that no calibration measured, whose cost stays in" },
	{ COUNT(malformed), CAVEAT_WARNING, "records that made no sense and were skipped" },
	{ COUNT(cut_stacks), CAVEAT_WARNING, "samples whose stacks lack their outermost callers" },
	{ COUNT(user_stacks), CAVEAT_NOTE, NULL },
	{ COUNT(incomplete_user_stacks), CAVEAT_NOTE, NULL },
	{ COUNT(spans), CAVEAT_NOTE, NULL },
	{ COUNT(incomplete_spans), CAVEAT_NOTE,
	  "spans without an end, which last until their task's next one (in totals, not in counts or means)" },
	{ COUNT(unbegun_spans), CAVEAT_NOTE, "ends of spans whose begin is not in the trace" },
	{ COUNT(chosen_calls), CAVEAT_NOTE, NULL },
	{ COUNT(uncounted_periods), CAVEAT_WARNING,
	  "periods past the limit, whose calls are left out of the counts" },
	{ COUNT(samples), CAVEAT_NOTE, NULL },
	{ COUNT(tracer_samples), CAVEAT_NOTE, NULL },
	{ COUNT(nmi_samples), CAVEAT_NOTE, NULL },
	{ COUNT(long_idles), CAVEAT_NOTE,
	  "idle stretches in which a counter may have wrapped, and so adds nothing to idle" },
	{ COUNT(backward_readings), CAVEAT_WARNING,
	  "readings at which the clock had stepped back, so that times near them are wrong" },
	{ COUNT(unknown_wakers), CAVEAT_WARNING,
	  "sleeps whose wake-up is missing, which count as blocked throughout with an unknown waker" },
	{ COUNT(open_waits), CAVEAT_NOTE,
	  "waits that were still open at the stop, and count up to it" },
	{ COUNT(uncounted_waits), CAVEAT_NOTE,
	  "waits whose end is not in the trace, and which are not counted, since the task may have run unrecorded" },
};

bool caveats_count(const struct profile *profile, size_t index, const char **name, uint64_t *count)
{
	if (index >= ARRAY_SIZE(counts))
		return false;
	*name = counts[index].name;
	*count = *(const uint64_t *)((const char *)&profile->quality + counts[index].offset);
	return true;
}

static PRINTF_LIKE(3, 4) void say(const struct listener *listener, enum caveat_level level,
				  const char *format, ...)
{
	char text[2048], safe[sizeof(text)];
	va_list arguments;

	if (level != listener->level)
		return;
	va_start(arguments, format);
	vsnprintf(text, sizeof(text), format, arguments);
	va_end(arguments);
	listener->visit(listener->context, level, text_sanitize(safe, sizeof(safe), text));
}

static struct human count_of(uint64_t count)
{
	return human_count((int64_t)MIN(count, INT64_MAX));
}

static void say_lost_records(const struct listener *listener, const struct profile *profile)
{
	const struct quality *quality = &profile->quality;
	double lost = (double)quality->lost_records;
	bool imported = profile->sources[0].trace->info.flags & TRACE_IMPORTED;

	if (quality->lost_records)
		say(listener, CAVEAT_LOSS,
		    "%s records were lost (%.1f%%), so counts and totals are too low; record again with %s",
		    count_of(quality->lost_records).text,
		    100 * lost / (lost + (double)quality->records),
		    imported ? "a larger buffer" : "a larger -b, or fewer functions");
}

static void say_trace(const struct listener *listener, const struct trace *trace)
{
	const struct trace_summary *summary = &trace->summary;
	uint64_t overwritten = 0, skipped = 0;

	for (size_t i = 0; i < trace->warnings.len; i++)
		say(listener, trace->cut ? CAVEAT_LOSS : CAVEAT_WARNING, "%s: %s", trace->name,
		    trace->warnings.data[i]);
	vec_for_each(notice, &trace->notices)
		say(listener, notice->flags & LPROF_WARNING_LOSS ? CAVEAT_LOSS : CAVEAT_WARNING,
		    "%s: %s", trace->name, notice->text);
	if (summary->side_lost)
		say(listener, CAVEAT_LOSS, "%s: %s names, markers or calibration batches were lost",
		    trace->name, count_of(summary->side_lost).text);
	for (uint32_t i = 0; i < trace->info.nr_cpus; i++) {
		overwritten += summary->cpus[i].overwritten;
		skipped += summary->cpus[i].skipped;
	}
	if (skipped)
		say(listener, CAVEAT_LOSS,
		    "%s: %s calls and samples were skipped, in NMIs that interrupted the tracer's own bookkeeping",
		    trace->name, count_of(skipped).text);
	if (overwritten)
		say(listener, CAVEAT_NOTE, "%s: the flight recorder overwrote %s older records",
		    trace->name, count_of(overwritten).text);

	if (summary->reason && *summary->reason)
		say(listener, CAVEAT_NOTE, "%s: %s", trace->name, summary->reason);
	else if (summary->stop == LPROF_STOP_FULL)
		say(listener, CAVEAT_NOTE, "%s: recording stopped when a buffer was full",
		    trace->name);
	else if (summary->stop == LPROF_STOP_TRIGGER)
		say(listener, CAVEAT_NOTE, "%s: a slow call fired the trigger; see --view slowest",
		    trace->name);
	if (summary->stop == LPROF_STOP_STARVED)
		say(listener, CAVEAT_WARNING,
		    "%s: recording stopped because hooked interrupts starved a CPU", trace->name);
	if (trace->info.flags & TRACE_NO_TIMESTAMPS)
		say(listener, CAVEAT_NOTE,
		    "%s: without timestamps, the time between calls is unknown", trace->name);
}

static void say_left_out(const struct listener *listener, const struct trace *trace)
{
	char names[256] = "";
	uint64_t count = 0;

	vec_for_each(symbol, &trace->symbols) {
		if (symbol->flags & LPROF_SYMBOL_LEFT_OUT && count++ < NAMED_LEFT_OUT)
			TEXT_ADD(names, "%s%s", count > 1 ? ", " : "", symbol->name);
	}
	if (count)
		say(listener, CAVEAT_NOTE,
		    "%s: functions that the trampoline left out, whose cost is their callers': %s (%s%s); 'lprofctl list functions --hook trampoline' says why",
		    trace->name, count_of(count).text, names,
		    count > NAMED_LEFT_OUT ? ", ..." : "");
}

static void say_borrowed(const struct listener *listener, const struct profile *profile)
{
	size_t borrowed = 0;

	for (size_t i = 0; i < profile->cpu_count; i++)
		borrowed += profile->cpus[i].borrowed && profile->cpus[i].records;
	if (borrowed && profile->calibrated)
		say(listener, CAVEAT_WARNING,
		    "CPUs that have no usable calibration, and took another's: %zu", borrowed);
}

static void say_waits(const struct listener *listener, const struct profile *profile)
{
	int64_t reader_ns = 0;
	bool slept = false;

	for (size_t i = 0; i < profile->task_count; i++)
		slept |= profile->tasks[i].off.sleeping_ns > 0;
	for (size_t i = 0; slept && i < profile->source_count; i++) {
		const struct trace *trace = profile->sources[i].trace;

		if (!(trace->info.flags & TRACE_WAKEUPS))
			say(listener, CAVEAT_NOTE,
			    "%s has no wake-ups, so lprof cannot split a sleep into blocked and runnable; for that, %s",
			    trace->name, metrics_wakeups_advice(&trace->info));
	}
	if (profile->has_wakeups)
		reader_ns = profile->root->stats.off.reader_ns;
	if (reader_ns > 0)
		say(listener, CAVEAT_NOTE,
		    "calls were runnable behind lprof's own reader for %s, which calibrated latency leaves out",
		    human_ns((double)reader_ns).text);
}

static bool has_counters(const struct profile *profile)
{
	for (unsigned int m = 0; m < profile->metric_count; m++) {
		if (profile->metrics[m].kind >= PROFILE_METRIC_COUNTER)
			return true;
	}
	return false;
}

static bool has_scaled_waits(const struct profile *profile)
{
	for (size_t i = 0; i < profile->function_count; i++) {
		const struct profile_off_cpu *off = &profile->functions[i]->stats.off;

		if (off->sleeping_ns || off->preempted_ns)
			return true;
	}
	return false;
}

static void say_sampled(const struct listener *listener, const struct profile *profile)
{
	const struct profile_sampling *sampling = &profile->sampling;
	double over = 100 * (profile_slowdown(profile) - 1);

	if (sampling->samples < FEW_SAMPLES)
		say(listener, CAVEAT_WARNING,
		    "only %s samples fell in the kernel's functions, too few to rank them; record for longer",
		    count_of(sampling->samples).text);
	if (sampling->budget && !sampling->periods)
		say(listener, CAVEAT_WARNING,
		    "too little work ran to pay for any hooks, so no call was counted or timed; record for longer, or with a higher --budget");
	if (sampling->budget && over > sampling->budget * OVER_BUDGET &&
	    sampling->work_ns > LEAST_JUDGED_NS)
		say(listener, CAVEAT_WARNING,
		    "tracing may have slowed the work by %.1f%%, which is over the budget: task switches, --wakeups, -t events and the reader cost the same whatever is hooked",
		    over);
	if (sampling->unpriced)
		say(listener, CAVEAT_WARNING,
		    "the cost of a sample's interrupt could not be measured, so it stays in the times");
	if (sampling->blind)
		say(listener, CAVEAT_NOTE,
		    "samples did not come by NMI, so code with interrupts off is unseen; its time counts where they were turned on again, mostly as [interrupts off]");
	if (sampling->budget && has_scaled_waits(profile))
		say(listener, CAVEAT_NOTE,
		    "a function's time off the CPU is from periods in which hooks slowed the work, so waits for a CPU or for another task can be too long");
	if (has_counters(profile))
		say(listener, CAVEAT_NOTE,
		    "a counter's totals are from timed calls; its self is shared out by time");
	if (profile->event_count || profile->lock_count)
		say(listener, CAVEAT_NOTE, "events are counted exactly, but have no call paths%s",
		    profile->quality.user_stacks ? " in the kernel" : "");
}

/* Where instructions do not overlap, as under QEMU's icount, hooks have no such effect. */
static void say_swamped(const struct listener *listener, const struct profile *profile)
{
	if (profile->disturbed_ns > SWAMPED * (double)profile->root->stats.cost->total)
		say(listener, CAVEAT_WARNING,
		    "hooks have swamped the work, so the times of short functions and their ranking are unreliable; record with --budget for time, as counts are exact here");
}

static void say_user_stacks(const struct listener *listener, const struct quality *quality)
{
	double share =
		(double)quality->incomplete_user_stacks / (double)MAX(quality->user_stacks, 1);

	if (quality->incomplete_user_stacks)
		say(listener, share > MANY_INCOMPLETE ? CAVEAT_WARNING : CAVEAT_NOTE,
		    "user stacks that could not be finished, and begin with [incomplete: REASON]: %s (%.1f%%)",
		    count_of(quality->incomplete_user_stacks).text, 100 * share);
}

static bool is_beside_the_point(const struct listener *listener, const struct profile *profile,
				const struct quality_count *count)
{
	if (count->offset == offsetof(struct quality, open_waits) ||
	    count->offset == offsetof(struct quality, uncounted_waits))
		return listener->on_cpu;
	/* The PMU stops for the interrupts that sample it, and a budgeted profile has none of those. */
	return profile->sampling.budget &&
	       count->offset == offsetof(struct quality, invalid_stretches);
}

/* Each CPU's records begin or end at another time where a trace was cut from a longer recording. */
static bool has_ragged_edge(const struct profile *profile)
{
	for (size_t i = 0; i < profile->source_count; i++) {
		const struct trace *trace = profile->sources[i].trace;

		if (trace->info.mode == LPROF_MODE_RING || trace->info.flags & TRACE_CONTINUED ||
		    trace->summary.stop == LPROF_STOP_NONE)
			return true;
	}
	return false;
}

static enum caveat_level level_of(const struct profile *profile, const struct quality_count *count)
{
	if (count->offset == offsetof(struct quality, unknown_wakers) && has_ragged_edge(profile))
		return CAVEAT_NOTE;
	return count->level;
}

static void say_all(const struct listener *listener, const struct profile *profile)
{
	const struct quality *quality = &profile->quality;
	uint64_t unpaired = quality->entries_lost + quality->exits_lost + quality->stale_exits +
			    quality->never_returned;
	const char *name;
	uint64_t count;

	say_lost_records(listener, profile);
	for (size_t i = 0; i < profile->source_count; i++) {
		say_trace(listener, profile->sources[i].trace);
		say_left_out(listener, profile->sources[i].trace);
	}
	say_borrowed(listener, profile);
	say_swamped(listener, profile);
	say_user_stacks(listener, quality);
	if (!listener->on_cpu)
		say_waits(listener, profile);
	if (profile->sampling.used)
		say_sampled(listener, profile);
	for (size_t i = 0; caveats_count(profile, i, &name, &count); i++)
		if (count && counts[i].meaning &&
		    !is_beside_the_point(listener, profile, &counts[i]))
			say(listener, level_of(profile, &counts[i]), "%s: %s", counts[i].meaning,
			    count_of(count).text);
	if (unpaired && !profile->sampling.used)
		say(listener, CAVEAT_NOTE,
		    "incomplete calls (in totals, not in counts or means): %s",
		    count_of(unpaired).text);
}

void caveats_visit(const struct profile *profile, enum caveat_level level, caveat_fn *visit,
		   void *context)
{
	say_all(&(struct listener){ level, visit, context, .on_cpu = false }, profile);
}

void caveats_visit_on_cpu(const struct profile *profile, enum caveat_level level, caveat_fn *visit,
			  void *context)
{
	say_all(&(struct listener){ level, visit, context, .on_cpu = true }, profile);
}
