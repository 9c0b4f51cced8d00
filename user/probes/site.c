// SPDX-License-Identifier: GPL-2.0-only
/* Opens a program or library, and checks that uprobes can be put in it. */
#include "probes/site.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

static int check_header(struct probe_file *file, const char *path, struct error *err)
{
	GElf_Ehdr header;

	if (!file->elf || !gelf_getehdr(file->elf, &header))
		return error_set(err, "%s: not an ELF program or library", path);
	file->machine = header.e_machine;
	if (header.e_ident[EI_CLASS] != ELFCLASS64 ||
	    (file->machine != EM_X86_64 && file->machine != EM_AARCH64))
		return error_set(err, "%s: not built for x86-64 or arm64", path);
	return 0;
}

int probe_file_open(struct probe_file *file, const char *path, struct error *err)
{
	*file = (struct probe_file){ .fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK) };
	if (file->fd < 0)
		return error_errno(err, errno, "cannot open %s", path);
	elf_version(EV_CURRENT);
	file->elf = elf_begin(file->fd, ELF_C_READ, NULL);
	if (!check_header(file, path, err))
		return 0;
	probe_file_close(file);
	return -1;
}

void probe_file_close(struct probe_file *file)
{
	elf_end(file->elf);
	close(file->fd);
	vec_free(&file->sites);
	arena_free(&file->arena);
}

bool probe_file_offset(const struct probe_file *file, uint64_t address, uint64_t *offset)
{
	GElf_Phdr segment;

	for (int i = 0; gelf_getphdr(file->elf, i, &segment); i++) {
		if (segment.p_type == PT_LOAD && address - segment.p_vaddr < segment.p_filesz) {
			*offset = address - segment.p_vaddr + segment.p_offset;
			return true;
		}
	}
	return false;
}
