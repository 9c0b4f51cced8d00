// SPDX-License-Identifier: GPL-2.0-only
/*
 * A function that is gone and one that is new are taken for the same if the same call paths lead to
 * both, about as often, and something else agrees too: the words in their names, their callees, or,
 * where there is no other candidate, their cost.
 */
#include "compare/renames.h"

#include <math.h>
#include <string.h>

#include "base/glob.h"
#include "base/map.h"
#include "trace/build_id.h"
#include "trace/reader.h"

/* A likeness runs from 0 to 1. These are the least that count as agreement. */
#define ALIKE 0.5
#define ALIKE_RATE 0.6
/* Among more one-sided callees than this, of one caller and on one side, the rest are left alone. */
#define MOST_SIBLINGS 64

struct candidate {
	struct pair *pair[SIDES];
	double place; /* the part of both functions' calls that the same paths lead to */
	double alone; /* the same, where neither had a rival and the caller called both routinely */
	double rated; /* the same, where the calls of their caller are known */
	double score;
};

struct search {
	struct pairs *pairs;
	VEC(struct candidate) candidates;
	struct map by_pairs; /* to an index into those, from 1 */
};

static double likeness(double a, double b)
{
	return a > 0 && b > 0 ? fmin(a, b) / fmax(a, b) : 0;
}

/* Steps to the next word of a name that ends at @end, and returns its length. */
static size_t next_word(const char **word, const char *end)
{
	*word += strspn(*word, "_");
	return *word < end ? strcspn(*word, "_.") : 0;
}

/* Adds the words of @name to *@words, and returns how many of them @other has too. */
static unsigned int shared_words(const char *name, const char *other, unsigned int *words)
{
	const char *end = name + glob_base_length(name),
		   *other_end = other + glob_base_length(other);
	unsigned int shared = 0;
	size_t length, other_length;

	for (; (length = next_word(&name, end)); name += length) {
		const char *word = other;

		while ((other_length = next_word(&word, other_end)) &&
		       (other_length != length || strncmp(word, name, length) != 0))
			word += other_length;
		shared += !!other_length;
		++*words;
	}
	return shared;
}

static double name_likeness(const char *a, const char *b)
{
	unsigned int words = 0, shared = shared_words(a, b, &words);

	shared += shared_words(b, a, &words);
	return words ? (double)shared / words : 0;
}

/* The part of their callees that both call. Negative when out of memory. */
static double callee_likeness(const struct pairs *pairs, const struct candidate *candidate)
{
	struct map sides = { 0 };
	double shared = 0, all = 0;

	for (int side = 0; side < SIDES; side++) {
		const struct profile_node *node = candidate->pair[side]->function[side]->nodes;

		for (; node; node = node->next_of_function) {
			for (const struct profile_node *to = node->child; to; to = to->sibling) {
				union map_value *seen = map_insert(
					&sides, (uintptr_t)pairs->of[side][to->function->index],
					NULL);

				if (!seen) {
					map_free(&sides);
					return -1;
				}
				if (seen->number & 1U << side)
					continue;
				shared += seen->number ? 2 : 0;
				all++;
				seen->number |= 1U << side;
			}
		}
	}
	map_free(&sides);
	return all ? shared / all : 0;
}

/* The part of its function's calls that a node has, or of its cost if calls are estimates. */
static double node_share(const struct pairs *pairs, const struct diff_node *node, int side)
{
	const struct profile *profile = pairs->profile[side];
	const struct profile_stats *stats = &node->pair->function[side]->stats;
	double runs = (double)profile->source_count;

	if (profile->sampling.used)
		return runs * (node->self[side] - (side == BEFORE ? node->moved : 0)) /
		       fmax((double)stats->cost[profile->metric].self, 1);
	return runs * node->calls[side] / fmax((double)stats->calls, 1);
}

/* Calls for each call of the caller. 0 if that is unknown. */
static double node_rate(const struct diff_node *node, int side)
{
	const struct diff_node *caller = node->parent;

	while (!caller->present[side])
		caller = caller->parent;
	return caller->calls[side] > 0 ? node->calls[side] / caller->calls[side] : 0;
}

static bool consider(struct search *search, const struct diff_node *before,
		     const struct diff_node *after, bool alone)
{
	double old_rate = node_rate(before, BEFORE), new_rate = node_rate(after, AFTER);
	double share = fmin(node_share(search->pairs, before, BEFORE),
			    node_share(search->pairs, after, AFTER));
	struct candidate *candidate;
	union map_value *value;

	if (old_rate && new_rate && likeness(old_rate, new_rate) < ALIKE_RATE)
		return true;
	value = map_insert(&search->by_pairs,
			   (uint64_t)before->pair->function[BEFORE]->index << 32 |
				   after->pair->function[AFTER]->index,
			   NULL);
	if (!value || (!value->number && !vec_push(&search->candidates)))
		return false;
	value->number = value->number ?: search->candidates.len;
	candidate = &search->candidates.data[value->number - 1];
	candidate->pair[BEFORE] = before->pair;
	candidate->pair[AFTER] = after->pair;
	candidate->place += share;
	candidate->rated += old_rate && new_rate ? share : 0;
	candidate->alone += alone && fmin(old_rate, new_rate) >= ALIKE ? share : 0;
	return true;
}

static bool consider_children(struct search *search, const struct diff_node *caller)
{
	const struct diff_node *lone[SIDES][MOST_SIBLINGS];
	unsigned int count[SIDES] = { 0 };

	for (const struct diff_node *node = caller->child; node; node = node->sibling) {
		int side = node->present[AFTER] ? AFTER : BEFORE;

		if (!node->pair->match && count[side] < MOST_SIBLINGS &&
		    profile_is_kernels(pair_function(node->pair)))
			lone[side][count[side]++] = node;
	}
	for (unsigned int i = 0; i < count[BEFORE] * count[AFTER]; i++) {
		if (!consider(search, lone[BEFORE][i / count[AFTER]], lone[AFTER][i % count[AFTER]],
			      count[BEFORE] * count[AFTER] == 1))
			return false;
	}
	return true;
}

/* Nothing is renamed within one build. */
static bool same_build(const struct pairs *pairs, const char *module)
{
	struct build_id before = trace_build_id(pairs->profile[BEFORE]->sources[0].trace, module);
	struct build_id after = trace_build_id(pairs->profile[AFTER]->sources[0].trace, module);

	return *before.hex && !strcmp(before.hex, after.hex);
}

static double run_calls(const struct pairs *pairs, int side,
			const struct profile_function *function)
{
	return (double)function->stats.calls / (double)pairs->profile[side]->source_count;
}

/* Leaves the score at 0 if they are not the same function. */
static bool candidate_score(const struct pairs *pairs, struct candidate *candidate)
{
	const struct profile_function *before = candidate->pair[BEFORE]->function[BEFORE];
	const struct profile_function *after = candidate->pair[AFTER]->function[AFTER];
	double name, callees, cost;

	/* Two system calls are two, however alike. */
	if (candidate->place < ALIKE || same_build(pairs, before->module) ||
	    same_build(pairs, after->module) ||
	    function_syscall(after->name, after->aliases, after->alias_count))
		return true;
	/* Being called by a root, such as [all], says nothing unless it happens as often. */
	if (candidate->rated < ALIKE && !pairs->profile[AFTER]->sampling.used &&
	    likeness(run_calls(pairs, BEFORE, before), run_calls(pairs, AFTER, after)) < ALIKE_RATE)
		return true;
	name = name_likeness(before->name, after->name);
	callees = callee_likeness(pairs, candidate);
	cost = likeness(before->mean[pairs->profile[BEFORE]->metric],
			after->mean[pairs->profile[AFTER]->metric]);
	if (name >= ALIKE || callees >= ALIKE || (candidate->alone >= ALIKE && cost >= ALIKE))
		candidate->score = candidate->place + name + callees + cost;
	return callees >= 0;
}

static int compare_scores(const void *left, const void *right)
{
	const struct candidate *a = left, *b = right;

	return COMPARE(b->score, a->score)		       ?:
		       COMPARE(a->pair[AFTER], b->pair[AFTER]) ?:
		       COMPARE(a->pair[BEFORE], b->pair[BEFORE]);
}

int renames_find(struct pairs *pairs, const struct diff_tree *tree)
{
	struct search search = { .pairs = pairs };
	bool good = true;
	int joined = 0;

	for (const struct diff_node *node = tree->root; good && node;
	     node = diff_node_next(node, true))
		good = consider_children(&search, node);
	vec_for_each(candidate, &search.candidates)
		good = good && candidate_score(pairs, candidate);
	vec_sort(&search.candidates, compare_scores);
	vec_for_each(candidate, &search.candidates) {
		struct pair *before = candidate->pair[BEFORE], *after = candidate->pair[AFTER];

		if (candidate->score > 0 && before->function[BEFORE] && !after->match) {
			pairs_join(pairs, before, after, MATCH_PLACE);
			joined++;
		}
	}
	vec_free(&search.candidates);
	map_free(&search.by_pairs);
	return good ? joined : -1;
}
