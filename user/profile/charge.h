/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What the replay adds up, in a trace's own units. The sums are unsigned so that no input can
 * overflow them, and are read as signed.
 */
#ifndef LPROF_PROFILE_CHARGE_H
#define LPROF_PROFILE_CHARGE_H

#include "profile/profile.h"

/* The clock, the trace's counters, then the sums. */
#define MAX_COLUMNS (OVERHEAD_MAX_COLUMNS + PROFILE_MAX_SUMS)

struct charge {
	uint64_t raw;
	uint64_t overhead; /* in fixed point */
};

/* The hook runs whose constants are in a charge. */
enum paid {
	PAID_EXIT,
	PAID_ENTRY,
	PAID_REJECTED,
	PAID_NOTE,
	PAID_KINDS,
};

/* A charge for every column. */
struct bill {
	struct charge columns[MAX_COLUMNS];
	uint64_t paid[PAID_KINDS];
};

static inline void charge_add(struct charge *sum, struct charge charge)
{
	sum->raw += charge.raw;
	sum->overhead += charge.overhead;
}

static inline void charges_add(struct charge *sums, const struct charge *charges,
			       unsigned int columns)
{
	for (unsigned int column = 0; column < columns; column++)
		charge_add(&sums[column], charges[column]);
}

static inline void paid_add(uint64_t *sums, const uint64_t *paid)
{
	for (enum paid kind = 0; kind < PAID_KINDS; kind++)
		sums[kind] += paid[kind];
}

static inline uint64_t paid_hooks(const uint64_t *paid)
{
	return paid[PAID_EXIT] + paid[PAID_ENTRY] + paid[PAID_REJECTED] + paid[PAID_NOTE];
}

static inline void bill_add(struct bill *sum, const struct bill *bill, unsigned int columns)
{
	charges_add(sum->columns, bill->columns, columns);
	paid_add(sum->paid, bill->paid);
}

/* The calibrated value in fixed point, which wraps after 2^47 units: enough for any one call. */
static inline uint64_t charge_net(struct charge charge)
{
	return (charge.raw << OVERHEAD_FRACTION_BITS) - charge.overhead;
}

static inline double charge_raw(struct charge charge)
{
	return (int64_t)charge.raw;
}

static inline double fixed_value(uint64_t fixed)
{
	return (double)(int64_t)fixed / OVERHEAD_ONE;
}

static inline double charge_calibrated(struct charge charge)
{
	return charge_raw(charge) - fixed_value(charge.overhead);
}

#endif
