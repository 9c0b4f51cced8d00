/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * An output file that appears whole or not at all. Standard output, devices, FIFOs and the like
 * are written directly. A symbolic link is followed, and a replaced file keeps its mode.
 */
#ifndef LPROF_BASE_OUTPUT_H
#define LPROF_BASE_OUTPUT_H

#include <stdio.h>

#include "base/error.h"

struct output {
	FILE *stream; /* write here; errors are picked up by output_commit() */
	const char *name; /* for messages */
	char *target; /* NULL when written directly */
	char *temporary;
};

/* A @path of NULL or "-" is standard output. @path must outlive the output. */
int output_open(struct output *output, const char *path, struct error *err);
/* Ends the output, also when it fails. err->code is EPIPE if a pipe's reader has gone. */
int output_commit(struct output *output, struct error *err);
/* Ends it and leaves no file. Does nothing to an output that is zeroed or has ended. */
void output_discard(struct output *output);

#endif
