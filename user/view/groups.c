// SPDX-License-Identifier: GPL-2.0-only
/* Finds or makes the group for a key. */
#include "view/groups.h"

#include "base/glob.h"

static void *group_in(struct groups *groups, union map_value *value, size_t bytes)
{
	if (value && !value->pointer)
		value->pointer = arena_alloc(&groups->arena, bytes);
	return value ? value->pointer : NULL;
}

void *groups_named(struct groups *groups, const char *name, size_t bytes)
{
	return name ? group_in(groups, strmap_insert(&groups->by_name, name, NULL), bytes) : NULL;
}

void *groups_numbered(struct groups *groups, uint64_t number, size_t bytes)
{
	return group_in(groups, map_insert(&groups->by_number, number, NULL), bytes);
}

void groups_free(struct groups *groups)
{
	strmap_free(&groups->by_name);
	map_free(&groups->by_number);
	arena_free(&groups->arena);
}

const char *groups_base_name(struct groups *groups, const char *name)
{
	return arena_strndup(&groups->arena, name, glob_base_length(name));
}
