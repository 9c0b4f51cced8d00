// SPDX-License-Identifier: GPL-2.0-only
/* Reads untrusted bytes within their bounds. */
#include "base/cursor.h"

#include <endian.h>
#include <string.h>

const void *cursor_take(struct cursor *cursor, size_t bytes)
{
	const unsigned char *first = cursor->next;

	if (cursor->failed || bytes > cursor->left) {
		cursor->failed = true;
		cursor->left = 0;
		return NULL;
	}
	cursor->next += bytes;
	cursor->left -= bytes;
	return first;
}

bool cursor_copy(struct cursor *cursor, void *out, size_t bytes)
{
	const void *first = cursor_take(cursor, bytes);

	if (first)
		memcpy(out, first, bytes);
	else
		memset(out, 0, bytes);
	return first;
}

uint32_t cursor_u32(struct cursor *cursor)
{
	uint32_t value;

	cursor_copy(cursor, &value, sizeof(value));
	return le32toh(value);
}

uint64_t cursor_u64(struct cursor *cursor)
{
	uint64_t value;

	cursor_copy(cursor, &value, sizeof(value));
	return le64toh(value);
}

const char *cursor_string(struct cursor *cursor)
{
	size_t length = cursor->left ? strnlen((const char *)cursor->next, cursor->left) : 0;
	const char *text = cursor_take(cursor, length + 1);

	return text ? text : "";
}
