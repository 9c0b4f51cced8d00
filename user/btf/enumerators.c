// SPDX-License-Identifier: GPL-2.0-only
/* Finds the names in a "print fmt" that look like constants, and asks BTF for their values. */
#include "btf/enumerators.h"

#include <bpf/btf.h>
#include <bpf/libbpf.h>
#include <ctype.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/source.h"
#include "trace/info.h"

#define NAME_BYTES 128

static const char *spell_value(struct arena *arena, const struct btf_type *type, int index)
{
	if (btf_is_enum64(type))
		return arena_printf(arena, "%#llx", btf_enum64_value(&btf_enum64(type)[index]));
	/* Older BTF does not say whether an enum is signed, and -1 is more common than bit 31. */
	if (btf_kflag(type) || btf_enum(type)[index].val > -4096)
		return arena_printf(arena, "%" PRId32, btf_enum(type)[index].val);
	return arena_printf(arena, "%" PRIu32, (uint32_t)btf_enum(type)[index].val);
}

static bool add_enum(struct enumerators *enumerators, const struct btf *btf,
		     const struct btf_type *type)
{
	for (int i = 0; i < btf_vlen(type); i++) {
		uint32_t offset = btf_is_enum(type) ? btf_enum(type)[i].name_off :
						      btf_enum64(type)[i].name_off;
		const char *name = btf__name_by_offset(btf, offset) ?: "";
		const char *value = spell_value(&enumerators->arena, type, i);
		union map_value *known;
		bool first;

		known = value ? strmap_insert(&enumerators->values, name, &first) : NULL;
		if (!known)
			return false;
		if (first)
			known->pointer = (char *)value;
		else if (known->pointer && strcmp(known->pointer, value) != 0)
			known->pointer = NULL;
	}
	return true;
}

/* A kernel without BTF is no failure: its names stay unknown. */
static bool enumerators_load(struct enumerators *enumerators)
{
	char path[PATH_MAX];
	struct btf *btf;
	bool fits = true;

	enumerators->loaded = true;
	snprintf(path, sizeof(path), "%s/vmlinux", enumerators->directory ?: "/sys/kernel/btf");
	libbpf_set_print(NULL);
	btf = btf__parse_raw(path);
	for (uint32_t id = 1; btf && fits && id < btf__type_cnt(btf); id++) {
		const struct btf_type *type = btf__type_by_id(btf, id);

		fits = !btf_is_any_enum(type) || add_enum(enumerators, btf, type);
	}
	btf__free(btf);
	return fits;
}

void enumerators_free(struct enumerators *enumerators)
{
	strmap_free(&enumerators->values);
	arena_free(&enumerators->arena);
}

/* Types, functions and fields are in lower case, or follow a dot or an arrow. */
static bool is_constant(const char *name, const char *text)
{
	return isupper((unsigned char)name[strspn(name, "_")]) && strcmp(name, "REC") != 0 &&
	       text[-1] != '.' && strncmp(text - 2, "->", 2) != 0;
}

static bool copy_word(struct enumerators *enumerators, const char *text, int length, FILE *out)
{
	const union map_value *value = NULL;
	char name[NAME_BYTES];

	if (snprintf(name, sizeof(name), "%.*s", length, text) < NAME_BYTES &&
	    is_constant(name, text)) {
		if (!enumerators->loaded && !enumerators_load(enumerators))
			return false;
		value = strmap_find(&enumerators->values, name);
	}
	if (value && value->pointer)
		fputs(value->pointer, out);
	else
		fwrite(text, 1, length, out);
	return true;
}

char *enumerators_resolve(struct enumerators *enumerators, const char *format)
{
	const char *text = strstr(format, TRACE_PRINT_FORMAT_LABEL);
	char *resolved = NULL;
	bool fits = true;
	size_t bytes;
	FILE *out;

	if (!text)
		return strdup(format);
	out = open_memstream(&resolved, &bytes);
	if (!out)
		return NULL;
	text += strlen(TRACE_PRINT_FORMAT_LABEL);
	fwrite(format, 1, text - format, out);
	for (size_t length; fits && *text; text += length) {
		length = source_token_length(text);
		fits = copy_word(enumerators, text, (int)length, out);
	}
	fits = fits && !ferror(out);
	if (!fclose(out) && fits)
		return resolved;
	free(resolved);
	return NULL;
}
