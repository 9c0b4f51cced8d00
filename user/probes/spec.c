// SPDX-License-Identifier: GPL-2.0-only
/* Cuts an argument of -t up from the right, since the path on its left may hold anything. */
#include "probes/spec.h"

#include <stdio.h>
#include <string.h>

#include "base/suggest.h"
#include "base/text.h"

#define CONDITION " if "

static const struct {
	const char *name, *form;
	unsigned int parts; /* of the name that follows the path */
} kinds[] = {
	[SPEC_USDT] = { "usdt", "BINARY:PROVIDER:NAME", 2 },
	[SPEC_UPROBE] = { "uprobe", "BINARY:FUNCTION", 1 },
	[SPEC_URETPROBE] = { "uretprobe", "BINARY:FUNCTION", 1 },
};

static const char *const types[] = {
	"string", "s8", "s16", "s32", "s64", "u8", "u16", "u32", "u64", "x8", "x16", "x32", "x64",
};

const char *spec_kind_name(enum spec_kind kind)
{
	return kinds[kind].name;
}

static enum spec_kind kind_of(const char *text)
{
	for (enum spec_kind kind = SPEC_USDT; kind < ARRAY_SIZE(kinds); kind++) {
		if (text_starts_with(text, kinds[kind].name) &&
		    text[strlen(kinds[kind].name)] == ':')
			return kind;
	}
	return SPEC_TRACEPOINT;
}

bool spec_is_whole(const char *text)
{
	const char *condition = strstr(text, CONDITION);

	return kind_of(text) != SPEC_TRACEPOINT ||
	       (condition && condition < text + strcspn(text, ","));
}

static int cut_filter(struct spec *spec, char *text, struct error *err)
{
	char *condition;

	for (unsigned int i = 0; i < kinds[spec->kind].parts && strchr(text, ':'); i++)
		text = strchr(text, ':') + 1;
	condition = strstr(text, CONDITION);
	if (!condition)
		return 0;
	spec->filter = condition + strlen(CONDITION) + strspn(condition + strlen(CONDITION), " ");
	while (condition > text && condition[-1] == ' ')
		condition--;
	*condition = '\0';
	return *spec->filter ? 0 : error_usage(err, "nothing follows 'if'; give a filter");
}

static int find_field(const struct spec *spec, const char *name, struct error *err)
{
	struct suggest near = { .wanted = name };
	char known[16];

	if (spec->kind == SPEC_URETPROBE && !strcmp(name, "retval"))
		return SPEC_RETVAL;
	if (spec->kind == SPEC_URETPROBE)
		return error_usage(err, "a uretprobe has no '%s'; its one field is retval", name);
	for (int number = 1; number <= SPEC_MOST_ARGUMENTS; number++) {
		snprintf(known, sizeof(known), "arg%d", number);
		if (!strcmp(name, known))
			return number;
		suggest_offer(&near, known);
	}
	return error_usage(err, "a %s has no '%s'%s", kinds[spec->kind].name, name,
			   near.count ? suggest_text(&near) :
					"; its fields are arg1, arg2 and so on");
}

static int take_type(struct spec *spec, char *item, struct error *err)
{
	const char *name = strsep(&item, "=");
	int number = find_field(spec, name, err);

	if (number < 0)
		return -1;
	spec->has_types = true;
	for (size_t i = 0; item && i < ARRAY_SIZE(types); i++) {
		spec->types[number] = types[i];
		if (!strcmp(item, types[i]))
			return 0;
	}
	return error_usage(
		err,
		"'%s' is no type for %s; give %s=string, or s, u or x with 8, 16, 32 or 64, such as %s=s32",
		item ?: "", name, name, name);
}

static int cut_types(struct spec *spec, char *text, struct error *err)
{
	char *list = strrchr(text, '('), *state;

	if (!list || strchr(list, ':'))
		return 0;
	if (!text_ends_with(list, ")"))
		return error_usage(err, "'%s' does not end in ')'", list);
	*list++ = '\0';
	for (char *item; (item = strtok_r(list, ", )", &state)); list = NULL) {
		if (take_type(spec, item, err))
			return -1;
	}
	return 0;
}

/* The last colon before @end that is not one of a C++ name's pair. */
static char *colon_before(char *text, char *end)
{
	char *colon = memrchr(text, ':', end - text);

	return colon && colon > text && colon[-1] == ':' ? colon_before(text, colon - 1) : colon;
}

int spec_parse(struct spec *spec, const char *text, struct arena *arena, struct error *err)
{
	char *rest = arena_strdup(arena, text), *colon;

	*spec = (struct spec){ .kind = kind_of(text), .glob = rest };
	if (!rest)
		return error_no_memory(err);
	if (spec->kind == SPEC_TRACEPOINT)
		return cut_filter(spec, rest, err);

	spec->path = rest += strlen(kinds[spec->kind].name) + 1;
	if (cut_filter(spec, rest, err) || cut_types(spec, rest, err))
		return -1;
	colon = strchr(rest, '\0');
	for (unsigned int i = 0; colon && i < kinds[spec->kind].parts; i++)
		colon = colon_before(rest, colon);
	if (!colon || colon == rest || !colon[1])
		return error_usage(err, "'%s' is not %s:%s", text, kinds[spec->kind].name,
				   kinds[spec->kind].form);
	*colon = '\0';
	spec->glob = colon + 1;
	return 0;
}
