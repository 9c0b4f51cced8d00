/* SPDX-License-Identifier: GPL-2.0-only */
/* Lists of hook sites. */
#ifndef LPROF_SITES_H
#define LPROF_SITES_H

#include <linux/types.h>

struct module;

/* Zeroed, it is empty. */
struct lprof_sites {
	unsigned long *sites;
	unsigned int count;
	unsigned int room;
};

void lprof_sites_free(struct lprof_sites *list);

/* These return 0 or -ENOMEM. */
int lprof_sites_reserve(struct lprof_sites *list, unsigned int more);
int lprof_sites_append(struct lprof_sites *list, const unsigned long *sites, unsigned int count);

/* Also removes repetitions. */
void lprof_sites_sort(struct lprof_sites *list);
bool lprof_sites_have(const struct lprof_sites *sorted, unsigned long site);
void lprof_sites_subtract(struct lprof_sites *list, const struct lprof_sites *sorted);
/* Removes the sites whose addresses are now @module's, and says whether there were any. */
bool lprof_sites_evict(struct lprof_sites *list, const struct module *module);
/* Removes the sites that went with a module or with its init code. */
void lprof_sites_prune(struct lprof_sites *list);

/* Appends every site that ftrace knows of, in rising order. */
int lprof_sites_append_all(struct lprof_sites *list);

/*
 * For hooks: a binary search of @count sorted @sites, one at least, that takes the same steps
 * whatever it finds.
 */
static __always_inline bool lprof_sites_search(const unsigned long *sites, unsigned int count,
					       unsigned long site)
{
	unsigned int half;

	for (; count > 1; count -= half) {
		half = count / 2;
		sites += half & -(unsigned int)(sites[half] <= site);
	}
	return *sites == site;
}

#endif
