/* SPDX-License-Identifier: GPL-2.0-only */
/* Compresses, checksums and writes chunks. */
#ifndef LPROF_TRACE_SINK_H
#define LPROF_TRACE_SINK_H

#include <stdint.h>
#include <zstd.h>

#include <lprof/file.h>

#include "base/error.h"
#include "base/vec.h"

struct sink {
	int fd;
	ZSTD_CCtx *zstd;
	uint64_t file_bytes;
	uint32_t sequence;
	size_t payload_bytes; /* of the chunk that is being made */
	byte_vec chunk;
};

/* Writes the file's header. */
int sink_init(struct sink *sink, int fd, struct error *err);
void sink_free(struct sink *sink);

/* Adds to the payload. Each part is a frame, so that it gets entropy tables of its own. */
int sink_add(struct sink *sink, const void *part, size_t bytes, struct error *err);
/* Writes the chunk, after filling in the lengths, the sequence and the checksums of @header. */
int sink_write(struct sink *sink, struct lprof_chunk header, struct error *err);

#endif
