// SPDX-License-Identifier: GPL-2.0-only
/* Spares a row its histogram for as long as it has one value. */
#include "view/spread.h"

#include <stdlib.h>

#include "profile/histogram.h"

const char *const spread_names[SPREAD_PARTS] = { "mean", "p50", "p99", "max" };

bool spread_add(struct spread *spread, int64_t value)
{
	if (!spread->count)
		spread->first = value;
	if (spread->count == 1) {
		spread->histogram = calloc(1, sizeof(*spread->histogram));
		if (!spread->histogram || !histogram_put(spread->histogram, spread->first))
			return false;
	}
	spread->sum += (double)value;
	return !spread->count++ || histogram_put(spread->histogram, value);
}

double spread_value(const struct spread *spread, enum spread_part part)
{
	if (!spread->histogram)
		return (double)spread->first;
	if (part == SPREAD_MEAN)
		return spread->sum / (double)spread->count;
	if (part == SPREAD_MAX)
		return (double)spread->histogram->max;
	return (double)histogram_percentile(spread->histogram, part == SPREAD_P50 ? 50 : 99);
}
