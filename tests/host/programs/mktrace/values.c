// SPDX-License-Identifier: GPL-2.0-only
/* The lines of a scenario that give functions their prototypes, arguments and return values. */
#include <string.h>

#include "commands.h"
#include "trace/prototype.h"

/* The enum's values are IDLE, BUSY and GONE, from 0. */
static const struct trace_value types[] = {
	{ .type = "void", .kind = LPROF_VALUE_VOID },
	{ .type = "int", .kind = LPROF_VALUE_SIGNED, .bytes = 4 },
	{ .type = "long", .kind = LPROF_VALUE_SIGNED, .bytes = 8 },
	{ .type = "u32", .kind = LPROF_VALUE_UNSIGNED, .bytes = 4 },
	{ .type = "size_t", .kind = LPROF_VALUE_UNSIGNED, .bytes = 8 },
	{ .type = "bool", .kind = LPROF_VALUE_BOOL, .bytes = 1 },
	{ .type = "pointer", .kind = LPROF_VALUE_POINTER, .bytes = 8 },
	{ .type = "enum", .kind = LPROF_VALUE_ENUM, .bytes = 4, .nr_enumerators = 3 },
	{ .type = "pair", .kind = LPROF_VALUE_UNTYPED, .bytes = 16 },
};

COMMAND(retvals)
{
	(void)line;
	recording->info.flags |= TRACE_RETVALS;
	recording->info.hook = "trampoline";
}

static struct trace_value value_of(const struct line *line, const char *type,
				   const byte_vec *enumerators)
{
	for (size_t i = 0; type && i < ARRAY_SIZE(types); i++) {
		struct trace_value value = types[i];

		if (value.nr_enumerators)
			value.enumerators = cursor_over(enumerators->data, enumerators->len);
		if (!strcmp(type, value.type))
			return value;
	}
	refuse(line, "no such type");
}

COMMAND(prototype)
{
	static const char *const names[] = { "IDLE", "BUSY", "GONE" };
	struct trace_prototype prototype = {
		.address = recording_address(recording, line->words[0], FUNCTION) - HOOK_OFFSET,
		.nr_arguments = MIN(line->count - 2, LPROF_MAX_ARGUMENT_REGISTERS),
	};
	byte_vec enumerators = { 0 }, message = { 0 };
	uint32_t next_register = 0;

	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		recording_check(recording,
				!prototype_add_enumerator(&enumerators, (int64_t)i, names[i]));
	prototype.result = value_of(line, line->words[1], &enumerators);
	for (uint32_t i = 0; i < prototype.nr_arguments; i++) {
		char *type = must(arena_strdup(&recording->arena, line->words[2 + i]));
		struct trace_value *argument = &prototype.arguments[i];
		const char *name = strsep(&type, "=");

		*argument = value_of(line, type, &enumerators);
		argument->name = name;
		argument->first_register = next_register;
		next_register += trace_value_registers(argument);
	}
	recording_check(recording,
			prototype_store(&prototype, &message, &recording->err) ||
				trace_writer_side(recording->writer, (void *)message.data,
						  &recording->err));
	vec_free(&message);
	vec_free(&enumerators);
}

COMMAND(arguments)
{
	struct cpu *cpu = recording->cpu;

	cpu->has_arguments = true;
	for (unsigned int i = 0; i < ARRAY_SIZE(cpu->arguments); i++)
		cpu->arguments[i] = number_at(line, i);
}

COMMAND(returns)
{
	recording->cpu->machine.out.retval = number_at(line, 0);
}

COMMAND(left_out)
{
	recording_address(recording, line->words[0], FUNCTION | LPROF_SYMBOL_LEFT_OUT);
}
