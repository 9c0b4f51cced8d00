// SPDX-License-Identifier: GPL-2.0-only
/* Finds where names and quoted texts end. */
#include "base/source.h"

#include <ctype.h>

size_t source_name_length(const char *text)
{
	size_t length = 0;

	while (isalnum((unsigned char)text[length]) || text[length] == '_')
		length++;
	return length;
}

const char *source_skip_quoted(const char *text)
{
	char mark = *text;

	while (text[1] && *++text != mark)
		text += *text == '\\' && text[1];
	return text;
}

size_t source_token_length(const char *text)
{
	if (*text == '"' || *text == '\'')
		return source_skip_quoted(text) + 1 - text;
	return source_name_length(text) ?: 1;
}
