/* SPDX-License-Identifier: GPL-2.0-only */
/* The calls that were wanted, but that the trampoline could not record. */
#ifndef LPROF_MISSED_H
#define LPROF_MISSED_H

#include <linux/types.h>

#define LPROF_MISSED_NAMES 8

struct lprof_recording;

enum lprof_miss {
	LPROF_MISS_SHARED, /* another tracer has the same hook site */
	LPROF_MISS_DEEP, /* the stack is low */
	LPROF_MISS_KINDS,
};

/* Each CPU keeps the counts. Hooks fill these places in order, and no two hold the same site. */
struct lprof_missed {
	unsigned long sites[LPROF_MISS_KINDS][LPROF_MISSED_NAMES];
	unsigned int named[LPROF_MISS_KINDS]; /* how many a warning has named */
};

/* For hooks. It takes little stack. */
void lprof_missed_count(enum lprof_miss kind, unsigned long site);
u64 lprof_missed_calls(const struct lprof_recording *recording, enum lprof_miss kind);

/* For the health check: warns of each new function, and at the end gives the counts. */
void lprof_missed_name_new(struct lprof_recording *recording);
void lprof_missed_conclude(struct lprof_recording *recording);

#endif
