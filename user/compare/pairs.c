// SPDX-License-Identifier: GPL-2.0-only
/*
 * Matches functions by name. Another build may clone a function differently, move it into a module
 * or give it a suffix, so those without an exact match are paired by base name, where that leaves
 * no doubt.
 */
#include "compare/pairs.h"

#include <string.h>

#include "base/glob.h"
#include "base/map.h"
#include "base/text.h"
#include "trace/reader.h"

/* Linux 6.10 gave it to the allocators, for allocation profiling. */
#define NOPROF "_noprof"

/* The unmatched functions of one base name. */
struct namesakes {
	struct pair *last[SIDES];
	unsigned int count[SIDES];
};

void pairs_join(struct pairs *pairs, struct pair *before, struct pair *after, enum match match)
{
	after->function[BEFORE] = before->function[BEFORE];
	after->match = match;
	pairs->of[BEFORE][before->function[BEFORE]->index] = after;
	*before = (struct pair){ 0 };
}

static bool pairs_list(struct pairs *pairs, int side)
{
	const struct profile *profile = pairs->profile[side];

	pairs->of[side] = calloc(profile->function_count + 1, sizeof(*pairs->of[side]));
	for (size_t i = 0; pairs->of[side] && i <= profile->function_count; i++) {
		bool is_all = i == profile->function_count;
		struct pair *pair;

		if (!is_all && !profile->functions[i]->nodes)
			continue;
		pair = pairs->of[side][i] = vec_push(&pairs->list);
		pair->function[side] = is_all ? profile->root->function : profile->functions[i];
	}
	return pairs->of[side];
}

static void match_names(struct pairs *pairs)
{
	vec_for_each(pair, &pairs->list) {
		const struct profile_function *same;

		if (pair->match || !pair->function[AFTER])
			continue;
		same = profile_function_find(pairs->profile[BEFORE], pair->function[AFTER]);
		if (same && pairs->of[BEFORE][same->index])
			pairs_join(pairs, pairs->of[BEFORE][same->index], pair, MATCH_NAME);
	}
}

static const char *base_name(const struct profile_function *function, char *base, size_t room)
{
	const char *call =
		function_syscall(function->name, function->aliases, function->alias_count);

	base[0] = '\0';
	if (profile_is_user(function))
		text_append(base, room, "user:%s", function->name);
	else if (call)
		text_append(base, room, GLOB_SYSCALL "%s", call);
	else
		text_copy(base, room, function->name);
	base[glob_base_length(base)] = '\0';
	if (text_ends_with(base, NOPROF))
		base[strlen(base) - strlen(NOPROF)] = '\0';
	return base;
}

static bool match_base_names(struct pairs *pairs)
{
	char base[TRACE_MOST_NAME_BYTES + sizeof(GLOB_SYSCALL)];
	struct strmap by_base = { 0 };
	bool good = true;

	vec_for_each(pair, &pairs->list) {
		int side = pair->function[AFTER] ? AFTER : BEFORE;
		struct namesakes *namesakes;
		union map_value *value;

		if (pair->match || !pair->function[side])
			continue;
		value = strmap_insert(&by_base, base_name(pair->function[side], base, sizeof(base)),
				      NULL);
		if (value && !value->pointer)
			value->pointer = arena_alloc(&by_base.keys, sizeof(*namesakes));
		good = value && value->pointer;
		if (!good)
			break;
		namesakes = value->pointer;
		namesakes->last[side] = pair;
		namesakes->count[side]++;
	}
	map_for_each(entry, &by_base.map) {
		struct namesakes *namesakes = entry->value.pointer;

		if (good && namesakes->count[BEFORE] == 1 && namesakes->count[AFTER] == 1)
			pairs_join(pairs, namesakes->last[BEFORE], namesakes->last[AFTER],
				   MATCH_BASE_NAME);
	}
	strmap_free(&by_base);
	return good;
}

bool pairs_match(struct pairs *pairs, const struct profile *before, const struct profile *after)
{
	*pairs = (struct pairs){ .profile = { before, after } };
	if (!vec_reserve(&pairs->list, before->function_count + after->function_count + SIDES) ||
	    !pairs_list(pairs, AFTER) || !pairs_list(pairs, BEFORE))
		return false;
	match_names(pairs);
	return match_base_names(pairs);
}

void pairs_release(struct pairs *pairs)
{
	vec_free(&pairs->list);
	free(pairs->of[BEFORE]);
	free(pairs->of[AFTER]);
}
