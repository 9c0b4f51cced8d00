/* SPDX-License-Identifier: GPL-2.0-only */
/* Reads the running kernel's code from /proc/kcore, or from any other 64-bit ELF file. */
#ifndef LPROF_BTF_KCORE_H
#define LPROF_BTF_KCORE_H

#include <elf.h>

#include "base/error.h"
#include "base/vec.h"

struct kcore {
	int fd;
	uint16_t machine; /* EM_* */
	VEC(Elf64_Phdr) segments;
	uint64_t window_address;
	byte_vec window;
};

/* Close it after a failure too. */
int kcore_open(struct kcore *kcore, const char *path, struct error *err);
void kcore_close(struct kcore *kcore);

/* The bytes at @address, which last until the next call, or NULL. It is quickest in rising order. */
const uint8_t *kcore_read(struct kcore *kcore, uint64_t address, size_t bytes);

#endif
