/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A second reader of traces, which follows docs/format.md and shares no code or header with lprof.
 * It reads one CPU, without losses, periods or calls that lack an end, and refuses other traces.
 * It prints each function's sums, or with --details, what else the trace holds.
 */
#ifndef NATIVE_H
#define NATIVE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define MOST_READINGS 7 /* the clock, then the counters */
#define MOST_SYMBOLS 4096

struct bytes {
	const uint8_t *at;
	size_t left;
};

struct symbol {
	uint64_t time, address, size;
	const char *name, *module;
	uint64_t calls, wall, self[MOST_READINGS], total[MOST_READINGS];
};

enum kind {
	ENTRY,
	EXIT,
	HEAD,
	STAMP,
};

struct row {
	uint32_t what, info, readings[MOST_READINGS];
	uint32_t time_high, pid, lost, arg; /* of a head */
	struct bytes data; /* a note's, or a return value */
};

struct recording {
	uint64_t clock_hz, text_base;
	bool has_return_values, shows_details;
	int32_t cycles_column;
	uint32_t readings;
	const char *counters[MOST_READINGS - 1];
	struct symbol symbols[MOST_SYMBOLS];
	size_t symbol_count;
};

extern struct recording recording;

static inline enum kind row_kind(const struct row *row)
{
	return row->info >> 8 & 3;
}

/* Ends the program unless @condition holds. */
void expect(bool condition, const char *what);

struct bytes take(struct bytes *from, size_t count);
uint64_t number(struct bytes *from, size_t width);
const char *string(struct bytes *from);

/* Prints only with --details. */
__attribute__((format(printf, 1, 2))) void detail(const char *format, ...);
void details_add_message(uint32_t type, uint64_t time, struct bytes body);
void details_add_row(const struct row *row);

/* The function at this place, as of the last row. */
struct symbol *function_of(uint32_t what);
void calls_add_row(const struct row *row);
/* A line of JSON for each function that was called. */
void calls_print(void);

#endif
