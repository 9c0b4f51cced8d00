// SPDX-License-Identifier: GPL-2.0-only
/* Turns warnings from messages into a list, and back. */
#include "trace/warnings.h"

#include <string.h>

int warnings_add(warning_vec *warnings, const struct warning *warning, struct error *err)
{
	static const struct warning rest = { .text = "there are more warnings than can be listed" };
	const struct warning *added = warnings->len < TRACE_MOST_NOTICES ? warning : &rest;

	vec_for_each(known, warnings) {
		if (!strcmp(known->text, warning->text) || !strcmp(known->text, added->text)) {
			known->flags |= warning->flags;
			return 0;
		}
	}
	if (!vec_add(warnings, *added))
		return error_no_memory(err);
	vec_last(warnings)->flags = warning->flags;
	return 0;
}

int warnings_take(void *warnings, const struct lprof_side *message, struct error *err)
{
	const struct lprof_side_warning *body = (const void *)(message + 1);
	const size_t before_text = sizeof(*message) + sizeof(*body);
	struct warning warning = { 0 };

	if (message->type != LPROF_SIDE_WARNING || message->bytes < before_text)
		return 0;
	warning.flags = body->flags;
	memcpy(warning.text, body->text,
	       MIN(message->bytes - before_text, sizeof(warning.text) - 1));
	return warnings_add(warnings, &warning, err);
}

int warning_send(const struct warning *warning, struct consumer *consumer, struct error *err)
{
	uint64_t room[(sizeof(struct lprof_side) + sizeof(struct lprof_side_warning) +
		       sizeof(warning->text)) /
		      sizeof(uint64_t)] = { 0 };
	size_t bytes = strlen(warning->text) + 1;
	struct lprof_side_warning body = { .flags = warning->flags };
	struct lprof_side header = {
		.bytes = ROUND_UP(sizeof(header) + sizeof(body) + bytes, sizeof(uint64_t)),
		.type = LPROF_SIDE_WARNING,
	};

	memcpy(mempcpy(mempcpy(room, &header, sizeof(header)), &body, sizeof(body)), warning->text,
	       bytes);
	return consumer->side(consumer, (const void *)room, err);
}

int warnings_send(const warning_vec *warnings, struct consumer *consumer, struct error *err)
{
	vec_for_each(warning, warnings) {
		if (warning_send(warning, consumer, err))
			return -1;
	}
	return 0;
}
