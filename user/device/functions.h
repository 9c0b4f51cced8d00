/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Matches patterns against the kernel's hookable functions. A pattern is GLOB, :mod:MODULE,
 * GLOB:mod:MODULE, or @FILE with one of those on each line.
 */
#ifndef LPROF_DEVICE_FUNCTIONS_H
#define LPROF_DEVICE_FUNCTIONS_H

#include "device/later.h"
#include "symbols/table.h"

/* The trampoline's say in the matter. */
struct veto {
	/* Why it cannot hook the function, or NULL if it can. */
	const char *(*objection)(void *context, const struct symbol *function);
	void *context;
};

/*
 * Sets @chosen[i] for each hookable symbol i that matches, and fails on a pattern that matches
 * none. With @later, it passes the patterns on, and allows one for a module that may yet come.
 * With @veto, each pattern must match some function, already loaded, that it has no objection to.
 */
int functions_match(const struct symtab *table, const char *const *texts, size_t count,
		    bool *chosen, struct later *later, const struct veto *veto, struct error *err);

#endif
