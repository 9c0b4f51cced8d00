// SPDX-License-Identifier: GPL-2.0-only
/* Finds an address among the segments of an ELF file, and keeps what it has read around it. */
#include "btf/kcore.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "base/io.h"

#define READ_AHEAD_BYTES 8192U

static bool read_exactly(int fd, void *data, size_t bytes, uint64_t offset)
{
	return io_read_at(fd, data, bytes, offset) == (ssize_t)bytes;
}

int kcore_open(struct kcore *kcore, const char *path, struct error *err)
{
	Elf64_Ehdr header;

	*kcore = (struct kcore){ .fd = open(path, O_RDONLY | O_CLOEXEC) };
	if (kcore->fd < 0)
		return error_errno(err, errno, "cannot open %s", path);
	/* A container may have /dev/null in its place. */
	if (!read_exactly(kcore->fd, &header, sizeof(header), 0) ||
	    memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 ||
	    header.e_ident[EI_CLASS] != ELFCLASS64 || header.e_phentsize != sizeof(Elf64_Phdr))
		return error_set(err, "%s is no 64-bit ELF file", path);
	if (!vec_extend(&kcore->segments, header.e_phnum))
		return error_no_memory(err);
	if (!read_exactly(kcore->fd, kcore->segments.data, header.e_phnum * sizeof(Elf64_Phdr),
			  header.e_phoff))
		return error_set(err, "%s is cut short", path);
	kcore->machine = header.e_machine;
	return 0;
}

void kcore_close(struct kcore *kcore)
{
	if (kcore->fd >= 0)
		close(kcore->fd);
	vec_free(&kcore->segments);
	vec_free(&kcore->window);
}

static bool range_holds(uint64_t first, uint64_t length, uint64_t address, size_t bytes)
{
	return address >= first && address - first <= length && bytes <= length - (address - first);
}

const uint8_t *kcore_read(struct kcore *kcore, uint64_t address, size_t bytes)
{
	if (range_holds(kcore->window_address, kcore->window.len, address, bytes))
		return kcore->window.data + (address - kcore->window_address);
	kcore->window.len = 0;
	vec_for_each(segment, &kcore->segments) {
		uint64_t into = address - segment->p_vaddr;
		size_t wanted = MIN(bytes + READ_AHEAD_BYTES, segment->p_filesz - into);
		ssize_t got;

		if (segment->p_type != PT_LOAD ||
		    !range_holds(segment->p_vaddr, segment->p_filesz, address, bytes))
			continue;
		if (!vec_reserve(&kcore->window, wanted))
			return NULL;
		got = io_read_at(kcore->fd, kcore->window.data, wanted, segment->p_offset + into);
		if (got < (ssize_t)bytes)
			return NULL;
		kcore->window_address = address;
		kcore->window.len = got;
		return kcore->window.data;
	}
	return NULL;
}
