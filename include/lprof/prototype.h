/* SPDX-License-Identifier: GPL-2.0-only WITH Linux-syscall-note */
/*
 * The body of LPROF_SIDE_PROTOTYPE: how to read one function's return value and arguments.
 *
 *	struct lprof_side_prototype
 *	struct lprof_value values[1 + nr_arguments]	the return value, then the arguments
 *	for each value:
 *		"name\0type\0"				as in C; the return value's name is ""
 *		for each of its enumerators:
 *			__s64, "name\0"			at any alignment
 *
 * A prototype has the time and the address of its function's symbol, and holds for as long as that
 * symbol does. Both come before any record that needs them. A function without one is untyped.
 */
#ifndef LPROF_PROTOTYPE_H
#define LPROF_PROTOTYPE_H

#include <linux/types.h>

#define LPROF_MAX_ARGUMENT_REGISTERS 8 /* x86-64 has 6 */
#define LPROF_MAX_ENUMERATORS 256 /* of one value; a larger enum is given without them */
#define LPROF_MAX_TYPE_BYTES 255 /* in each name and type, without the NUL */

/* Read a kind that you do not know as untyped. */
enum lprof_value_kind {
	LPROF_VALUE_UNTYPED, /* bits: a structure passed by value, or half of a wider number */
	LPROF_VALUE_VOID, /* the register means nothing; also when a structure is returned in memory */
	LPROF_VALUE_SIGNED,
	LPROF_VALUE_UNSIGNED,
	LPROF_VALUE_BOOL,
	LPROF_VALUE_POINTER,
	LPROF_VALUE_ENUM,
	LPROF_VALUE_SIGNED_ENUM,
	LPROF_VALUE_KINDS,
};

struct lprof_value {
	__u8 kind;
	/* Only so many low bytes count. 0 if void, and 9 to 16 for an argument in two registers. */
	__u8 bytes;
	__u8 first_register; /* an index into the data of LPROF_NOTE_ARGUMENTS; 0 for the return value */
	__u8 reserved;
	__u32 nr_enumerators;
};

/* Arguments that are passed on the stack are not listed, and none are unless --args chose it. */
struct lprof_side_prototype {
	__u64 address;
	__u32 nr_arguments;
	__u32 reserved;
};

#endif
