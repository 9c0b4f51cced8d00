// SPDX-License-Identifier: GPL-2.0-only
/* Finds the columns and constants that the options name. */
#include "profile/setup.h"

#include <math.h>
#include <string.h>

#include "profile/selection.h"

static bool lacks_stints(const struct trace *trace)
{
	bool lost = false;

	for (uint32_t index = 0; trace->summary.cpus && index < trace->info.nr_cpus; index++)
		lost |= trace->summary.cpus[index].lost > 0;
	return lost || trace->cut || trace->info.mode != LPROF_MODE_STREAM;
}

static bool is_sampled(const struct trace_info *info, const struct profile_options *options)
{
	return info->flags & TRACE_STACKS &&
	       (info->budget || options->samples || !(info->flags & TRACE_CALLS));
}

static int setup_events(struct event_table *events, const struct profile_options *options,
			struct error *err)
{
	const struct profile_selection *selection = &options->selection;
	bool of_spans = options->groups == PROFILE_GROUPS_SPANS;

	for (size_t sum = 0; sum < options->sum_count; sum++) {
		if (event_table_add_sum(events, options->sums[sum], err))
			return -1;
	}
	if (selection->span_begin &&
	    (event_table_add_span(events, selection->span_begin, false, err) ||
	     event_table_add_span(events, selection->span_end, true, err) ||
	     (*selection->key.name &&
	      event_table_add_key(events, KEY_SELECTS, &selection->key, true, err))))
		return -1;
	if (of_spans || options->groups == PROFILE_GROUPS_EVENTS)
		return event_table_add_key(events, KEY_GROUPS, &options->by, of_spans, err);
	return 0;
}

static int setup_values(struct replay_config *config, const struct profile_options *options,
			struct error *err)
{
	const struct profile_selection *selection = &options->selection;

	config->failed_calls = selection->failed;
	if (*selection->key.name && !selection->span_begin)
		config->call_key = &selection->key;
	if (options->groups == PROFILE_GROUPS_CALLS)
		config->call_by = &options->by;
	if (!(config->info->flags & TRACE_RETVALS) &&
	    (options->needs_retvals || selection->failed ||
	     (config->call_key && !strcmp(config->call_key->name, VALUES_RESULT)) ||
	     (config->call_by && !strcmp(config->call_by->name, VALUES_RESULT))))
		return error_set(err, "%s has no return values; record it with lprofctl --retval",
				 config->name);
	if (config->sampled && (config->failed_calls || config->call_key) && !options->hooked_calls)
		return error_set(
			err,
			"the call paths of %s come from samples, which have no values; calls can be selected by theirs only in the calls, slowest, histogram and errors views",
			config->name);
	return 0;
}

int setup_init(struct setup *setup, const struct source *source, struct error *err)
{
	struct builder *builder = source->builder;
	const struct profile_options *options = builder->options;
	const struct trace *trace = source->trace;
	unsigned int metric = builder->profile.metric;

	*setup = (struct setup){ 0 };
	setup->config = (struct replay_config){
		.name = trace->name,
		.info = &trace->info,
		.functions = builder->functions,
		.events = &setup->events,
		.backtraces = &builder->backtraces,
		.keys = &builder->keys,
		.cgroups = &builder->cgroups,
		.next_task_id = &builder->next_task_id,
		.survey = selection_needs_survey(&options->selection) ? &setup->survey : NULL,
		.lacks_stints = lacks_stints(trace),
		.subtract = builder->profile.calibrated,
		.given = options->overhead_given ? &setup->given : NULL,
		.sampled = is_sampled(&trace->info, options),
		.sample_offsets = options->sample_offsets,
		.filter = selection_filter(&options->selection),
		.focus = selection_focuses(&options->selection),
		.rows_by_cgroup = options->groups == PROFILE_GROUPS_TASKS &&
				  !strcmp(options->by.name, "cgroup"),
		.most_tasks = TALLY_MOST_TASKS - MIN(builder->tasks.len, TALLY_MOST_TASKS),
		.wait_column = builder->profile.metrics[metric].wait,
		.histograms = !options->no_histograms,
		.histogram_column = source->metrics[metric].column,
		.histogram_scale = llround(source->metrics[metric].scale * 0x1p32),
	};
	if (options->samples && !setup->config.sampled)
		return error_set(err, "%s has no sampled stacks; record it with --sample HZ",
				 trace->name);
	if (setup->config.sampled && setup->config.wait_column && !options->hooked_calls)
		return error_set(
			err,
			"the call paths of %s come from samples, which see no waiting; --metric %s works there only in the histogram, calls, slowest and tasks views, so record every call for the rest",
			trace->name, builder->profile.metrics[metric].name);
	if (options->overhead_given &&
	    !overhead_model_init(&setup->given, options->inner_ns / source->tick_ns,
				 options->outer_ns / source->tick_ns))
		return error_no_memory(err);
	if (setup_values(&setup->config, options, err) ||
	    event_table_init(&setup->events, trace->formats.data, trace->formats.len, err))
		return -1;
	return setup_events(&setup->events, options, err) ? error_prefix(err, "%s", trace->name) :
							    0;
}

void setup_release(struct setup *setup)
{
	event_table_release(&setup->events);
	overhead_model_release(&setup->given);
	survey_release(&setup->survey);
}

int setup_check_calibration(const struct source *source, const struct replay *replay,
			    struct error *err)
{
	const struct profile_options *options = source->builder->options;
	const struct trace *trace = source->trace;

	if (!options->calibrate || options->overhead_given || replay_has_calibration(replay))
		return 0;
	return error_set(err, "%s %s; give --overhead INNER,OUTER or leave out --calibrate",
			 trace->name,
			 trace->info.flags & TRACE_IMPORTED ?
				 "was not recorded by lprof, so it holds no calibration pass" :
				 "holds no usable calibration pass");
}
