// SPDX-License-Identifier: GPL-2.0-only
/* Reads registers by their types. What has no type is hexadecimal, and is never taken for an error. */
#include "replay/values.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"

#define MOST_ERRNO 4095
#define FIRST_KERNEL_ERRNO 512

static const struct trace_value untyped = { .name = "",
					    .kind = LPROF_VALUE_UNTYPED,
					    .bytes = sizeof(uint64_t) };

const char *values_error_name(int error)
{
	/* These never reach user space, so the C library has no names for them. */
	static const char *const kernel[] = {
		"ERESTARTSYS",
		"ERESTARTNOINTR",
		"ERESTARTNOHAND",
		"ENOIOCTLCMD",
		"ERESTART_RESTARTBLOCK",
		"EPROBE_DEFER",
		"EOPENSTALE",
		"ENOPARAM",
		NULL,
		"EBADHANDLE",
		"ENOTSYNC",
		"EBADCOOKIE",
		"ENOTSUPP",
		"ETOOSMALL",
		"ESERVERFAULT",
		"EBADTYPE",
		"EJUKEBOX",
		"EIOCBQUEUED",
		"ERECALLCONFLICT",
		"ENOGRACE",
	};

	if (error < FIRST_KERNEL_ERRNO)
		return error > 0 ? strerrorname_np(error) : NULL;
	error -= FIRST_KERNEL_ERRNO;
	return (size_t)error < ARRAY_SIZE(kernel) ? kernel[error] : NULL;
}

static const struct trace_value *result_type(const struct call_values *values)
{
	return values->prototype ? &values->prototype->result : &untyped;
}

static int error_in(uint64_t number)
{
	return -number <= MOST_ERRNO && values_error_name((int)-number) ? (int)-number : 0;
}

int values_error(const struct call_values *values)
{
	const struct trace_value *type = result_type(values);

	if (!values->has_result || type->bytes < sizeof(int) ||
	    (type->kind != LPROF_VALUE_SIGNED && type->kind != LPROF_VALUE_POINTER))
		return 0;
	return error_in(trace_value_number(type, values->result));
}

int values_possible_error(const struct call_values *values)
{
	const struct trace_value *type = result_type(values);

	if (values->has_result && type->kind == LPROF_VALUE_UNSIGNED)
		return error_in(trace_value_number(type, values->result));
	if (values->has_result && type->kind == LPROF_VALUE_UNTYPED && type->bytes >= sizeof(int))
		return error_in((int32_t)values->result);
	return values_error(values);
}

bool values_could_pass(const struct call_values *values, int error)
{
	const struct trace_value *type = result_type(values);

	return values->has_result && type->bytes >= sizeof(int) &&
	       (uint32_t)values->result == (uint32_t)-error;
}

static bool is_quantity(const struct trace_value *type)
{
	return type->kind == LPROF_VALUE_SIGNED || type->kind == LPROF_VALUE_UNSIGNED;
}

/* Appends to @value. Masks and addresses are often declared as unsigned long. */
static void spell(const struct trace_value *type, const uint64_t *registers,
		  struct value_text *value)
{
	uint64_t number = trace_value_number(type, *registers);
	const char *enumerator = trace_value_enumerator(type, number);
	bool is_enum = type->kind == LPROF_VALUE_ENUM || type->kind == LPROF_VALUE_SIGNED_ENUM;
	size_t used = strlen(value->text);

	value->is_number = is_quantity(type) &&
			   (type->kind == LPROF_VALUE_SIGNED || !(number >> 40));
	value->number = (int64_t)number;
	if (enumerator)
		text_sanitize(value->text + used, sizeof(value->text) - used, enumerator);
	else if (value->is_number || is_enum)
		TEXT_ADD(value->text, "%" PRId64, value->number);
	else if (type->kind == LPROF_VALUE_BOOL)
		TEXT_ADD(value->text, "%s", number ? "true" : "false");
	else if (type->kind == LPROF_VALUE_POINTER && !number)
		TEXT_ADD(value->text, "NULL");
	else if (trace_value_registers(type) > 1)
		TEXT_ADD(value->text, "{0x%" PRIx64 ",0x%" PRIx64 "}", registers[0], registers[1]);
	else
		TEXT_ADD(value->text, "0x%" PRIx64, number);
}

bool values_result(const struct call_values *values, struct value_text *result)
{
	int error = values_error(values);

	if (!values->has_result || result_type(values)->kind == LPROF_VALUE_VOID)
		return false;
	*result->text = '\0';
	spell(result_type(values), (const uint64_t[]){ values->result, 0 }, result);
	if (error) {
		snprintf(result->text, sizeof(result->text), "-%s", values_error_name(error));
		result->is_number = true;
	}
	return true;
}

/* False if there is no such argument, or its registers were not recorded. */
static bool argument_type(const struct call_values *values, uint32_t index,
			  struct trace_value *type)
{
	if (index >= (values->prototype ? values->prototype->nr_arguments : values->registers))
		return false;
	*type = values->prototype ? values->prototype->arguments[index] : untyped;
	if (!values->prototype)
		type->first_register = index;
	return type->first_register + trace_value_registers(type) <= values->registers;
}

bool values_argument(const struct call_values *values, uint32_t index, struct value_text *argument)
{
	struct trace_value type;

	if (!argument_type(values, index, &type))
		return false;
	text_sanitize(argument->text, sizeof(argument->text) / 2, type.name);
	if (!*argument->text)
		TEXT_ADD(argument->text, "arg%" PRIu32, index + 1);
	TEXT_ADD(argument->text, "=");
	spell(&type, &values->arguments[type.first_register], argument);
	return true;
}

int values_find_argument(const struct trace_prototype *prototype, const char *name)
{
	uint32_t count = prototype ? prototype->nr_arguments : LPROF_MAX_ARGUMENT_REGISTERS;

	for (uint32_t index = 0; prototype && index < count; index++) {
		if (!strcmp(prototype->arguments[index].name, name))
			return (int)index;
	}
	if (text_starts_with(name, "arg") && name[3] > '0' && name[3] <= '0' + (int)count &&
	    !name[4])
		return name[3] - '1';
	return -1;
}

bool values_key(const struct call_values *values, const struct key_rule *rule,
		char text[KEY_TEXT_BYTES])
{
	struct trace_value type = *result_type(values);
	bool of_result = !strcmp(rule->name, VALUES_RESULT);
	struct value_text value;

	*value.text = '\0';
	if (of_result ? !values_result(values, &value) :
			!argument_type(values, values_find_argument(values->prototype, rule->name),
				       &type))
		return false;
	if (!of_result)
		spell(&type, &values->arguments[type.first_register], &value);
	if (rule->form == KEY_LOG2 && !(of_result && values_error(values)))
		key_of_range(value.number, type.kind == LPROF_VALUE_SIGNED, text);
	else
		text_copy(text, KEY_TEXT_BYTES, value.text);
	if (rule->form == KEY_SHAPE)
		key_to_shape(text);
	return true;
}
