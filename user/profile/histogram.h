/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A histogram of signed whole numbers, in bounded memory.
 *
 * Magnitudes below 128 are kept exactly, and each power of two above that has 64 buckets.
 */
#ifndef LPROF_PROFILE_HISTOGRAM_H
#define LPROF_PROFILE_HISTOGRAM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/macros.h"

/* A percentile is within this fraction of the true one. The count and extremes are exact. */
#define HISTOGRAM_ERROR (1.0 / 128)

#define HISTOGRAM_PAGE_BITS 6
#define HISTOGRAM_PAGE_BUCKETS (1U << HISTOGRAM_PAGE_BITS)
#define HISTOGRAM_SIDE_PAGES (64 - HISTOGRAM_PAGE_BITS)

/* All zero is empty. */
struct histogram {
	uint64_t count;
	int64_t min, max; /* 0 while it is empty */
	/* Allocated on first use. Negative values are in the second half, as their complement. */
	uint64_t *pages[2 * HISTOGRAM_SIDE_PAGES];
};

struct histogram_bucket {
	int64_t low, high; /* both included */
	uint64_t count;
};

void histogram_release(struct histogram *histogram);

/* The slow half of histogram_add(). */
bool histogram_add_page(struct histogram *histogram, unsigned int page);

/* Returns false if memory ran out. It is inline because the replay calls it for every exit. */
static inline bool histogram_add(struct histogram *histogram, int64_t value)
{
	uint64_t magnitude = value < 0 ? ~value : value;
	unsigned int shift =
		63 - HISTOGRAM_PAGE_BITS - __builtin_clzll(magnitude | HISTOGRAM_PAGE_BUCKETS);
	unsigned int leading = magnitude >> shift;
	unsigned int page = shift + leading / HISTOGRAM_PAGE_BUCKETS;

	if (value < 0)
		page += HISTOGRAM_SIDE_PAGES;
	if (unlikely(!histogram->pages[page]) && !histogram_add_page(histogram, page))
		return false;
	histogram->pages[page][leading % HISTOGRAM_PAGE_BUCKETS]++;
	histogram->count++;
	histogram->min = MIN(histogram->min, value);
	histogram->max = MAX(histogram->max, value);
	return true;
}

/* The value that this percentage of the values do not exceed; 0 if it is empty or NULL. */
int64_t histogram_percentile(const struct histogram *histogram, double percent);

/* Steps through the buckets that are not empty, lowest first. Start with *cursor at 0. */
bool histogram_next(const struct histogram *histogram, size_t *cursor,
		    struct histogram_bucket *bucket);

#endif
