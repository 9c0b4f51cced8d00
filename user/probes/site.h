/* SPDX-License-Identifier: GPL-2.0-only */
/* The places in a program or library at which uprobes can be put. */
#ifndef LPROF_PROBES_SITE_H
#define LPROF_PROBES_SITE_H

#include <gelf.h>

#include "base/vec.h"
#include "probes/operand.h"
#include "probes/spec.h"

/* One place in the code. A static probe may have many, and so may a function's name. */
struct probe_site {
	const char *provider; /* what the trace calls its event's system */
	const char *name;
	uint64_t offset; /* in the file */
	uint64_t semaphore; /* the same, or 0 */
	/* By number, as in struct spec. One that is not there has no "fetch". */
	struct operand operands[1 + SPEC_MOST_ARGUMENTS];
	const char *unreadable; /* an operand that is left out, or NULL */
};

struct probe_file {
	int fd;
	Elf *elf;
	uint16_t machine; /* EM_X86_64 or EM_AARCH64 */
	VEC(struct probe_site) sites;
	struct arena arena;
};

/* It has no sites yet. */
int probe_file_open(struct probe_file *file, const char *path, struct error *err);
void probe_file_close(struct probe_file *file);

/* False if the file holds nothing for @address. */
bool probe_file_offset(const struct probe_file *file, uint64_t address, uint64_t *offset);

#endif
