/* SPDX-License-Identifier: GPL-2.0-only WITH Linux-syscall-note */
/*
 * The layout of trace.bin: a header, then chunks. Everything is little-endian, and every
 * checksum is the 64-bit XXH3 with no seed. docs/format.md has the details.
 */
#ifndef LPROF_FILE_H
#define LPROF_FILE_H

#include <linux/types.h>

#define LPROF_FILE_MAGIC "\x89LPROF\r\n"
#define LPROF_FILE_VERSION 2
/* Only a trace with a budget or return values has the later, which the first readers refuse. */
#define LPROF_FILE_VERSION_UNBUDGETED 1

/* Readers refuse a file that goes beyond these, or beyond LPROF_MAX_CPUS. */
#define LPROF_FILE_MAX_CHUNK_BYTES (4U << 20) /* stored, or unpacked */
#define LPROF_FILE_MAX_TASKS (1U << 23) /* messages */
#define LPROF_FILE_MAX_SYMBOLS (1U << 21)
#define LPROF_FILE_MAX_MARKS (1U << 20) /* and as many module messages */
#define LPROF_FILE_MAX_USER_FRAMES (1U << 19)
#define LPROF_FILE_MAX_TEXT_BYTES (256U << 20) /* all names and texts together */
#define LPROF_FILE_MAX_WINDOW_BYTES (256U << 20) /* each CPU's largest chunk, summed */

/* This keeps its layout in every version. */
struct lprof_file_header {
	char magic[8];
	__u32 version;
	__u32 reserved;
	__u64 checksum; /* of the members above */
};

/* Skip types that you do not know. */
enum lprof_chunk_type {
	LPROF_CHUNK_INFO = 1, /* the first chunk: struct lprof_file_info */
	LPROF_CHUNK_END, /* the last chunk: struct lprof_file_end */
	LPROF_CHUNK_RECORDS, /* struct lprof_file_records */
	LPROF_CHUNK_FORMAT, /* a __u32 event id, then "system\0format\0" */
	/* These hold messages of side.h, as they are. */
	LPROF_CHUNK_TASKS,
	LPROF_CHUNK_SYMBOLS,
	LPROF_CHUNK_MODULES,
	LPROF_CHUNK_MARKS,
	LPROF_CHUNK_BATCHES, /* but each 32-bit word is less the word one slot before it */
	LPROF_CHUNK_OTHER, /* those of types that the writer did not know */
};

/* Followed by "stored_bytes" of zstd frames, which unpack to the payload. */
struct lprof_chunk {
	__u32 type;
	__u32 sequence; /* counts the file's chunks from 0 */
	__u32 stored_bytes;
	__u32 payload_bytes;
	__u32 index; /* these three are 0 except in LPROF_CHUNK_RECORDS: which of the CPUs, */
	__u32 records; /* how many records, */
	__u32 record_bytes; /* and their length once decoded */
	__u32 reserved;
	__u64 stored_checksum;
	__u64 checksum; /* of the members above */
};

/* Followed by __u32 cpus[nr_cpus], then "key\0value\0" pairs up to the payload's end. */
struct lprof_file_info {
	__u64 date;
	__u64 clock_hz;
	__u64 text_base;
	__u64 buffer_bytes;
	__u32 flags;
	__u32 mode;
	__u32 sample_hz;
	__s32 cycles_column;
	__u32 nr_counters;
	__u32 nr_cpus;
};

/* Followed by a struct lprof_file_cpu for each CPU, then a NUL-terminated reason. */
struct lprof_file_end {
	__u64 started;
	__u64 stopped;
	__u64 side_lost;
	__u32 stop;
	__u32 reserved;
};

struct lprof_file_cpu {
	__u64 records;
	__u64 lost;
	__u64 skipped;
	__u64 overwritten;
};

/*
 * Records are stored by column, so that the call sequence, which repeats, is apart from the
 * readings, which do not. Every entry, exit, note head and note tail is a row. A delta is from
 * the row before, modulo 2^32; before the first row, all is zero.
 *
 *	struct lprof_file_records
 *	__u32 keys[rows][2]	"what", and the delta of "info"
 *	__u32 wide[nr_wide]	the deltas that are marked below, row by row
 *	__u8 bodies[body_bytes]	each struct lprof_note and its data, without padding, and
 *				each return value
 *	__u8 low[rows]		for time, then for each counter: the two bytes of its
 *	__u8 high[rows]		delta, or LPROF_FILE_WIDE if that is in "wide"
 */
struct lprof_file_records {
	__u32 rows;
	__u32 nr_wide;
	__u32 body_bytes;
	__u32 reserved;
};

#define LPROF_FILE_WIDE 0xffffU

#endif
