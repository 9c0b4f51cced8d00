/* SPDX-License-Identifier: GPL-2.0-only WITH Linux-syscall-note */
/*
 * User stacks, with LPROF_START_USER_STACKS.
 *
 * The module keeps a list of each process's executable mappings, and numbers the files that they
 * map: those are the objects. When a recorded task needs one, poll() raises POLLIN. The reader then
 * takes it with OBJECT, compiles its call frame information, and hands that back with TABLE.
 *
 * A frame is an object and an offset into its file, so a stack means the same whatever its process
 * maps later. Load the rings' heads before calling OBJECT, and you have every object that those
 * records name.
 */
#ifndef LPROF_UNWIND_H
#define LPROF_UNWIND_H

#include <linux/ioctl.h>
#include <linux/types.h>

#define LPROF_IOC_OBJECT _IO(0xb9, 0x4d) /* struct lprof_object; EAGAIN: none is needed */
#define LPROF_IOC_TABLE _IO(0xb9, 0x4e) /* struct lprof_table; ENOSPC: over the limit */

#define LPROF_MAX_OBJECTS 65536U
#define LPROF_MAX_MAPPINGS (1U << 18) /* of all processes; those that fork share theirs */
#define LPROF_MAX_PROCESS_MAPPINGS 2048U
#define LPROF_MAX_TABLE_BYTES (256U << 20) /* of all tables */
#define LPROF_MAX_USER_FRAMES 248U

#define LPROF_OBJECT_NONE 0U /* anonymous memory, where a frame's offset is its address */
#define LPROF_OBJECT_VDSO 1U

/* A caller's frame points into its call instruction. */
#define LPROF_FRAME_OFFSET_BITS 48
#define LPROF_FRAME_OFFSET(frame) ((frame) & ((1ULL << LPROF_FRAME_OFFSET_BITS) - 1))
#define LPROF_FRAME_OBJECT(frame) ((__u32)((frame) >> LPROF_FRAME_OFFSET_BITS))
#define LPROF_FRAME(object, offset) \
	((__u64)(object) << LPROF_FRAME_OFFSET_BITS | LPROF_FRAME_OFFSET(offset))

/* All but "size" is filled in. Each object comes once. */
struct lprof_object {
	__u32 size;
	__u32 id;
	__s32 fd; /* the very file that was mapped, for the caller to close; -1 for the vDSO */
	__u32 pid; /* of a process that has mapped it, in the caller's namespace, or 0 */
};

/* How to find the canonical frame address, which is the stack pointer before the call. */
enum lprof_cfa {
	LPROF_CFA_SP, /* a register plus "cfa_offset" */
	LPROF_CFA_FP,
	LPROF_CFA_BX, /* x86's dynamic linker keeps it in %rbx */
	LPROF_CFA_REGISTER, /* "cfa_register", which is known only in the innermost frame */
	LPROF_CFA_AT_FP, /* a function that realigns its stack has saved it at fp + "cfa_offset" */
	LPROF_CFA_PLT, /* x86: an entry of 16 bytes, which has pushed a word after 11 of them */
	LPROF_CFA_SIGNAL, /* the kernel's signal frame is at the stack pointer */
	LPROF_CFA_OUTERMOST, /* nothing has called it */
	LPROF_CFA_UNKNOWN, /* follow the frame pointer */
};

/* Saved registers are at an offset from the CFA. With 0, they still have their caller's values. */
struct lprof_rule {
	__s32 cfa_offset;
	__s32 ra_offset; /* with 0, the return address is in "ra_register" */
	__s32 fp_offset;
	__s16 bx_offset;
	__u8 cfa; /* enum lprof_cfa */
	__u8 reserved;
	__u16 cfa_register; /* these two are DWARF's numbers */
	__u16 ra_register;
};

/* It holds from this offset in the file up to the next row's. */
struct lprof_row {
	__u32 offset;
	__u32 rule;
};

/* NULL before the first row. */
static inline const struct lprof_row *lprof_row_find(const struct lprof_row *rows, __u32 count,
						     __u64 offset)
{
	if (!count || offset < rows->offset)
		return (const struct lprof_row *)0;
	while (count > 1) {
		if (rows[count / 2].offset <= offset)
			rows += count / 2;
		count -= count / 2;
	}
	return rows;
}

/* A table may be empty. With "same_as", the object shares that one's table. */
struct lprof_table {
	__u32 size;
	__u32 object;
	__u32 same_as;
	__u32 nr_rows;
	__u32 nr_rules;
	__u32 reserved;
	__u64 rows; /* struct lprof_row[], in rising order */
	__u64 rules; /* struct lprof_rule[] */
};

/* Why a stack has no more frames. */
enum lprof_stack_end {
	LPROF_STACK_COMPLETE,
	LPROF_STACK_NO_RULE, /* neither a table nor a frame pointer led on */
	LPROF_STACK_UNREADABLE, /* the next word was not mapped, or not in memory */
	LPROF_STACK_LOOPS,
	LPROF_STACK_TOO_DEEP,
	LPROF_STACK_NO_TABLE, /* it had not arrived, and the ring had no room for a copy */
	LPROF_STACK_COMPAT, /* a 32-bit task */
	LPROF_STACK_ABSENT, /* the task is between two programs, or has let go of its memory */
	LPROF_STACK_COPIED, /* the reader can go on, with the copy that came just before */
};

/* The data of LPROF_NOTE_USER_STACK in a ring. */
struct lprof_user_stack {
	__u32 tgid;
	__u32 end; /* enum lprof_stack_end */
	__u64 frames[]; /* innermost first */
};

/* The registers of one frame. A saved register is read only when a rule needs it. */
struct lprof_walk {
	__u64 ip, sp, fp, bx;
	__u64 fp_at, bx_at; /* if not 0, where the value is instead */
	__u64 link; /* arm64's link register in an interrupted frame, or else 0 */
	__u64 called; /* 1 if "ip" is a return address, 0 if it was interrupted there */
	__u32 signalled; /* a signal frame has been passed, so the task's registers are not these */
	__u32 rough; /* "sp" is only a lower bound */
};

struct lprof_mapping {
	__u64 start, end;
	__u64 first; /* the frame that "start" is */
};

#define LPROF_COPY_MAX_MAPPINGS 256U
#define LPROF_COPY_MAX_STACK_BYTES 32768U

/*
 * What the pieces in LPROF_NOTE_USER_COPY make together: this, the mappings, of which the first that
 * has an address counts, and the stack from "stack_start".
 */
struct lprof_user_copy {
	struct lprof_walk walk; /* of the first frame whose table was missing */
	__u64 registers[32]; /* the task's, by DWARF's numbers */
	__u64 stack_start;
	__u32 nr_mappings;
	__u32 stack_bytes;
};

#endif
