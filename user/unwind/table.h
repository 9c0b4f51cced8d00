/* SPDX-License-Identifier: GPL-2.0-only */
/* An object's call frame information, compiled into the rows and rules of <lprof/unwind.h>. */
#ifndef LPROF_UNWIND_TABLE_H
#define LPROF_UNWIND_TABLE_H

#include <lprof/unwind.h>

#include "unwind/layout.h"

struct unwind_table {
	VEC(struct lprof_row) rows;
	VEC(struct lprof_rule) rules;
};

/*
 * What is missing or damaged in the file becomes LPROF_CFA_UNKNOWN. @sigreturn is the address of a
 * signal trampoline that has no information, or 0. False when out of memory; release it then too.
 */
bool unwind_table_compile(struct unwind_table *table, Elf *elf, const struct layout *layout,
			  uint64_t sigreturn);
void unwind_table_release(struct unwind_table *table);

/* The rule at an offset in the file. */
struct lprof_rule unwind_table_find(const struct unwind_table *table, uint64_t offset);

#endif
