// SPDX-License-Identifier: GPL-2.0-only
/* Reads the "stapsdt" notes that <sys/sdt.h> leaves in a program or library. */
#include "probes/usdt.h"

#include <string.h>

#include "base/cursor.h"
#include "unwind/layout.h"

#define NOTE_OWNER "stapsdt"
#define NOTE_TYPE 3

struct scan {
	struct probe_file *file;
	Elf *elf;
	uint64_t base; /* the address of .stapsdt.base, or 0 */
	uint64_t origin; /* the present site's address less its offset in the file */
	struct operand_context operands;
};

/* Of two static variables with one name, either could be meant, so neither is taken. */
static bool locate_variable(const struct operand_context *context, const char *wanted,
			    int64_t *offset)
{
	const struct scan *scan = container_of(context, struct scan, operands);
	GElf_Shdr header;
	Elf_Scn *section = layout_section(scan->elf, ".symtab", &header) ?:
				   layout_section(scan->elf, ".dynsym", &header);
	Elf_Data *symbols = section ? elf_getdata(section, NULL) : NULL;
	unsigned int found = 0;
	GElf_Sym symbol;

	for (int i = 0; symbols && gelf_getsym(symbols, i, &symbol); i++) {
		const char *name = elf_strptr(scan->elf, header.sh_link, symbol.st_name);

		if (name && symbol.st_shndx != SHN_UNDEF && !strcmp(name, wanted)) {
			*offset = (int64_t)(symbol.st_value - scan->origin);
			found++;
		}
	}
	return found == 1;
}

static void translate_operands(const struct scan *scan, char *list, struct probe_site *site)
{
	struct operand operand;
	const char *text;

	for (unsigned int number = 1; (text = operand_next(&list)); number++) {
		if (number <= SPEC_MOST_ARGUMENTS &&
		    operand_translate(&scan->operands, text, &operand))
			site->operands[number] = operand;
		else
			site->unreadable = text;
	}
}

static int add_site(struct scan *scan, struct cursor note, struct error *err)
{
	struct arena *arena = &scan->file->arena;
	uint64_t address = cursor_u64(&note);
	uint64_t noted_base = cursor_u64(&note);
	uint64_t semaphore = cursor_u64(&note);
	/* Prelinking moves the sections but leaves the notes as they were. */
	uint64_t moved = scan->base ? scan->base - noted_base : 0;
	struct probe_site site = { 0 };
	char *operands;

	site.provider = arena_strdup(arena, cursor_string(&note));
	site.name = arena_strdup(arena, cursor_string(&note));
	operands = arena_strdup(arena, cursor_string(&note));
	if (note.failed)
		return error_set(err, "a probe's note is cut short");
	/* The linker keeps the notes of code that it has discarded. */
	if (!address || !probe_file_offset(scan->file, address + moved, &site.offset))
		return 0;
	if (semaphore && !probe_file_offset(scan->file, semaphore + moved, &site.semaphore))
		return error_set(err, "a probe's semaphore lies outside the file");
	scan->origin = address + moved - site.offset;
	if (!site.provider || !site.name || !operands)
		return error_no_memory(err);
	translate_operands(scan, operands, &site);
	return vec_add(&scan->file->sites, site) ? 0 : error_no_memory(err);
}

static int scan_notes(struct scan *scan, struct error *err)
{
	size_t next = 0, owner, body;
	Elf_Scn *section;
	GElf_Shdr header;
	GElf_Nhdr note;
	Elf_Data *notes;

	if (layout_section(scan->elf, ".stapsdt.base", &header))
		scan->base = header.sh_addr;
	section = layout_section(scan->elf, ".note.stapsdt", &header);
	notes = section ? elf_getdata(section, NULL) : NULL;

	while (notes && (next = gelf_getnote(notes, next, &note, &owner, &body))) {
		const char *bytes = notes->d_buf;

		if (note.n_type == NOTE_TYPE && note.n_namesz == sizeof(NOTE_OWNER) &&
		    !memcmp(bytes + owner, NOTE_OWNER, sizeof(NOTE_OWNER)) &&
		    add_site(scan, cursor_over(bytes + body, note.n_descsz), err))
			return -1;
	}
	if (!scan->file->sites.len)
		return error_set(err, "has no static probes; build it with <sys/sdt.h>");
	return 0;
}

int usdt_open(struct probe_file *file, const char *path, struct error *err)
{
	struct scan scan = { .file = file, .operands.locate = locate_variable };

	if (probe_file_open(file, path, err))
		return -1;
	scan.elf = file->elf;
	scan.operands.machine = file->machine;
	if (!scan_notes(&scan, err))
		return 0;
	probe_file_close(file);
	return error_prefix(err, "%s", path);
}
