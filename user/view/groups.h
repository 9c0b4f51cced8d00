/* SPDX-License-Identifier: GPL-2.0-only */
/* Sums rows by a key. A group is a structure of the caller's, which starts zeroed and never moves. */
#ifndef LPROF_VIEW_GROUPS_H
#define LPROF_VIEW_GROUPS_H

#include "base/map.h"

/* A zeroed one is empty. Visit the groups as entry->value.pointer with map_for_each(). */
struct groups {
	struct strmap by_name;
	struct map by_number;
	struct arena arena;
};

/* These return NULL when out of memory, which a NULL @name also means. */
void *groups_named(struct groups *groups, const char *name, size_t bytes);
void *groups_numbered(struct groups *groups, uint64_t number, size_t bytes);
void groups_free(struct groups *groups);

/* A function's name without its clone suffixes. It lasts as long as the groups, and may be NULL. */
const char *groups_base_name(struct groups *groups, const char *name);

#endif
