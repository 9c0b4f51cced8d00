// SPDX-License-Identifier: GPL-2.0-only
/* Writes the container: the file's header and the chunks' frames. */
#include "trace/sink.h"

#include <errno.h>
#include <string.h>
#include <xxhash.h>

#include "base/io.h"

#define SINK_ZSTD_LEVEL 1
/* Shorter matches in the readings are chance: they save nothing, and slow both sides down. */
#define SINK_ZSTD_MIN_MATCH 7

static int sink_put(struct sink *sink, const void *data, size_t bytes, struct error *err)
{
	if (io_write(sink->fd, data, bytes))
		return error_errno(err, errno, "cannot write the trace");
	sink->file_bytes += bytes;
	return 0;
}

int sink_init(struct sink *sink, int fd, struct error *err)
{
	struct lprof_file_header header = { .version = LPROF_FILE_VERSION };

	*sink = (struct sink){ .fd = fd, .zstd = ZSTD_createCCtx() };
	if (!sink->zstd || !vec_extend(&sink->chunk, sizeof(struct lprof_chunk)))
		return error_no_memory(err);
	ZSTD_CCtx_setParameter(sink->zstd, ZSTD_c_compressionLevel, SINK_ZSTD_LEVEL);
	ZSTD_CCtx_setParameter(sink->zstd, ZSTD_c_minMatch, SINK_ZSTD_MIN_MATCH);
	memcpy(header.magic, LPROF_FILE_MAGIC, sizeof(header.magic));
	header.checksum = XXH3_64bits(&header, offsetof(struct lprof_file_header, checksum));
	return sink_put(sink, &header, sizeof(header), err);
}

void sink_free(struct sink *sink)
{
	ZSTD_freeCCtx(sink->zstd);
	vec_free(&sink->chunk);
}

int sink_add(struct sink *sink, const void *part, size_t bytes, struct error *err)
{
	size_t room = ZSTD_compressBound(bytes), stored;

	if (!bytes)
		return 0;
	if (!vec_reserve(&sink->chunk, sink->chunk.len + room))
		return error_no_memory(err);
	stored = ZSTD_compress2(sink->zstd, sink->chunk.data + sink->chunk.len, room, part, bytes);
	if (ZSTD_isError(stored))
		return error_set(err, "cannot compress the trace: %s", ZSTD_getErrorName(stored));
	sink->chunk.len += stored;
	sink->payload_bytes += bytes;
	return 0;
}

int sink_write(struct sink *sink, struct lprof_chunk header, struct error *err)
{
	size_t stored = sink->chunk.len - sizeof(header), payload = sink->payload_bytes;

	sink->chunk.len = sizeof(header);
	sink->payload_bytes = 0;
	if (MAX(stored, payload) > LPROF_FILE_MAX_CHUNK_BYTES)
		return error_set(err, "cannot write a chunk of %zu bytes: the limit is %u", payload,
				 LPROF_FILE_MAX_CHUNK_BYTES);
	header.sequence = sink->sequence++;
	header.stored_bytes = stored;
	header.payload_bytes = payload;
	header.stored_checksum = XXH3_64bits(sink->chunk.data + sizeof(header), stored);
	header.checksum = XXH3_64bits(&header, offsetof(struct lprof_chunk, checksum));
	memcpy(sink->chunk.data, &header, sizeof(header));
	return sink_put(sink, sink->chunk.data, sizeof(header) + stored, err);
}
