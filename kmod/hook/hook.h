/* SPDX-License-Identifier: GPL-2.0-only */
/* How function entry and exit are caught, whatever the back end. One attachment exists at a time. */
#ifndef LPROF_HOOK_H
#define LPROF_HOOK_H

#include "sites.h"

struct lprof_callees;

/*
 * An entry hook returns whether it wants the exit. Both may run preemptible. Only the trampoline
 * has the argument @registers and the return @value, and only fgraph knows the @depth.
 */
typedef int lprof_entry_hook(unsigned long site, const unsigned long *registers, u32 depth);
typedef void lprof_exit_hook(unsigned long site, unsigned long value, u32 depth);

struct lprof_hooks {
	lprof_entry_hook *entry;
	lprof_exit_hook *exit;
	/* They are record.h's for so many counter columns, and a back end may inline those. */
	bool plain;
	u8 columns;
};

/* The only sites to hook, or with @exclude the ones to leave. The list is sorted. */
struct lprof_hook_set {
	struct lprof_sites list;
	bool exclude;
	/* If not NULL, the trampoline is the back end, and hooks no site that is not among these. */
	struct lprof_callees *callees;
};

int lprof_hook_attach(const struct lprof_hooks *hooks, const struct lprof_hook_set *set,
		      char *error);
/* Returns when no hook is running or ever will. */
void lprof_hook_detach(void);

/*
 * Makes the attached hooks agree with @set, whose "exclude" stays as it was. Call it after a
 * module has come, if the set has changed or is one of exclusions. It returns 1 if hooks now cost
 * more for some functions than for others, 0 if not, or an error.
 */
int lprof_hook_update(const struct lprof_hook_set *set);

/* These three are safe anywhere, while attached. */
bool lprof_hook_needs_update(void);
/* If another user of the same machinery is spoiling calibration, a warning that says so. */
const char *lprof_hook_rival(void);
/* Whether @site, which must be mapped, leads to any tracer. */
bool lprof_hook_is_live(unsigned long site);

/* The hook site of the function of @size bytes at @address, or 0. Hooks are told the site. */
unsigned long lprof_hook_site(unsigned long address, unsigned long size);

#endif
