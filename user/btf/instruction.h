/* SPDX-License-Identifier: GPL-2.0-only */
/* What one machine instruction does to the flow of control and to the stack. */
#ifndef LPROF_BTF_INSTRUCTION_H
#define LPROF_BTF_INSTRUCTION_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum flow {
	FLOW_NEXT,
	FLOW_CALL, /* of "target" if it is direct; it may never come back */
	FLOW_TRAP, /* a WARN(), which goes on, or a BUG() */
	FLOW_BRANCH, /* to "target" or to the next instruction */
	FLOW_JUMP,
	FLOW_INDIRECT, /* a jump through a register or memory */
	FLOW_RETURN,
	FLOW_END, /* padding, data, or a call that is known not to return */
	FLOW_BREAKPOINT, /* if it is ever reached, a kprobe has hidden the real instruction */
};

enum stack_base {
	BASE_NONE,
	BASE_STACK_POINTER,
	BASE_FRAME_POINTER,
};

struct instruction {
	uint64_t address;
	uint64_t target;
	uint32_t length;
	enum flow flow;

	int64_t growth; /* of the stack, in bytes; aligning it counts as 0, the least that it can be */
	bool loses_stack; /* it moves the stack pointer by an amount that is not constant */

	/* The place that it refers to. "offset" counts from the base's value before it runs. */
	enum stack_base base;
	int64_t offset;
	uint32_t bytes; /* that it reads or writes there */
	bool takes_address; /* so any number of bytes from there on may be used */
	bool sets_frame; /* it points the frame pointer's register there */
};

struct isa {
	/* From the stack pointer at a function's entry to its first stack argument. */
	int64_t first_argument;
	/* Whether that register is a frame pointer only when it is set right after being pushed. */
	bool frame_is_optional;
	/* Fills in a zeroed @out, whose address is set. False if the bytes are no instruction. */
	bool (*decode)(const uint8_t *code, size_t left, struct instruction *out);
	/*
	 * A quick estimate of the highest offset from the stack pointer that the code refers to, or
	 * INT64_MAX if it may use a frame pointer to look upwards.
	 */
	int64_t (*highest_offset)(const uint8_t *code, size_t bytes);
};

extern const struct isa isa_x86_64, isa_arm64;

#endif
