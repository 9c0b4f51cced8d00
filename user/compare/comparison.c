// SPDX-License-Identifier: GPL-2.0-only
/* Measures both sides, and matches their functions and trees. */
#include "compare/comparison.h"

#include <math.h>
#include <string.h>

#include "compare/renames.h"
#include "trace/reader.h"

/* Each round can reach one level further into a chain of renamed functions. */
#define MOST_ROUNDS 8

static bool comparison_match(struct comparison *comparison)
{
	struct pairs *pairs = &comparison->pairs;

	if (!pairs_match(pairs, comparison->runs[BEFORE].profile, comparison->runs[AFTER].profile))
		return false;
	for (int round = 0; diff_tree_build(&comparison->tree, pairs, comparison->runs); round++) {
		int joined = round < MOST_ROUNDS ? renames_find(pairs, &comparison->tree) : 0;

		if (joined <= 0)
			return !joined;
	}
	return false;
}

static int side_replay(struct comparison *comparison, int side, struct profile **profile,
		       struct trace *const *traces, size_t count,
		       const struct profile_options *options, struct error *err)
{
	if (!profile_build(profile, traces, count, options, err))
		return runs_measure(&comparison->runs[side], *profile, options, err);
	if (count > 1)
		return error_prefix(err, "in the traces of --%s",
				    side == BEFORE ? "before" : "after");
	return error_prefix(err, "in the %s trace", side == BEFORE ? "first" : "second");
}

struct comparison *comparison_replay(struct profile **before, struct profile **after,
				     struct trace *const *traces, size_t trace_count,
				     size_t before_count, const struct profile_options *options,
				     struct error *err)
{
	struct comparison *comparison = calloc(1, sizeof(*comparison));
	int status = comparison ? 0 : error_no_memory(err);

	if (!status)
		status =
			side_replay(comparison, BEFORE, before, traces, before_count, options, err);
	if (!status)
		status = side_replay(comparison, AFTER, after, traces + before_count,
				     trace_count - before_count, options, err);
	/* The end of the progress line must come before any output. */
	if (options->progress)
		options->progress(options->progress_context, 1);
	if (!status && !comparison_match(comparison))
		status = error_no_memory(err);
	if (!status)
		return comparison;
	comparison_free(comparison);
	return NULL;
}

void comparison_free(struct comparison *comparison)
{
	if (!comparison)
		return;
	diff_tree_release(&comparison->tree);
	pairs_release(&comparison->pairs);
	runs_release(&comparison->runs[BEFORE]);
	runs_release(&comparison->runs[AFTER]);
	free(comparison);
}

struct measure comparison_measure(const struct comparison *comparison, const struct pair *pair,
				  int side, enum statistic statistic)
{
	const struct runs *runs = &comparison->runs[side];

	if (pair->function[side])
		return runs->functions[pair->function[side]->index][statistic];
	/* Samples can miss a function however often it is called. */
	if (statistic == STATISTIC_MEAN || statistic == STATISTIC_P99 ||
	    (statistic == STATISTIC_CALLS && runs->profile->sampling.used))
		return (struct measure){ 0 };
	return (struct measure){ .runs = runs->profile->source_count };
}

bool comparison_is_move(const struct comparison *comparison, const struct pair *pair)
{
	int side = pair->function[AFTER] ? AFTER : BEFORE;

	return !pair->match && pair->host &&
	       2 * fabs(pair->moved) >=
		       comparison_measure(comparison, pair, side, STATISTIC_SELF).value;
}

double comparison_hidden_slowdown(const struct comparison *comparison, const struct pair *pair)
{
	double latency[SIDES], off[SIDES];

	for (int side = 0; side < SIDES; side++) {
		const struct profile_function *function = pair->function[side];

		if (comparison->runs[side].profile->metric || !function ||
		    function->kind == PROFILE_FUNCTION_ROOT ||
		    !profile_timed_calls(&function->stats) || function->stats.incomplete ||
		    function->stats.basis & PROFILE_UNTIMED)
			return 0;
		/* A preemption lands on any call by chance, and differs in every run. */
		off[side] = (double)function->stats.off.sleeping_ns / (double)function->stats.calls;
		latency[side] = function->mean[0] + off[side];
	}
	if (latency[BEFORE] <= 0 || off[AFTER] - off[BEFORE] < latency[BEFORE])
		return 0;
	return latency[AFTER] / latency[BEFORE];
}

/* The flags that only some of the traces have. An import does not say how it was recorded. */
static uint32_t uneven_flags(const struct comparison *comparison)
{
	uint32_t any = 0, all = UINT32_MAX;

	for (int side = 0; side < SIDES; side++) {
		const struct profile *profile = comparison->runs[side].profile;

		for (size_t i = 0; i < profile->source_count; i++) {
			uint32_t flags = profile->sources[i].trace->info.flags;

			if (flags & TRACE_IMPORTED)
				continue;
			any |= flags;
			all &= flags;
		}
	}
	return any & ~all;
}

const char *comparison_mismatch(const struct comparison *comparison)
{
	uint32_t uneven = uneven_flags(comparison);

	if (comparison->runs[BEFORE].profile->sampling.used !=
	    comparison->runs[AFTER].profile->sampling.used)
		return "only one side is estimated from samples, so some changes come from the method; record both alike";
	if (uneven & (TRACE_FILTERED | TRACE_PRUNED))
		return "only some of the traces were narrowed with -f, -n, -g or --depth, so what they left out looks like a change; record all alike";
	if (uneven & TRACE_USER_STACKS)
		return "only some of the traces have user stacks, so their call paths differ throughout; record all alike";
	if (uneven & TRACE_SOME_TASKS)
		return "only some of the traces have every task, so the other tasks' work looks like a change; record all alike";
	return NULL;
}

struct label comparison_label(const struct comparison *comparison, const struct pair *pair)
{
	const struct profile_function *before = pair->function[BEFORE];
	struct label label = function_label(pair_function(pair));

	if (comparison_is_move(comparison, pair))
		TEXT_ADD(label.text, " (%s %s)", before ? "inlined into" : "split from",
			 pair_function(pair->host)->name);
	else if (pair->match == MATCH_PLACE)
		TEXT_ADD(label.text, " (was %s)", before->name);
	return label;
}
