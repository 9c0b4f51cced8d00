// SPDX-License-Identifier: GPL-2.0-only
/* Asks the printer only where the kernel's way of printing can add something to the plain one. */
#include "replay/event_text.h"

#include <event-parse.h>
#include <string.h>

#include "base/text.h"

/* Beyond this, each hit with a new number is printed afresh. */
#define MOST_KEPT_BYTES (16U << 20)
#define KEPT_ENTRY_BYTES 64

static bool print(const struct event_hit *hit, const struct tep_format_field *field, char *text,
		  size_t room)
{
	struct event_printer *printer = &hit->table->printer;
	const struct print_job job = { hit->event->format->text, field ? field->name : NULL,
				       hit->data, hit->time };
	unsigned int deaths = printer->sandbox.deaths;

	if (hit->event->is_probe || hit->event->unprintable)
		return false;
	if (printer_print(printer, &job, text, room))
		return true;
	hit->event->unprintable = printer->sandbox.deaths != deaths;
	*text = '\0';
	return false;
}

/* A number with the kernel's symbols for it, such as "GFP_KERNEL". */
static void print_field(const struct event_hit *hit, const struct tep_format_field *field,
			char *text, size_t room)
{
	/* The kernel prints every argument of a system call in hexadecimal, even a length. */
	bool plain = field->flags & TEP_FIELD_IS_STRING ||
		     !strcmp(hit->event->format->system, "syscalls");

	*text = '\0';
	if (plain || !print(hit, field, text, room))
		field_print(field, hit->data, text, room);
}

/* One field that libtraceevent cannot print is no reason to do without it for the others. */
static void print_each_field(const struct event_hit *hit, const struct tep_event *layout,
			     char *text, size_t room)
{
	for (const struct tep_format_field *field = layout->format.fields;
	     field && strlen(text) + 1 < room; field = field->next) {
		size_t used;

		text_append(text, room, "%s%s=", *text ? " " : "", field->name);
		used = strlen(text);
		print_field(hit, field, text + used, room - used);
	}
}

const char *event_describe(const struct event_hit *hit, char text[EVENT_TEXT_BYTES])
{
	const struct tep_event *layout = event_layout(hit->table, hit->event);
	char plain[EVENT_TEXT_BYTES];

	*plain = '\0';
	if (layout && hit->event->is_probe)
		field_print_all(layout, hit->data, plain, sizeof(plain));
	else if (layout && !print(hit, NULL, plain, sizeof(plain)))
		print_each_field(hit, layout, plain, sizeof(plain));
	return text_sanitize(text, EVENT_TEXT_BYTES, plain);
}

static void print_number_once(const struct event_hit *hit, struct event_key *key, char *text)
{
	struct event_table *table = hit->table;
	uint64_t number = field_number(key->field, hit->data);
	union map_value *known = map_find(&key->texts, number);
	char *copy;

	if (known) {
		text_copy(text, KEY_TEXT_BYTES, known->pointer);
		return;
	}
	print_field(hit, key->field, text, KEY_TEXT_BYTES);
	if (table->kept_bytes >= MOST_KEPT_BYTES)
		return;
	table->kept_bytes += strlen(text) + KEPT_ENTRY_BYTES;
	copy = arena_strdup(&table->arena, text);
	known = copy ? map_insert(&key->texts, number, NULL) : NULL;
	if (known)
		known->pointer = copy;
}

bool event_key(const struct event_hit *hit, enum key_use use, char text[KEY_TEXT_BYTES])
{
	const struct key_rule *rule = hit->table->rules[use];
	struct event_key *key = &hit->event->keys[use];

	if (!key->present)
		return false;
	if (!key->field && key_task_find(rule->name) < 0)
		text_copy(text, KEY_TEXT_BYTES, hit->event->name);
	else if (!key->field)
		key_of_task(key_task_find(rule->name), hit->task, text);
	else if (rule->form == KEY_LOG2)
		key_of_range(field_number(key->field, hit->data),
			     key->field->flags & TEP_FIELD_IS_SIGNED, text);
	else if (field_is_number(key->field))
		print_number_once(hit, key, text);
	else
		print_field(hit, key->field, text, KEY_TEXT_BYTES);
	if (rule->form == KEY_SHAPE)
		key_to_shape(text);
	return true;
}
