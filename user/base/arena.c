// SPDX-License-Identifier: GPL-2.0-only
/* Allocates from blocks that are freed together. */
#include "base/arena.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ARENA_FIRST_BYTES ((size_t)1 << 10)
#define ARENA_MOST_BYTES ((size_t)256 << 10)

struct arena_block {
	struct arena_block *older;
	size_t bytes;
	char data[];
};

void *arena_alloc(struct arena *arena, size_t bytes)
{
	struct arena_block *block = arena->blocks;

	if (bytes > PTRDIFF_MAX / 2)
		return NULL;
	bytes = ROUND_UP(bytes, sizeof(uint64_t));
	if (!block || bytes > block->bytes - arena->used) {
		size_t room = block ? MIN(2 * block->bytes, ARENA_MOST_BYTES) : ARENA_FIRST_BYTES;

		room = MAX(room, bytes);
		block = calloc(1, sizeof(*block) + room);
		if (!block)
			return NULL;
		block->older = arena->blocks;
		block->bytes = room;
		arena->blocks = block;
		arena->used = 0;
	}
	arena->used += bytes;
	return block->data + arena->used - bytes;
}

void arena_free(struct arena *arena)
{
	while (arena->blocks) {
		struct arena_block *block = arena->blocks;

		arena->blocks = block->older;
		free(block);
	}
	arena->used = 0;
}

char *arena_strndup(struct arena *arena, const char *text, size_t most)
{
	size_t length = strnlen(text, most);
	char *copy = arena_alloc(arena, length + 1);

	return copy ? memcpy(copy, text, length) : NULL;
}

char *arena_strdup(struct arena *arena, const char *text)
{
	return arena_strndup(arena, text, strlen(text));
}

char *arena_printf(struct arena *arena, const char *format, ...)
{
	char *text, *copy;
	va_list args;
	int length;

	va_start(args, format);
	length = vasprintf(&text, format, args);
	va_end(args);
	if (length < 0)
		return NULL;
	copy = arena_strdup(arena, text);
	free(text);
	return copy;
}
