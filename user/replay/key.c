// SPDX-License-Identifier: GPL-2.0-only
/* Parses the rules of keys, coarsens their texts, and keeps one copy of each. */
#include "replay/key.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/glob.h"
#include "base/text.h"

enum task_key {
	TASK_CGROUP,
	TASK_COMM,
	TASK_PID,
	TASK_TGID,
	TASK_NS_PID,
	TASK_NS_TGID,
};

const char *const key_task_names[] = {
	[TASK_CGROUP] = "cgroup",
	[TASK_COMM] = "comm",
	[TASK_PID] = "pid",
	[TASK_TGID] = "tgid",
	[TASK_NS_PID] = "ns_pid",
	[TASK_NS_TGID] = "ns_tgid",
	NULL,
};

int key_rule_parse(struct key_rule *rule, const char *text, bool selects, struct error *err)
{
	size_t length = selects ? strcspn(text, "=") : strlen(text);
	char *form;

	*rule = (struct key_rule){ .glob = text[length] ? text + length + 1 : NULL };
	if (selects && !rule->glob)
		return error_usage(err, "'%s' is not FIELD=VALUE", text);
	text_copy(rule->name, MIN(sizeof(rule->name), length + 1), text);
	form = strchr(rule->name, '/');
	if (form) {
		*form++ = '\0';
		rule->form = strcmp(form, "log2") ? KEY_SHAPE : KEY_LOG2;
		if (rule->form == KEY_SHAPE && strcmp(form, "shape") != 0)
			return error_usage(err, "there is no form '%s'; choose log2 or shape",
					   form);
	}
	return *rule->name ? 0 : error_usage(err, "'%s' names no field", text);
}

/* A key that is copied from a report matches itself, whatever it would mean as a glob. */
bool key_matches(const struct key_rule *rule, const char *key)
{
	char safe[TEXT_SAFE_BYTES(KEY_TEXT_BYTES)];

	text_sanitize(safe, sizeof(safe), key);
	return !strcmp(rule->glob, safe) || glob_match(rule->glob, safe);
}

void key_of_range(uint64_t number, bool is_signed, char *text)
{
	uint64_t low = number ? 1ULL << (63 - __builtin_clzll(number)) : 0;

	if (is_signed && (int64_t)number < 0)
		snprintf(text, KEY_TEXT_BYTES, "negative");
	else if (low < 2)
		snprintf(text, KEY_TEXT_BYTES, "%" PRIu64, low);
	else
		snprintf(text, KEY_TEXT_BYTES, "%" PRIu64 "..%" PRIu64, low, 2 * low - 1);
}

static bool is_in_word(char c)
{
	return isalnum((unsigned char)c) || c == '_';
}

/* The length of the number or quoted string at @text, or 0. A digit inside a name is neither. */
static size_t constant_length(const char *text, char before)
{
	const char *end = text + (*text == '-');

	if (is_in_word(before))
		return 0;
	if (*text == '\'')
		return (end = strchr(text + 1, '\'')) ? end + 1 - text : 0;
	if (!isdigit((unsigned char)*end))
		return 0;
	while (is_in_word(*end) || (*end == '.' && isdigit((unsigned char)end[1])))
		end++;
	return end - text;
}

void key_to_shape(char *text)
{
	char before = ' ', *to = text;

	while (*text) {
		size_t length = constant_length(text, before);

		before = *to++ = (char)(length ? '?' : *text);
		text += length ?: 1;
	}
	*to = '\0';
}

int key_task_find(const char *name)
{
	for (int index = 0; key_task_names[index]; index++) {
		if (!strcmp(name, key_task_names[index]))
			return index;
	}
	return -1;
}

void key_of_task(int index, const struct observed_task *task, char *text)
{
	const uint32_t numbers[] = {
		[TASK_PID] = task->pid,
		[TASK_TGID] = task->tgid,
		[TASK_NS_PID] = task->container.pid,
		[TASK_NS_TGID] = task->container.tgid,
	};

	if (index == TASK_COMM)
		text_copy(text, KEY_TEXT_BYTES, task->comm);
	else if (index == TASK_CGROUP || (index >= TASK_NS_PID && !task->container.cgroup))
		text_copy(text, KEY_TEXT_BYTES, task->container.cgroup ?: "");
	else
		snprintf(text, KEY_TEXT_BYTES, "%" PRIu32, numbers[index]);
}

const char *keys_intern(struct keys *keys, const char *text)
{
	char safe[TEXT_SAFE_BYTES(KEY_TEXT_BYTES)];

	text = text_sanitize(safe, sizeof(safe), text);
	if (strmap_find(&keys->texts, text))
		return strmap_intern(&keys->texts, text);
	if (keys->texts.map.len >= KEYS_MOST || keys->bytes >= KEYS_MOST_BYTES)
		text = KEY_OTHERS;
	else
		keys->bytes += strlen(text);
	return strmap_intern(&keys->texts, text);
}
