// SPDX-License-Identifier: GPL-2.0-only
/* A log-linear histogram: a page for each power of two, split into equal buckets. */
#include "replay/histogram.h"

#include <stdlib.h>
#include <string.h>

#include "base/macros.h"

static bool histogram_add_page(struct histogram *histogram, unsigned int page)
{
	histogram->pages[page] = calloc(HISTOGRAM_PAGE_BUCKETS, sizeof(uint64_t));
	if (!histogram->pages[page])
		return false;
	if (!histogram->count) {
		histogram->min = INT64_MAX;
		histogram->max = INT64_MIN;
	}
	return true;
}

void histogram_release(struct histogram *histogram)
{
	for (size_t page = 0; page < ARRAY_SIZE(histogram->pages); page++)
		free(histogram->pages[page]);
	*histogram = (struct histogram){ 0 };
}

void histogram_free(struct histogram *histogram)
{
	if (histogram)
		histogram_release(histogram);
	free(histogram);
}

void histogram_clear(struct histogram *histogram)
{
	for (size_t page = 0; page < ARRAY_SIZE(histogram->pages); page++) {
		if (histogram->pages[page])
			memset(histogram->pages[page], 0,
			       HISTOGRAM_PAGE_BUCKETS * sizeof(uint64_t));
	}
	histogram->count = 0;
	histogram->min = INT64_MAX;
	histogram->max = INT64_MIN;
}

/* Does all but count the value in its bucket, and returns that. */
static inline uint64_t *histogram_admit(struct histogram *histogram, int64_t value, size_t *pages)
{
	uint64_t magnitude = value < 0 ? ~value : value;
	unsigned int shift =
		63 - HISTOGRAM_PAGE_BITS - __builtin_clzll(magnitude | HISTOGRAM_PAGE_BUCKETS);
	unsigned int leading = magnitude >> shift;
	unsigned int page = shift + leading / HISTOGRAM_PAGE_BUCKETS;

	if (value < 0)
		page += HISTOGRAM_SIDE_PAGES;
	if (unlikely(!histogram->pages[page])) {
		if (!histogram_add_page(histogram, page))
			return NULL;
		++*pages;
	}
	histogram->count++;
	histogram->min = MIN(histogram->min, value);
	histogram->max = MAX(histogram->max, value);
	return &histogram->pages[page][leading % HISTOGRAM_PAGE_BUCKETS];
}

bool histogram_put(struct histogram *histogram, int64_t value)
{
	uint64_t *bucket = histogram_admit(histogram, value, &(size_t){ 0 });

	if (bucket)
		++*bucket;
	return bucket;
}

/* Buckets are scattered over megabytes. In two passes, their cache misses overlap. */
bool histogram_flush(struct histogram_queue *queue)
{
	uint64_t *buckets[HISTOGRAM_QUEUE_ITEMS];
	size_t count = queue->count;

	queue->count = 0;
	for (size_t i = 0; i < count; i++) {
		buckets[i] = histogram_admit(queue->items[i].histogram, queue->items[i].value,
					     &queue->pages);
		if (!buckets[i])
			return false;
		__builtin_prefetch(buckets[i], 1);
	}
	for (size_t i = 0; i < count; i++)
		++*buckets[i];
	return true;
}

static void histogram_add_extremes(struct histogram *into, const struct histogram *from)
{
	if (!from->count)
		return;
	into->min = into->count ? MIN(into->min, from->min) : from->min;
	into->max = into->count ? MAX(into->max, from->max) : from->max;
	into->count += from->count;
}

static void page_add(uint64_t *into, const uint64_t *from)
{
	for (size_t bucket = 0; bucket < HISTOGRAM_PAGE_BUCKETS; bucket++)
		into[bucket] += from[bucket];
}

bool histogram_add(struct histogram *into, const struct histogram *from)
{
	for (size_t page = 0; page < ARRAY_SIZE(from->pages); page++) {
		if (!from->pages[page])
			continue;
		if (!into->pages[page] && !histogram_add_page(into, page))
			return false;
		page_add(into->pages[page], from->pages[page]);
	}
	histogram_add_extremes(into, from);
	return true;
}

void histogram_move(struct histogram *into, struct histogram *from)
{
	for (size_t page = 0; page < ARRAY_SIZE(from->pages); page++) {
		if (!into->pages[page]) {
			into->pages[page] = from->pages[page];
			from->pages[page] = NULL;
		} else if (from->pages[page]) {
			page_add(into->pages[page], from->pages[page]);
		}
	}
	histogram_add_extremes(into, from);
	histogram_release(from);
}
