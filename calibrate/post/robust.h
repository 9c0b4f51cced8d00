/* SPDX-License-Identifier: GPL-2.0-only */
/* An average that ignores outliers and yet sees below the step of a coarse clock. */
#ifndef LPROF_CALIBRATE_ROBUST_H
#define LPROF_CALIBRATE_ROBUST_H

#include <stddef.h>

struct robust {
	double mean, spread; /* of the values that were kept; 0 if there are none */
	size_t kept;
};

/*
 * Averages the values near the median, and sorts @values on the way. Those within @rounding of
 * the median always count: they are the same value, rounded the other way.
 */
struct robust robust_average(double *values, size_t count, double rounding);

#endif
