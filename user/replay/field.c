// SPDX-License-Identifier: GPL-2.0-only
/* Checks each field's place against the record, since a format can say anything. */
#include "replay/field.h"

#include <event-parse.h>
#include <inttypes.h>
#include <string.h>

#include "base/text.h"

bool field_is_number(const struct tep_format_field *field)
{
	return !(field->flags & (TEP_FIELD_IS_ARRAY | TEP_FIELD_IS_DYNAMIC)) &&
	       (field->size == 1 || field->size == 2 || field->size == 4 || field->size == 8);
}

bool field_is_probes_place(const struct tep_format_field *field)
{
	return field && text_starts_with(field->name, "__probe_");
}

static struct event_data data_slice(struct event_data data, int64_t offset, int64_t length)
{
	if (offset < 0 || length < 0 || (uint64_t)(offset + length) > data.length)
		return (struct event_data){ data.bytes, 0 };
	return (struct event_data){ data.bytes + offset, length };
}

static uint64_t data_number(struct event_data data)
{
	uint64_t value = 0;

	for (size_t i = data.length; i--;)
		value = value << 8 | data.bytes[i];
	return value;
}

uint64_t field_number(const struct tep_format_field *field, struct event_data data)
{
	uint64_t value, sign;

	if (!field || !field_is_number(field))
		return 0;
	value = data_number(data_slice(data, field->offset, field->size));
	sign = field->flags & TEP_FIELD_IS_SIGNED ? 1ULL << (8 * field->size - 1) : 0;
	return (value ^ sign) - sign;
}

/* A dynamic field holds the length and the offset of its contents. */
static struct event_data field_contents(const struct tep_format_field *field,
					struct event_data data)
{
	struct event_data own = data_slice(data, field->offset, field->size);
	uint32_t place = own.length == sizeof(place) ? data_number(own) : 0;
	int64_t base = 0;

	if (!(field->flags & TEP_FIELD_IS_DYNAMIC))
		return own;
	if (field->flags & TEP_FIELD_IS_RELATIVE)
		base = (int64_t)field->offset + field->size;
	return data_slice(data, base + (place & 0xffff), place >> 16);
}

static bool is_of_probe(const struct tep_format_field *field)
{
	return field_is_probes_place(field->event->format.fields);
}

/* Kernel addresses are often declared as unsigned long, and a probe's pointers have no type. */
static bool is_address(const struct tep_format_field *field, uint64_t value)
{
	if (is_of_probe(field) && (int64_t)value > 0 && value >> 40)
		return true;
	return field->flags & TEP_FIELD_IS_POINTER ||
	       (!(field->flags & TEP_FIELD_IS_SIGNED) && value >> 48);
}

/* Even an empty string has its NUL, so one without any length could not be read. */
static bool has_faulted(const struct tep_format_field *field, struct event_data data)
{
	return is_of_probe(field) && field->flags & TEP_FIELD_IS_STRING &&
	       !field_contents(field, data).length;
}

void field_print(const struct tep_format_field *field, struct event_data data, char *text,
		 size_t room)
{
	struct event_data contents = field_contents(field, data);
	uint64_t value = field_number(field, data);

	if (field_is_number(field))
		text_append(text, room, is_address(field, value) ? "%#" PRIx64 : "%" PRId64, value);
	else if (has_faulted(field, data))
		text_append(text, room, "(fault)");
	else if (field->flags & TEP_FIELD_IS_STRING)
		text_append(text, room, "%.*s",
			    (int)strnlen((const char *)contents.bytes, contents.length),
			    contents.bytes);
	else
		for (size_t i = 0; i < MIN(contents.length, room / 2); i++)
			text_append(text + 2 * i, room - 2 * i, "%02x", contents.bytes[i]);
}

void field_print_all(const struct tep_event *layout, struct event_data data, char *text,
		     size_t room)
{
	for (const struct tep_format_field *field = layout->format.fields;
	     field && strlen(text) + 1 < room; field = field->next) {
		bool quoted = is_of_probe(field) && field->flags & TEP_FIELD_IS_STRING &&
			      !has_faulted(field, data);

		if (field_is_probes_place(field))
			continue;
		text_append(text, room, "%s%s=%s", *text ? " " : "", field->name,
			    quoted ? "\"" : "");
		field_print(field, data, text, room);
		text_append(text, room, "%s", quoted ? "\"" : "");
	}
}
