// SPDX-License-Identifier: GPL-2.0-only
/* Asks libdw for each row of the code in turn, and fills in what linkers and start-up code omit. */
#include "unwind/table.h"

#include <string.h>
#include <xxhash.h>

#include "base/cursor.h"
#include "base/macros.h"
#include "base/map.h"
#include "base/pace.h"
#include "unwind/rule.h"

/* A gap this short is padding, or the end of clone(), which has no information after its call. */
#define PADDING_BYTES 16
/* How much of the dynamic linker's entry code there can be. It has no information either. */
#define ENTRY_BYTES 96
#define SIGRETURN_BYTES 8
#define ARM64_INSTRUCTION_BYTES 4
#define ARM64_PLT_HEADER_BYTES 32
/* Without a table of starts, a gap is searched byte by byte at first, and then in strides. */
#define SEARCH_BYTES 256
#define SEARCH_STRIDE 16
/* That is about 32 MiB of code without information. What lies beyond is taken to have none. */
#define MOST_MISSES (1U << 21)
/* libdw can take seconds for one row of a damaged file, as it makes room for any register named. */
#define MOST_NS (60 * NS_PER_SECOND)
#define MOST_LISTED 8
#define MOST_PATCHES (2 * MOST_LISTED + 6)
/* A function has no frame yet at its first instruction, nor after an endbr64. */
#define FIRST_BYTES 5

static const struct lprof_rule unknown = { .cfa = LPROF_CFA_UNKNOWN };
static const struct lprof_rule outermost = { .cfa = LPROF_CFA_OUTERMOST };

/* A rule for code that has none of its own. */
struct patch {
	uint64_t start, end;
	struct lprof_rule rule;
};

struct compiler {
	struct unwind_table *table;
	const struct layout *layout;
	const struct code_segment *segment;
	Dwarf_CFI *sources[2]; /* .eh_frame and .debug_frame; either may be NULL */
	struct patch patches[MOST_PATCHES];
	size_t patch_count;
	uint64_t entry;
	uint64_t last_bare_row; /* its address, if the last row had saved no return address */
	uint32_t misses; /* addresses that were asked for in vain */
	uint64_t deadline;
	struct map rules; /* by hash, to an index */
	bool failed;
};

static void add_row(struct compiler *compiler, uint64_t address, struct lprof_rule rule)
{
	struct unwind_table *table = compiler->table;
	uint32_t offset = address - compiler->segment->address + compiler->segment->offset;
	bool is_new;
	union map_value *index =
		map_insert(&compiler->rules, XXH3_64bits(&rule, sizeof(rule)), &is_new);

	if (!index || (is_new && !vec_add(&table->rules, rule))) {
		compiler->failed = true;
		return;
	}
	if (is_new)
		index->number = table->rules.len - 1;
	if (table->rows.len && vec_last(&table->rows)->offset == offset)
		table->rows.len--;
	if (!table->rows.len || vec_last(&table->rows)->rule != index->number)
		compiler->failed |=
			!vec_add(&table->rows, ((struct lprof_row){ offset, index->number }));
}

static void add_patch(struct compiler *compiler, uint64_t start, uint64_t bytes,
		      struct lprof_rule rule)
{
	compiler->patches[compiler->patch_count++] = (struct patch){ start, start + bytes, rule };
}

/* The start files put a function without information in each list of constructors and destructors. */
static void patch_listed(struct compiler *compiler, Elf *elf, const char *name)
{
	GElf_Shdr header;
	Elf_Data *data = elf_getdata(layout_section(elf, name, &header), NULL);
	struct cursor list =
		cursor_over(data ? data->d_buf : NULL, data && data->d_buf ? data->d_size : 0);

	for (unsigned int i = 0; i < MOST_LISTED && list.left >= sizeof(uint64_t); i++)
		add_patch(compiler, cursor_u64(&list), FIRST_BYTES, rule_at_entry());
}

/* Where patches overlap, the first counts. */
static void list_patches(struct compiler *compiler, Elf *elf, uint64_t sigreturn)
{
	GElf_Shdr section, dynamic;
	GElf_Ehdr header;

	if (!gelf_getehdr(elf, &header))
		return;
	/* A return to it is looked up one instruction earlier. */
	if (sigreturn)
		add_patch(compiler, sigreturn - ARM64_INSTRUCTION_BYTES,
			  ARM64_INSTRUCTION_BYTES + SIGRETURN_BYTES,
			  (struct lprof_rule){ .cfa = LPROF_CFA_SIGNAL });
	compiler->entry = header.e_entry ?: UINT64_MAX;
	if (header.e_entry)
		add_patch(compiler, header.e_entry, ENTRY_BYTES, outermost);
	/* At its start and its exit, a process takes page faults on the first instructions of these. */
	patch_listed(compiler, elf, ".init_array");
	patch_listed(compiler, elf, ".fini_array");
	if (layout_section(elf, ".init", &section))
		add_patch(compiler, section.sh_addr, 1, rule_at_entry());
	if (layout_section(elf, ".fini", &section))
		add_patch(compiler, section.sh_addr, 1, rule_at_entry());
	if (header.e_machine != EM_AARCH64 || !layout_section(elf, ".plt", &section))
		return;
	/* The header begins by pushing the link register. */
	if (layout_section(elf, ".dynamic", &dynamic))
		add_patch(compiler, section.sh_addr + ARM64_INSTRUCTION_BYTES,
			  ARM64_PLT_HEADER_BYTES - ARM64_INSTRUCTION_BYTES,
			  (struct lprof_rule){ .cfa_offset = 16, .ra_offset = -8 });
	add_patch(compiler, section.sh_addr, section.sh_size, rule_at_entry());
}

static void fill_gap(struct compiler *compiler, uint64_t start, uint64_t end)
{
	bool is_padding = end - start < PADDING_BYTES && start > compiler->segment->address;

	for (uint64_t next; start < end; start = next) {
		const struct patch *found = NULL;

		next = end;
		for (size_t i = 0; i < compiler->patch_count && !found; i++) {
			const struct patch *patch = &compiler->patches[i];

			if (patch->start > start)
				next = MIN(next, patch->start);
			else if (patch->end > start)
				found = patch;
		}
		next = found ? MIN(next, found->end) : next;
		is_padding &= !found;
		if (!is_padding)
			add_row(compiler, start, found ? found->rule : unknown);
	}
}

/*
 * glibc's lazy binding on arm64 omits from its CFA the two words that the PLT has pushed, and so has
 * its return address above the CFA. Its first row says nothing of them at all.
 */
static void mend_lazy_binding(struct compiler *compiler, uint64_t address, struct lprof_rule *rule)
{
	const struct lprof_rule pushed = { .cfa_offset = 16, .ra_offset = -8 };
	uint64_t previous = address - ARM64_INSTRUCTION_BYTES;

	if (rule->cfa != LPROF_CFA_SP || rule->ra_offset != 8 || rule->cfa_offset > INT16_MAX)
		return;
	if (!rule->cfa_offset && compiler->last_bare_row == previous &&
	    previous >= compiler->segment->address)
		add_row(compiler, previous, pushed);
	rule->cfa_offset += pushed.cfa_offset;
	rule->ra_offset = pushed.ra_offset;
	if (!rule->cfa_offset)
		*rule = rule_at_entry();
}

static void add_frame(struct compiler *compiler, uint64_t address, Dwarf_Frame *frame)
{
	struct lprof_rule rule = rule_from_frame(frame);

	mend_lazy_binding(compiler, address, &rule);
	/* Entry code may take a few instructions to say that it has no caller. */
	add_row(compiler, address,
		address == compiler->entry && !rule.ra_offset ? outermost : rule);
	compiler->last_bare_row = rule.ra_offset ? 0 : address;
}

/* The caller frees it. */
static Dwarf_Frame *frame_at(const struct compiler *compiler, uint64_t address)
{
	Dwarf_Frame *frame;

	for (size_t i = 0; i < ARRAY_SIZE(compiler->sources); i++) {
		if (compiler->sources[i] &&
		    !dwarf_cfi_addrframe(compiler->sources[i], address, &frame))
			return frame;
	}
	return NULL;
}

/* The next address that may have information, in a gap that began at @gap. */
static uint64_t search_on(const struct compiler *compiler, uint64_t gap, uint64_t address)
{
	const struct layout *layout = compiler->layout;
	size_t passed = layout_starts_up_to(layout, address);

	if (!compiler->sources[1] && (layout->starts.len || !compiler->sources[0]))
		return passed < layout->starts.len ? layout->starts.data[passed] : UINT64_MAX;
	return address + (address - gap < SEARCH_BYTES ? 1 : SEARCH_STRIDE);
}

static bool may_go_on(const struct compiler *compiler)
{
	return !compiler->failed && compiler->misses < MOST_MISSES &&
	       pace_now_ns() < compiler->deadline;
}

static void compile_segment(struct compiler *compiler)
{
	uint64_t done = compiler->segment->address, end = done + compiler->segment->bytes;

	for (uint64_t address = done; address < end && may_go_on(compiler);) {
		Dwarf_Frame *frame = frame_at(compiler, address);
		Dwarf_Addr first = address, after = address;

		pace_check();
		if (!frame) {
			compiler->misses++;
			address = search_on(compiler, done, address);
			continue;
		}
		dwarf_frame_info(frame, &first, &after, NULL);
		first = MIN(MAX(first, done), address);
		/* A stride has landed in the middle of a function, so go back for its first rows. */
		if (first > done && address - done >= SEARCH_BYTES) {
			Dwarf_Frame *earlier = frame_at(compiler, first - 1);

			free(earlier);
			if (earlier) {
				free(frame);
				address = first - 1;
				continue;
			}
		}
		fill_gap(compiler, done, first);
		add_frame(compiler, first, frame);
		free(frame);
		done = address = MIN(MAX(after, address + 1), end);
	}
	fill_gap(compiler, done, end);
	add_row(compiler, end, unknown);
}

bool unwind_table_compile(struct unwind_table *table, Elf *elf, const struct layout *layout,
			  uint64_t sigreturn)
{
	struct compiler compiler = { .table = table,
				     .layout = layout,
				     .deadline = pace_now_ns() + MOST_NS };
	Dwarf *dwarf = NULL;
	GElf_Shdr section;

	*table = (struct unwind_table){ 0 };
	list_patches(&compiler, elf, sigreturn);
	compiler.sources[0] = dwarf_getcfi_elf(elf);
	if (layout_section(elf, ".debug_frame", &section))
		dwarf = dwarf_begin_elf(elf, DWARF_C_READ, NULL);
	compiler.sources[1] = dwarf ? dwarf_getcfi(dwarf) : NULL;
	vec_for_each(segment, &layout->segments) {
		compiler.segment = segment;
		compile_segment(&compiler);
	}
	dwarf_cfi_end(compiler.sources[0]);
	dwarf_end(dwarf);
	map_free(&compiler.rules);
	return !compiler.failed;
}

void unwind_table_release(struct unwind_table *table)
{
	vec_free(&table->rows);
	vec_free(&table->rules);
}

struct lprof_rule unwind_table_find(const struct unwind_table *table, uint64_t offset)
{
	const struct lprof_row *row = lprof_row_find(table->rows.data, table->rows.len, offset);

	return row ? table->rules.data[row->rule] : unknown;
}
