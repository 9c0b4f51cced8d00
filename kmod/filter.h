/* SPDX-License-Identifier: GPL-2.0-only */
/* Which calls are recorded: the sites to hook, and what -g, --depth and --trigger ask for. */
#ifndef LPROF_FILTER_H
#define LPROF_FILTER_H

#include <lprof/device.h>

#include "hook/hook.h"

#define LPROF_BRACKETS 2

struct lprof_stopwatch;

/* Does not change while hooked. Functions appear in it as their hook sites. */
struct lprof_filter {
	struct lprof_sites hooked;
	const struct lprof_hooks *record;
	unsigned long brackets[LPROF_BRACKETS];
	unsigned long triggers[LPROF_MAX_TRIGGERS];
	unsigned long *roots; /* sorted */
	unsigned int nr_roots;
	unsigned int depth;
	bool rejects;
	u64 trigger_ticks;
	struct lprof_stopwatch *stopwatches; /* only with triggers */
};

int lprof_filter_init(void);
/* Destroy it after a failure too. */
int lprof_filter_create(struct lprof_filter *filter, struct lprof_start *start,
			unsigned int columns);
void lprof_filter_destroy(struct lprof_filter *filter);

static __always_inline int lprof_site_compare(const void *left, const void *right)
{
	unsigned long a = *(const unsigned long *)left, b = *(const unsigned long *)right;

	return (a > b) - (a < b);
}

#endif
