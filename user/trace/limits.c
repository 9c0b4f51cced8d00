// SPDX-License-Identifier: GPL-2.0-only
/* Counts a trace's messages against the limits of its readers, and drops those beyond them. */
#include "trace/limits.h"

#include <stdio.h>
#include <string.h>
#include <xxhash.h>

#include <lprof/file.h>

#include "base/human.h"
#include "trace/message.h"

/* For the texts of the info and end chunks, which do not pass through here. */
#define RESERVED_TEXT_BYTES (1U << 20)
/* This share of a limit is left for what arrives until the file can be ended. */
#define HEADROOM 8

static const struct {
	uint32_t most;
	const char *what;
} table[LIMITS] = {
	[LIMIT_TASKS] = { LPROF_FILE_MAX_TASKS, "task names" },
	[LIMIT_SYMBOLS] = { LPROF_FILE_MAX_SYMBOLS, "symbols" },
	[LIMIT_MODULES] = { LPROF_FILE_MAX_MARKS, "module loads and unloads" },
	[LIMIT_MARKS] = { LPROF_FILE_MAX_MARKS, "marks" },
	[LIMIT_TEXT_BYTES] = { LPROF_FILE_MAX_TEXT_BYTES, "bytes of names and marks" },
	[LIMIT_NAME_BYTES] = { TRACE_MOST_NAME_BYTES, "bytes in a name" },
};

/* What one message takes. Its texts are not yet escaped. */
struct demand {
	enum limit kind;
	const char *names[2];
	const char *mark;
	char copy[sizeof(((struct lprof_side_module *)NULL)->name)];
};

/* Its length once escaped, or a bound for that. */
static size_t safe_length(const char *text)
{
	char safe[TEXT_SAFE_BYTES(LPROF_TEXT_BYTES)];
	size_t length = strlen(text);

	if (length > LPROF_TEXT_BYTES)
		return TEXT_SAFE_BYTES(length);
	return strlen(text_sanitize(safe, sizeof(safe), text));
}

static const char *demand_copy(struct demand *demand, const char *name, size_t room)
{
	memcpy(demand->copy, name, room - 1);
	demand->copy[room - 1] = '\0';
	return demand->copy;
}

/* 1 for a message that counts against a limit, 0 for any other, or -1. */
static int demand_of(const struct lprof_side *message, struct demand *demand, struct error *err)
{
	struct cursor body = cursor_over(message + 1, message->bytes - sizeof(*message));
	struct lprof_side_module module;
	struct lprof_side_task task;
	struct trace_symbol symbol;

	switch (message->type) {
	case LPROF_SIDE_TASK:
		cursor_copy(&body, &task, sizeof(task));
		*demand = (struct demand){ .kind = LIMIT_TASKS };
		demand->names[0] = demand_copy(demand, task.comm, sizeof(task.comm));
		break;
	case LPROF_SIDE_MODULE:
		cursor_copy(&body, &module, sizeof(module));
		*demand = (struct demand){ .kind = LIMIT_MODULES };
		demand->names[0] = demand_copy(demand, module.name, sizeof(module.name));
		break;
	case LPROF_SIDE_SYMBOL:
		if (message_symbol(message, body, &symbol, err))
			return -1;
		*demand = (struct demand){ LIMIT_SYMBOLS, .names = { symbol.name, symbol.module } };
		break;
	case LPROF_SIDE_MARK:
		*demand = (struct demand){ LIMIT_MARKS, .mark = cursor_string(&body) };
		break;
	default:
		return 0;
	}
	return body.failed ? error_set(err, "a message of type %u is too short", message->type) : 1;
}

static uint64_t *counted_place(struct limits *limits, uint64_t hash)
{
	return &limits->counted[hash % ARRAY_SIZE(limits->counted)];
}

/* Counts @demand and returns LIMITS, or returns the limit that it would pass. */
static enum limit limits_charge(struct limits *limits, const struct demand *demand)
{
	uint64_t bytes = demand->mark ? safe_length(demand->mark) + TRACE_TEXT_OVERHEAD_BYTES : 0;
	uint64_t hashes[ARRAY_SIZE(demand->names)];
	size_t names;

	for (names = 0; names < ARRAY_SIZE(hashes) && demand->names[names]; names++) {
		const char *name = demand->names[names];
		size_t length;

		hashes[names] = XXH3_64bits(name, strlen(name));
		if (*counted_place(limits, hashes[names]) == hashes[names])
			continue;
		length = safe_length(name);
		if (length > table[LIMIT_NAME_BYTES].most)
			return LIMIT_NAME_BYTES;
		bytes += length + TRACE_TEXT_OVERHEAD_BYTES;
	}
	if (limits->used[demand->kind] == table[demand->kind].most)
		return demand->kind;
	if (limits->used[LIMIT_TEXT_BYTES] + bytes > table[LIMIT_TEXT_BYTES].most)
		return LIMIT_TEXT_BYTES;
	limits->used[demand->kind]++;
	limits->used[LIMIT_TEXT_BYTES] += bytes;
	while (names--)
		*counted_place(limits, hashes[names]) = hashes[names];
	return LIMITS;
}

static int limits_side(struct consumer *self, const struct lprof_side *message, struct error *err)
{
	struct limits *limits = container_of(self, struct limits, consumer);
	struct warning warning = { .flags = LPROF_WARNING_LOSS };
	struct demand demand;
	int counts = demand_of(message, &demand, err);
	enum limit passed = LIMITS;
	bool warned = false;

	if (counts < 0)
		return -1;
	if (counts) {
		pthread_mutex_lock(&limits->lock);
		passed = limits_charge(limits, &demand);
		warned = limits->passed >> passed & 1;
		limits->passed |= 1U << passed;
		pthread_mutex_unlock(&limits->lock);
	}
	if (passed == LIMITS)
		return limits->next->side(limits->next, message, err);
	if (warned)
		return 0;
	snprintf(warning.text, sizeof(warning.text),
		 "a trace holds at most %s %s, and what went beyond that was left out",
		 human_count(table[passed].most).text, table[passed].what);
	return warning_send(&warning, limits->next, err);
}

static int limits_records(struct consumer *self, uint32_t index, const void *records, size_t bytes,
			  struct error *err)
{
	struct consumer *next = container_of(self, struct limits, consumer)->next;

	return next->records(next, index, records, bytes, err);
}

static int limits_flush(struct consumer *self, uint64_t time, struct error *err)
{
	struct consumer *next = container_of(self, struct limits, consumer)->next;

	return next->flush(next, time, err);
}

int limits_init(struct limits *limits, struct consumer *next,
		const struct trace_event_format *formats, size_t count, struct error *err)
{
	size_t format_bytes = 0;

	*limits = (struct limits){
		.consumer = { limits_side, limits_records, limits_flush },
		.next = next,
		.lock = PTHREAD_MUTEX_INITIALIZER,
		.used[LIMIT_TEXT_BYTES] = RESERVED_TEXT_BYTES,
	};
	for (size_t i = 0; i < count; i++) {
		size_t length = safe_length(formats[i].system);

		if (length > TRACE_MOST_NAME_BYTES)
			return error_set(err, "the name of an event system is longer than %u bytes",
					 TRACE_MOST_NAME_BYTES);
		limits->used[LIMIT_TEXT_BYTES] += length + TRACE_TEXT_OVERHEAD_BYTES;
		format_bytes += strlen(formats[i].text);
	}
	if (count > TRACE_MOST_FORMATS || format_bytes > TRACE_MOST_FORMAT_BYTES)
		return error_set(
			err,
			"a trace holds at most %u event formats, of %s in all; choose fewer "
			"events with -t",
			TRACE_MOST_FORMATS, human_bytes(TRACE_MOST_FORMAT_BYTES).text);
	return 0;
}

const char *limits_near(struct limits *limits)
{
	const char *what = NULL;

	pthread_mutex_lock(&limits->lock);
	for (enum limit limit = 0; limit < LIMITS && !what; limit++) {
		if (limits->used[limit] > table[limit].most - table[limit].most / HEADROOM)
			what = table[limit].what;
	}
	pthread_mutex_unlock(&limits->lock);
	return what;
}
