// SPDX-License-Identifier: GPL-2.0-only
/* Looks up the name that each of a filter's comparisons starts with. */
#include "probes/filter.h"

#include <ctype.h>
#include <string.h>

#include "base/suggest.h"
#include "base/text.h"

#define FIELD "\tfield:"

static bool is_in_name(char c)
{
	return isalnum((unsigned char)c) || c == '_';
}

/* Copies the name out of a declaration such as "char comm[16];" or "__data_loc char[] name;". */
static void declared_name(const char *declaration, char name[SUGGEST_NAME_BYTES])
{
	const char *end = declaration + strcspn(declaration, ";"), *start;

	if (end[-1] == ']')
		end = memrchr(declaration, '[', end - declaration) ?: end;
	for (start = end; start > declaration && is_in_name(start[-1]);)
		start--;
	text_copy(name, MIN(SUGGEST_NAME_BYTES, end - start + 1), start);
}

static int check_field(const char *wanted, const char *format, struct error *err)
{
	static const char *const of_every_event[] = { "cpu", "CPU", "common_cpu", "comm", "COMM" };
	struct suggest near = { .wanted = wanted };
	char name[SUGGEST_NAME_BYTES], all[512] = "";

	for (size_t i = 0; i < ARRAY_SIZE(of_every_event); i++) {
		if (!strcmp(wanted, of_every_event[i]))
			return 0;
	}
	while ((format = strstr(format, FIELD))) {
		format += strlen(FIELD);
		declared_name(format, name);
		if (!strcmp(wanted, name))
			return 0;
		suggest_offer(&near, name);
		if (!text_starts_with(name, "common_") && !text_starts_with(name, "__"))
			TEXT_ADD(all, "%s %s", *all ? "," : "; it has", name);
	}
	return error_usage(err, "there is no field '%s' to filter by%s", wanted,
			   near.count ? suggest_text(&near) : all);
}

/* Steps over one comparison, to the next "&&" or "||" outside quotes, or to the end. */
static const char *skip_comparison(const char *text)
{
	for (; *text && !text_starts_with(text, "&&") && !text_starts_with(text, "||"); text++) {
		if (*text == '"' || *text == '\'')
			text = strchr(text + 1, *text) ?: text;
	}
	return text;
}

int filter_check_fields(const char *filter, const char *format, struct error *err)
{
	for (; *filter; filter = skip_comparison(filter)) {
		char name[SUGGEST_NAME_BYTES];
		size_t length = 0;

		filter += strspn(filter, " \t(!&|");
		while (is_in_name(filter[length]))
			length++;
		text_copy(name, MIN(sizeof(name), length + 1), filter);
		if (length && check_field(name, format, err))
			return -1;
	}
	return 0;
}
