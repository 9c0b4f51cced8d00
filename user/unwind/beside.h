/* SPDX-License-Identifier: GPL-2.0-only */
/* Opens the files that go with a process's code, in its mount namespace or else in ours. */
#ifndef LPROF_UNWIND_BESIDE_H
#define LPROF_UNWIND_BESIDE_H

#include <gelf.h>
#include <stdint.h>

#include "trace/build_id.h"

/*
 * A descriptor for the regular file that has @path for process @pid, or for this process if @pid is
 * 0. Otherwise -1. Whoever can write there may have left a link, a FIFO or a device.
 */
int beside_open(uint32_t pid, const char *path);

struct build_id beside_build_id(Elf *elf);

/* The separate debug file of @elf, which is at @path. It has the same build ID. -1 without one. */
int beside_open_debug_file(uint32_t pid, const char *path, Elf *elf);

#endif
