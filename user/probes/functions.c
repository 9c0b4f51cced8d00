// SPDX-License-Identifier: GPL-2.0-only
/* Reads the symbols of a program and of its debug file, and knows the calling conventions. */
#include "probes/functions.h"

#include <libiberty/demangle.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/glob.h"
#include "base/suggest.h"
#include "base/text.h"
#include "unwind/beside.h"
#include "unwind/layout.h"

#define NAME_BYTES 4096
/* Unless some are asked for, so many arguments are recorded. Both architectures have them. */
#define USUAL_ARGUMENTS 6

struct search {
	struct probe_file *file;
	const struct spec *spec;
	struct operand operands[1 + SPEC_MOST_ARGUMENTS];
	struct suggest near;
	bool indirect; /* the name is that of a function which only chooses the real one */
};

static void choose_operands(struct search *search)
{
	static const char *const x86[] = { "%di", "%si", "%dx", "%cx", "%r8", "%r9", NULL };
	static const char *const arm64[] = { "%x0", "%x1", "%x2", "%x3", "%x4",
					     "%x5", "%x6", "%x7", NULL };
	const char *const *registers = search->file->machine == EM_X86_64 ? x86 : arm64;
	const struct spec *spec = search->spec;

	if (spec->kind == SPEC_URETPROBE) {
		search->operands[SPEC_RETVAL] = (struct operand){ "$retval", "s64" };
		return;
	}
	for (unsigned int number = 1; registers[number - 1]; number++) {
		struct operand *operand = &search->operands[number];

		if (spec->has_types ? !spec->types[number] : number > USUAL_ARGUMENTS)
			continue;
		text_copy(operand->fetch, sizeof(operand->fetch), registers[number - 1]);
		text_copy(operand->type, sizeof(operand->type), "s64");
	}
}

/* A uretprobe takes the word on top of the stack for a return address, and replaces it. */
static bool is_called(const struct search *search, const char *name)
{
	return !strstr(name, ".cold") &&
	       (search->spec->kind != SPEC_URETPROBE || strcmp(name, "_start") != 0);
}

/* Returns false when out of memory. */
static bool consider(struct search *search, const GElf_Sym *symbol, const char *versioned)
{
	struct probe_site site = { .provider = spec_kind_name(search->spec->kind) };
	char name[NAME_BYTES], *demangled;
	bool matches;

	text_copy(name, MIN(sizeof(name), strcspn(versioned, "@") + 1), versioned);
	if (!is_called(search, name))
		return true;
	matches = glob_match(search->spec->glob, name);
	demangled = matches ? NULL : cplus_demangle(name, DMGL_AUTO);
	if (demangled) {
		text_copy(name, sizeof(name), demangled);
		matches = glob_match(search->spec->glob, name);
		free(demangled);
	}
	if (!matches) {
		suggest_offer(&search->near, name);
		return true;
	}
	search->indirect |= GELF_ST_TYPE(symbol->st_info) == STT_GNU_IFUNC;
	if (GELF_ST_TYPE(symbol->st_info) == STT_GNU_IFUNC ||
	    !probe_file_offset(search->file, symbol->st_value, &site.offset))
		return true;
	site.name = text_sanitize_copy(&search->file->arena, name);
	memcpy(site.operands, search->operands, sizeof(site.operands));
	return site.name && vec_add(&search->file->sites, site);
}

static bool search_table(struct search *search, Elf *elf, Elf_Data *symbols, size_t strings)
{
	GElf_Sym symbol;

	for (int i = 0; gelf_getsym(symbols, i, &symbol); i++) {
		const char *name = elf_strptr(elf, strings, symbol.st_name);
		unsigned int type = GELF_ST_TYPE(symbol.st_info);

		if (name && symbol.st_shndx != SHN_UNDEF &&
		    (type == STT_FUNC || type == STT_GNU_IFUNC) && !consider(search, &symbol, name))
			return false;
	}
	return true;
}

static bool search_elf(struct search *search, Elf *elf)
{
	Elf_Scn *section = NULL;
	GElf_Shdr header;

	while ((section = elf_nextscn(elf, section)) && gelf_getshdr(section, &header)) {
		if ((header.sh_type == SHT_SYMTAB || header.sh_type == SHT_DYNSYM) &&
		    !search_table(search, elf, elf_getdata(section, NULL), header.sh_link))
			return false;
	}
	return true;
}

static bool search_debug_file(struct search *search)
{
	char *path = realpath(search->spec->path, NULL);
	int fd = beside_open_debug_file(0, path ?: search->spec->path, search->file->elf);
	Elf *elf = fd < 0 ? NULL : elf_begin(fd, ELF_C_READ, NULL);
	bool done = !elf || search_elf(search, elf);

	elf_end(elf);
	if (fd >= 0)
		close(fd);
	free(path);
	return done;
}

static int find_sites(struct probe_file *file, const struct spec *spec, struct error *err)
{
	struct search search = { .file = file, .spec = spec, .near.wanted = spec->glob };
	GElf_Shdr header;

	if (spec->kind == SPEC_URETPROBE && layout_section(file->elf, ".go.buildinfo", &header))
		return error_set(err, "%s is a Go program, which a uretprobe would crash",
				 spec->path);
	choose_operands(&search);
	if (!search_elf(&search, file->elf) || !search_debug_file(&search))
		return error_no_memory(err);
	if (file->sites.len)
		return 0;
	if (search.indirect)
		return error_usage(
			err,
			"'%s' in %s only chooses an implementation as the program starts (it is an IFUNC); name the implementations, which its debug file has",
			spec->glob, spec->path);
	return error_usage(err, "%s has no function '%s'%s", spec->path, spec->glob,
			   search.near.count ? suggest_text(&search.near) :
					       "; if it is stripped, install its debug file");
}

int functions_open(struct probe_file *file, const struct spec *spec, struct error *err)
{
	if (probe_file_open(file, spec->path, err))
		return -1;
	if (!find_sites(file, spec, err))
		return 0;
	probe_file_close(file);
	return -1;
}
