// SPDX-License-Identifier: GPL-2.0-only
/*
 * Describes arm64 instructions. They have one length, and only a few classes can name the stack
 * pointer, so masks do here what takes a library on x86.
 */
#include <string.h>

#include "base/macros.h"
#include "btf/instruction.h"

#define LENGTH 4U
#define FP 29U
#define SP 31U
/* How far to follow a register that points into the stack. */
#define LOOKAHEAD_BYTES (32 * LENGTH)

/* A load or a store. */
struct transfer {
	int64_t offset;
	int64_t writeback; /* what it adds to its base register */
	uint32_t bytes;
	bool loads;
	bool indexed; /* by a register */
};

static uint32_t word_at(const uint8_t *code)
{
	uint32_t word;

	memcpy(&word, code, sizeof(word));
	return word;
}

static uint32_t bits(uint32_t word, unsigned int lowest, unsigned int count)
{
	return word >> lowest & ((1U << count) - 1);
}

static int64_t signed_bits(uint32_t word, unsigned int lowest, unsigned int count)
{
	int64_t sign = 1 << (count - 1);

	return (bits(word, lowest, count) ^ sign) - sign;
}

static uint32_t rd(uint32_t word)
{
	return bits(word, 0, 5);
}

static uint32_t rn(uint32_t word)
{
	return bits(word, 5, 5);
}

static enum stack_base base_of(uint32_t reg)
{
	return reg == SP ? BASE_STACK_POINTER : reg == FP ? BASE_FRAME_POINTER : BASE_NONE;
}

static enum flow flow_of(uint32_t word, int64_t *instructions)
{
	if ((word & 0x7c000000) == 0x14000000) { /* b, bl */
		*instructions = signed_bits(word, 0, 26);
		return word >> 31 ? FLOW_CALL : FLOW_JUMP;
	}
	if ((word & 0xff000000) == 0x54000000 ||
	    (word & 0x7e000000) == 0x34000000) { /* b.cc, cbz */
		*instructions = signed_bits(word, 5, 19);
		return FLOW_BRANCH;
	}
	if ((word & 0x7e000000) == 0x36000000) { /* tbz */
		*instructions = signed_bits(word, 5, 14);
		return FLOW_BRANCH;
	}
	if ((word & 0xfe000000) == 0xd6000000) /* br, blr, ret, and their authenticated forms */
		return bits(word, 21, 3) == 1 ? FLOW_CALL :
		       bits(word, 21, 3) == 2 ? FLOW_RETURN :
						FLOW_INDIRECT;
	if (word == 0xd4200080) /* the brk of a kprobe */
		return FLOW_BREAKPOINT;
	if ((word & 0xffe0001f) == 0xd4200000) /* any other brk */
		return FLOW_TRAP;
	return word >> 16 ? FLOW_NEXT : FLOW_BREAKPOINT; /* udf */
}

/* @mode is 1 for a post-index and 3 for a pre-index. */
static void transfer_place(struct transfer *transfer, int64_t offset, uint32_t mode)
{
	transfer->offset = mode == 1 ? 0 : offset;
	transfer->writeback = mode & 1 ? offset : 0;
}

static bool transfer_decode(uint32_t word, struct transfer *transfer)
{
	bool vector = bits(word, 26, 1);

	/* Loads of literals have no base register. */
	if ((word & 0x0a000000) != 0x08000000 || (word & 0x3b000000) == 0x18000000)
		return false;
	*transfer = (struct transfer){ .loads = bits(word, 22, 1) };
	if ((word & 0x38000000) == 0x28000000) { /* a pair */
		uint32_t each = 4U << (vector ? word >> 30 : word >> 31);

		transfer->bytes = 2 * each;
		transfer_place(transfer, signed_bits(word, 15, 7) * each, bits(word, 23, 2));
	} else if ((word & 0x38000000) == 0x38000000) { /* one register */
		transfer->bytes = vector && bits(word, 23, 1) ? 16 : 1U << (word >> 30);
		transfer->loads |= !vector && bits(word, 23, 1);
		if (bits(word, 24, 1))
			transfer->offset = (int64_t)bits(word, 10, 12) * transfer->bytes;
		else if (!bits(word, 21, 1))
			transfer_place(transfer, signed_bits(word, 12, 9), bits(word, 10, 2));
		else
			transfer->indexed = true;
	} else { /* exclusive, ordered or of several vectors: of no extent that is worth knowing */
		transfer->indexed = true;
	}
	return true;
}

/*
 * A pair reaches only 504 bytes from its base, so the compiler gets further by way of a scratch
 * register. Returns how many bytes above @reg the following instructions use.
 */
static uint32_t bytes_used_through(uint32_t reg, const uint8_t *code, size_t left)
{
	int64_t extent = 0, unused;

	for (size_t at = LENGTH; at + LENGTH <= MIN(left, LOOKAHEAD_BYTES); at += LENGTH) {
		uint32_t word = word_at(code + at);
		struct transfer transfer;
		bool transfers = transfer_decode(word, &transfer);
		enum flow flow = flow_of(word, &unused);

		if (transfers && rn(word) == reg)
			extent = MAX(extent, transfer.offset + transfer.bytes);
		if (flow == FLOW_BRANCH)
			continue;
		if (flow != FLOW_NEXT || (rd(word) == reg && (!transfers || transfer.loads)) ||
		    (transfers && transfer.loads && (word & 0x38000000) == 0x28000000 &&
		     bits(word, 10, 5) == reg))
			break;
	}
	return extent;
}

/* add or sub with an immediate, which is also how mov names the stack pointer. */
static void describe_sum(const uint8_t *code, size_t left, struct instruction *out)
{
	uint32_t word = word_at(code);
	int64_t amount = (int64_t)bits(word, 10, 12) << 12 * bits(word, 22, 1);

	if (bits(word, 30, 1))
		amount = -amount;
	if (rd(word) == SP) {
		out->growth = -amount;
		out->loses_stack = rn(word) != SP;
	} else if (base_of(rn(word))) {
		out->base = base_of(rn(word));
		out->offset = amount;
		out->sets_frame = rd(word) == FP && rn(word) == SP;
		out->takes_address = !out->sets_frame;
		out->bytes = out->sets_frame ? 0 : bytes_used_through(rd(word), code, left);
	}
}

/* ftrace keeps a pointer before each function, and so at the end of the one before. */
static bool is_kernel_pointer(const uint8_t *code, size_t left, uint64_t address)
{
	return address % sizeof(uint64_t) == 0 && left >= sizeof(uint64_t) &&
	       word_at(code + LENGTH) >> 16 == 0xffff;
}

static bool arm64_decode(const uint8_t *code, size_t left, struct instruction *out)
{
	struct transfer transfer;
	int64_t instructions = 0;
	uint32_t word;

	if (left < LENGTH)
		return false;
	if (is_kernel_pointer(code, left, out->address)) {
		out->length = sizeof(uint64_t);
		out->flow = FLOW_END;
		return true;
	}
	word = word_at(code);
	out->length = LENGTH;
	out->flow = flow_of(word, &instructions);
	out->target = out->address + instructions * LENGTH;
	if (transfer_decode(word, &transfer)) {
		out->base = base_of(rn(word));
		out->offset = transfer.offset;
		out->bytes = transfer.bytes;
		out->takes_address = transfer.indexed;
		out->growth = rn(word) == SP ? -transfer.writeback : 0;
	} else if ((word & 0x3f800000) == 0x11000000) {
		describe_sum(code, left, out);
	} else if ((word & 0x3fe00000) == 0x0b200000) { /* add or sub with an extended register */
		out->loses_stack = rd(word) == SP;
		out->base = out->loses_stack ? BASE_NONE : base_of(rn(word));
		out->takes_address = true;
	} else if ((word & 0x1f800000) == 0x12000000 &&
		   bits(word, 29, 2) != 3) { /* and, orr, eor */
		out->loses_stack = rd(word) == SP;
	}
	return true;
}

static int64_t arm64_highest_offset(const uint8_t *code, size_t bytes)
{
	int64_t highest = -1;

	for (size_t at = 0; at + LENGTH <= bytes; at += LENGTH) {
		struct instruction instruction;

		if (!base_of(rn(word_at(code + at))))
			continue;
		instruction = (struct instruction){ 0 };
		arm64_decode(code + at, bytes - at, &instruction);
		/* The frame pointer's first two words are the saved registers. */
		if (instruction.base == BASE_FRAME_POINTER && instruction.offset >= 16)
			return INT64_MAX;
		if (instruction.base == BASE_STACK_POINTER)
			highest = MAX(highest, instruction.offset + MAX(instruction.bytes, 1U) - 1);
	}
	return highest;
}

const struct isa isa_arm64 = {
	.decode = arm64_decode,
	.highest_offset = arm64_highest_offset,
};
