/* SPDX-License-Identifier: GPL-2.0-only */
/* Writes the outer layer of a trace: the file's header, and chunks with their checksums. */
#ifndef LPROF_TRACE_CONTAINER_H
#define LPROF_TRACE_CONTAINER_H

#include <stdint.h>

#include <lprof/file.h>

#include "trace/packer.h"

struct container {
	int fd;
	int failure; /* an errno value; nothing may follow a chunk that was cut short */
	uint64_t file_bytes;
	uint32_t sequence;
	struct packer packer; /* for callers that have none of their own */

	uint64_t window_began_ns;
	uint64_t writing_ns; /* since then */
	bool slow;
};

/* Writes the file's header. Free it after a failure too. */
int container_init(struct container *container, int fd, uint32_t version, struct error *err);
void container_free(struct container *container);

/* Empties @packer into a chunk. Fills in the lengths, the sequence and the checksums of @header. */
int container_write(struct container *container, struct packer *packer, struct lprof_chunk header,
		    struct error *err);

/* Whether writes have lately taken most of the time. Any thread may ask at any moment. */
bool container_is_slow(const struct container *container);

#endif
