/* SPDX-License-Identifier: GPL-2.0-only */
/* The mean and the percentiles of a row's values, for tables that may have very many small rows. */
#ifndef LPROF_VIEW_SPREAD_H
#define LPROF_VIEW_SPREAD_H

#include "replay/histogram.h"

enum spread_part {
	SPREAD_MEAN,
	SPREAD_P50,
	SPREAD_P99,
	SPREAD_MAX,
	SPREAD_PARTS,
};

/* "mean", "p50", "p99" and "max". */
extern const char *const spread_names[SPREAD_PARTS];

/* All zero is empty. */
struct spread {
	uint64_t count;
	double sum;
	int64_t first;
	struct histogram *histogram; /* from the second value on */
};

/* False when out of memory. */
bool spread_add(struct spread *spread, int64_t value);
double spread_value(const struct spread *spread, enum spread_part part);

static inline void spread_release(struct spread *spread)
{
	histogram_free(spread->histogram);
}

#endif
