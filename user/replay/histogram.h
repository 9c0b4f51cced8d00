/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Fills a histogram of signed whole numbers, in bounded memory. profile/histogram.h reads one.
 *
 * Magnitudes below 128 are kept exactly, and each power of two above that has 64 buckets.
 */
#ifndef LPROF_REPLAY_HISTOGRAM_H
#define LPROF_REPLAY_HISTOGRAM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define HISTOGRAM_PAGE_BITS 6
#define HISTOGRAM_PAGE_BUCKETS (1U << HISTOGRAM_PAGE_BITS)
#define HISTOGRAM_SIDE_PAGES (64 - HISTOGRAM_PAGE_BITS)
#define HISTOGRAM_QUEUE_ITEMS 256

/* All zero is empty. */
struct histogram {
	uint64_t count;
	int64_t min, max; /* 0 while it is empty */
	/* Allocated on first use. Negative values are in the second half, as their complement. */
	uint64_t *pages[2 * HISTOGRAM_SIDE_PAGES];
};

struct histogram_queue {
	size_t count;
	size_t pages; /* that its values have added to histograms, ever */
	struct {
		struct histogram *histogram;
		int64_t value;
	} items[HISTOGRAM_QUEUE_ITEMS];
};

void histogram_release(struct histogram *histogram);
/* The same for one from calloc(), which it then frees. Takes NULL. */
void histogram_free(struct histogram *histogram);
/* Empties it but keeps its pages. Its extremes mean nothing until it has a value again. */
void histogram_clear(struct histogram *histogram);

/*
 * Empties a queue into its histograms, several times faster than one value at a time. Returns
 * false if memory ran out.
 */
bool histogram_flush(struct histogram_queue *queue);

/* These two return false if memory ran out. */
bool histogram_put(struct histogram *histogram, int64_t value);
bool histogram_add(struct histogram *into, const struct histogram *from);
/* The same, but leaves @from empty, and so needs no memory. */
void histogram_move(struct histogram *into, struct histogram *from);

#endif
