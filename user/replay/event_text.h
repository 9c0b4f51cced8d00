/* SPDX-License-Identifier: GPL-2.0-only */
/* Puts a hit of an event into words: all of it, or just its key. */
#ifndef LPROF_REPLAY_EVENT_TEXT_H
#define LPROF_REPLAY_EVENT_TEXT_H

#include "replay/event.h"

/* The room for an event's description. */
#define EVENT_TEXT_BYTES 8192

struct event_hit {
	struct event_table *table;
	struct event *event;
	struct event_data data;
	uint64_t time;
	const struct observed_task *task;
};

/* Its fields as the kernel prints them, or else as "field=value field=value". It is safe text. */
const char *event_describe(const struct event_hit *hit, char text[EVENT_TEXT_BYTES]);
/* False if the event has no such key. It is not yet safe text. */
bool event_key(const struct event_hit *hit, enum key_use use, char text[KEY_TEXT_BYTES]);

#endif
