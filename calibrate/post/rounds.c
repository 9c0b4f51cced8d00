// SPDX-License-Identifier: GPL-2.0-only
/*
 * The arithmetic of a calibration round. Its batches ran back to back, so differences between
 * them cancel the loop's own cost at that moment's clock speed. A batch that is missing or spoilt
 * is NaN, which spreads to just the terms that need it.
 */
#include "calibrate/post/rounds.h"

#include <math.h>
#include <string.h>

static const enum lprof_batch term_batches[ROUND_TERMS] = {
	[OVERHEAD_INNER] = LPROF_BATCH_EMPTY,
	[OVERHEAD_OUTER] = LPROF_BATCH_EMPTY,
	[OVERHEAD_OUTER_VMLINUX] = LPROF_BATCH_VMLINUX,
	[OVERHEAD_REJECTED] = LPROF_BATCH_REJECTED,
	[OVERHEAD_DETOUR] = LPROF_BATCH_DETOUR,
	[OVERHEAD_PROBE] = LPROF_BATCH_PROBE,
	[OVERHEAD_EVENT] = LPROF_BATCH_EVENT,
	[OVERHEAD_BARE_PROBE] = LPROF_BATCH_BARE_PROBE,
	[OVERHEAD_LONE_PROBE] = LPROF_BATCH_LONE_PROBE,
	[OVERHEAD_ARGUMENTS] = LPROF_BATCH_ARGUMENTS,
	[OVERHEAD_USER_STACK] = LPROF_BATCH_USER_STACK,
	[ROUND_NESTED] = LPROF_BATCH_NESTED,
	[ROUND_OVERLAP] = LPROF_BATCH_CHAIN,
};

/* What a turn costs outside its spans, less all that the replay subtracts under other names. */
static double note_cost(const struct batch_turn *turn, unsigned int column, double loop,
			double outer, double rejected)
{
	double cost = turn->total[column] - turn->spans[column] - loop;

	if (turn->calls)
		cost -= turn->calls * outer;
	if (turn->rejected)
		cost -= turn->rejected * rejected;
	return cost;
}

static void round_solve(const struct rounds *rounds, unsigned int column, double *terms)
{
	const struct batch_turn *batches = rounds->batches;
	bool far = rounds->open_kinds & 1U << LPROF_BATCH_VMLINUX;
	double total[LPROF_BATCH_KINDS], loop, twin, inner, outer, rejected;

	for (unsigned int kind = 0; kind < LPROF_BATCH_KINDS; kind++)
		total[kind] = batches[kind].total[column];
	loop = total[LPROF_BATCH_LOOP];
	twin = total[LPROF_BATCH_TWIN];
	inner = batches[LPROF_BATCH_EMPTY].spans[column] - (twin - loop);
	rejected = total[LPROF_BATCH_REJECTED] - (far ? total[LPROF_BATCH_VMLINUX_TWIN] : twin);

	terms[OVERHEAD_INNER] = inner;
	terms[OVERHEAD_OUTER] = total[LPROF_BATCH_EMPTY] - twin;
	terms[OVERHEAD_OUTER_VMLINUX] =
		total[LPROF_BATCH_VMLINUX] - total[LPROF_BATCH_VMLINUX_TWIN];
	terms[OVERHEAD_REJECTED] = rejected;
	terms[ROUND_NESTED] = (total[LPROF_BATCH_NESTED] - total[LPROF_BATCH_NESTED_TWIN]) / 2;
	terms[ROUND_OVERLAP] =
		terms[OVERHEAD_OUTER] - (total[LPROF_BATCH_CHAIN] - total[LPROF_BATCH_CHAIN_TWIN]);
	terms[OVERHEAD_ARGUMENTS] = total[LPROF_BATCH_ARGUMENTS] - total[LPROF_BATCH_EMPTY] -
				    batches[LPROF_BATCH_ARGUMENTS].notes[column];

	outer = terms[OVERHEAD_OUTER] - inner;
	terms[OVERHEAD_DETOUR] =
		note_cost(&batches[LPROF_BATCH_DETOUR], column, loop, outer, rejected);
	terms[OVERHEAD_USER_STACK] =
		note_cost(&batches[LPROF_BATCH_USER_STACK], column, loop, outer, rejected);
	/* The hooked helpers around the other notes are the kernel's. */
	if (far)
		outer = terms[OVERHEAD_OUTER_VMLINUX] - inner;
	terms[OVERHEAD_PROBE] =
		note_cost(&batches[LPROF_BATCH_PROBE], column, loop, outer, rejected);
	terms[OVERHEAD_BARE_PROBE] =
		note_cost(&batches[LPROF_BATCH_BARE_PROBE], column, loop, outer, rejected);
	terms[OVERHEAD_LONE_PROBE] =
		note_cost(&batches[LPROF_BATCH_LONE_PROBE], column, loop, outer, rejected);
	terms[OVERHEAD_EVENT] =
		note_cost(&batches[LPROF_BATCH_EVENT], column, loop, outer, rejected);
}

static size_t rounds_drop_alternate(struct rounds *rounds, bool any_phase)
{
	size_t count = 0;

	for (size_t i = 0; i < rounds->kept.len; i++) {
		struct round round = rounds->kept.data[i];

		if (i % 2 && (any_phase || round.phase == LPROF_PHASE_PERIODIC))
			free(round.terms);
		else
			rounds->kept.data[count++] = round;
	}
	return rounds->kept.len = count;
}

/* The start's rounds go last, since they alone measure the notes. */
static void rounds_drop_oldest(struct rounds *rounds)
{
	struct round *kept = rounds->kept.data;
	size_t oldest = 0;

	while (oldest < rounds->kept.len && kept[oldest].phase != LPROF_PHASE_PERIODIC)
		oldest++;
	if (oldest == rounds->kept.len)
		oldest = 0;
	free(kept[oldest].terms);
	memmove(&kept[oldest], &kept[oldest + 1], (--rounds->kept.len - oldest) * sizeof(*kept));
}

static void rounds_thin(struct rounds *rounds)
{
	if (rounds_drop_alternate(rounds, false) > rounds->most * 3 / 4)
		rounds_drop_alternate(rounds, true);
	rounds->thinned = MIN(rounds->thinned + 1, 31);
}

bool rounds_finish(struct rounds *rounds)
{
	struct round round = rounds->open;

	if (!rounds->open_kinds)
		return true;
	if (rounds->seen++ % (1U << rounds->thinned) && round.phase == LPROF_PHASE_PERIODIC) {
		rounds->open_kinds = 0;
		return true;
	}
	if (rounds->kept.len == rounds->most && rounds->latest_only)
		rounds_drop_oldest(rounds);
	else if (rounds->kept.len == rounds->most)
		rounds_thin(rounds);

	round.terms = calloc(rounds->columns, ROUND_TERMS * sizeof(*round.terms));
	if (!round.terms)
		return false;
	for (unsigned int column = 0; column < rounds->columns; column++)
		round_solve(rounds, column, &round.terms[column * ROUND_TERMS]);
	for (unsigned int term = 0; term < ROUND_TERMS; term++)
		round.attempted |= (rounds->open_kinds >> term_batches[term] & 1) << term;
	rounds->open_kinds = 0;
	if (vec_add(&rounds->kept, round))
		return true;
	free(round.terms);
	return false;
}

bool rounds_add(struct rounds *rounds, const struct trace_batch *batch)
{
	if ((batch->round != rounds->open_number || rounds->open_kinds & 1U << batch->kind) &&
	    !rounds_finish(rounds))
		return false;
	if (!rounds->open_kinds) {
		rounds->open_number = batch->round;
		rounds->open = (struct round){
			.time = batch->time,
			.phase = batch->phase,
			.turns = batch->iterations,
		};
		for (unsigned int kind = 0; kind < LPROF_BATCH_KINDS; kind++)
			batch_spoil(&rounds->batches[kind]);
	}
	rounds->open_kinds |= 1U << batch->kind;
	rounds->open.turns = MIN(rounds->open.turns, batch->iterations);
	batch_measure(batch, rounds->columns, rounds->retvals, &rounds->batches[batch->kind],
		      &rounds->clock_step);
	return true;
}

void rounds_init(struct rounds *rounds, unsigned int columns, uint32_t cpus)
{
	*rounds = (struct rounds){
		.columns = columns,
		.most = MIN(ROUNDS_MOST, ROUNDS_MOST_IN_ALL / cpus),
	};
}

void rounds_keep_latest(struct rounds *rounds, unsigned int most)
{
	rounds->latest_only = true;
	rounds->most = MIN(rounds->most, most);
}

void rounds_release(struct rounds *rounds)
{
	vec_for_each(round, &rounds->kept)
		free(round->terms);
	vec_free(&rounds->kept);
}
