// SPDX-License-Identifier: GPL-2.0-only
/* Prints a line for each task in a cgroup, user stack, note of arguments and return value. */
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

#include "native.h"

#define MOST_USER_FRAMES 4096

static struct user_frame {
	uint32_t caller;
	const char *function, *object;
} user_frames[1 + MOST_USER_FRAMES];

static struct prototype {
	uint64_t time, address;
	struct bytes rest;
} prototypes[MOST_SYMBOLS];

static uint32_t user_frame_count, prototype_count;

/* The two parts of a prototype, from one of its values on. */
struct values {
	struct bytes heads, texts;
};

void detail(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	if (recording.shows_details)
		vprintf(format, arguments);
	va_end(arguments);
}

static void add_task(struct bytes body)
{
	uint32_t news = number(&body, 4), pid = number(&body, 4), inner_pid;

	take(&body, 4 + 4 + 16);
	if (!body.left)
		return;
	inner_pid = number(&body, 4);
	take(&body, 4);
	detail("task %" PRIu32 " (%" PRIu32 ") %s %s\n", pid, inner_pid,
	       news == 3 ? "moves to" : "in", string(&body));
}

static void add_user_frame(struct bytes body)
{
	uint32_t id = number(&body, 4);

	expect(id == ++user_frame_count && id <= MOST_USER_FRAMES, "the next of a few user frames");
	user_frames[id].caller = number(&body, 4);
	expect(user_frames[id].caller < id, "a caller before its callee");
	take(&body, 4 + 4);
	user_frames[id].function = string(&body);
	user_frames[id].object = string(&body);
}

static void add_prototype(struct bytes body, uint64_t time)
{
	struct prototype *prototype = &prototypes[prototype_count];

	expect(prototype_count++ < MOST_SYMBOLS, "fewer prototypes");
	prototype->time = time;
	prototype->address = number(&body, 8);
	prototype->rest = body;
}

static struct bytes prototype_of(const struct symbol *function)
{
	for (size_t i = 0; i < prototype_count; i++) {
		if (prototypes[i].address == function->address &&
		    prototypes[i].time == function->time)
			return prototypes[i].rest;
	}
	return (struct bytes){ 0 };
}

void details_add_message(uint32_t type, uint64_t time, struct bytes body)
{
	if (type == 1)
		add_task(body);
	else if (type == 9)
		add_user_frame(body);
	else if (type == 10)
		add_prototype(body, time);
}

static uint64_t low_bytes(uint64_t value, unsigned int bytes, bool is_signed)
{
	uint64_t mask = bytes >= 8 ? UINT64_MAX : (1ULL << 8 * bytes) - 1;

	return is_signed && value & (mask ^ mask >> 1) ? value | ~mask : value & mask;
}

/* Steps over the next value, and prints it unless there are no registers. */
static void next_value(struct values *values, struct bytes registers)
{
	unsigned int kind = number(&values->heads, 1), bytes = number(&values->heads, 1);
	size_t first_register = number(&values->heads, 1);
	const char *name = string(&values->texts), *label = NULL;
	bool shown = registers.left && kind != 1, is_signed = kind == 2 || kind == 7;
	uint64_t value = 0;

	take(&values->heads, 1);
	string(&values->texts);
	if (shown) {
		take(&registers, 8 * first_register);
		value = low_bytes(number(&registers, 8), bytes, is_signed);
	}
	for (uint32_t left = number(&values->heads, 4); left; left--) {
		bool same = low_bytes(number(&values->texts, 8), bytes, is_signed) == value;
		const char *enumerator = string(&values->texts);

		label = same && !label ? enumerator : label;
	}
	if (!shown)
		return;
	detail(" %s%s", name, *name ? "=" : "");
	if (label)
		detail("%s", label);
	else if (kind == 0 || kind == 5)
		detail("%#" PRIx64, value);
	else
		detail(is_signed ? "%" PRId64 : "%" PRIu64, value);
}

static void show_values(const struct symbol *function, struct bytes result, struct bytes arguments)
{
	struct values values = { .texts = prototype_of(function) };
	size_t count;

	detail("%s %s", function->name, result.left ? "returns" : "takes");
	if (values.texts.left) {
		count = number(&values.texts, 4);
		take(&values.texts, 4);
		values.heads = take(&values.texts, 8 * (1 + count));
		next_value(&values, result);
		while (count--)
			next_value(&values, arguments);
	} else {
		detail(" %#" PRIx64, number(result.left ? &result : &arguments, 8));
	}
	detail("\n");
}

void details_add_row(const struct row *row)
{
	uint32_t note = row_kind(row) == HEAD ? row->what & 0xff : 0;

	if (row_kind(row) == EXIT && row->data.left)
		show_values(function_of(row->what), row->data, (struct bytes){ 0 });
	if (note == 22)
		show_values(function_of(row->arg), (struct bytes){ 0 }, row->data);
	if (note != 20)
		return;
	expect(row->arg <= user_frame_count, "a user frame before its note");
	detail("user");
	for (uint32_t id = row->arg; id; id = user_frames[id].caller)
		detail(" %s@%s", user_frames[id].function, user_frames[id].object);
	detail("\n");
}
