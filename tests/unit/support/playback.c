// SPDX-License-Identifier: GPL-2.0-only
/* Loads a trace's messages and records, and deals them out again by time. */
#include "tests/unit/support/playback.h"

#define MOST_RECORDS_A_TURN 40

static int collect(struct consumer *self, const struct lprof_side *message,
		   struct error *err __attribute__((unused)))
{
	struct playback *playback = container_of(self, struct playback, collector);
	bool in_dump = message->type == LPROF_SIDE_SYMBOL && !message->time;

	assert_non_null(vec_append(in_dump ? &playback->symbols : &playback->messages, message,
				   message->bytes));
	return 0;
}

static int compare_messages(const void *left, const void *right)
{
	const struct lprof_side *a = *(void *const *)left, *b = *(void *const *)right;

	return COMPARE(a->time, b->time) ?: COMPARE(a, b);
}

static const struct lprof_slot *next_record(const struct playback_cpu *cpu)
{
	return cpu->given < cpu->records.len ? record_slot(cpu->records.data, cpu->given) : NULL;
}

static uint64_t next_time(const struct playback *playback, const struct playback_cpu *cpu)
{
	const struct lprof_slot *slot = next_record(cpu);
	uint64_t high = cpu->time >> 32;

	if (!slot)
		return UINT64_MAX;
	if (LPROF_INFO_KIND(slot->info) == LPROF_KIND_NOTE)
		high = record_note(slot, playback->trace->slot_bytes)->time_high;
	return high << 32 | slot->time;
}

static void step(const struct playback *playback, struct playback_cpu *cpu)
{
	cpu->time = next_time(playback, cpu);
	cpu->given += record_length(next_record(cpu), playback->trace->slot_bytes,
				    trace_exit_bytes(&playback->trace->info));
}

static void load_cpu(struct playback *playback, uint32_t index)
{
	struct playback_cpu *cpu = &playback->cpus[index];
	struct error err;
	struct trace_cursor *cursor = trace_cursor_new(playback->trace, index, &err);
	struct trace_run run;

	while (trace_cursor_next(cursor, &run, &err) > 0)
		assert_non_null(vec_append(&cpu->records, run.first,
					   (const char *)run.end - (const char *)run.first));
	trace_cursor_free(cursor);
	playback->first = MIN(playback->first, next_time(playback, cpu));
	for (; next_record(cpu); playback->last = MAX(playback->last, cpu->time))
		step(playback, cpu);
	cpu->given = 0;
}

void playback_init(struct playback *playback, struct stage *stage, unsigned int seed)
{
	struct trace *trace = stage_trace(stage);
	const struct live_source source = { "stage", &trace->info, trace->formats.data,
					    trace->formats.len };
	struct error failure;

	*playback = (struct playback){
		.trace = trace, .seed = seed, .first = UINT64_MAX, .collector.side = collect
	};
	assert_works(trace_feed_messages(trace, &playback->collector, &err));
	for (size_t at = 0; at < playback->messages.len;
	     at += (*vec_last(&playback->by_time))->bytes)
		assert_true(
			vec_add(&playback->by_time, (const void *)(playback->messages.data + at)));
	vec_sort(&playback->by_time, compare_messages);
	for (uint32_t index = 0; index < STAGE_CPUS; index++)
		load_cpu(playback, index);

	playback->live = live_new(&source, &stage->options, &failure);
	playback->emitter = emitter_new(playback->symbols.data, playback->symbols.len, &failure);
	if (!playback->live || !playback->emitter)
		fail_msg("%s", failure.text);
	playback->consumer =
		emitter_attach(playback->emitter, live_consumer(playback->live), &trace->info);
}

void playback_release(struct playback *playback)
{
	emitter_free(playback->emitter);
	live_free(playback->live);
	vec_free(&playback->symbols);
	vec_free(&playback->messages);
	vec_free(&playback->by_time);
	for (uint32_t index = 0; index < STAGE_CPUS; index++)
		vec_free(&playback->cpus[index].records);
}

static void give_messages(struct playback *playback, uint64_t time)
{
	struct consumer *consumer = playback->consumer;

	while (playback->messages_given < playback->by_time.len &&
	       playback->by_time.data[playback->messages_given]->time <= time)
		assert_works(consumer->side(
			consumer, playback->by_time.data[playback->messages_given++], &err));
}

/* Some turns end as a ring's block does: in a stamp and stale bytes, or in less than a slot. */
static void take_turn(struct playback *playback, uint32_t index)
{
	const struct lprof_slot stamp = { .info = LPROF_KIND_STAMP << LPROF_KIND_SHIFT };
	struct playback_cpu *cpu = &playback->cpus[index];
	unsigned int records = 1 + rand_r(&playback->seed) % MOST_RECORDS_A_TURN;
	struct consumer *consumer = playback->consumer;
	size_t from = cpu->given;
	byte_vec piece = { 0 };

	while (records-- && next_record(cpu))
		step(playback, cpu);
	assert_non_null(vec_append(&piece, cpu->records.data + from, cpu->given - from));
	if (rand_r(&playback->seed) % 3 == 0)
		assert_true(vec_append(&piece, &stamp, sizeof(stamp)) && vec_extend(&piece, 100));
	else if (rand_r(&playback->seed) % 2)
		assert_non_null(vec_extend(&piece, 8));
	give_messages(playback, cpu->time + MACHINE_NOTE_SPAN);
	assert_works(consumer->records(consumer, index, piece.data, piece.len, &err));
	vec_free(&piece);
}

void playback_until(struct playback *playback, uint64_t time)
{
	for (uint32_t done = 0; done != (1U << STAGE_CPUS) - 1;) {
		uint32_t index = rand_r(&playback->seed) % STAGE_CPUS;

		if (next_time(playback, &playback->cpus[index]) < time)
			take_turn(playback, index);
		else
			done |= 1U << index;
	}
	give_messages(playback, time);
	assert_works(playback->consumer->flush(playback->consumer, time, &err));
}

void playback_finish(struct playback *playback)
{
	playback_until(playback, UINT64_MAX);
	assert_works(live_finish(playback->live, &err));
}

struct tally *playback_take(struct playback *playback)
{
	struct error err;
	struct tally *tally = live_take(playback->live, NULL, &err);

	if (!tally)
		fail_msg("%s", err.text);
	return tally;
}

struct profile *playback_profile(struct playback *playback, const struct tally *tally)
{
	struct profile *profile;

	assert_works(live_profile(playback->live, tally, &profile, &err));
	return profile;
}
