// SPDX-License-Identifier: GPL-2.0-only
/* Finds the events and fields that options name. libtraceevent sees only their layouts here. */
#include "replay/event.h"

#include <event-parse.h>
#include <stdio.h>
#include <string.h>

#include "base/glob.h"
#include "base/suggest.h"
#include "base/text.h"

#define EVENT_NAME_BYTES 128
#define PROBE_MOST_FIELDS 130
#define PARSER_SPARE_BYTES (1U << 20)
#define PARSER_BYTES_PER_BYTE 16

/* libtraceevent crashes or drops fields when an allocation fails, so it starts only with room. */
static bool parser_has_room(size_t text_bytes)
{
	void *volatile room = malloc(PARSER_SPARE_BYTES + PARSER_BYTES_PER_BYTE * text_bytes);
	bool found = room;

	free(room);
	return found;
}

/* The kernel's "print fmt" is all that says which of a probe's fields are hexadecimal. */
static void mark_hexadecimal(struct tep_event *layout, const char *print)
{
	char spelt[EVENT_NAME_BYTES];
	size_t left = PROBE_MOST_FIELDS;

	for (struct tep_format_field *field = layout->format.fields; field && left--;
	     field = field->next) {
		snprintf(spelt, sizeof(spelt), " %s=0x", field->name);
		if (strstr(print, spelt))
			field->flags |= TEP_FIELD_IS_POINTER;
	}
}

struct tep_event *event_layout(struct event_table *table, struct event *event)
{
	/* A function's name may be more than libtraceevent takes for an event's. */
	const char *text = strchrnul(event->format->text, '\n'), *print;
	char *fields;
	int length;

	if (event->parsed)
		return event->layout;
	event->parsed = true;
	print = strstr(text, TRACE_PRINT_FORMAT_LABEL) ?: strchr(text, '\0');
	length = asprintf(&fields, "name: event%.*s" TRACE_PRINT_FORMAT_LABEL "\"\"\n",
			  (int)(print - text), text);
	if (length < 0) {
		table->out_of_memory = true;
		return NULL;
	}
	if (!table->tep) {
		tep_set_loglevel(TEP_LOG_NONE);
		table->tep = tep_alloc();
	}
	/* Events of the system "ftrace" would get special treatment. */
	if (!table->tep || !parser_has_room(length))
		table->out_of_memory = true;
	else if (tep_parse_format(table->tep, &event->layout, fields, length, "lprof"))
		event->layout = NULL;
	free(fields);
	if (event->layout && event->is_probe)
		mark_hexadecimal(event->layout, print);
	return event->layout;
}

static const struct tep_format_field *event_field(struct event_table *table, struct event *event,
						  const char *name)
{
	struct tep_event *layout = event_layout(table, event);

	return layout ? tep_find_any_field(layout, name) : NULL;
}

static bool event_add(struct event_table *table, const struct trace_event_format *format)
{
	union map_value *index = map_insert(&table->by_id, format->id, NULL);
	struct event *event = vec_push(&table->events);
	char name[EVENT_NAME_BYTES] = "?";

	if (!index || !event)
		return false;
	index->number = table->events.len - 1;
	event->format = format;
	event->is_probe = strstr(format->text, "\tfield:unsigned long __probe_");
	table->has_probes |= event->is_probe;
	sscanf(format->text, "name: %127[^\n]", name);
	event->name = arena_printf(&table->arena, "%s:%s", format->system, name);
	if (event->name)
		event->name = text_sanitize_copy(&table->arena, event->name);
	if (!event->name)
		return false;

	if (!strcmp(event->name, "lock:contention_begin"))
		event->role = EVENT_LOCK_BEGIN;
	else if (!strcmp(event->name, "lock:contention_end"))
		event->role = EVENT_LOCK_END;
	if (event->role != EVENT_PLAIN) {
		event->lock_address = event_field(table, event, "lock_addr");
		event->lock_flags = event_field(table, event, "flags");
	}
	return !table->out_of_memory;
}

static int event_refuse_field(const struct event *event, const char *name, struct error *err)
{
	const char *separator = "; it has";

	error_record(err, 0, false, "%s has no numeric field '%s'", event->name, name);
	for (struct tep_format_field *field = event->layout ? event->layout->format.fields : NULL;
	     field; field = field->next) {
		if (!field_is_number(field))
			continue;
		error_record_suffix(err, "%s %s", separator, field->name);
		separator = ",";
	}
	return -1;
}

static const char *event_short_name(const struct event *event)
{
	return strchr(event->name, ':') + 1;
}

/* A probe may have the path of its program in the middle, as it has for lprofctl -t. */
static bool event_is_named(const struct event *event, const char *wanted)
{
	const char *system = event->format->system;

	if (glob_match(wanted, event->name) || glob_match(wanted, event_short_name(event)))
		return true;
	for (const char *colon = strchr(wanted, ':'); colon; colon = strchr(colon + 1, ':')) {
		if (text_starts_with(wanted, "usdt:") ?
			    glob_match(colon + 1, event->name) :
			    event->is_probe && text_starts_with(wanted, system) &&
				    glob_match(colon + 1, event_short_name(event)))
			return true;
	}
	return false;
}

static int refuse_event(const struct event_table *table, const char *name, struct error *err)
{
	struct suggest near = { .wanted = name };

	vec_for_each(event, &table->events)
		suggest_offer(&near, strchr(name, ':') ? event->name : event_short_name(event));
	return error_set(err, "the event '%s' was not recorded%s", name,
			 *suggest_text(&near) ? near.text : "; record it with lprofctl -t");
}

int event_table_add_span(struct event_table *table, const char *wanted, bool ends,
			 struct error *err)
{
	const struct event *first = NULL;
	char name[4096], *types;

	text_copy(name, sizeof(name), wanted);
	types = strrchr(name, '(');
	if (types && strchr(types, '='))
		*types = '\0';
	vec_for_each(event, &table->events) {
		if (!event_is_named(event, name))
			continue;
		first = first ?: event;
		if (!strchr(name, ':') && strcmp(first->format->system, event->format->system) != 0)
			return error_usage(err, "'%s' could be %s or %s; say which", name,
					   first->name, event->name);
		*(ends ? &event->ends : &event->begins) = true;
	}
	table->has_spans = true;
	return first ? 0 : refuse_event(table, name, err);
}

static int refuse_key(struct event_table *table, const char *name, bool of_spans, struct error *err)
{
	struct suggest near = { .wanted = name };
	const struct event *only = NULL;
	char known[512] = "";
	size_t candidates = 0;

	vec_for_each(event, &table->events) {
		if ((of_spans && !event->begins) || !event_layout(table, event))
			continue;
		candidates += !only || strcmp(only->name, event->name) != 0;
		only = event;
		*known = '\0';
		for (struct tep_format_field *field = event->layout->format.fields; field;
		     field = field->next) {
			if (field_is_probes_place(field))
				continue;
			suggest_offer(&near, field->name);
			TEXT_ADD(known, "%s %s", *known ? "," : "; it has", field->name);
		}
	}
	for (const char *const *other = key_task_names; *other; other++)
		suggest_offer(&near, *other);
	if (candidates == 1)
		return error_usage(err, "%s has no field '%s'%s", only->name, name,
				   near.count ? suggest_text(&near) : known);
	return error_usage(err, "no %s has a field '%s'%s",
			   of_spans ? "event that begins a span" : "recorded event", name,
			   near.count ? suggest_text(&near) : "; --view log shows their fields");
}

int event_table_add_key(struct event_table *table, enum key_use use, const struct key_rule *rule,
			bool of_spans, struct error *err)
{
	const char *dot = strrchr(rule->name, '.'), *name = dot ? dot + 1 : rule->name;
	char owner[KEY_NAME_BYTES] = "*";
	bool found = false;

	table->rules[use] = rule;
	if (dot)
		text_copy(owner, dot - rule->name + 1, rule->name);
	vec_for_each(event, &table->events) {
		struct event_key *key = &event->keys[use];

		if ((of_spans && !event->begins) || !event_is_named(event, owner))
			continue;
		key->field = event_field(table, event, name);
		if (table->out_of_memory)
			return error_no_memory(err);
		if (key->field && rule->form == KEY_LOG2 && !field_is_number(key->field))
			return event_refuse_field(event, name, err);
		found |= key->present = key->field;
	}
	if (found)
		return 0;
	/* An event's own field of such a name goes first. */
	if (rule->form == KEY_LOG2 ||
	    (key_task_find(rule->name) < 0 && strcmp(rule->name, "event") != 0))
		return refuse_key(table, rule->name, of_spans, err);
	vec_for_each(event, &table->events)
		event->keys[use].present = true;
	return 0;
}

int event_table_add_sum(struct event_table *table, const char *wanted, struct error *err)
{
	unsigned int sum = table->sum_count++;
	const char *dot = strrchr(wanted, '.');
	char name[2 * EVENT_NAME_BYTES];
	bool found = false;

	if (!dot || dot == wanted || !dot[1])
		return error_usage(err, "cannot sum '%s': give EVENT.FIELD, such as %s", wanted,
				   "kmem:kmalloc.bytes_alloc");
	snprintf(name, sizeof(name), "%.*s", (int)(dot - wanted), wanted);
	vec_for_each(event, &table->events) {
		if (strcmp(name, strchr(name, ':') ? event->name : event_short_name(event)) != 0)
			continue;
		event->sums[sum] = event_field(table, event, dot + 1);
		if (table->out_of_memory)
			return error_no_memory(err);
		if (!event->sums[sum] || !field_is_number(event->sums[sum]))
			return event_refuse_field(event, dot + 1, err);
		found = true;
	}
	return found ? 0 : refuse_event(table, name, err);
}

int event_table_init(struct event_table *table, const struct trace_event_format *formats,
		     size_t count, struct error *err)
{
	*table = (struct event_table){ 0 };
	for (size_t i = 0; i < count; i++) {
		if (!event_add(table, &formats[i]))
			return error_no_memory(err);
	}
	return 0;
}

void event_table_release(struct event_table *table)
{
	printer_release(&table->printer);
	vec_for_each(event, &table->events) {
		for (enum key_use use = 0; use < KEY_USES; use++)
			map_free(&event->keys[use].texts);
	}
	if (table->tep)
		tep_free(table->tep);
	vec_free(&table->events);
	map_free(&table->by_id);
	arena_free(&table->arena);
}

struct event *event_find(const struct event_table *table, uint32_t id)
{
	union map_value *index = map_find(&table->by_id, id);

	return index ? &table->events.data[index->number] : NULL;
}
