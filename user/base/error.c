// SPDX-License-Identifier: GPL-2.0-only
/* Composes error messages. */
#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"

/* Any of the parts may lie in err->text. */
static void error_compose(struct error *err, const char *before, const char *format, va_list args,
			  const char *after)
{
	char middle[sizeof(err->text)];
	char whole[3 * sizeof(err->text) + 2];

	vsnprintf(middle, sizeof(middle), format, args);
	snprintf(whole, sizeof(whole), "%s%s%s%s", before, middle, *after ? ": " : "", after);
	text_sanitize(err->text, sizeof(err->text), whole);
}

void error_record(struct error *err, int code, bool usage, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	error_compose(err, "", format, args, "");
	va_end(args);
	err->code = code;
	err->usage = usage;
}

void error_record_errno(struct error *err, int code, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	error_compose(err, "", format, args, strerror(code));
	va_end(args);
	err->code = code;
	err->usage = false;
}

void error_record_prefix(struct error *err, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	error_compose(err, "", format, args, err->text);
	va_end(args);
}

void error_record_suffix(struct error *err, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	error_compose(err, err->text, format, args, "");
	va_end(args);
}
