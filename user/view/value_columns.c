// SPDX-License-Identifier: GPL-2.0-only
/* Spells a call's values once, for text and for the other formats. */
#include "view/value_columns.h"

#include <string.h>

#include "base/text.h"
#include "view/waits/naming.h"

void call_words_spell(struct call_words *words, const struct call_values *values)
{
	struct value_text argument;

	words->argument_count = 0;
	words->has_result = values && values_result(values, &words->result);
	words->error = values ? values_error(values) : 0;
	while (values && values_argument(values, words->argument_count, &argument))
		text_copy(words->arguments[words->argument_count++], VALUE_TEXT_BYTES,
			  argument.text);
}

void call_words_append(const struct call_words *words, char *text, size_t room)
{
	text_append(text, room, "(");
	for (unsigned int i = 0; i < words->argument_count; i++)
		text_append(text, room, "%s%s", i ? ", " : "", words->arguments[i]);
	text_append(text, room, ")%s%s", words->has_result ? " = " : "",
		    words->has_result ? words->result.text : "");
}

struct packed {
	int64_t number;
	int error;
	uint8_t argument_count;
	bool has_result, is_number;
	/* The result's text follows if there is one, and then each argument's. */
};

bool call_words_pack(const struct call_words *words, byte_vec *bytes)
{
	const struct packed packed = {
		.number = words->has_result ? words->result.number : 0,
		.error = words->error,
		.argument_count = words->argument_count,
		.has_result = words->has_result,
		.is_number = words->has_result && words->result.is_number,
	};
	bool done = vec_append(bytes, &packed, sizeof(packed));

	if (done && words->has_result)
		done = vec_append(bytes, words->result.text, strlen(words->result.text) + 1);
	for (unsigned int i = 0; done && i < words->argument_count; i++)
		done = vec_append(bytes, words->arguments[i], strlen(words->arguments[i]) + 1);
	return done;
}

void call_words_unpack(struct call_words *words, const unsigned char *bytes)
{
	const char *text = (const char *)bytes + sizeof(struct packed);
	struct packed packed;

	memcpy(&packed, bytes, sizeof(packed));
	words->result.number = packed.number;
	words->result.is_number = packed.is_number;
	words->error = packed.error;
	words->argument_count = packed.argument_count;
	words->has_result = packed.has_result;
	for (int i = packed.has_result ? -1 : 0; i < packed.argument_count; i++) {
		text_copy(i < 0 ? words->result.text : words->arguments[i], VALUE_TEXT_BYTES, text);
		text += strlen(text) + 1;
	}
}

static struct cell cell_result(const struct call_words *words)
{
	if (!words->has_result)
		return cell_text(NULL);
	return words->result.is_number ? cell_id(words->result.number) :
					 cell_text(words->result.text);
}

void columns_values(struct table *table, const struct profile *profile,
		    const struct call_words *words)
{
	const char *arguments[LPROF_MAX_ARGUMENT_REGISTERS];

	if (!profile->has_values || table_is_text(table))
		return;
	for (unsigned int i = 0; i < words->argument_count; i++)
		arguments[i] = words->arguments[i];
	table_data(table, "arguments", cell_list(CELL_LIST, arguments, words->argument_count));
	table_data(table, "retval", cell_result(words));
	table_data(table, "error", cell_text(values_error_name(words->error)));
}

void columns_user_stack(struct table *table, const struct profile *profile,
			const struct backtrace *stack)
{
	struct path_room room;

	if (profile->has_user_stacks && !table_is_text(table))
		table_data(table, "user_stack", naming_path(&room, stack));
}
