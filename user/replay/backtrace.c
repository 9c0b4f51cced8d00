// SPDX-License-Identifier: GPL-2.0-only
/* Keeps backtraces as a tree, so that they share their outer calls. */
#include "replay/backtrace.h"

void backtraces_release(struct backtraces *table)
{
	map_free(&table->by_key);
	arena_free(&table->arena);
}

static uint64_t key_of(uint32_t caller_id, const struct function *function)
{
	return (uint64_t)caller_id << 32 | function->id;
}

static const struct backtrace *intern(struct backtraces *table, uint64_t key, struct backtrace like)
{
	union map_value *value = map_find(&table->by_key, key);
	struct backtrace *added;

	if (value)
		return value->pointer;
	added = arena_alloc(&table->arena, sizeof(*added));
	value = added ? map_insert(&table->by_key, key, NULL) : NULL;
	if (!value) {
		table->failed = true;
		return like.caller;
	}
	*added = like;
	added->id = table->by_key.len;
	added->depth = like.caller ? like.caller->depth + 1 : 1;
	return value->pointer = added;
}

/* Stands in for @caller. There are two, so that --function still finds what is under its calls. */
static const struct backtrace *pathless(struct backtraces *table,
					const struct function_table *functions,
					const struct backtrace *caller)
{
	struct backtrace root = {
		.function = function_root(functions, ROOT_PATHLESS),
		.inside = caller && caller->inside,
	};

	return intern(table, key_of(UINT32_MAX - root.inside, root.function), root);
}

const struct backtrace *backtrace_extend(struct backtraces *table,
					 const struct function_table *functions,
					 const struct backtrace *caller,
					 const struct function *function)
{
	union map_value *known = map_find(&table->by_key, key_of(backtrace_id(caller), function));

	if (known)
		return known->pointer;
	if (table->by_key.len >= BACKTRACES_MOST)
		caller = pathless(table, functions, caller);
	return intern(table, key_of(backtrace_id(caller), function),
		      (struct backtrace){
			      .caller = caller,
			      .function = function,
			      .inside = function->selected || (caller && caller->inside),
			      .incomplete = function->traits & TRAIT_INCOMPLETE ||
					    (caller && caller->incomplete),
		      });
}
