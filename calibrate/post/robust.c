// SPDX-License-Identifier: GPL-2.0-only
/* The mean of the values that lie within a few median deviations of the median. */
#include "calibrate/post/robust.h"

#include <math.h>
#include <stdlib.h>

#include "base/vec.h"

/* Three standard deviations of a normal distribution, in median absolute deviations. */
#define ROBUST_REACH 4.45

static int compare_doubles(const void *a, const void *b)
{
	return COMPARE(*(const double *)a, *(const double *)b);
}

/* Grows a window outwards from sorted[middle] until it holds half of the values. */
static double median_deviation(const double *sorted, size_t count, size_t middle)
{
	size_t low = middle, high = middle;
	double deviation = 0;

	while (high - low < count / 2) {
		double below = low ? sorted[middle] - sorted[low - 1] : INFINITY;
		double above = high + 1 < count ? sorted[high + 1] - sorted[middle] : INFINITY;

		if (below < above)
			low--;
		else
			high++;
		deviation = fmin(below, above);
	}
	return deviation;
}

struct robust robust_average(double *values, size_t count, double rounding)
{
	struct robust result = { 0 };
	double median, reach, sum = 0, squares = 0;

	if (!count)
		return result;
	qsort(values, count, sizeof(*values), compare_doubles);
	/* The lower of two middles, since a disturbance adds time. */
	median = values[(count - 1) / 2];
	reach = fmax(ROBUST_REACH * median_deviation(values, count, (count - 1) / 2), rounding);

	/* Summing offsets keeps the mean of equal values exact. */
	for (size_t i = 0; i < count; i++) {
		double offset = values[i] - median;

		if (fabs(offset) > reach)
			continue;
		sum += offset;
		squares += offset * offset;
		result.kept++;
	}
	result.mean = median + sum / result.kept;
	if (result.kept > 1)
		result.spread =
			sqrt(fmax(0, squares - sum * sum / result.kept) / (result.kept - 1));
	return result;
}
