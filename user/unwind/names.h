/* SPDX-License-Identifier: GPL-2.0-only */
/* The names of a program's functions, by address. */
#ifndef LPROF_UNWIND_NAMES_H
#define LPROF_UNWIND_NAMES_H

#include <gelf.h>
#include <stdint.h>

#include "base/arena.h"
#include "base/vec.h"

#define FUNCTION_NAMES_MOST (1U << 22) /* of one object or process; the rest have none */

struct function_name {
	uint64_t address, bytes;
	const char *name;
	uint32_t rank; /* of those at one address, the highest is the name */
};

/* All zero is empty. */
struct function_names {
	VEC(struct function_name) list;
	struct arena arena;
};

/* These two return false when out of memory. Sort the names before a lookup. */
bool function_names_add(struct function_names *names, struct function_name function);
bool function_names_add_elf(struct function_names *names, Elf *elf);
void function_names_sort(struct function_names *names);
void function_names_release(struct function_names *names);

/* NULL if no function covers @address. */
const char *function_names_find(const struct function_names *names, uint64_t address);
/* 0 if none has this name. */
uint64_t function_names_address(const struct function_names *names, const char *name);

#endif
