/* SPDX-License-Identifier: GPL-2.0-only */
/* The functions that the trampoline may call, by how many words of stack arguments they take. */
#ifndef LPROF_CALLEES_H
#define LPROF_CALLEES_H

#include <lprof/device.h>

#include "resident/resident.h"
#include "sites.h"

/* The lists are sorted. While hooked, they change only under the lock in modules.h. */
struct lprof_callees {
	struct lprof_sites classes[LPROF_STACK_CLASSES]; /* no site is in two */
	struct lprof_sites arguments; /* those that --args chose; hooks read it, so it stays */
};

/* From the list in @start, and the @own sites, whose functions take nothing on the stack. */
struct lprof_callees *lprof_callees_create(struct lprof_start *start, const unsigned long *own,
					   unsigned int nr_own);
void lprof_callees_destroy(struct lprof_callees *callees);

/* The class of @site, or -1. */
int lprof_callees_class(const struct lprof_callees *callees, unsigned long site);
/* Removes the sites whose addresses are now @module's, and says whether there were any. */
bool lprof_callees_evict(struct lprof_callees *callees, const struct module *module);

#endif
