/* SPDX-License-Identifier: GPL-2.0-only */
/* Where an ELF file's code lies, and where its functions begin. */
#ifndef LPROF_UNWIND_LAYOUT_H
#define LPROF_UNWIND_LAYOUT_H

#include <gelf.h>
#include <stdint.h>

#include "base/vec.h"

struct code_segment {
	uint64_t address, offset, bytes;
};

/* Addresses are the file's own, as addr2line takes them. */
struct layout {
	VEC(struct code_segment) segments; /* in rising order of their offsets */
	VEC(uint64_t) starts; /* of the ranges that have call frame information; may be empty */
};

/* False when out of memory. Release it then too. */
bool layout_read(struct layout *layout, Elf *elf);
void layout_release(struct layout *layout);

/* An offset outside the code is its own address. */
uint64_t layout_address(const struct layout *layout, uint64_t offset);
/* How many of the starts are at or before @address. */
size_t layout_starts_up_to(const struct layout *layout, uint64_t address);

/* NULL if the file has no section of this name. */
Elf_Scn *layout_section(Elf *elf, const char *name, GElf_Shdr *header);

#endif
