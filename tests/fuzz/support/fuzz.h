/* SPDX-License-Identifier: GPL-2.0-only */
/* What libFuzzer calls and offers, and what the targets share. */
#ifndef LPROF_SUPPORT_FUZZ_H
#define LPROF_SUPPORT_FUZZ_H

#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include "base/vec.h"
#include "trace/reader.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned int seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);

/* A failed check is a finding. */
#define fuzz_require(condition) ((condition) ? (void)0 : abort())

/* A descriptor for a file of these bytes. */
int fuzz_file(const void *data, size_t bytes);
/* A message must be one line of safe text. */
void fuzz_check_error(const struct error *err);

/* A command line: the lines of the input, after a program's name. */
struct fuzz_words {
	struct arena arena;
	int argc;
	char **argv;
};

struct fuzz_words fuzz_words(const uint8_t *data, size_t size);

/* Replays the trace, raw and calibrated, and closes it. */
void fuzz_replay(struct trace *trace);
/* Writes a small trace that has some of everything. */
void fuzz_seed_trace(int fd, uint32_t nr_counters, bool retvals, bool budgeted);

#endif
