/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What the replay adds up, in a recording's own units. The sums are unsigned so that no input can
 * overflow them, and are read as signed.
 */
#ifndef LPROF_REPLAY_COST_H
#define LPROF_REPLAY_COST_H

#include "calibrate/post/overhead.h"

#define MAX_SUMS 4
/*
 * A column is one measured quantity: the clock, then each counter, then each summed event field. Time
 * off the CPU can follow, in place of a field.
 */
#define MAX_COLUMNS (OVERHEAD_MAX_COLUMNS + MAX_SUMS)

/* A quantity as it was measured, and how much of that was the tracer's. */
struct amount {
	uint64_t raw;
	uint64_t overhead; /* in fixed point */
};

/* The kinds of hook run whose overhead a cost can hold. Their counts give its uncertainty. */
enum hook_kind {
	HOOK_EXIT,
	HOOK_ENTRY,
	HOOK_REJECTED,
	HOOK_NOTE,
	HOOK_KINDS,
};

/* An amount in every column, and how many hook runs lay in it. */
struct cost {
	struct amount columns[MAX_COLUMNS];
	uint64_t hooks[HOOK_KINDS];
};

static inline void amount_add(struct amount *sum, struct amount amount)
{
	sum->raw += amount.raw;
	sum->overhead += amount.overhead;
}

static inline void amount_subtract(struct amount *sum, struct amount amount)
{
	sum->raw -= amount.raw;
	sum->overhead -= amount.overhead;
}

static inline void amounts_add(struct amount *sums, const struct amount *amounts,
			       unsigned int columns)
{
	for (unsigned int column = 0; column < columns; column++)
		amount_add(&sums[column], amounts[column]);
}

static inline void hooks_add(uint64_t *sums, const uint64_t *hooks)
{
	for (enum hook_kind kind = 0; kind < HOOK_KINDS; kind++)
		sums[kind] += hooks[kind];
}

static inline uint64_t hooks_total(const uint64_t *hooks)
{
	return hooks[HOOK_EXIT] + hooks[HOOK_ENTRY] + hooks[HOOK_REJECTED] + hooks[HOOK_NOTE];
}

static inline void cost_add(struct cost *sum, const struct cost *cost, unsigned int columns)
{
	amounts_add(sum->columns, cost->columns, columns);
	hooks_add(sum->hooks, cost->hooks);
}

static inline void cost_subtract(struct cost *sum, const struct cost *cost, unsigned int columns)
{
	for (unsigned int column = 0; column < columns; column++)
		amount_subtract(&sum->columns[column], cost->columns[column]);
	for (enum hook_kind kind = 0; kind < HOOK_KINDS; kind++)
		sum->hooks[kind] -= cost->hooks[kind];
}

/* The calibrated value in fixed point, which wraps after 2^47 units: enough for any one call. */
static inline uint64_t amount_net(struct amount amount)
{
	return (amount.raw << OVERHEAD_FRACTION_BITS) - amount.overhead;
}

static inline double amount_raw(struct amount amount)
{
	return (int64_t)amount.raw;
}

static inline double fixed_value(uint64_t fixed)
{
	return (double)(int64_t)fixed / OVERHEAD_ONE;
}

static inline double amount_calibrated(struct amount amount)
{
	return amount_raw(amount) - fixed_value(amount.overhead);
}

#endif
