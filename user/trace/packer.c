// SPDX-License-Identifier: GPL-2.0-only
/* Compresses payloads with zstd, in steps that are short enough for a paced thread. */
#include "trace/packer.h"

#include <lprof/file.h>

#include "base/pace.h"

#define PACKER_LEVEL 1
#define PACKER_BUDGETED_LEVEL (-3)
#define PACKER_RUSHED_LEVEL (-10)
/* Shorter matches in the readings are chance: they save nothing, and slow both sides down. */
#define PACKER_MIN_MATCH 7
#define PACKER_STEP_BYTES (64U << 10)

static bool spares_time;
static __thread bool rushed;

int packer_init(struct packer *packer, struct error *err)
{
	*packer = (struct packer){ .zstd = ZSTD_createCCtx(), .level = PACKER_LEVEL };
	if (!packer->zstd || !vec_extend(&packer->chunk, sizeof(struct lprof_chunk)))
		return error_no_memory(err);
	ZSTD_CCtx_setParameter(packer->zstd, ZSTD_c_minMatch, PACKER_MIN_MATCH);
	return 0;
}

void packer_free(struct packer *packer)
{
	ZSTD_freeCCtx(packer->zstd);
	vec_free(&packer->chunk);
}

void packer_spare_time(bool sparing)
{
	__atomic_store_n(&spares_time, sparing, __ATOMIC_RELAXED);
}

void packer_rush(bool rushing)
{
	rushed = rushing;
}

int packer_choose_level(bool budgeted, bool file_is_slow)
{
	if (__atomic_load_n(&spares_time, __ATOMIC_RELAXED))
		return ZSTD_minCLevel();
	if (rushed && !file_is_slow)
		return PACKER_RUSHED_LEVEL;
	return budgeted ? PACKER_BUDGETED_LEVEL : PACKER_LEVEL;
}

static int packer_step(struct packer *packer, const void *data, size_t bytes,
		       ZSTD_EndDirective directive, struct error *err)
{
	ZSTD_inBuffer in = { .src = data, .size = bytes };
	byte_vec *chunk = &packer->chunk;
	size_t left;

	pace_check();
	do {
		ZSTD_outBuffer out;

		if (!vec_reserve(chunk, chunk->len + ZSTD_compressBound(PACKER_STEP_BYTES)))
			return error_no_memory(err);
		out = (ZSTD_outBuffer){ .dst = chunk->data, .size = chunk->cap, .pos = chunk->len };
		left = ZSTD_compressStream2(packer->zstd, &out, &in, directive);
		if (ZSTD_isError(left))
			return error_set(err, "cannot compress the trace: %s",
					 ZSTD_getErrorName(left));
		chunk->len = out.pos;
	} while (left);
	return 0;
}

int packer_add(struct packer *packer, const void *part, size_t bytes, struct error *err)
{
	const char *next = part;

	if (!bytes)
		return 0;
	packer->payload_bytes += bytes;
	ZSTD_CCtx_setParameter(packer->zstd, ZSTD_c_compressionLevel, packer->level);
	ZSTD_CCtx_setPledgedSrcSize(packer->zstd, bytes);
	for (; bytes > PACKER_STEP_BYTES; bytes -= PACKER_STEP_BYTES, next += PACKER_STEP_BYTES) {
		if (packer_step(packer, next, PACKER_STEP_BYTES, ZSTD_e_flush, err))
			return -1;
	}
	return packer_step(packer, next, bytes, ZSTD_e_end, err);
}

void packer_reset(struct packer *packer)
{
	packer->chunk.len = sizeof(struct lprof_chunk);
	packer->payload_bytes = 0;
}
