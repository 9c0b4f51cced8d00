// SPDX-License-Identifier: GPL-2.0-only
/* Reads one chunk: checks its sums and limits, and unpacks it. */
#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <xxhash.h>
#include <zstd_errors.h>

#include "base/io.h"
#include "trace/columns.h"
#include "trace/internal.h"

bool unpacker_init(struct unpacker *unpacker)
{
	*unpacker = (struct unpacker){ .zstd = ZSTD_createDCtx() };
	return unpacker->zstd;
}

void unpacker_release(struct unpacker *unpacker)
{
	ZSTD_freeDCtx(unpacker->zstd);
	vec_free(&unpacker->stored);
	vec_free(&unpacker->payload);
}

int chunk_blame(const struct trace *trace, uint64_t offset, struct error *err)
{
	return error_prefix(err, "%s: cannot use the chunk at byte %" PRIu64, trace->name, offset);
}

static int chunk_damaged(uint64_t offset, const char *part, struct error *err)
{
	return error_set(
		err,
		"its %s is damaged; copy the file again, or keep what comes before with 'head -c %" PRIu64
		"'",
		part, offset);
}

/* After a crash, a file system may leave zeroes in place of the last writes. */
static bool chunk_is_zeroed(const struct lprof_chunk *chunk)
{
	static const struct lprof_chunk zeroed;

	return !memcmp(chunk, &zeroed, sizeof(zeroed));
}

enum chunk_state chunk_read_header(const struct trace *trace, uint64_t offset,
				   struct lprof_chunk *chunk, struct error *err)
{
	ssize_t got = io_read_at(trace->file->fd, chunk, sizeof(*chunk), offset);
	uint32_t longest;

	if (got < 0)
		return error_errno(err, errno, "cannot read it");
	if ((size_t)got < sizeof(*chunk) || chunk_is_zeroed(chunk))
		return CHUNK_CUT;
	/* The header has its own sum, so that a damaged length is not taken for a cut. */
	if (XXH3_64bits(chunk, offsetof(struct lprof_chunk, checksum)) != chunk->checksum)
		return chunk_damaged(offset, "header", err);
	longest = MAX(MAX(chunk->stored_bytes, chunk->payload_bytes), chunk->record_bytes);
	if (longest > LPROF_FILE_MAX_CHUNK_BYTES)
		return error_set(err, "it has %u bytes, and the limit is %u", longest,
				 LPROF_FILE_MAX_CHUNK_BYTES);
	if (offset + sizeof(*chunk) + chunk->stored_bytes > trace->file_bytes)
		return CHUNK_CUT;
	return CHUNK_WHOLE;
}

int chunk_read_stored(const struct trace *trace, struct unpacker *unpacker, uint64_t offset,
		      const struct lprof_chunk *chunk, struct error *err)
{
	byte_vec *stored = &unpacker->stored;
	ssize_t got;

	if (!vec_reserve(stored, chunk->stored_bytes))
		return error_no_memory(err);
	got = io_read_at(trace->file->fd, stored->data, chunk->stored_bytes,
			 offset + sizeof(*chunk));
	if (got < 0)
		return error_errno(err, errno, "cannot read it");
	if (got != chunk->stored_bytes ||
	    XXH3_64bits(stored->data, chunk->stored_bytes) != chunk->stored_checksum)
		return chunk_damaged(offset, "data", err);
	return 0;
}

int chunk_read(const struct trace *trace, struct unpacker *unpacker, uint64_t offset,
	       struct lprof_chunk *chunk, struct cursor *payload, struct error *err)
{
	enum chunk_state state = chunk_read_header(trace, offset, chunk, err);
	size_t unpacked;

	if (state == CHUNK_CUT)
		return error_set(err, "the file was shortened while it was being read");
	if (state == CHUNK_FAILED || chunk_read_stored(trace, unpacker, offset, chunk, err))
		return -1;
	if (!vec_reserve(&unpacker->payload, chunk->payload_bytes))
		return error_no_memory(err);
	unpacked = ZSTD_decompressDCtx(unpacker->zstd, unpacker->payload.data, chunk->payload_bytes,
				       unpacker->stored.data, chunk->stored_bytes);
	if (ZSTD_getErrorCode(unpacked) == ZSTD_error_dstSize_tooSmall)
		return error_set(err, "it unpacks to more than its %u bytes", chunk->payload_bytes);
	if (unpacked != chunk->payload_bytes)
		return error_set(err, "it does not unpack: %s",
				 ZSTD_isError(unpacked) ? ZSTD_getErrorName(unpacked) :
							  "too short");
	*payload = cursor_over(unpacker->payload.data, unpacked);
	return 0;
}

int chunk_read_records(const struct trace *trace, struct unpacker *unpacker, uint64_t offset,
		       void *room, size_t room_bytes, struct trace_run *run, struct error *err)
{
	struct lprof_chunk chunk;
	struct cursor payload;
	int failed = chunk_read(trace, unpacker, offset, &chunk, &payload, err);

	if (!failed && (!chunk.records || chunk.record_bytes > room_bytes))
		failed = error_set(err, "the file changed while it was being read");
	if (failed || columns_decode(payload, &chunk, trace->info.nr_counters,
				     trace->info.flags & TRACE_RETVALS, room, err))
		return chunk_blame(trace, offset, err);
	*run = (struct trace_run){ room, record_slot(room, chunk.record_bytes), chunk.records };
	return 0;
}
