// SPDX-License-Identifier: GPL-2.0-only
/* Keeps backtraces as a tree, so that they share their outer calls. */
#include "replay/backtrace.h"

void backtraces_release(struct backtraces *table)
{
	map_free(&table->by_key);
	arena_free(&table->arena);
}

const struct backtrace *backtrace_extend(struct backtraces *table, const struct backtrace *caller,
					 const struct function *function)
{
	uint64_t key = (uint64_t)(caller ? caller->id : 0) << 32 | function->id;
	union map_value *value = map_find(&table->by_key, key);
	struct backtrace *added;

	if (value)
		return value->pointer;
	if (table->by_key.len == BACKTRACES_MOST)
		return caller;
	added = arena_alloc(&table->arena, sizeof(*added));
	value = added ? map_insert(&table->by_key, key, NULL) : NULL;
	if (!value) {
		table->failed = true;
		return caller;
	}
	*added = (struct backtrace){
		.caller = caller,
		.function = function,
		.id = table->by_key.len,
		.depth = caller ? caller->depth + 1 : 1,
		.inside = function->selected || (caller && caller->inside),
		.incomplete = function->traits & TRAIT_INCOMPLETE || (caller && caller->incomplete),
	};
	return value->pointer = added;
}
