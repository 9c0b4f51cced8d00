/* SPDX-License-Identifier: GPL-2.0-only */
/* Finds the BTF of the kernel's functions. BTF has no addresses, so it goes by name. */
#ifndef LPROF_BTF_TYPES_H
#define LPROF_BTF_TYPES_H

#include "base/map.h"
#include "symbols/table.h"

struct btf;

/* The BTF of vmlinux or of one module. */
struct module_types {
	struct btf *btf; /* NULL if it has none that can be read */
	struct map functions; /* by the hash of a name; see types.c */
};

struct types {
	const struct symtab *table;
	const char *directory;
	struct module_types *kernel;
	struct strmap modules; /* of struct module_types, each loaded on first use */
	struct arena arena;
};

/* @directory is like /sys/kernel/btf, and must outlive @types. Free it after a failure too. */
int types_init(struct types *types, const struct symtab *table, const char *directory,
	       struct error *err);
void types_free(struct types *types);

/* NULL if the module has no BTF. */
const struct module_types *types_of_module(struct types *types, const char *name);
/*
 * The id of the function's BTF_KIND_FUNC_PROTO, or 0. *@shared says that other symbols have that
 * name too, so that the prototype could be of any of them.
 */
uint32_t types_find(const struct module_types *module, const struct symbol *function, bool *shared);

#endif
