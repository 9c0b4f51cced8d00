// SPDX-License-Identifier: GPL-2.0-only
/* Runs a live replay, and stands in for the trace file that reports describe. */
#include "profile/live.h"

#include "profile/convert.h"
#include "profile/finish.h"
#include "profile/metrics.h"
#include "profile/selection.h"
#include "profile/setup.h"
#include "trace/warnings.h"

struct live {
	struct consumer consumer;
	struct trace trace; /* without a file, records or summary */
	struct builder *builder; /* it never gets a tally, but has the metrics and the functions */
	struct source source;
	struct setup setup;
	struct replay *replay;
	warning_vec warnings;
	uint64_t origin;
};

static int live_side(struct consumer *self, const struct lprof_side *message, struct error *err)
{
	struct live *live = container_of(self, struct live, consumer);
	struct consumer *next = replay_consumer(live->replay);

	return warnings_take(&live->warnings, message, err) ?: next->side(next, message, err);
}

static int live_records(struct consumer *self, uint32_t index, const void *records, size_t bytes,
			struct error *err)
{
	struct consumer *next = replay_consumer(container_of(self, struct live, consumer)->replay);

	return next->records(next, index, records, bytes, err);
}

static int live_flush(struct consumer *self, uint64_t time, struct error *err)
{
	struct consumer *next = replay_consumer(container_of(self, struct live, consumer)->replay);

	return next->flush(next, time, err);
}

static int live_began(void *context, uint64_t origin, struct window *window, struct error *err)
{
	struct live *live = context;

	(void)window;
	live->origin = origin;
	return setup_check_calibration(&live->source, live->replay, err);
}

/* Reports take a trace's strings to be safe text, and never NULL. */
static bool live_describe(struct live *live, const struct live_source *source)
{
	struct trace_info *info = &live->trace.info;
	const char **texts[] = {
		&live->trace.name, &info->version,   &info->origin,	  &info->kernel,
		&info->arch,	   &info->cpu_model, &info->host,	  &info->options,
		&info->clock,	   &info->cycles,    &info->sample_event, &info->hook,
	};

	live->trace.name = source->name;
	*info = *source->info;
	live->trace.slot_bytes = LPROF_SLOT_BYTES(info->nr_counters);
	for (size_t i = 0; i < ARRAY_SIZE(texts); i++) {
		*texts[i] = text_sanitize_copy(&live->builder->arena, *texts[i] ?: "");
		if (!*texts[i])
			return false;
	}
	return !source->format_count ||
	       vec_append(&live->trace.formats, source->formats, source->format_count);
}

static int live_init(struct live *live, const struct live_source *source,
		     const struct profile_options *options, struct error *err)
{
	const struct profile_selection *selection = &options->selection;

	if (options->observer || selection->from_ns || selection->until_ns ||
	    selection->from_mark || selection->until_mark || selection_needs_survey(selection))
		return error_usage(
			err,
			"a live profile can have no observer, and cannot select by time, span or value");
	live->consumer = (struct consumer){ .side = live_side,
					    .records = live_records,
					    .flush = live_flush };
	live->builder = builder_new(options, 1, NULL, err);
	if (!live->builder)
		return -1;
	if (!live_describe(live, source))
		return error_no_memory(err);
	live->builder->sources->trace = &live->trace;
	if (metrics_choose(live->builder, err) || selection_check(live->builder, err))
		return -1;
	source_init(&live->source, live->builder, 0);
	if (setup_init(&live->setup, &live->source, err))
		return -1;
	live->setup.config.live = true;
	live->setup.config.observer =
		(struct replay_observer){ .context = live, .began = live_began };
	live->replay = replay_new(&live->setup.config, err);
	return live->replay ? 0 : -1;
}

struct live *live_new(const struct live_source *source, const struct profile_options *options,
		      struct error *err)
{
	struct live *live = calloc(1, sizeof(*live));

	if (!live)
		error_no_memory(err);
	else if (!live_init(live, source, options, err))
		return live;
	live_free(live);
	return NULL;
}

void live_free(struct live *live)
{
	if (!live)
		return;
	replay_free(live->replay);
	setup_release(&live->setup);
	builder_free(live->builder);
	vec_free(&live->trace.formats);
	vec_free(&live->warnings);
	free(live);
}

struct consumer *live_consumer(struct live *live)
{
	return &live->consumer;
}

int live_finish(struct live *live, struct error *err)
{
	return replay_finish(live->replay, 0, err);
}

struct tally *live_take(struct live *live, const struct trace_summary *summary, struct error *err)
{
	static const struct trace_summary nothing;

	if (summary)
		live->trace.summary.stop = summary->stop;
	return replay_take(live->replay, summary ?: &nothing, err);
}

static bool trace_set_notices(struct trace *trace, const warning_vec *warnings, struct arena *arena)
{
	struct trace_notice *notices = arena_alloc(arena, warnings->len * sizeof(*notices));

	for (size_t i = 0; notices && i < warnings->len; i++) {
		notices[i].flags = warnings->data[i].flags;
		notices[i].text = text_sanitize_copy(arena, warnings->data[i].text);
		if (!notices[i].text)
			return false;
	}
	trace->notices.data = notices;
	trace->notices.len = warnings->len;
	return notices;
}

/* What a file would say if it held just the tally's records. It lies wholly in @arena. */
static struct trace *trace_of_tally(const struct live *live, const struct tally *tally,
				    struct arena *arena)
{
	struct trace_cpu_summary *cpus = arena_alloc(arena, tally->cpu_count * sizeof(*cpus));
	uint64_t *records = arena_alloc(arena, tally->cpu_count * sizeof(*records));
	struct trace *trace = arena_alloc(arena, sizeof(*trace));

	if (!cpus || !records || !trace)
		return NULL;
	for (uint32_t index = 0; index < tally->cpu_count; index++) {
		const struct tally_cpu *cpu = &tally->cpus[index];

		records[index] = cpu->records;
		cpus[index] = (struct trace_cpu_summary){
			.records = cpu->records,
			.lost = cpu->lost,
			.skipped = cpu->skipped,
			.overwritten = cpu->overwritten,
		};
	}
	*trace = live->trace;
	trace->records = tally->quality.records;
	trace->cpu_records = records;
	trace->summary.reason = "";
	trace->summary.started = tally->start;
	trace->summary.stopped = tally->end;
	trace->summary.side_lost = tally->side_lost;
	trace->summary.cpus = cpus;
	return trace_set_notices(trace, &live->warnings, arena) ? trace : NULL;
}

static int compare_marks(const void *left, const void *right)
{
	const struct profile_mark *a = left, *b = right;

	return COMPARE(a->time_ns, b->time_ns);
}

static int live_add_marks(const struct live *live, struct builder *builder,
			  const struct tally *tally, struct error *err)
{
	vec_for_each(mark, &tally->marks) {
		struct profile_mark row = {
			.time_ns = builder_round(builder, (int64_t)(mark->time - live->origin) *
								  live->source.tick_ns),
			.text = arena_strdup(&builder->arena, mark->text),
		};

		if (!row.text || !vec_add(&builder->marks, row))
			return error_no_memory(err);
	}
	vec_sort(&builder->marks, compare_marks);
	return 0;
}

static int live_fill(struct live *live, struct builder *builder, const struct tally *tally,
		     struct error *err)
{
	builder->sources->trace = trace_of_tally(live, tally, &builder->arena);
	if (!builder->sources->trace)
		return error_no_memory(err);
	if (metrics_choose(builder, err) || live_add_marks(live, builder, tally, err) ||
	    convert_copy_histograms(builder, tally, err) ||
	    convert_tally(builder, 0, tally, &live->setup.events, err))
		return -1;
	return finish_profile(builder, err);
}

int live_profile(struct live *live, const struct tally *tally, struct profile **profile,
		 struct error *err)
{
	struct builder *builder =
		builder_new(live->builder->options, 1, live->builder->functions, err);

	*profile = NULL;
	if (!builder || live_fill(live, builder, tally, err)) {
		builder_free(builder);
		return -1;
	}
	*profile = &builder->profile;
	return 0;
}
