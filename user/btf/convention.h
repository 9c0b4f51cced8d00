/* SPDX-License-Identifier: GPL-2.0-only */
/* Places the arguments of a BTF prototype in registers and on the stack, as the compiler does. */
#ifndef LPROF_BTF_CONVENTION_H
#define LPROF_BTF_CONVENTION_H

#include <stdbool.h>
#include <stdint.h>

#include <lprof/prototype.h>

struct btf;

struct placed_argument {
	uint32_t index; /* among the prototype's parameters */
	uint32_t first_register;
	bool by_reference; /* the register points to a copy */
};

struct call_layout {
	bool variadic;
	bool result_in_memory;
	uint32_t stack_words;
	uint32_t nr_in_registers;
	struct placed_argument in_registers[LPROF_MAX_ARGUMENT_REGISTERS];
};

/* @machine is EM_X86_64 or EM_AARCH64. False if a type is floating point, or makes no sense. */
bool convention_place(const struct btf *btf, uint32_t prototype, uint16_t machine,
		      struct call_layout *layout);

#endif
