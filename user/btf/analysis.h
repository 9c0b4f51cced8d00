/* SPDX-License-Identifier: GPL-2.0-only */
/* Disassembles the kernel's functions, each with the parts that the compiler has moved away. */
#ifndef LPROF_BTF_ANALYSIS_H
#define LPROF_BTF_ANALYSIS_H

#include "base/map.h"
#include "btf/kcore.h"
#include "btf/reach.h"
#include "symbols/table.h"

struct analysis {
	const struct symtab *table;
	const struct isa *isa;
	struct kcore kcore;
	VEC(const struct symbol *) cold_parts; /* by name */
	struct map dead_ends; /* the addresses of some functions that never return */
	instruction_vec code;
};

/* Free it after a failure too. */
int analysis_init(struct analysis *analysis, const struct symtab *table, const char *kcore,
		  struct error *err);
void analysis_free(struct analysis *analysis);

/* Whether a closer look at the function could find stack arguments that it uses itself. */
bool analysis_suspects(struct analysis *analysis, const struct symbol *function);
/*
 * Its tail calls are to the starts of other symbols. The reach is incomplete if the code cannot be
 * read or decoded, or if memory runs out.
 */
void analysis_measure(struct analysis *analysis, const struct symbol *function,
		      struct reach *reach);

#endif
