// SPDX-License-Identifier: GPL-2.0-only
/* Describes x86-64 instructions, which Zydis decodes. */
#include <Zydis/Zydis.h>
#include <string.h>

#include "base/macros.h"
#include "btf/instruction.h"

#define WORD_BYTES 8
#define INT3 0xcc
#define SIB_OF_RSP 0x24 /* the byte before the displacement of disp(%rsp) */
#define MAKE_FRAME "\x55\x48\x89\xe5" /* push %rbp; mov %rsp, %rbp */

static bool is_register(const ZydisDecodedOperand *operand, ZydisRegister reg)
{
	return operand->type == ZYDIS_OPERAND_TYPE_REGISTER && operand->reg.value == reg;
}

static enum flow flow_of(const ZydisDecodedInstruction *in)
{
	switch (in->mnemonic) {
	case ZYDIS_MNEMONIC_RET:
		return FLOW_RETURN;
	case ZYDIS_MNEMONIC_JMP:
		return in->raw.imm[0].is_relative ? FLOW_JUMP : FLOW_INDIRECT;
	case ZYDIS_MNEMONIC_CALL:
		return FLOW_CALL;
	case ZYDIS_MNEMONIC_UD0:
	case ZYDIS_MNEMONIC_UD1:
	case ZYDIS_MNEMONIC_UD2:
		return FLOW_TRAP;
	default:
		return in->raw.imm[0].is_relative ? FLOW_BRANCH : FLOW_NEXT;
	}
}

/* Decoding operands is slow. Registers 4 and 5 are the stack and frame pointers. */
static bool may_name_stack(const ZydisDecodedInstruction *in)
{
	if (in->mnemonic == ZYDIS_MNEMONIC_NOP)
		return false;
	if (!(in->attributes & ZYDIS_ATTRIB_HAS_MODRM))
		return !in->raw.imm[0].is_relative;
	return in->mnemonic == ZYDIS_MNEMONIC_PUSH || in->mnemonic == ZYDIS_MNEMONIC_POP ||
	       (in->raw.modrm.reg == 4 && !in->raw.rex.R) ||
	       ((in->raw.modrm.rm | 1) == 5 && !in->raw.rex.B);
}

static void describe_memory(const ZydisDecodedOperand *operand, struct instruction *out)
{
	if (operand->mem.base == ZYDIS_REGISTER_RSP)
		out->base = BASE_STACK_POINTER;
	else if (operand->mem.base == ZYDIS_REGISTER_RBP)
		out->base = BASE_FRAME_POINTER;
	else
		return;
	out->offset = operand->mem.disp.value;
	out->takes_address = operand->mem.type != ZYDIS_MEMOP_TYPE_MEM ||
			     operand->mem.index != ZYDIS_REGISTER_NONE;
	out->bytes = out->takes_address ? 0 : operand->size / 8;
}

/* For an instruction that writes the stack pointer. */
static void describe_move(const ZydisDecodedInstruction *in, const ZydisDecodedOperand *operands,
			  struct instruction *out)
{
	bool named = is_register(&operands[0], ZYDIS_REGISTER_RSP);
	bool constant = in->operand_count_visible == 2 &&
			operands[1].type == ZYDIS_OPERAND_TYPE_IMMEDIATE;

	if (in->operand_width != 8 * WORD_BYTES) {
		out->loses_stack = true;
	} else if (in->mnemonic == ZYDIS_MNEMONIC_PUSH || in->mnemonic == ZYDIS_MNEMONIC_PUSHFQ) {
		out->growth = WORD_BYTES;
	} else if ((in->mnemonic == ZYDIS_MNEMONIC_POP && !named) ||
		   in->mnemonic == ZYDIS_MNEMONIC_POPFQ) {
		out->growth = -WORD_BYTES;
	} else if (in->mnemonic == ZYDIS_MNEMONIC_SUB && constant) {
		out->growth = operands[1].imm.value.s;
	} else if (in->mnemonic == ZYDIS_MNEMONIC_ADD && constant) {
		out->growth = -operands[1].imm.value.s;
	} else if (in->mnemonic == ZYDIS_MNEMONIC_LEA) {
		out->loses_stack = out->base != BASE_STACK_POINTER ||
				   operands[1].mem.index != ZYDIS_REGISTER_NONE;
		out->growth = -out->offset;
		out->base = BASE_NONE;
	} else {
		out->loses_stack = in->mnemonic != ZYDIS_MNEMONIC_AND || !constant;
	}
}

static void describe_operands(const ZydisDecodedInstruction *in,
			      const ZydisDecodedOperand *operands, struct instruction *out)
{
	bool moves = false;

	for (const ZydisDecodedOperand *each = operands; each < operands + in->operand_count;
	     each++) {
		if (each->type == ZYDIS_OPERAND_TYPE_MEMORY &&
		    each->visibility != ZYDIS_OPERAND_VISIBILITY_HIDDEN)
			describe_memory(each, out);
		moves |= is_register(each, ZYDIS_REGISTER_RSP) &&
			 each->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE;
	}
	if (in->mnemonic == ZYDIS_MNEMONIC_MOV && is_register(&operands[0], ZYDIS_REGISTER_RBP) &&
	    is_register(&operands[1], ZYDIS_REGISTER_RSP)) {
		out->base = BASE_STACK_POINTER;
		out->sets_frame = true;
	}
	if (moves && out->flow == FLOW_NEXT)
		describe_move(in, operands, out);
}

static bool x86_decode(const uint8_t *code, size_t left, struct instruction *out)
{
	ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
	ZydisDecodedInstruction in;
	ZydisDecoderContext context;
	ZydisDecoder decoder;

	if (code[0] == INT3) {
		out->length = 1;
		out->flow = left == 1 || code[1] == INT3 ? FLOW_END : FLOW_BREAKPOINT;
		return true;
	}
	ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
	if (ZYAN_FAILED(ZydisDecoderDecodeInstruction(&decoder, &context, code, left, &in)))
		return false;
	out->length = in.length;
	out->flow = flow_of(&in);
	out->target = out->address + in.length + in.raw.imm[0].value.u;
	if (!in.operand_count || !may_name_stack(&in))
		return true;
	if (ZYAN_FAILED(ZydisDecoderDecodeOperands(&decoder, &context, &in, operands,
						   in.operand_count)))
		return false;
	describe_operands(&in, operands, out);
	return true;
}

/* %r12 has the same SIB byte. A prefix before the opcode, of one byte or two, tells it apart. */
static bool is_based_on_r12(const uint8_t *code, const uint8_t *sib)
{
	ptrdiff_t back = sib - code >= 4 && sib[-3] == 0x0f ? 4 : 3;

	return sib - code >= back && (sib[-back] & 0xf1) == 0x41;
}

/* It looks at bytes, not instructions, so a constant that resembles an operand counts too. */
static int64_t x86_highest_offset(const uint8_t *code, size_t bytes)
{
	const uint8_t *end = code + bytes;
	int64_t highest = 0;

	for (const uint8_t *at = code; (at = memchr(at, 0xe5, end - at)); at++) {
		if (at - code >= 3 && !memcmp(at - 3, MAKE_FRAME, strlen(MAKE_FRAME)))
			return INT64_MAX;
	}
	for (const uint8_t *sib = code; (sib = memchr(sib, SIB_OF_RSP, end - sib)); sib++) {
		uint8_t mod_and_rm = sib > code ? sib[-1] & 0xc7 : 0;
		int32_t offset = 0;

		if (mod_and_rm == 0x44 && end - sib > 1)
			offset = sib[1] < 0x80 ? sib[1] : 0;
		else if (mod_and_rm == 0x84 && end - sib > 4)
			memcpy(&offset, sib + 1, sizeof(offset));
		if (offset > highest && !is_based_on_r12(code, sib))
			highest = offset;
	}
	return highest;
}

const struct isa isa_x86_64 = {
	.first_argument = WORD_BYTES, /* above the return address */
	.frame_is_optional = true,
	.decode = x86_decode,
	.highest_offset = x86_highest_offset,
};
