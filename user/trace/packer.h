/* SPDX-License-Identifier: GPL-2.0-only */
/* Compresses the payload of one chunk after another. */
#ifndef LPROF_TRACE_PACKER_H
#define LPROF_TRACE_PACKER_H

#include <zstd.h>

#include "base/error.h"
#include "base/vec.h"

struct packer {
	ZSTD_CCtx *zstd;
	int level;
	size_t payload_bytes;
	byte_vec chunk; /* room for a struct lprof_chunk, then the stored bytes */
};

/* Free it after a failure too. */
int packer_init(struct packer *packer, struct error *err);
void packer_free(struct packer *packer);

/* While this is set, all packers of the process store their payloads almost as they are. */
void packer_spare_time(bool sparing);
/* Says whether the records that the calling thread writes are about to overflow their ring. */
void packer_rush(bool rushing);
/*
 * The level for a chunk of the calling thread, by those two and by whether its time is @budgeted.
 * To compress less does not help a thread in a rush if the file is slow.
 */
int packer_choose_level(bool budgeted, bool file_is_slow);

/* Adds to the payload. Each part is a frame, so that it gets entropy tables of its own. */
int packer_add(struct packer *packer, const void *part, size_t bytes, struct error *err);
/* Begins the next chunk. */
void packer_reset(struct packer *packer);

#endif
