// SPDX-License-Identifier: GPL-2.0-only
/* Loads BTF with libbpf, and indexes its functions by name. */
#include "btf/types.h"

#include <bpf/btf.h>
#include <bpf/libbpf.h>
#include <errno.h>
#include <limits.h>
#include <string.h>
#include <xxhash.h>

/*
 * A value of module_types.functions has a prototype's id in its low half. The high half counts the
 * symbols that have the name. Two names with one hash look like namesakes, which is safe.
 */
#define ONE_SYMBOL (1ULL << 32)

static uint64_t name_hash(const char *name)
{
	return XXH3_64bits(name, strlen(name));
}

static const char *symbol_name(const struct symbol *symbol, uint32_t which)
{
	return which ? symbol->aliases[which - 1] : symbol->name;
}

/*
 * A name may have several entries: of namesakes, or of a weak function and the one that overrides
 * it. The longest prototype is kept, and any that is unlike it counts as one more symbol.
 */
static uint64_t merge(const struct btf *btf, uint64_t entry, uint32_t id)
{
	const struct btf_type *old = btf__type_by_id(btf, (uint32_t)entry);
	const struct btf_type *new = btf__type_by_id(btf, id);

	if (!old || !new || (btf_vlen(old) == btf_vlen(new) && old->type == new->type))
		return entry;
	if (btf_vlen(new) > btf_vlen(old))
		entry = entry - (uint32_t)entry + id;
	return entry + ONE_SYMBOL;
}

static bool index_functions(struct module_types *module)
{
	const struct btf *btf = module->btf, *base = btf__base_btf(btf);
	uint32_t count = btf__type_cnt(btf);

	for (uint32_t id = base ? btf__type_cnt(base) : 1; id < count; id++) {
		const struct btf_type *type = btf__type_by_id(btf, id);
		const char *name = btf_is_func(type) ? btf__name_by_offset(btf, type->name_off) :
						       NULL;
		union map_value *entry;
		bool first;

		if (!name)
			continue;
		entry = map_insert(&module->functions, name_hash(name), &first);
		if (!entry)
			return false;
		entry->number = first ? type->type : merge(btf, entry->number, type->type);
	}
	return true;
}

/* Init code counts too: it is gone, but the entry could be its own. */
static void count_symbols(struct module_types *module, const struct symtab *table, const char *name)
{
	const char *last_module = NULL;
	bool inside = false;

	for (size_t i = 0, count = symtab_count(table); i < count; i++) {
		const struct symbol *symbol = symtab_at(table, i);

		if (symbol->module != last_module)
			inside = !strcmp(symbol->module, name);
		last_module = symbol->module;
		for (uint32_t n = 0; inside && n <= symbol->nr_aliases; n++) {
			union map_value *entry =
				map_find(&module->functions, name_hash(symbol_name(symbol, n)));

			if (entry)
				entry->number += ONE_SYMBOL;
		}
	}
}

/* Leaves errno set if the module gets no BTF. NULL when out of memory. */
static struct module_types *types_load(struct types *types, const char *name)
{
	struct module_types *module = arena_alloc(&types->arena, sizeof(*module));
	union map_value *entry = module ? strmap_insert(&types->modules, name, NULL) : NULL;
	char path[PATH_MAX];

	if (!entry)
		return NULL;
	entry->pointer = module;
	snprintf(path, sizeof(path), "%s/%s", types->directory, name);
	module->btf = btf__parse_raw_split(path, types->kernel ? types->kernel->btf : NULL);
	if (module->btf && !index_functions(module)) {
		btf__free(module->btf);
		module->btf = NULL;
	}
	if (module->btf)
		count_symbols(module, types->table, name);
	return module;
}

int types_init(struct types *types, const struct symtab *table, const char *directory,
	       struct error *err)
{
	*types = (struct types){ .table = table, .directory = directory };
	libbpf_set_print(NULL);
	types->kernel = types_load(types, "vmlinux");
	if (!types->kernel)
		return error_no_memory(err);
	if (types->kernel->btf)
		return 0;
	if (errno == ENOENT)
		return error_set(err, "this kernel has no BTF in %s (CONFIG_DEBUG_INFO_BTF)",
				 directory);
	return error_errno(err, errno, "libbpf cannot read the kernel's BTF in %s", directory);
}

void types_free(struct types *types)
{
	map_for_each(entry, &types->modules.map) {
		struct module_types *module = entry->value.pointer;

		btf__free(module->btf);
		map_free(&module->functions);
	}
	strmap_free(&types->modules);
	arena_free(&types->arena);
}

const struct module_types *types_of_module(struct types *types, const char *name)
{
	const union map_value *known = strmap_find(&types->modules, name);
	const struct module_types *module = known ? known->pointer : types_load(types, name);

	return module && module->btf ? module : NULL;
}

uint32_t types_find(const struct module_types *module, const struct symbol *function, bool *shared)
{
	uint32_t prototype = 0;

	*shared = true;
	for (uint32_t n = 0; *shared && n <= function->nr_aliases; n++) {
		const union map_value *entry =
			map_find(&module->functions, name_hash(symbol_name(function, n)));

		if (entry) {
			prototype = entry->number;
			*shared = entry->number / ONE_SYMBOL > 1;
		}
	}
	return prototype;
}
