// SPDX-License-Identifier: GPL-2.0-only
/*
 * Checks the output of "lprofctl list functions --hook trampoline" against the compiler's word.
 *
 * Usage: stackargs FILE MODULE <LISTING, where MODULE may be vmlinux
 *
 * It knows no BTF and no instruction. It reads from DWARF where each
 * function keeps its values: one at or above the canonical frame address is in the caller's frame,
 * and so is a stack argument. It prints each function that has more of them than are copied, and
 * then a line of counts, and fails if there was any such function.
 *
 * Where the compiler has folded identical functions, DWARF gives no locations for the copies.
 * Those get a plain upper bound from the sizes of their parameters. The listing does not tell a
 * module's namesakes apart, so each of them is held to the largest count among them.
 */
#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <err.h>
#include <gelf.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/macros.h"
#include "base/map.h"

#define WORD_BYTES 8
#define NAMESAKES 1 /* in place of an address */
#define VARIADIC UINT32_MAX

struct kernel {
	const char *module;
	struct strmap addresses; /* of functions, by name */
	struct map words; /* of stack arguments, by address */
	struct strmap bounds; /* by name, for functions that DWARF has no code for */
	uint64_t text_start;
	bool arm64;
};

struct counts {
	unsigned int hooked, bounded, without_dwarf, with_stack_arguments, wrong;
};

static union map_value *must(union map_value *value)
{
	if (!value)
		errx(2, "out of memory");
	return value;
}

/* Addresses are kept as DWARF has them. */
static void read_symbols(Dwfl_Module *module, Dwarf_Addr bias, struct kernel *kernel)
{
	int count = dwfl_module_getsymtab(module);

	for (int i = 1; i < count; i++) {
		GElf_Addr address;
		GElf_Sym symbol;
		bool first;
		const char *name =
			dwfl_module_getsym_info(module, i, &symbol, &address, NULL, NULL, NULL);
		union map_value *entry;

		if (name && !strcmp(name, "_stext"))
			kernel->text_start = address - bias;
		if (!name || GELF_ST_TYPE(symbol.st_info) == STT_OBJECT)
			continue;
		entry = must(strmap_insert(&kernel->addresses, name, &first));
		entry->number = first ? address - bias : NAMESAKES;
	}
}

static uint64_t bytes_of(Dwarf_Die *value)
{
	Dwarf_Attribute attribute;
	Dwarf_Word bytes;
	Dwarf_Die type;

	/* Only void has no size. */
	if (!dwarf_formref_die(dwarf_attr_integrate(value, DW_AT_type, &attribute), &type) ||
	    dwarf_aggregate_size(&type, &bytes))
		return WORD_BYTES;
	return bytes;
}

static uint32_t words_of_expression(Dwarf_Die *value, const Dwarf_Op *ops, size_t count)
{
	uint32_t words = 0;

	for (size_t i = 0; i < count; i++) {
		int64_t offset = (int64_t)ops[i].number;
		uint64_t bytes;

		if (ops[i].atom != DW_OP_fbreg || offset < 0)
			continue;
		if (i + 1 == count)
			bytes = bytes_of(value);
		else if (ops[i + 1].atom == DW_OP_piece)
			bytes = ops[i + 1].number;
		else if (ops[i + 1].atom == DW_OP_deref || ops[i + 1].atom == DW_OP_deref_size)
			bytes = 1;
		else /* an address, such as that of the end of a local array */
			continue;
		words = MAX(words, (offset + bytes + WORD_BYTES - 1) / WORD_BYTES);
	}
	return words;
}

static uint32_t words_of_value(Dwarf_Die *value)
{
	Dwarf_Addr base, start, end;
	Dwarf_Attribute location;
	uint32_t words = 0;
	ptrdiff_t at = 0;
	Dwarf_Op *ops;
	size_t count;

	if (!dwarf_attr(value, DW_AT_location, &location))
		return 0;
	while ((at = dwarf_getlocations(&location, at, &base, &start, &end, &ops, &count)) > 0) {
		uint32_t here = words_of_expression(value, ops, count);

		words = MAX(words, here);
	}
	return words;
}

/*
 * The arguments of a clone are not those of the source, and may show only as variables, or as the
 * arguments of what is inlined in it. So all of a function's scopes count.
 */
/* NOLINTNEXTLINE(misc-no-recursion) */
static uint32_t words_of_scope(Dwarf_Die *scope)
{
	uint32_t words = 0;
	Dwarf_Die child;

	for (int done = dwarf_child(scope, &child); !done; done = dwarf_siblingof(&child, &child)) {
		int tag = dwarf_tag(&child);
		uint32_t here = 0;

		if (tag == DW_TAG_formal_parameter || tag == DW_TAG_variable)
			here = words_of_value(&child);
		else if (tag == DW_TAG_lexical_block || tag == DW_TAG_inlined_subroutine)
			here = words_of_scope(&child);
		else if (tag == DW_TAG_unspecified_parameters &&
			 dwarf_tag(scope) == DW_TAG_subprogram)
			here = VARIADIC;
		words = MAX(words, here);
	}
	return words;
}

/* Assembly and Rust have another frame base, or none. */
static bool is_based_on_cfa(Dwarf_Die *function)
{
	Dwarf_Attribute base;
	Dwarf_Op *ops;
	size_t count;

	return dwarf_attr(function, DW_AT_frame_base, &base) &&
	       !dwarf_getlocation(&base, &ops, &count) && count == 1 &&
	       ops->atom == DW_OP_call_frame_cfa;
}

static void raise_bound(struct kernel *kernel, const char *name, uint32_t words)
{
	union map_value *bound = must(strmap_insert(&kernel->bounds, name, NULL));

	bound->number = MAX(bound->number, words);
}

static void read_function(Dwarf_Die *function, struct kernel *kernel)
{
	uint32_t words = words_of_scope(function);
	const char *name = dwarf_diename(function);
	const union map_value *address = name ? strmap_find(&kernel->addresses, name) : NULL;
	Dwarf_Addr base, start, end;

	if (address && address->number == NAMESAKES)
		raise_bound(kernel, name, words);
	for (ptrdiff_t at = 0; (at = dwarf_ranges(function, at, &base, &start, &end)) > 0;)
		must(map_insert(&kernel->words, start, NULL))->number = words;
}

static uint32_t bound_of(Dwarf_Die *function, bool arm64)
{
	uint32_t registers = arm64 ? 8 : 6;
	uint32_t words = dwarf_hasattr_integrate(function, DW_AT_type) &&
			 bytes_of(function) > WORD_BYTES;
	Dwarf_Die child;

	for (int done = dwarf_child(function, &child); !done;
	     done = dwarf_siblingof(&child, &child)) {
		uint64_t bytes = dwarf_tag(&child) == DW_TAG_formal_parameter ? bytes_of(&child) :
										0;

		if (dwarf_tag(&child) == DW_TAG_unspecified_parameters)
			return VARIADIC;
		/* arm64 passes the address of a large structure, and x86-64 all of it on the stack. */
		if (bytes > 2UL * WORD_BYTES && arm64)
			bytes = WORD_BYTES;
		else if (bytes > 2UL * WORD_BYTES)
			registers = 0;
		words += (bytes + WORD_BYTES - 1) / WORD_BYTES;
	}
	return words - MIN(words, registers);
}

static void read_declaration(Dwarf_Die *function, struct kernel *kernel)
{
	const char *name = dwarf_diename(function);

	if (name && strmap_find(&kernel->addresses, name))
		raise_bound(kernel, name, bound_of(function, kernel->arm64));
}

static void read_functions(Dwarf *dwarf, struct kernel *kernel)
{
	Dwarf_Die unit, die;

	for (Dwarf_CU *cu = NULL; !dwarf_get_units(dwarf, cu, &cu, NULL, NULL, &unit, NULL);) {
		for (int done = dwarf_child(&unit, &die); !done;
		     done = dwarf_siblingof(&die, &die)) {
			if (dwarf_tag(&die) != DW_TAG_subprogram)
				continue;
			if (is_based_on_cfa(&die))
				read_function(&die, kernel);
			else if (!dwarf_hasattr(&die, DW_AT_declaration))
				read_declaration(&die, kernel);
		}
	}
}

static uint64_t number_after(const char *line, const char *label)
{
	const char *found = strstr(line, label);

	return found ? strtoull(found + strlen(label), NULL, 0) : 0;
}

/* On arm64, DWARF has a function start after its landing pad and the two words of its hook site. */
static const union map_value *find_words(const struct kernel *kernel, uint64_t address)
{
	const union map_value *words = NULL;

	for (uint64_t skip = 0; !words && skip <= (kernel->arm64 ? 12 : 0); skip += 4)
		words = map_find(&kernel->words, address + skip);
	return words;
}

/* Cuts the line down to the function's name, and says whether it is hooked and in this file. */
static bool take_name(const struct kernel *kernel, char *line)
{
	char *module;

	line[strcspn(line, " \n")] = '\0';
	module = strstr(line, ":mod:");
	if (module)
		*module = '\0';
	return line[0] != '#' &&
	       !strcmp(module ? module + strlen(":mod:") : "vmlinux", kernel->module);
}

static void check_line(const struct kernel *kernel, char *line, struct counts *counts)
{
	uint64_t offset = number_after(line, "at _stext+");
	uint64_t copied = number_after(line, "stack words: ");
	const union map_value *address, *words;

	if (!take_name(kernel, line))
		return;
	address = strmap_find(&kernel->addresses, line);
	if (!address)
		errx(2, "this %s has no %s, so the listing is of another", kernel->module, line);
	words = find_words(kernel, offset ? kernel->text_start + offset : address->number);
	counts->hooked++;
	if (!words) {
		words = strmap_find(&kernel->bounds, line);
		counts->bounded += !!words;
	}
	if (!words) {
		printf("%s: no DWARF\n", line);
		counts->without_dwarf++;
		return;
	}
	counts->with_stack_arguments += words->number > 0;
	counts->wrong += words->number > copied;
	if (words->number == VARIADIC)
		printf("%s: variadic\n", line);
	else if (words->number > copied)
		printf("%s: %" PRIu64 " words, of which %" PRIu64 " are copied\n", line,
		       words->number, copied);
}

static void read_file(const char *path, struct kernel *kernel)
{
	static const Dwfl_Callbacks callbacks = { .section_address = dwfl_offline_section_address,
						  .find_debuginfo = dwfl_build_id_find_debuginfo };
	Dwfl *dwfl = dwfl_begin(&callbacks);
	Dwfl_Module *module = dwfl_report_offline(dwfl, kernel->module, path, -1);
	Dwarf_Addr bias;
	Dwarf *dwarf;

	dwfl_report_end(dwfl, NULL, NULL);
	dwarf = dwfl_module_getdwarf(module, &bias);
	if (!dwarf)
		errx(2, "%s: %s", path, dwfl_errmsg(-1));
	kernel->arm64 = elf64_getehdr(dwarf_getelf(dwarf))->e_machine == EM_AARCH64;
	read_symbols(module, bias, kernel);
	read_functions(dwarf, kernel);
	dwfl_end(dwfl);
}

int main(int argc, char **argv)
{
	struct counts counts = { 0 };
	struct kernel kernel = { 0 };
	char line[1024];

	if (argc != 3)
		errx(2, "usage: stackargs FILE MODULE <LISTING");
	kernel.module = argv[2];
	read_file(argv[1], &kernel);
	while (fgets(line, sizeof(line), stdin))
		check_line(&kernel, line, &counts);
	printf("%u hooked, %u by a bound, %u without DWARF, %u with stack arguments, %u wrong\n",
	       counts.hooked, counts.bounded, counts.without_dwarf, counts.with_stack_arguments,
	       counts.wrong);
	strmap_free(&kernel.addresses);
	strmap_free(&kernel.bounds);
	map_free(&kernel.words);
	return !!counts.wrong;
}
