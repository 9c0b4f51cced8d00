// SPDX-License-Identifier: GPL-2.0-only
/* Reads symbol tables, and chooses among aliases the one that a programmer would have written. */
#include "unwind/names.h"

#include <string.h>

#include "base/macros.h"
#include "base/pace.h"
#include "trace/reader.h"

/* A mangled name can be many times as long as it is in a report. */
#define MOST_NAME_BYTES (8 * TRACE_MOST_NAME_BYTES)

bool function_names_add(struct function_names *names, struct function_name function)
{
	if (names->list.len == FUNCTION_NAMES_MOST)
		return true;
	function.name = arena_strndup(&names->arena, function.name, MOST_NAME_BYTES);
	return function.name && vec_add(&names->list, function);
}

/* "read" goes before "__libc_read", and "open" before "open64". */
static uint32_t alias_rank(const GElf_Sym *symbol, const char *name)
{
	uint32_t underscores = MIN(strspn(name, "_"), 3), length = MIN(strlen(name), UINT16_MAX);
	uint32_t exported = GELF_ST_BIND(symbol->st_info) != STB_LOCAL;

	return !!symbol->st_size << 20 | exported << 19 | (3 - underscores) << 16 |
	       (UINT16_MAX - length);
}

static bool add_table(struct function_names *names, Elf *elf, Elf_Data *data, size_t strings)
{
	GElf_Sym symbol;

	for (int i = 0; gelf_getsym(data, i, &symbol); i++) {
		const char *name = elf_strptr(elf, strings, symbol.st_name) ?: "";
		unsigned int type = GELF_ST_TYPE(symbol.st_info);
		char plain[MOST_NAME_BYTES];
		size_t length = MIN(strcspn(name, "@"), sizeof(plain) - 1);

		/* Hand-written code, such as the signal trampoline, may give a size and no type. */
		if (symbol.st_shndx == SHN_UNDEF || !length ||
		    (type != STT_FUNC && type != STT_GNU_IFUNC &&
		     (type != STT_NOTYPE || !symbol.st_size)))
			continue;
		*(char *)mempcpy(plain, name, length) = '\0';
		if (!function_names_add(
			    names, (struct function_name){ symbol.st_value, symbol.st_size, plain,
							   alias_rank(&symbol, plain) }))
			return false;
		pace_check();
	}
	return true;
}

bool function_names_add_elf(struct function_names *names, Elf *elf)
{
	Elf_Scn *section = NULL;
	GElf_Shdr header;

	while ((section = elf_nextscn(elf, section)) && gelf_getshdr(section, &header)) {
		if ((header.sh_type == SHT_SYMTAB || header.sh_type == SHT_DYNSYM) &&
		    !add_table(names, elf, elf_getdata(section, NULL), header.sh_link))
			return false;
	}
	return true;
}

static int name_compare(const void *left, const void *right)
{
	const struct function_name *a = left, *b = right;

	return COMPARE(a->address, b->address)	 ?:
		       COMPARE(a->rank, b->rank) ?:
						   strcmp(b->name, a->name);
}

void function_names_sort(struct function_names *names)
{
	vec_sort(&names->list, name_compare);
}

void function_names_release(struct function_names *names)
{
	vec_free(&names->list);
	arena_free(&names->arena);
}

const char *function_names_find(const struct function_names *names, uint64_t address)
{
	const struct function_name *list = names->list.data;
	size_t low = 0, high = names->list.len;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (list[middle].address <= address)
			low = middle + 1;
		else
			high = middle;
	}
	/* One without a size may be followed by code that has been stripped of its name. */
	if (!low || address - list[low - 1].address >= MAX(list[low - 1].bytes, 1))
		return NULL;
	return list[low - 1].name;
}

uint64_t function_names_address(const struct function_names *names, const char *name)
{
	vec_for_each(function, &names->list) {
		if (!strcmp(function->name, name))
			return function->address;
	}
	return 0;
}
