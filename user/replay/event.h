/* SPDX-License-Identifier: GPL-2.0-only */
/* The trace events of one recording: their names, their layouts and what the options make of them. */
#ifndef LPROF_REPLAY_EVENT_H
#define LPROF_REPLAY_EVENT_H

#include "base/vec.h"
#include "replay/cost.h"
#include "replay/key.h"
#include "replay/printer.h"
#include "trace/info.h"

enum event_role {
	EVENT_PLAIN,
	EVENT_LOCK_BEGIN,
	EVENT_LOCK_END,
};

/* A replay can have two keys. */
enum key_use {
	KEY_GROUPS, /* --by */
	KEY_SELECTS, /* --key */
	KEY_USES,
};

/* Where an event has its key. */
struct event_key {
	bool present;
	const struct tep_format_field
		*field; /* NULL if the key is the task's, or the event's name */
	struct map texts; /* the numbers that the field has had, to how the kernel prints them */
};

struct event {
	const struct trace_event_format *format;
	const char *name; /* "system:event" */
	enum event_role role;
	bool begins, ends; /* a span */
	bool is_probe; /* a uprobe or a kprobe, and no tracepoint */
	bool parsed;
	bool unprintable; /* libtraceevent has failed on it */
	struct tep_event *layout; /* NULL until it is parsed, or if it cannot be */
	const struct tep_format_field *sums[MAX_SUMS];
	const struct tep_format_field *lock_address, *lock_flags;
	struct event_key keys[KEY_USES];
};

struct event_table {
	VEC(struct event) events;
	struct map by_id; /* to an index */
	unsigned int sum_count;
	bool has_probes, has_spans;
	const struct key_rule *rules[KEY_USES]; /* each may be NULL */
	struct event_printer printer;
	size_t kept_bytes; /* of the keys' texts */
	struct tep_handle *tep;
	struct arena arena;
	bool out_of_memory; /* a layout or a key is missing for that reason */
};

/* @formats must outlive the table. Release it even after a failure. */
int event_table_init(struct event_table *table, const struct trace_event_format *formats,
		     size_t count, struct error *err);
void event_table_release(struct event_table *table);
struct event *event_find(const struct event_table *table, uint32_t id);
/* NULL if its format makes no sense. */
struct tep_event *event_layout(struct event_table *table, struct event *event);

/* Makes "SYSTEM:EVENT.FIELD" or "EVENT.FIELD" the next of at most MAX_SUMS summed columns. */
int event_table_add_sum(struct event_table *table, const char *wanted, struct error *err);
/* Marks the events that begin a span, or that end one. @wanted may be spelt as for lprofctl -t. */
int event_table_add_span(struct event_table *table, const char *wanted, bool ends,
			 struct error *err);
/* Finds a key in all events, or with @of_spans, in those that begin one. The table keeps @rule. */
int event_table_add_key(struct event_table *table, enum key_use use, const struct key_rule *rule,
			bool of_spans, struct error *err);

#endif
