/* SPDX-License-Identifier: GPL-2.0-only */
/* Finds out from a function's instructions how far it reaches into its caller's frame. */
#ifndef LPROF_BTF_REACH_H
#define LPROF_BTF_REACH_H

#include "base/vec.h"
#include "btf/instruction.h"

typedef VEC(struct instruction) instruction_vec;

struct reach {
	uint32_t words; /* of stack arguments, up to the last one that it reads or writes */
	uint32_t sure_words; /* the same by the most lenient reading of the code */
	/* Words up to the last one whose address it takes, as for a va_list or a structure. */
	uint32_t addressed_words;
	/* The stack pointer could not be followed everywhere, so it may use more than that. */
	bool incomplete;
	/* Its tail calls may pass on stack arguments that it never touches. */
	bool indirect_tail_call;
	VEC(uint64_t) tail_calls;
};

/*
 * @code has every instruction of the function, in rising order within each of its parts, and starts
 * with the entry. A jump to anywhere else is a tail call. False when out of memory.
 */
bool reach_measure(const struct isa *isa, const instruction_vec *code, struct reach *reach);
void reach_free(struct reach *reach);

/* A quick look, which is false if no offset in the code is beyond the frame that its prologue makes. */
bool reach_is_likely(const struct isa *isa, const uint8_t *code, size_t bytes);

#endif
