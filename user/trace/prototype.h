/* SPDX-License-Identifier: GPL-2.0-only */
/* Parses and makes the messages of <lprof/prototype.h>. */
#ifndef LPROF_TRACE_PROTOTYPE_H
#define LPROF_TRACE_PROTOTYPE_H

#include <lprof/prototype.h>
#include <lprof/side.h>

#include "base/cursor.h"
#include "base/error.h"
#include "base/vec.h"

struct trace_value {
	const char *name;
	const char *type;
	uint32_t kind; /* enum lprof_value_kind */
	uint32_t bytes;
	uint32_t first_register;
	uint32_t nr_enumerators;
	struct cursor enumerators; /* as they are stored */
};

struct trace_prototype {
	uint64_t time;
	uint64_t address;
	struct trace_value result;
	uint32_t nr_arguments;
	struct trace_value arguments[LPROF_MAX_ARGUMENT_REGISTERS];
};

/*
 * The texts and enumerators are left in the message, and are not yet safe text. The rest has been
 * checked: each kind is known, a number has 1, 2, 4 or 8 bytes, and registers lie below
 * LPROF_MAX_ARGUMENT_REGISTERS. A note of arguments may have fewer registers than that.
 */
int prototype_parse(const struct lprof_side *header, struct cursor body,
		    struct trace_prototype *prototype, struct error *err);

/* Replaces @message with a whole one, header included. NULL texts are "". */
int prototype_store(const struct trace_prototype *prototype, byte_vec *message, struct error *err);
/* Adds to the bytes that trace_value.enumerators will cover. False when out of memory. */
bool prototype_add_enumerator(byte_vec *enumerators, int64_t number, const char *name);

static inline uint32_t trace_value_registers(const struct trace_value *value)
{
	return (value->bytes + sizeof(uint64_t) - 1) / sizeof(uint64_t);
}

/* Its first register without the bytes that mean nothing, and with its sign if it has one. */
uint64_t trace_value_number(const struct trace_value *value, uint64_t reg);
/* The name of that number in the value's enum, or NULL. */
const char *trace_value_enumerator(const struct trace_value *value, uint64_t number);

#endif
