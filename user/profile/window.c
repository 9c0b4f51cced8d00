// SPDX-License-Identifier: GPL-2.0-only
/* Lists a trace's markers, and turns the selection's times and markers into a range of ticks. */
#include <math.h>
#include <string.h>

#include "base/suggest.h"
#include "profile/replay.h"

static int compare_marks(const void *left, const void *right)
{
	const struct trace_mark *a = *(void *const *)left, *b = *(void *const *)right;

	return COMPARE(a->time, b->time) ?: COMPARE(a, b);
}

static bool window_list_marks(struct replay *replay)
{
	size_t count = replay->trace->marks.len;

	replay->marks = calloc(count + 1, sizeof(*replay->marks));
	if (!replay->marks)
		return false;
	for (size_t i = 0; i < count; i++)
		replay->marks[i] = &replay->trace->marks.data[i];
	qsort(replay->marks, count, sizeof(*replay->marks), compare_marks);
	for (size_t i = 0; i < count; i++) {
		struct profile_mark mark = {
			.trace = replay->source,
			.time_ns = rows_ns(replay, replay->marks[i]->time - replay->origin),
			.text = replay->marks[i]->text,
		};

		if (!vec_add(&replay->draft->marks, mark))
			return false;
	}
	return true;
}

/* Searches from the marker at *@next, and leaves that after the one it finds. */
static int window_find_mark(struct replay *replay, const char *text, size_t *next, uint64_t *time)
{
	struct suggest near = { .wanted = text };
	const struct trace *trace = replay->trace;
	bool earlier = false;

	for (size_t i = 0; i < trace->marks.len; i++) {
		if (strcmp(replay->marks[i]->text, text) != 0) {
			suggest_offer(&near, replay->marks[i]->text);
		} else if (i < *next) {
			earlier = true;
		} else {
			*next = i + 1;
			*time = replay->marks[i]->time;
			return 0;
		}
	}
	if (earlier)
		return error_set(replay->err, "%s has no marker '%s' after the marker '%s'",
				 trace->name, text, replay->selection->from_mark);
	return error_set(replay->err, "%s has no marker '%s'%s", trace->name, text,
			 trace->marks.len ? suggest_text(&near) : "; lprofctl mark adds them");
}

static uint64_t window_time(const struct replay *replay, int64_t ns)
{
	uint64_t ticks = fmin(round(ns / replay->tick_ns), 0x1p63);

	return MIN(ticks, UINT64_MAX - replay->origin) + replay->origin;
}

int window_init(struct replay *replay)
{
	const struct profile_selection *selection = replay->selection;
	size_t next = 0;

	replay->until = UINT64_MAX;
	if (!window_list_marks(replay))
		return error_no_memory(replay->err);
	if (selection->from_mark &&
	    window_find_mark(replay, selection->from_mark, &next, &replay->from))
		return -1;
	if (selection->until_mark &&
	    window_find_mark(replay, selection->until_mark, &next, &replay->until))
		return -1;
	if (selection->from_ns > 0)
		replay->from = MAX(replay->from, window_time(replay, selection->from_ns));
	if (selection->until_ns > 0)
		replay->until = MIN(replay->until, window_time(replay, selection->until_ns));
	if (replay->from > replay->until)
		return error_set(replay->err, "%s: the time range ends before it starts",
				 replay->trace->name);
	return 0;
}
