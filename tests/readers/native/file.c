// SPDX-License-Identifier: GPL-2.0-only
/* Takes the trace on standard input apart, by the offsets in docs/format.md. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>
#include <zstd.h>

#include "native.h"

#define MOST_BYTES (4 << 20)

struct recording recording;

void expect(bool condition, const char *what)
{
	if (condition)
		return;
	fprintf(stderr, "native: expected %s\n", what);
	exit(1);
}

struct bytes take(struct bytes *from, size_t count)
{
	struct bytes part = { from->at, count };

	expect(count <= from->left, "more bytes");
	from->at += count;
	from->left -= count;
	return part;
}

uint64_t number(struct bytes *from, size_t width)
{
	const uint8_t *digits = take(from, width).at;
	uint64_t value = 0;

	while (width--)
		value = value << 8 | digits[width];
	return value;
}

const char *string(struct bytes *from)
{
	return (const char *)take(from, strnlen((const char *)from->at, from->left) + 1).at;
}

static void read_info(struct bytes info)
{
	take(&info, 8);
	recording.clock_hz = number(&info, 8);
	recording.text_base = number(&info, 8);
	take(&info, 8);
	recording.has_return_values = number(&info, 4) & 4096;
	take(&info, 4 + 4);
	recording.cycles_column = (int32_t)number(&info, 4);
	recording.readings = 1 + number(&info, 4);
	expect(recording.readings - 1 < MOST_READINGS, "at most 6 counters");
	expect(number(&info, 4) == 1, "one CPU");
	take(&info, 4);
	while (info.left) {
		const char *key = string(&info), *value = string(&info);

		expect(strcmp(key, "budget_ppb"), "no budget");
		if (!strcmp(key, "hook"))
			detail("hook %s\n", value);
		if (strlen(key) == 8 && !strncmp(key, "counter", 7) && strchr("012345", key[7]))
			recording.counters[key[7] - '0'] = value;
	}
}

static void read_symbol(struct bytes body, uint64_t time)
{
	struct symbol *symbol = &recording.symbols[recording.symbol_count];
	uint32_t flags;

	expect(recording.symbol_count++ < MOST_SYMBOLS, "fewer symbols");
	symbol->time = time;
	symbol->address = number(&body, 8);
	symbol->size = number(&body, 4);
	flags = number(&body, 4);
	symbol->name = string(&body);
	symbol->module = string(&body);
	if (flags & 8)
		detail("left out %s\n", symbol->name);
}

static void read_messages(struct bytes messages)
{
	while (messages.left) {
		struct bytes message = take(&messages, number(&messages, 4) - 4);
		uint32_t type = number(&message, 2);
		uint64_t time;

		if (!type)
			continue;
		take(&message, 2);
		time = number(&message, 8);
		if (type == 2)
			read_symbol(message, time);
		else
			details_add_message(type, time, message);
	}
}

static void read_records(struct bytes table, uint64_t records)
{
	size_t rows = number(&table, 4), nr_wide = number(&table, 4);
	size_t body_bytes = number(&table, 4);
	struct bytes keys, wide, bodies, planes;
	struct row row = { 0 };

	take(&table, 4);
	keys = take(&table, 8 * rows);
	wide = take(&table, 4 * nr_wide);
	bodies = take(&table, body_bytes);
	planes = take(&table, 2 * rows * recording.readings);
	for (size_t i = 0; i < rows; i++) {
		row.what = number(&keys, 4);
		row.info += number(&keys, 4);
		for (size_t r = 0; r < recording.readings; r++) {
			const uint8_t *low = planes.at + 2 * r * rows, *high = low + rows;
			uint32_t delta = low[i] + 256 * high[i];

			row.readings[r] += delta == 65535 ? number(&wide, 4) : delta;
		}
		if (row_kind(&row) == HEAD) {
			row.time_high = number(&bodies, 4);
			row.pid = number(&bodies, 4);
			take(&bodies, 4);
			row.lost = number(&bodies, 4);
			take(&bodies, 4);
			row.arg = number(&bodies, 4);
			row.data = take(&bodies, row.what >> 16);
		} else if (row_kind(&row) == EXIT) {
			row.data = take(&bodies, recording.has_return_values ? 8 : 0);
		}
		records -= row_kind(&row) != STAMP;
		calls_add_row(&row);
		details_add_row(&row);
	}
	expect(!records && !table.left && !wide.left && !bodies.left, "the stated lengths");
}

/* Takes a header of @count bytes, and the checksum that follows them. */
static struct bytes checked(struct bytes *file, size_t count)
{
	struct bytes header = take(file, count);

	expect(number(file, 8) == XXH3_64bits(header.at, count), "the header's checksum");
	return header;
}

/* Returns the chunk's type. Its payload is kept, since names point into it. */
static uint32_t read_chunk(struct bytes *file, uint32_t sequence)
{
	static uint8_t payloads[4 * MOST_BYTES];
	static size_t used;
	struct bytes header = checked(file, 40), stored, payload = { .at = payloads + used };
	uint32_t type = number(&header, 4), records;

	expect(number(&header, 4) == sequence, "the next sequence number");
	stored = take(file, number(&header, 4));
	payload.left =
		ZSTD_decompress(payloads + used, sizeof(payloads) - used, stored.at, stored.left);
	expect(payload.left == number(&header, 4), "the payload's length");
	used += payload.left;
	take(&header, 4);
	records = number(&header, 4);
	take(&header, 4 + 4);
	expect(number(&header, 8) == XXH3_64bits(stored.at, stored.left), "the data's checksum");

	expect((type == 1) == !sequence, "the info first");
	if (type == 1)
		read_info(payload);
	else if (type == 3)
		read_records(payload, records);
	else if (type == 5 || type == 6 || type == 10)
		read_messages(payload);
	return type;
}

int main(int argc, char **argv)
{
	static uint8_t contents[MOST_BYTES];
	struct bytes file = { contents, fread(contents, 1, sizeof(contents), stdin) };
	struct bytes header = checked(&file, 16);

	expect(!memcmp(take(&header, 8).at, "\x89LPROF\r\n", 8), "the magic");
	expect(number(&header, 4) - 1 < 2, "version 1 or 2");
	recording.shows_details = argc == 2 && !strcmp(argv[1], "--details");
	for (uint32_t sequence = 0; read_chunk(&file, sequence) != 2;)
		sequence++;
	if (!recording.shows_details)
		calls_print();
	return 0;
}
