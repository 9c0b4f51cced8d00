/* SPDX-License-Identifier: GPL-2.0-only */
/* Whole reads and writes on file descriptors, and temporary files. */
#ifndef LPROF_BASE_IO_H
#define LPROF_BASE_IO_H

#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

#include "base/error.h"
#include "base/vec.h"

/* 0, or -1 with errno set. */
int io_write(int fd, const void *data, size_t bytes);
/* The bytes read, which are fewer only at the end of the file, or -1 with errno set. */
ssize_t io_read_at(int fd, void *data, size_t bytes, uint64_t offset);
/* A whole file, also in /proc or /sys, with a NUL after it. The caller frees it. */
char *io_read_file(const char *path, struct error *err);

/* A descriptor for a private file without a name, in $TMPDIR or /tmp. */
int io_temporary(struct error *err);
/* Opens @path ("-": standard input). A pipe is first copied to a temporary file. */
int io_open_seekable(const char *path, struct error *err);

#endif
