// SPDX-License-Identifier: GPL-2.0-only
/* The integer half of the System V convention for x86-64, and of AAPCS64. */
#include "btf/convention.h"

#include <bpf/btf.h>
#include <elf.h>

#include "base/macros.h"

#define WORD_BYTES 8U
#define X86_REGISTERS 6U
#define ARM64_REGISTERS 8U
/* Only values of two words are looked into, so these are far beyond any real type. */
#define MOST_MEMBERS 1024

/* What the conventions need to know about a type. */
struct shape {
	uint32_t words;
	bool misaligned; /* it is packed, and a member is off its natural boundary */
	bool has_int128;
	int members_left;
};

struct placer {
	struct call_layout *layout;
	uint32_t next_register;
};

/* NOLINTNEXTLINE(misc-no-recursion): members_left bounds it. */
static bool shape_visit(const struct btf *btf, uint32_t id, uint64_t offset, struct shape *shape)
{
	int resolved = btf__resolve_type(btf, id);
	const struct btf_type *type = resolved > 0 ? btf__type_by_id(btf, resolved) : NULL;
	uint32_t bytes;

	if (!type || shape->members_left-- <= 0)
		return false;
	if (btf_is_array(type))
		return shape_visit(btf, btf_array(type)->type, offset, shape);
	if (btf_is_composite(type)) {
		for (uint32_t i = 0; i < btf_vlen(type); i++) {
			if (!btf_member_bitfield_size(type, i) &&
			    !shape_visit(btf, btf_members(type)[i].type,
					 offset + btf_member_bit_offset(type, i) / 8, shape))
				return false;
		}
		return true;
	}
	if (!btf_is_ptr(type) && !btf_is_int(type) && !btf_is_any_enum(type))
		return false;
	bytes = btf_is_ptr(type) ? WORD_BYTES : type->size;
	shape->misaligned |= bytes && offset % bytes;
	shape->has_int128 |= bytes > WORD_BYTES;
	return true;
}

static bool shape_of(const struct btf *btf, uint32_t id, struct shape *shape)
{
	int64_t bytes = btf__resolve_size(btf, id);

	*shape = (struct shape){ .words = (bytes + WORD_BYTES - 1) / WORD_BYTES,
				 .members_left = MOST_MEMBERS };
	return bytes >= 0 && (shape->words > 2 || shape_visit(btf, id, 0, shape));
}

static void place_in_registers(struct placer *placer, struct placed_argument argument,
			       uint32_t words)
{
	argument.first_register = placer->next_register;
	placer->layout->in_registers[placer->layout->nr_in_registers++] = argument;
	placer->next_register += words;
}

/* BTF does not keep an "aligned" attribute, so whatever could have one is given its padding. */
static void place_on_stack(struct placer *placer, uint32_t words)
{
	uint64_t before = placer->layout->stack_words;

	placer->layout->stack_words =
		MIN((words % 2 ? before : ROUND_UP(before, 2)) + words, UINT32_MAX);
}

static bool x86_in_memory(const struct shape *shape)
{
	return shape->words > 2 || shape->misaligned;
}

/* An argument that does not fit leaves the remaining registers to later ones. */
static void x86_place(struct placer *placer, uint32_t index, const struct shape *shape)
{
	if (x86_in_memory(shape) || placer->next_register + shape->words > X86_REGISTERS)
		place_on_stack(placer, shape->words);
	else
		place_in_registers(placer, (struct placed_argument){ .index = index },
				   shape->words);
}

static void arm64_place(struct placer *placer, uint32_t index, const struct shape *shape)
{
	struct placed_argument argument = { .index = index, .by_reference = shape->words > 2 };
	uint32_t words = argument.by_reference ? 1 : shape->words;

	if (shape->has_int128 && !shape->misaligned)
		placer->next_register = ROUND_UP(placer->next_register, 2);
	if (placer->next_register + words <= ARM64_REGISTERS) {
		place_in_registers(placer, argument, words);
	} else {
		placer->next_register = ARM64_REGISTERS;
		place_on_stack(placer, words);
	}
}

/* A typedef may stand for void too. */
static bool is_void(const struct btf *btf, uint32_t id)
{
	for (int left = MOST_MEMBERS; id && left; left--) {
		const struct btf_type *type = btf__type_by_id(btf, id);

		if (!type || (!btf_is_mod(type) && !btf_is_typedef(type)))
			break;
		id = type->type;
	}
	return !id;
}

bool convention_place(const struct btf *btf, uint32_t prototype, uint16_t machine,
		      struct call_layout *layout)
{
	const struct btf_type *type = btf__type_by_id(btf, prototype);
	struct placer placer = { .layout = layout };
	bool x86 = machine == EM_X86_64;
	struct shape shape = { 0 };

	*layout = (struct call_layout){ 0 };
	if (!type || !btf_is_func_proto(type) ||
	    (!is_void(btf, type->type) && !shape_of(btf, type->type, &shape)))
		return false;
	layout->result_in_memory = x86 ? x86_in_memory(&shape) : shape.words > 2;
	/* Its address is a hidden first argument. arm64 has x8 for that. */
	placer.next_register = x86 && layout->result_in_memory;

	for (uint32_t i = 0; i < btf_vlen(type); i++) {
		uint32_t id = btf_params(type)[i].type;

		layout->variadic = !id;
		if (layout->variadic)
			break;
		if (!shape_of(btf, id, &shape))
			return false;
		if (shape.words)
			(x86 ? x86_place : arm64_place)(&placer, i, &shape);
	}
	return true;
}
