// SPDX-License-Identifier: GPL-2.0-only
/*
 * Fuzzes the trace reader and the replay. Inputs are real traces, so lprof-post can be run on a
 * finding. The mutator changes one chunk inside its compression and checksums, and seals it again.
 */
#include <sanitizer/lsan_interface.h>
#include <string.h>
#include <unistd.h>

#include "base/io.h"
#include "tests/fuzz/support/fuzz.h"
#include "trace/columns.h"
#include "trace/container.h"

#define PAYLOAD_BYTES LPROF_BLOCK_BYTES
/* Changes that are left unsealed, one in so many. */
#define RAW_CHANCE 32

struct layout {
	uint32_t nr_counters;
	bool retvals;
};

struct piece {
	struct lprof_chunk header;
	_Alignas(8) uint8_t payload[PAYLOAD_BYTES];
};

/* libtraceevent 1.7 leaks a few bytes of each event format that it cannot parse. */
/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the name is ASan's */
const char *__lsan_default_suppressions(void)
{
	return "leak:libtraceevent.so\n";
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct error err = { 0 };
	struct trace *trace = trace_open_fd(fuzz_file(data, size), "input", &err);

	if (trace)
		fuzz_replay(trace);
	else
		fuzz_check_error(&err);
	return 0;
}

static bool piece_read(struct cursor *file, struct piece *piece)
{
	const void *stored;
	size_t bytes;

	cursor_copy(file, &piece->header, sizeof(piece->header));
	stored = cursor_take(file, piece->header.stored_bytes);
	if (!stored)
		return false;
	bytes = ZSTD_decompress(piece->payload, PAYLOAD_BYTES, stored, piece->header.stored_bytes);
	piece->header.payload_bytes = bytes;
	return !ZSTD_isError(bytes);
}

static void piece_write(const struct piece *piece, struct container *container)
{
	struct error err;

	fuzz_require(!packer_add(&container->packer, piece->payload, piece->header.payload_bytes,
				 &err) &&
		     !container_write(container, &container->packer, piece->header, &err));
}

/* Changing records instead of their columns keeps the lengths right, and so reaches the replay. */
static bool piece_mutate_records(const struct piece *piece, struct layout layout,
				 struct container *container)
{
	static uint32_t records[PAYLOAD_BYTES / sizeof(uint32_t)];
	struct lprof_chunk header = piece->header;
	struct columns_tally tally;
	struct columns columns;
	struct error err;
	size_t bytes;

	if (header.type != LPROF_CHUNK_RECORDS || header.record_bytes > sizeof(records) ||
	    columns_decode(cursor_over(piece->payload, header.payload_bytes), &header,
			   layout.nr_counters, layout.retvals, records, &err))
		return false;
	bytes = LLVMFuzzerMutate((uint8_t *)records, header.record_bytes, sizeof(records));
	fuzz_require(
		!columns_init(&columns, layout.nr_counters, layout.retvals, sizeof(records), &err));
	/* A broken note ends the records early. */
	(void)columns_add(&columns, records, bytes, &tally, &err);
	fuzz_require(!columns_store(&columns, &container->packer, &header, &err) &&
		     !container_write(container, &container->packer, header, &err));
	columns_free(&columns);
	return true;
}

static void piece_mutate(struct piece *piece, struct layout layout, struct container *container,
			 unsigned int *seed)
{
	struct lprof_chunk *header = &piece->header;
	uint32_t bytes = header->payload_bytes;

	switch (rand_r(seed) % 16) {
	case 0:
		return;
	case 1:
		piece_write(piece, container);
		break;
	case 2:
		LLVMFuzzerMutate((uint8_t *)header, sizeof(*header), sizeof(*header));
		break;
	case 3 ... 5:
		bytes = LLVMFuzzerMutate(piece->payload, bytes, PAYLOAD_BYTES);
		break;
	case 6 ... 7:
		LLVMFuzzerMutate(piece->payload, bytes, MAX(bytes, 1));
		break;
	default:
		if (piece_mutate_records(piece, layout, container))
			return;
		LLVMFuzzerMutate(piece->payload, bytes, MAX(bytes, 1));
	}
	header->payload_bytes = bytes;
	piece_write(piece, container);
}

/* Copies the chunks to @container, and changes the one at @chosen. Returns how many there are. */
static size_t copy_chunks(struct cursor file, struct container *container, size_t chosen,
			  unsigned int *seed)
{
	static struct piece piece;
	struct layout layout = { 0 };
	size_t count;

	cursor_take(&file, sizeof(struct lprof_file_header));
	for (count = 0; piece_read(&file, &piece); count++) {
		const struct lprof_file_info *info = (const void *)piece.payload;

		if (!count)
			layout = (struct layout){ MIN(info->nr_counters, LPROF_MAX_COUNTERS),
						  info->flags & TRACE_RETVALS };
		if (container && count == chosen)
			piece_mutate(&piece, layout, container, seed);
		else if (container)
			piece_write(&piece, container);
	}
	return count;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned int seed)
{
	size_t count = copy_chunks(cursor_over(data, size), NULL, 0, &seed);
	struct error err;
	struct container container;
	int fd;

	if (count && rand_r(&seed) % RAW_CHANCE == 0)
		return LLVMFuzzerMutate(data, size, room);
	fd = fuzz_file(NULL, 0);
	if (count) {
		fuzz_require(!container_init(&container, fd, LPROF_FILE_VERSION, &err));
		copy_chunks(cursor_over(data, size), &container, rand_r(&seed) % count, &seed);
		container_free(&container);
	} else {
		fuzz_seed_trace(fd, seed % 3, seed / 3 % 2, seed / 6 % 2);
	}
	size = io_read_at(fd, data, room, 0);
	close(fd);
	return size;
}
