// SPDX-License-Identifier: GPL-2.0-only
/* Pairs the conversions of a "print fmt" with its arguments, and sees which fields each one reads. */
#include "replay/print_format.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "base/source.h"
#include "base/text.h"

struct piece {
	const char *start, *end;
};

struct conversion {
	struct piece before; /* the text since the last one */
	struct piece spec; /* such as "%08lx" */
	struct piece arguments; /* from the comma before the first */
};

/* Conversions that follow each other without a space, and read the field and no other. */
struct run {
	struct piece specs, arguments;
	unsigned int conversions;
	unsigned int merit;
};

static int piece_length(struct piece piece)
{
	return (int)(piece.end - piece.start);
}

static bool piece_has(struct piece piece, const char *text)
{
	return memmem(piece.start, piece_length(piece), text, strlen(text));
}

/* From the comma before an argument to the one after it, or to the end. */
static const char *skip_argument(const char *text)
{
	int depth = 0;

	for (text += *text == ','; *text && (depth > 0 || *text != ','); text++) {
		if (*text == '"' || *text == '\'')
			text = source_skip_quoted(text);
		else
			depth += !!strchr("([{", *text) - !!strchr(")]}", *text);
	}
	return text;
}

/* Moves on to the next conversion of the string that ends at @end. */
static bool conversion_next(struct conversion *conversion, const char *end)
{
	const char *text = conversion->before.start = conversion->spec.end;

	while (text < end && (*text != '%' || text[1] == '%'))
		text += *text == '%' ? 2 : 1;
	if (text >= end)
		return false;
	conversion->before.end = conversion->spec.start = text;
	conversion->arguments.start = conversion->arguments.end;
	for (text++; text < end && strchr("#0123456789-+ .*hlLzZjt", *text); text++) {
		if (*text == '*')
			conversion->arguments.end = skip_argument(conversion->arguments.end);
	}
	conversion->arguments.end = skip_argument(conversion->arguments.end);
	/* The kernel's %p takes further letters. */
	if (text < end && *text++ == 'p') {
		while (text < end && isalnum((unsigned char)*text))
			text++;
	}
	conversion->spec.end = text;
	return true;
}

/* A field is read as REC->name, or as in __get_str(name). */
static bool reads_only(struct piece arguments, const char *field)
{
	bool reads = false;

	for (const char *text = arguments.start; text < arguments.end; text++) {
		const char *name;

		if (*text == '"')
			text = source_skip_quoted(text);
		if (text_starts_with(text, "REC->"))
			name = text + strlen("REC->");
		else if (text_starts_with(text, "__get_") && text[source_name_length(text)] == '(')
			name = text + source_name_length(text) + 1;
		else
			continue;
		if (source_name_length(name) != strlen(field) || !text_starts_with(name, field))
			return false;
		reads = true;
	}
	return reads;
}

/* Where a field is printed twice, its symbols come first, and then the place with its name. */
static unsigned int merit_of(const struct conversion *conversion, const char *field)
{
	if (piece_has(conversion->arguments, "__print_"))
		return 3;
	return piece_has(conversion->before, field) ? 2 : 1;
}

static struct run find_best_run(const char *print, const char *field)
{
	const char *end = source_skip_quoted(print);
	struct conversion conversion = { .spec.end = print + 1, .arguments.end = end + 1 };
	struct run best = { 0 }, run = { 0 };

	while (conversion_next(&conversion, end)) {
		bool ours = reads_only(conversion.arguments, field);

		if (!ours || piece_has(conversion.before, " "))
			run.conversions = 0;
		if (!ours)
			continue;
		if (!run.conversions)
			run = (struct run){ conversion.spec, conversion.arguments, 0,
					    merit_of(&conversion, field) };
		run.specs.end = conversion.spec.end;
		run.arguments.end = conversion.arguments.end;
		run.conversions++;
		if (run.merit > best.merit || run.specs.start == best.specs.start)
			best = run;
	}
	return best;
}

char *print_format_of_field(const char *print, const char *field)
{
	struct run run = *print == '"' ? find_best_run(print, field) : (struct run){ 0 };
	bool lone_number = run.conversions == 1 && run.specs.start[1] != 'p';
	bool hexadecimal = lone_number && strchr("xX", run.specs.end[-1]);
	char *part;

	if (!run.conversions || (lone_number && strchr("diu", run.specs.end[-1])))
		return NULL;
	if (asprintf(&part, "\"%s%.*s\"%.*s", hexadecimal && !piece_has(run.specs, "#") ? "0x" : "",
		     piece_length(run.specs), run.specs.start, piece_length(run.arguments),
		     run.arguments.start) < 0)
		return NULL;
	return part;
}

/* In "{ NAME, ...", writes a 0 over the name. */
static void zero_lone_name(char *text)
{
	char *name = text + strspn(text, " ");
	size_t length = source_name_length(name);

	if (!length || isdigit((unsigned char)*name) ||
	    name[length + strspn(name + length, " ")] != ',')
		return;
	memset(name, ' ', length);
	*name = '0';
}

void print_format_drop_unknown_flags(char *print)
{
	int depth = 0; /* of parentheses, from the name of the call on */
	bool inside = false;

	for (char *text = print; *text; text += source_token_length(text)) {
		inside = inside || text_starts_with(text, "__print_flags(");
		if (!inside)
			continue;
		if (*text == '{')
			zero_lone_name(text + 1);
		else if (*text == '(')
			depth++;
		else if (*text == ')')
			inside = --depth > 0;
	}
}
