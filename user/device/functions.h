/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Matches patterns against the kernel's hookable functions. A pattern is GLOB, :mod:MODULE,
 * GLOB:mod:MODULE, or @FILE with one of those on each line.
 */
#ifndef LPROF_DEVICE_FUNCTIONS_H
#define LPROF_DEVICE_FUNCTIONS_H

#include "symbols/table.h"

/* Sets @chosen[i] for each hookable symbol i that matches. Fails on a pattern that matches none. */
int functions_match(const struct symtab *table, const char *const *texts, size_t count,
		    bool *chosen, struct error *err);

#endif
