// SPDX-License-Identifier: GPL-2.0-only
/* The lines of a scenario that declare trace events and hit them. */
#include <string.h>

#include "commands.h"

/* Every field takes this much, after as much that all events start with. */
#define FIELD_BYTES 8U

static const char *value_of(const struct line *line, unsigned int index)
{
	const char *value = strchr(line->words[index], '=');

	if (!value)
		refuse(line, "a field is NAME=VALUE");
	return value + 1;
}

/* A probe's first field is its address. */
static unsigned int first_offset(const struct line *line)
{
	return strcmp(line->command->name, "probe") ? 0 : FIELD_BYTES;
}

static void event_declare(struct recording *recording, const struct line *line, uint32_t id)
{
	const char *name = strchr(line->words[0], ':'), *fields = "", *shown = "", *values = "";
	const union map_value *print = strmap_find(&recording->prints, line->words[0]);
	struct trace_event_format format = { .id = id };
	struct arena *arena = &recording->arena;

	if (!name)
		refuse(line, "an event is SYSTEM:NAME");
	if (first_offset(line))
		fields = "\tfield:unsigned long __probe_ip;\toffset:8;\tsize:8;\tsigned:0;\n";
	for (unsigned int i = 1; i < line->count; i++) {
		char *field =
			must(arena_strndup(arena, line->words[i], strcspn(line->words[i], "=")));
		bool text = *value_of(line, i) == '\'';

		fields = must(
			arena_printf(arena, "%s\tfield:%s %s;\toffset:%u;\tsize:%u;\tsigned:0;\n",
				     fields, text ? "__data_loc char[]" : "u64", field,
				     first_offset(line) + FIELD_BYTES * i, text ? 4 : FIELD_BYTES));
		shown = must(arena_printf(arena, "%s%s%s=%s", shown, i > 1 ? " " : "", field,
					  text ? "%s" : "%llu"));
		values = must(arena_printf(arena, text ? "%s, __get_str(%s)" : "%s, REC->%s",
					   values, field));
	}
	format.system = must(arena_strndup(arena, line->words[0], name - line->words[0]));
	format.text = must(arena_printf(
		arena,
		"name: %s\nID: %u\nformat:\n"
		"\tfield:unsigned short common_type;\toffset:0;\tsize:2;\tsigned:0;\n"
		"\tfield:int common_pid;\toffset:4;\tsize:4;\tsigned:1;\n\n%s\nprint fmt: %s\n",
		name + 1, id, fields,
		print ? (char *)print->pointer :
			(char *)must(arena_printf(arena, "\"%s\"%s", shown, values))));
	recording_check(recording,
			trace_writer_event_format(recording->writer, &format, &recording->err));
}

COMMAND(event)
{
	union map_value *id = must(strmap_insert(&recording->event_ids, line->words[0], NULL));
	byte_vec data = { 0 };
	uint64_t word;

	if (!id->number) {
		id->number = recording->event_ids.map.len;
		event_declare(recording, line, id->number);
	}
	word = id->number | (uint64_t)recording->cpu->task->pid << 32;
	memcpy(must(vec_extend(&data, first_offset(line) + FIELD_BYTES * line->count)), &word,
	       sizeof(word));
	for (size_t i = 1; i < line->count; i++) {
		const char *value = value_of(line, i);

		if (*value == '\'') {
			word = strlen(value) << 16 | data.len;
			must(vec_append(&data, value + 1, strlen(value)));
		} else {
			word = *value == '&' ? recording_address(recording, value + 1, 0) :
					       number_in(line, value);
		}
		memcpy(data.data + first_offset(line) + FIELD_BYTES * i, &word, sizeof(word));
	}
	machine_note(&recording->cpu->machine, LPROF_NOTE_EVENT, id->number, data.data, data.len);
	vec_free(&data);
}

COMMAND(print)
{
	union map_value *print = must(strmap_insert(&recording->prints, line->words[0], NULL));

	print->pointer = line->words[1];
	for (unsigned int i = 2; i < line->count; i++)
		print->pointer = must(arena_printf(&recording->arena, "%s %s",
						   (char *)print->pointer, line->words[i]));
}
