// SPDX-License-Identifier: GPL-2.0-only
/* Stores and checks the types of functions' return values and arguments. */
#include "trace/prototype.h"

#include <string.h>

#include "trace/internal.h"

static bool value_has_right_width(const struct trace_value *value, uint32_t most_registers)
{
	if (value->kind == LPROF_VALUE_VOID)
		return !value->bytes;
	if (value->kind == LPROF_VALUE_UNTYPED)
		return value->bytes && trace_value_registers(value) <= most_registers;
	return value->bytes == 1 || value->bytes == 2 || value->bytes == 4 || value->bytes == 8;
}

static const char *take_text(struct cursor *body)
{
	const char *text = cursor_string(body);

	body->failed |= strlen(text) > LPROF_MAX_TYPE_BYTES;
	return text;
}

static bool value_parse(struct cursor *heads, struct cursor *texts, uint32_t most_registers,
			struct trace_value *value)
{
	struct lprof_value head;

	cursor_copy(heads, &head, sizeof(head));
	*value = (struct trace_value){
		.kind = head.kind < LPROF_VALUE_KINDS ? head.kind : LPROF_VALUE_UNTYPED,
		.bytes = head.bytes,
		.first_register = head.first_register,
		.nr_enumerators = head.nr_enumerators,
	};
	value->name = take_text(texts);
	value->type = take_text(texts);
	if (value->nr_enumerators > LPROF_MAX_ENUMERATORS)
		return false;
	value->enumerators = *texts;
	for (uint32_t i = 0; i < value->nr_enumerators; i++) {
		cursor_u64(texts);
		take_text(texts);
	}
	value->enumerators.left -= texts->left;
	return !texts->failed && value_has_right_width(value, most_registers) &&
	       value->first_register + trace_value_registers(value) <= LPROF_MAX_ARGUMENT_REGISTERS;
}

int prototype_parse(const struct lprof_side *header, struct cursor body,
		    struct trace_prototype *prototype, struct error *err)
{
	struct lprof_side_prototype head;
	struct cursor heads;
	size_t head_bytes;
	bool sound;

	cursor_copy(&body, &head, sizeof(head));
	if (head.nr_arguments > LPROF_MAX_ARGUMENT_REGISTERS)
		return error_set(err, "a prototype has %u arguments, and the limit is %u",
				 head.nr_arguments, LPROF_MAX_ARGUMENT_REGISTERS);
	prototype->time = header->time;
	prototype->address = head.address;
	prototype->nr_arguments = head.nr_arguments;
	head_bytes = (1 + head.nr_arguments) * sizeof(struct lprof_value);
	heads = cursor_over(cursor_take(&body, head_bytes), head_bytes);
	sound = !body.failed && value_parse(&heads, &body, 1, &prototype->result);
	for (uint32_t i = 0; sound && i < head.nr_arguments; i++)
		sound = value_parse(&heads, &body, 2, &prototype->arguments[i]) &&
			prototype->arguments[i].kind != LPROF_VALUE_VOID;
	return sound ? 0 : error_set(err, "a prototype's message is malformed");
}

static const struct trace_value *prototype_value(const struct trace_prototype *prototype,
						 uint32_t index)
{
	return index ? &prototype->arguments[index - 1] : &prototype->result;
}

/* Cuts a text that is beyond the limit. */
static bool add_text(byte_vec *bytes, const char *text)
{
	return (!text || vec_append(bytes, text, strnlen(text, LPROF_MAX_TYPE_BYTES))) &&
	       payload_add_string(bytes, NULL);
}

bool prototype_add_enumerator(byte_vec *enumerators, int64_t number, const char *name)
{
	return vec_append(enumerators, &number, sizeof(number)) && add_text(enumerators, name);
}

int prototype_store(const struct trace_prototype *prototype, byte_vec *message, struct error *err)
{
	struct lprof_side header = { .type = LPROF_SIDE_PROTOTYPE, .time = prototype->time };
	struct lprof_side_prototype head = { .address = prototype->address,
					     .nr_arguments = prototype->nr_arguments };
	bool stored;

	message->len = 0;
	stored = vec_extend(message, sizeof(header)) && vec_append(message, &head, sizeof(head));
	for (uint32_t i = 0; stored && i <= head.nr_arguments; i++) {
		const struct trace_value *value = prototype_value(prototype, i);
		struct lprof_value out = {
			.kind = value->kind,
			.bytes = value->bytes,
			.first_register = value->first_register,
			.nr_enumerators = value->nr_enumerators,
		};

		stored = vec_append(message, &out, sizeof(out));
	}
	for (uint32_t i = 0; stored && i <= head.nr_arguments; i++) {
		const struct trace_value *value = prototype_value(prototype, i);

		stored = add_text(message, value->name) && add_text(message, value->type) &&
			 (!value->nr_enumerators ||
			  vec_append(message, value->enumerators.next, value->enumerators.left));
	}
	while (stored && message->len % sizeof(uint64_t))
		stored = payload_add_string(message, NULL);
	if (!stored)
		return error_no_memory(err);
	header.bytes = message->len;
	memcpy(message->data, &header, sizeof(header));
	return 0;
}

uint64_t trace_value_number(const struct trace_value *value, uint64_t reg)
{
	unsigned int unused_bits = 8 * (sizeof(reg) - MIN(value->bytes, sizeof(reg)));

	if (!value->bytes)
		return 0;
	reg <<= unused_bits;
	if (value->kind == LPROF_VALUE_SIGNED || value->kind == LPROF_VALUE_SIGNED_ENUM)
		return (int64_t)reg >> unused_bits;
	return reg >> unused_bits;
}

const char *trace_value_enumerator(const struct trace_value *value, uint64_t number)
{
	struct cursor enumerators = value->enumerators;

	for (uint32_t i = 0; i < value->nr_enumerators; i++) {
		uint64_t candidate = cursor_u64(&enumerators);
		const char *name = cursor_string(&enumerators);

		if (trace_value_number(value, candidate) == number)
			return name;
	}
	return NULL;
}
