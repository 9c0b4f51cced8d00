// SPDX-License-Identifier: GPL-2.0-only
/* Feeds a replay each chunk as it asks for it, and converts the one tally at the end. */
#include "profile/file.h"

#include "profile/convert.h"
#include "profile/relay.h"
#include "profile/setup.h"
#include "trace/feed.h"

#define PROGRESS_RECORDS (1U << 20)

static void progress_add(struct progress *progress, const struct profile_options *options,
			 uint32_t records)
{
	uint64_t before = progress->done;

	progress->done += records;
	if (options->progress && before / PROGRESS_RECORDS != progress->done / PROGRESS_RECORDS)
		options->progress(options->progress_context, (double)before / progress->in_all);
}

/* A file says nothing of how far the other CPUs have come, so the flushes promise no time. */
static int file_feed(struct replay *replay, const struct source *source, struct progress *progress,
		     struct error *err)
{
	struct consumer *consumer = replay_consumer(replay);
	struct trace_feed *feed;
	int status = 0, index;

	if (trace_feed_messages(source->trace, consumer, err))
		return -1;
	feed = trace_feed_new(source->trace, err);
	if (!feed)
		return -1;
	while (!status && (index = replay_wanted(replay)) >= 0) {
		int records = trace_feed_records(feed, index, consumer, err);

		if (records > 0)
			progress_add(progress, source->builder->options, records);
		else
			replay_end_cpu(replay, index);
		status = records < 0 ? -1 : consumer->flush(consumer, 0, err);
	}
	trace_feed_free(feed);
	return status ?: replay_finish(replay, source->trace->summary.started, err);
}

/* Replays the trace once beforehand, for nothing but the survey. */
static int file_survey(struct setup *setup, const struct source *source, struct progress *progress,
		       struct error *err)
{
	struct replay_config config = setup->config;
	struct replay *replay;
	int status;

	config.next_task_id = &(uint64_t){ 0 };
	config.histograms = config.subtract = false;
	replay = replay_new(&config, err);
	if (!replay)
		return -1;
	setup->survey.taking = true;
	progress->in_all += source->trace->records;
	status = file_feed(replay, source, progress, err);
	replay_free(replay);
	setup->survey.taking = false;
	return status;
}

static int file_replay(struct relay *relay, struct setup *setup, struct progress *progress,
		       struct tally **tally, struct error *err)
{
	struct replay *replay;
	int status;

	setup->config.observer = relay_subscribe(relay);
	relay->replay = replay = replay_new(&setup->config, err);
	if (!replay)
		return -1;
	status = file_feed(replay, &relay->source, progress, err) ?: relay_finish(relay);
	if (!status) {
		*tally = replay_take(replay, &relay->source.trace->summary, err);
		status = *tally ? 0 : -1;
	}
	relay->status = status;
	replay_free(replay);
	return status;
}

int file_add(struct builder *builder, uint32_t index, struct progress *progress, struct error *err)
{
	struct setup setup;
	struct relay relay = { .observer = builder->options->observer, .err = err };
	struct tally *tally = NULL;
	int status;

	source_init(&relay.source, builder, index);
	status = setup_init(&setup, &relay.source, err);
	if (!status && setup.config.survey)
		status = file_survey(&setup, &relay.source, progress, err);
	if (!status)
		status = file_replay(&relay, &setup, progress, &tally, err);
	if (!status)
		status = convert_move_histograms(builder, tally, err);
	if (!status) {
		/* The profile's nodes need the room. */
		map_free(&tally->tree.children);
		status = convert_tally(builder, index, tally, &setup.events, err);
	}
	tally_free(tally);
	relay_release(&relay);
	setup_release(&setup);
	return status;
}
