/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Reads little-endian values from untrusted bytes. A read past the end yields zero, "" or NULL
 * and sets "failed" for good, so that a parser checks once after many reads.
 */
#ifndef LPROF_BASE_CURSOR_H
#define LPROF_BASE_CURSOR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct cursor {
	const unsigned char *next;
	size_t left;
	bool failed;
};

static inline struct cursor cursor_over(const void *data, size_t bytes)
{
	return (struct cursor){ .next = data, .left = bytes };
}

/* The next @bytes in place, at whatever alignment they have. */
const void *cursor_take(struct cursor *cursor, size_t bytes);
/* Copies them, or zeroes @out. */
bool cursor_copy(struct cursor *cursor, void *out, size_t bytes);
uint32_t cursor_u32(struct cursor *cursor);
uint64_t cursor_u64(struct cursor *cursor);
/* A NUL-terminated string, in place. */
const char *cursor_string(struct cursor *cursor);

#endif
