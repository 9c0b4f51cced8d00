/* SPDX-License-Identifier: GPL-2.0-only */
/* A call's arguments and its return value, and what they mean by its prototype. */
#ifndef LPROF_REPLAY_VALUES_H
#define LPROF_REPLAY_VALUES_H

#include "replay/key.h"
#include "trace/prototype.h"

#define VALUES_RESULT "retval" /* as the name of a key */
/* Room for a name and an enumerator that both had to be escaped. */
#define VALUE_TEXT_BYTES (2 * 4 * LPROF_MAX_TYPE_BYTES + 8)

struct call_values {
	const struct trace_prototype *prototype; /* NULL if they are untyped */
	bool has_result;
	uint32_t registers; /* how many of them were recorded; 0 without --args */
	uint64_t result, arguments[LPROF_MAX_ARGUMENT_REGISTERS];
};

/* These give an errno value that has a name, or 0. The first needs a signed type or a pointer. */
int values_error(const struct call_values *values);
/* Also of an unsigned type, which holds errors in do_mmap() and masks elsewhere, or of none. */
int values_possible_error(const struct call_values *values);
/* Whether the call may have handed on a callee's @error, as far as its register tells. */
bool values_could_pass(const struct call_values *values, int error);
/* "ENOENT", or NULL. */
const char *values_error_name(int error);

struct value_text {
	char text[VALUE_TEXT_BYTES]; /* safe */
	bool is_number; /* it is a quantity or an error, with this value: */
	int64_t number;
};

/* False if the function returns nothing, or its result was not recorded. */
bool values_result(const struct call_values *values, struct value_text *result);
/* "name=value" for each argument that was recorded. False past the last. */
bool values_argument(const struct call_values *values, uint32_t index, struct value_text *argument);

/* An argument also goes by "arg1" and so on. The index that has this name, or -1. */
int values_find_argument(const struct trace_prototype *prototype, const char *name);
/* False if the call has no such value. */
bool values_key(const struct call_values *values, const struct key_rule *rule,
		char text[KEY_TEXT_BYTES]);

#endif
