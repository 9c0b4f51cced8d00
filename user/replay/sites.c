// SPDX-License-Identifier: GPL-2.0-only
/* Keeps the symbols that have arrived, and a cache of the hook sites that were looked up. */
#include "replay/sites.h"

#include "trace/message.h"

#define SITES_MOST (2 * FUNCTIONS_MOST)

void sites_release(struct sites *sites)
{
	vec_free(&sites->symbols);
	prototypes_release(&sites->prototypes);
	strmap_free(&sites->modules);
	symtab_free(sites->table);
	map_free(&sites->by_what);
	arena_free(&sites->arena);
}

int sites_add_symbol(struct sites *sites, const struct lprof_side *header, struct cursor body,
		     struct error *err)
{
	char safe[TRACE_MOST_NAME_BYTES + 1];
	struct trace_symbol symbol;

	if (message_symbol(header, body, &symbol, err))
		return -1;
	symbol.name = arena_strdup(&sites->arena, text_sanitize(safe, sizeof(safe), symbol.name));
	symbol.module =
		strmap_intern(&sites->modules, text_sanitize(safe, sizeof(safe), symbol.module));
	if (!symbol.name || !symbol.module || !vec_add(&sites->symbols, symbol))
		return error_no_memory(err);
	return 0;
}

/* A module may have been loaded over it. If so, its next lookup starts afresh. */
static bool site_expire(const struct sites *sites, uint32_t what, struct site *site)
{
	uint64_t address = lprof_address(sites->info->text_base, what);
	struct symbol_span span;
	const struct symbol *symbol = symtab_lookup(sites->table, address, site->span.from, &span);

	if (span.until == site->span.until &&
	    (symbol ? symbol->address : 0) == site->symbol_address)
		return false;
	site->span = (struct symbol_span){ 0 };
	return true;
}

int sites_update(struct sites *sites, struct error *err)
{
	bool changed = false;

	if (sites->table && sites->tabled == sites->symbols.len)
		return 0;
	symtab_free(sites->table);
	sites->table = symtab_new(sites->symbols.data, sites->symbols.len, err);
	if (!sites->table)
		return -1;
	sites->tabled = sites->symbols.len;
	map_for_each(entry, &sites->by_what) {
		struct site *site = entry->value.pointer;

		if (site->span.until)
			changed |= site_expire(sites, entry->key, site);
	}
	return changed;
}

/* No function in another tracer's recording does, and perf's only if lprof asked it for something. */
static bool could_serve_lprof(const struct sites *sites, uint32_t traits)
{
	if (sites->info->flags & TRACE_IMPORTED)
		return false;
	return !(traits & TRAIT_PERF) || sites->uses_perf;
}

static struct site *site_new(struct sites *sites, uint32_t what)
{
	union map_value *value;
	struct site *site;

	if (sites->by_what.len >= SITES_MOST)
		return &sites->spare;
	site = arena_alloc(&sites->arena, sizeof(*site));
	value = site ? map_insert(&sites->by_what, what, NULL) : NULL;
	if (value)
		return value->pointer = site;
	sites->failed = true;
	return &sites->spare;
}

const struct site *sites_find(struct sites *sites, uint32_t what, uint64_t time)
{
	union map_value *value = map_find(&sites->by_what, what);
	struct site *site = value ? value->pointer : site_new(sites, what);
	const struct symbol *symbol;
	uint64_t address;

	if (likely(value && time >= site->span.from && time < site->span.until))
		return site;
	address = lprof_address(sites->info->text_base, what);
	symbol = symtab_lookup(sites->table, address, time, &site->span);
	site->symbol_address = symbol ? symbol->address : 0;
	site->prototype =
		symbol ? prototypes_find(&sites->prototypes, symbol->address, symbol->time) : NULL;
	site->function = function_intern(sites->functions, symbol, address);
	if (!site->function) {
		site->function = function_root(sites->functions, ROOT_UNKNOWN);
		sites->failed = true;
	}
	site->traits = site->function->traits;
	if (!could_serve_lprof(sites, site->traits))
		site->traits &= ~TRAIT_TRACER;
	if (!sites->uses_probes || sites->info->flags & TRACE_IMPORTED)
		site->traits &= ~TRAITS_OF_UPROBES;
	if (site->traits & TRAIT_UPROBE)
		site->traits |= TRAIT_TRACER;
	return site;
}

const struct function *sites_find_known(struct sites *sites, uint64_t address, uint64_t time)
{
	const union map_value *value = map_find(&sites->by_what, (uint32_t)address);
	const struct site *site = value ? value->pointer : NULL;

	/* An unwinder's guess may be any number, and must not become a function. */
	if (lprof_address(sites->info->text_base, address) != address)
		return NULL;
	if (!site || time < site->span.from || time >= site->span.until) {
		if (!symtab_lookup(sites->table, address, time, NULL))
			return NULL;
		site = sites_find(sites, address, time);
	}
	return site->symbol_address ? site->function : NULL;
}
