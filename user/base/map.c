// SPDX-License-Identifier: GPL-2.0-only
/*
 * Open addressing with linear probing, at most half full. An entry is in use when it has a
 * string: a strmap's key is the string's hash, and a plain map's strings are all no_string.
 */
#include "base/map.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#define MAP_FIRST_CAP 16

static const char no_string[] = "";

static size_t map_home(const struct map *map, uint64_t key)
{
	key = (key ^ key >> 32) * 0x9e3779b97f4a7c15ULL;
	return (key ^ key >> 32) & (map->cap - 1);
}

/* The key's entry, or the free one where it would go. */
static struct map_entry *map_probe(const struct map *map, uint64_t key, const char *string)
{
	for (size_t at = map_home(map, key);; at = (at + 1) & (map->cap - 1)) {
		struct map_entry *entry = &map->entries[at];

		if (!entry->string)
			return entry;
		if (entry->key == key &&
		    (entry->string == string || !strcmp(entry->string, string)))
			return entry;
	}
}

static union map_value *map_lookup(const struct map *map, uint64_t key, const char *string)
{
	struct map_entry *entry = map->len ? map_probe(map, key, string) : NULL;

	return entry && entry->string ? &entry->value : NULL;
}

static bool map_make_room(struct map *map)
{
	struct map grown = { .len = map->len, .cap = map->cap ? 2 * map->cap : MAP_FIRST_CAP };

	if (2 * map->len < map->cap)
		return true;
	grown.entries = calloc(grown.cap, sizeof(*grown.entries));
	if (!grown.entries)
		return false;
	map_for_each(entry, map)
		*map_probe(&grown, entry->key, entry->string) = *entry;
	free(map->entries);
	*map = grown;
	return true;
}

/* @keys takes a copy of a new string, unless it is NULL. */
static union map_value *map_place(struct map *map, uint64_t key, const char *string,
				  struct arena *keys, bool *added)
{
	union map_value *value = map_lookup(map, key, string);
	struct map_entry *entry;

	if (added)
		*added = !value;
	if (value)
		return value;
	if (keys)
		string = arena_strdup(keys, string);
	if (!string || !map_make_room(map))
		return NULL;
	entry = map_probe(map, key, string);
	*entry = (struct map_entry){ .key = key, .string = string };
	map->len++;
	return &entry->value;
}

union map_value *map_find(const struct map *map, uint64_t key)
{
	return map_lookup(map, key, no_string);
}

union map_value *map_insert(struct map *map, uint64_t key, bool *added)
{
	return map_place(map, key, no_string, NULL, added);
}

void map_remove(struct map *map, uint64_t key)
{
	union map_value *value = map_find(map, key);
	size_t mask = map->cap - 1, hole;

	if (!value)
		return;
	hole = container_of(value, struct map_entry, value) - map->entries;
	/* Pull back each later entry whose probe passes through the hole. */
	for (size_t at = (hole + 1) & mask; map->entries[at].string; at = (at + 1) & mask) {
		size_t home = map_home(map, map->entries[at].key);

		if (((at - home) & mask) >= ((at - hole) & mask)) {
			map->entries[hole] = map->entries[at];
			hole = at;
		}
	}
	map->entries[hole].string = NULL;
	map->len--;
}

struct map_entry *map_next(const struct map *map, const struct map_entry *previous)
{
	for (size_t at = previous ? previous - map->entries + 1 : 0; at < map->cap; at++) {
		if (map->entries[at].string)
			return &map->entries[at];
	}
	return NULL;
}

void map_free(struct map *map)
{
	free(map->entries);
	*map = (struct map){ 0 };
}

union map_value *strmap_find(const struct strmap *map, const char *key)
{
	return map_lookup(&map->map, XXH3_64bits(key, strlen(key)), key);
}

union map_value *strmap_insert(struct strmap *map, const char *key, bool *added)
{
	return map_place(&map->map, XXH3_64bits(key, strlen(key)), key, &map->keys, added);
}

const char *strmap_intern(struct strmap *map, const char *key)
{
	union map_value *value = strmap_insert(map, key, NULL);

	return value ? container_of(value, struct map_entry, value)->string : NULL;
}

void strmap_free(struct strmap *map)
{
	map_free(&map->map);
	arena_free(&map->keys);
}
