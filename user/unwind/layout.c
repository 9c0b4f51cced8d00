// SPDX-License-Identifier: GPL-2.0-only
/* Reads the program headers, and the search table of .eh_frame_hdr. */
#include "unwind/layout.h"

#include <dwarf.h>
#include <string.h>

#include "base/cursor.h"

/* Linkers write the table in just one way. With any other, the starts are not known. */
static bool read_starts(struct layout *layout, Elf *elf, const GElf_Phdr *header)
{
	static const unsigned char usual[] = { 1, DW_EH_PE_pcrel | DW_EH_PE_sdata4, DW_EH_PE_udata4,
					       DW_EH_PE_datarel | DW_EH_PE_sdata4 };
	Elf_Data *data =
		elf_getdata_rawchunk(elf, (int64_t)header->p_offset, header->p_filesz, ELF_T_BYTE);
	struct cursor table;
	uint32_t count;

	if (!data || data->d_size < sizeof(usual) || memcmp(data->d_buf, usual, sizeof(usual)) != 0)
		return true;
	table = cursor_over(data->d_buf, data->d_size);
	cursor_take(&table, sizeof(usual) + sizeof(int32_t));
	count = cursor_u32(&table);
	for (; count && table.left >= 2 * sizeof(int32_t); count--) {
		uint64_t start = header->p_vaddr + (int32_t)cursor_u32(&table);

		cursor_u32(&table);
		if ((!layout->starts.len || start > *vec_last(&layout->starts)) &&
		    !vec_add(&layout->starts, start))
			return false;
	}
	return true;
}

static bool add_segment(struct layout *layout, Elf *elf, const GElf_Phdr *header)
{
	const struct code_segment segment = { header->p_vaddr, header->p_offset, header->p_filesz };
	size_t count = layout->segments.len;
	const struct code_segment *earlier = layout->segments.data;

	/* A table's rows have 32 bits, and must rise. */
	if (segment.offset > UINT32_MAX || segment.bytes > UINT32_MAX - segment.offset ||
	    segment.address > INT64_MAX ||
	    (count && segment.offset < earlier[count - 1].offset + earlier[count - 1].bytes))
		return true;
	/* A damaged header can claim gigabytes that the file does not have. */
	if (!segment.bytes ||
	    !elf_getdata_rawchunk(elf, (int64_t)(segment.offset + segment.bytes - 1), 1,
				  ELF_T_BYTE))
		return true;
	return vec_add(&layout->segments, segment);
}

bool layout_read(struct layout *layout, Elf *elf)
{
	bool has_starts = false;
	GElf_Phdr header;

	*layout = (struct layout){ 0 };
	for (int i = 0; gelf_getphdr(elf, i, &header); i++) {
		if (header.p_type == PT_LOAD && header.p_flags & PF_X &&
		    !add_segment(layout, elf, &header))
			return false;
		if (header.p_type != PT_GNU_EH_FRAME || has_starts)
			continue;
		has_starts = true;
		if (!read_starts(layout, elf, &header))
			return false;
	}
	return true;
}

void layout_release(struct layout *layout)
{
	vec_free(&layout->segments);
	vec_free(&layout->starts);
}

uint64_t layout_address(const struct layout *layout, uint64_t offset)
{
	vec_for_each(segment, &layout->segments) {
		if (offset - segment->offset < segment->bytes)
			return segment->address + (offset - segment->offset);
	}
	return offset;
}

size_t layout_starts_up_to(const struct layout *layout, uint64_t address)
{
	size_t low = 0, high = layout->starts.len;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (layout->starts.data[middle] <= address)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

Elf_Scn *layout_section(Elf *elf, const char *name, GElf_Shdr *header)
{
	Elf_Scn *section = NULL;
	size_t names;

	if (elf_getshdrstrndx(elf, &names))
		return NULL;
	while ((section = elf_nextscn(elf, section)) && gelf_getshdr(section, header)) {
		if (!strcmp(elf_strptr(elf, names, header->sh_name) ?: "", name))
			return section;
	}
	return NULL;
}
