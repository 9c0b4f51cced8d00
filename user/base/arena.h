/* SPDX-License-Identifier: GPL-2.0-only */
/* Many small allocations that never move and are freed together. A zeroed arena is empty. */
#ifndef LPROF_BASE_ARENA_H
#define LPROF_BASE_ARENA_H

#include <stddef.h>

#include "base/macros.h"

struct arena {
	struct arena_block *blocks;
	size_t used; /* of the newest block */
};

/* Zeroed, and aligned to 8 bytes. All of these return NULL when out of memory. */
void *arena_alloc(struct arena *arena, size_t bytes);
char *arena_strdup(struct arena *arena, const char *text);
char *arena_strndup(struct arena *arena, const char *text, size_t most);
char *arena_printf(struct arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);
void arena_free(struct arena *arena);

#endif
