// SPDX-License-Identifier: GPL-2.0-only
/* Matches the counters of recordings by name. */
#include "profile/metrics.h"

#include <string.h>

#include "replay/replay.h"

static const struct profile_metric wait_metrics[] = {
	{ "latency", PROFILE_METRIC_NS, WAIT_COLUMN_ALL },
	{ "blocked", PROFILE_METRIC_NS, WAIT_COLUMN_BLOCKED },
	{ "runnable", PROFILE_METRIC_NS, WAIT_COLUMN_RUNNABLE },
};

static const char *counter_name(const struct trace_info *info, uint32_t counter)
{
	return (int32_t)counter == info->cycles_column ? "cycles" : info->counters[counter];
}

static int named_column(const struct trace_info *info, const char *name)
{
	if (!strcmp(name, "ns") ||
	    (!strcmp(name, "cycles") && info->cycles_column == TRACE_CYCLES_CLOCK))
		return 0;
	for (uint32_t counter = 0; counter < info->nr_counters; counter++) {
		if (!strcmp(name, counter_name(info, counter)))
			return 1 + counter;
	}
	return -1;
}

int metrics_column(const struct builder *builder, const struct trace_info *info,
		   unsigned int metric)
{
	const struct profile *profile = &builder->profile;
	unsigned int first_sum = profile->metric_count - builder->options->sum_count -
				 !!profile->metrics[profile->metric_count - 1].wait;

	if (metric >= first_sum)
		return 1 + info->nr_counters + metric - first_sum;
	return named_column(info, builder->profile.metrics[metric].name);
}

int profile_metric_find(const struct profile *profile, const char *name)
{
	for (unsigned int metric = 0; metric < profile->metric_count; metric++) {
		if (!strcmp(profile->metrics[metric].name, name))
			return metric;
	}
	return -1;
}

static void metrics_offer(struct profile *profile, const char *name, enum profile_metric_kind kind)
{
	for (size_t i = 0; i < profile->source_count; i++) {
		if (named_column(&profile->sources[i].trace->info, name) < 0)
			return;
	}
	if (profile_metric_find(profile, name) < 0)
		profile->metrics[profile->metric_count++] =
			(struct profile_metric){ .name = name, .kind = kind };
}

static int metrics_refuse(const struct profile *profile, const char *name, struct error *err)
{
	error_record(err, 0, false, "no metric '%s' in %s; choose from", name,
		     profile->source_count > 1 ? "all of the traces" :
						 profile->sources[0].trace->name);
	for (unsigned int metric = 0; metric < profile->metric_count; metric++)
		error_record_suffix(err, "%s %s", metric ? "," : "", profile->metrics[metric].name);
	return error_append(err,
			    profile->has_wakeups ? ", latency, blocked, runnable" : ", latency");
}

static const struct profile_metric *wait_metric(const char *name)
{
	for (size_t i = 0; name && i < ARRAY_SIZE(wait_metrics); i++) {
		if (!strcmp(name, wait_metrics[i].name))
			return &wait_metrics[i];
	}
	return NULL;
}

bool metrics_is_wait(const char *name)
{
	return wait_metric(name);
}

/* Each of these costs a column, so a profile has only the one that is chosen. */
static int metrics_add_wait(struct builder *builder, const struct profile_metric *metric,
			    struct error *err)
{
	struct profile *profile = &builder->profile;

	for (size_t i = 0; metric->wait != WAIT_COLUMN_ALL && i < profile->source_count; i++) {
		const struct trace *trace = profile->sources[i].trace;

		if (!(trace->info.flags & TRACE_WAKEUPS))
			return error_set(
				err,
				"%s has no wake-ups, so lprof cannot split its waits into blocked and runnable; use --metric latency, or %s",
				trace->name, metrics_wakeups_advice(&trace->info));
	}
	if (builder->options->sum_count == PROFILE_MAX_SUMS)
		return error_usage(err, "at most %d fields can be summed beside --metric %s",
				   PROFILE_MAX_SUMS - 1, metric->name);
	profile->metrics[profile->metric_count++] = *metric;
	return 0;
}

const char *metrics_wakeups_advice(const struct trace_info *info)
{
	if (info->flags & TRACE_IMPORTED)
		return "record with timestamps and the events sched_waking and sched_switch";
	return info->budget ? "record again, with --wakeups" : "record again, without --no-wakeups";
}

int metrics_choose(struct builder *builder, struct error *err)
{
	const struct profile_options *options = builder->options;
	struct profile *profile = &builder->profile;
	const struct trace_info *first = &profile->sources[0].trace->info;
	int chosen;

	/* A raw period would be slower than the samples beside it, so a budget has no raw values. */
	for (size_t i = 0; i < profile->source_count; i++)
		profile->calibrated |= profile->sources[i].trace->info.budget > 0;
	profile->has_wakeups = true;
	for (size_t i = 0; i < profile->source_count; i++) {
		const struct trace_info *info = &profile->sources[i].trace->info;

		profile->has_wakeups &= !!(info->flags & TRACE_WAKEUPS);
		profile->has_user_stacks |= !!(info->flags & TRACE_USER_STACKS);
		profile->has_values |= replay_may_have_values(info);
	}

	metrics_offer(profile, "ns", PROFILE_METRIC_NS);
	metrics_offer(profile, "cycles",
		      first->cycles_column == TRACE_CYCLES_CLOCK ? PROFILE_METRIC_TICKS :
								   PROFILE_METRIC_COUNTER);
	for (uint32_t counter = 0; counter < first->nr_counters; counter++)
		metrics_offer(profile, counter_name(first, counter), PROFILE_METRIC_COUNTER);

	if (options->sum_count > PROFILE_MAX_SUMS)
		return error_usage(err, "at most %d fields can be summed", PROFILE_MAX_SUMS);
	chosen = options->sum_count ? profile->metric_count : 0;
	for (size_t i = 0; i < options->sum_count; i++) {
		if (profile_metric_find(profile, options->sums[i]) >= 0)
			return error_usage(err, "'%s' is a metric already", options->sums[i]);
		profile->metrics[profile->metric_count++] =
			(struct profile_metric){ .name = options->sums[i],
						 .kind = PROFILE_METRIC_SUM };
	}

	if (metrics_is_wait(options->metric) && profile_metric_find(profile, options->metric) < 0 &&
	    metrics_add_wait(builder, wait_metric(options->metric), err))
		return -1;

	if (options->metric)
		chosen = profile_metric_find(profile, options->metric);
	if (chosen < 0)
		return metrics_refuse(profile, options->metric, err);
	profile->metric = chosen;
	return 0;
}
