/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Hash maps from 64-bit numbers or from strings. A zeroed map is empty. A value is a number or a
 * pointer, starts as zero, and moves at the next insertion or removal.
 */
#ifndef LPROF_BASE_MAP_H
#define LPROF_BASE_MAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/arena.h"

union map_value {
	uint64_t number;
	void *pointer;
};

struct map_entry {
	uint64_t key;
	union map_value value;
	const char *string; /* the key of a strmap, which lives as long as the map */
};

struct map {
	struct map_entry *entries;
	size_t len;
	size_t cap;
};

/* NULL if the key is absent. */
union map_value *map_find(const struct map *map, uint64_t key);
/* Finds or adds the key. @added may be NULL. Returns NULL when out of memory. */
union map_value *map_insert(struct map *map, uint64_t key, bool *added);
void map_remove(struct map *map, uint64_t key);
void map_free(struct map *map);

/* Visits entries in no particular order. For a strmap, pass &strmap->map. */
struct map_entry *map_next(const struct map *map, const struct map_entry *previous);
#define map_for_each(entry, map)                                      \
	for (struct map_entry * (entry) = map_next(map, NULL); entry; \
	     (entry) = map_next(map, entry))

struct strmap {
	struct map map;
	struct arena keys;
};

/* As above. Keys are copied. */
union map_value *strmap_find(const struct strmap *map, const char *key);
union map_value *strmap_insert(struct strmap *map, const char *key, bool *added);
/* Inserts, and returns the map's own copy of the key. */
const char *strmap_intern(struct strmap *map, const char *key);
void strmap_free(struct strmap *map);

#endif
