// SPDX-License-Identifier: GPL-2.0-only
/* Grows, sorts and subtracts lists of hook sites. */
#include <linux/bsearch.h>
#include <linux/slab.h>
#include <linux/sort.h>

#include "hook/unexported.h"
#include "sites.h"

/* About the distance from one site to the next. */
#define FIRST_STRIDE 128

void lprof_sites_free(struct lprof_sites *list)
{
	kvfree(list->sites);
	*list = (struct lprof_sites){};
}

int lprof_sites_reserve(struct lprof_sites *list, unsigned int more)
{
	unsigned int room = max(list->count + more, 2 * list->room);
	unsigned long *sites;

	if (list->count + more <= list->room)
		return 0;
	sites = kvmalloc_array(room, sizeof(*sites), GFP_KERNEL);
	if (!sites)
		return -ENOMEM;
	if (list->count)
		memcpy(sites, list->sites, list->count * sizeof(*sites));
	kvfree(list->sites);
	list->sites = sites;
	list->room = room;
	return 0;
}

int lprof_sites_append(struct lprof_sites *list, const unsigned long *sites, unsigned int count)
{
	int err = lprof_sites_reserve(list, count);

	while (!err && count--)
		list->sites[list->count++] = *sites++;
	return err;
}

static int compare(const void *left, const void *right)
{
	unsigned long a = *(const unsigned long *)left, b = *(const unsigned long *)right;

	return (a > b) - (a < b);
}

void lprof_sites_sort(struct lprof_sites *list)
{
	unsigned int i, kept = 0;

	sort(list->sites, list->count, sizeof(*list->sites), compare, NULL);
	for (i = 0; i < list->count; i++) {
		if (!kept || list->sites[i] != list->sites[kept - 1])
			list->sites[kept++] = list->sites[i];
	}
	list->count = kept;
}

bool lprof_sites_have(const struct lprof_sites *sorted, unsigned long site)
{
	return __inline_bsearch(&site, sorted->sites, sorted->count, sizeof(site), compare);
}

void lprof_sites_subtract(struct lprof_sites *list, const struct lprof_sites *sorted)
{
	unsigned int i, kept = 0;

	for (i = 0; i < list->count; i++) {
		if (!lprof_sites_have(sorted, list->sites[i]))
			list->sites[kept++] = list->sites[i];
	}
	list->count = kept;
}

bool lprof_sites_evict(struct lprof_sites *list, const struct module *module)
{
	unsigned int before = list->count, i;

	list->count = 0;
	for (i = 0; i < before; i++) {
		if (!within_module(list->sites[i], module))
			list->sites[list->count++] = list->sites[i];
	}
	return list->count != before;
}

/* Any one of the sites from @first to @last, or 0. */
static unsigned long any_site(unsigned long first, unsigned long last)
{
	return lprof_unexported(ftrace_location_range)(first, last);
}

void lprof_sites_prune(struct lprof_sites *list)
{
	unsigned int i, kept = 0;

	for (i = 0; i < list->count; i++) {
		if (any_site(list->sites[i], list->sites[i]) == list->sites[i])
			list->sites[kept++] = list->sites[i];
		cond_resched();
	}
	list->count = kept;
}

/* Widens a window until it holds a site, and then narrows it to the first. */
static unsigned long next_site(unsigned long from)
{
	unsigned long stride = FIRST_STRIDE, last = from, site = 0, earlier;

	for (; !site && last != ULONG_MAX; stride *= 2) {
		last = stride < ULONG_MAX - last ? last + stride : ULONG_MAX;
		site = any_site(from, last);
	}
	while (site > from && (earlier = any_site(from, site - 1)))
		site = earlier;
	return site;
}

/* ftrace exports no way to walk its sites, and matching "*" looks up the name of each. */
int lprof_sites_append_all(struct lprof_sites *list)
{
	unsigned long site;
	int err = 0;

	for (site = next_site(BIT(63)); site && !err; site = next_site(site + MCOUNT_INSN_SIZE)) {
		err = lprof_sites_append(list, &site, 1);
		cond_resched();
	}
	return err;
}
