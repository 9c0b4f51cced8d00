// SPDX-License-Identifier: GPL-2.0-only
/* Gathers the instructions of a function, and tells returns through thunks from tail calls. */
#include "btf/analysis.h"

#include <string.h>

#define COLD ".cold"
#define MOST_FUNCTION_BYTES (1U << 20)

/* The length of the name of the function that @name is a cold part of, or 0. */
static size_t owner_length(const char *name)
{
	const char *dot = strchr(name, '.'), *suffix = dot ? strstr(dot, COLD) : NULL;

	return suffix ? suffix - name : 0;
}

static int compare_owner(const struct symbol *part, const char *name, size_t length)
{
	size_t own = owner_length(part->name);

	return strncmp(part->name, name, MIN(own, length)) ?: COMPARE(own, length);
}

static int compare_parts(const void *left, const void *right)
{
	const struct symbol *a = *(const void *const *)left, *b = *(const void *const *)right;

	return compare_owner(a, b->name, owner_length(b->name));
}

/* The compiler itself adds calls of these, and puts unrelated code right after them. */
static bool is_dead_end(const char *name)
{
	return !strcmp(name, "__stack_chk_fail") || !strcmp(name, "__fortify_panic") ||
	       !strcmp(name, "fortify_panic");
}

int analysis_init(struct analysis *analysis, const struct symtab *table, const char *kcore,
		  struct error *err)
{
	*analysis = (struct analysis){ .table = table };
	if (kcore_open(&analysis->kcore, kcore, err))
		return -1;
	if (analysis->kcore.machine != EM_X86_64 && analysis->kcore.machine != EM_AARCH64)
		return error_set(err, "%s is for neither x86-64 nor arm64", kcore);
	for (size_t i = 0; i < symtab_count(table); i++) {
		const struct symbol *symbol = symtab_at(table, i);

		if (!(symbol->flags & LPROF_SYMBOL_TEXT))
			continue;
		if ((owner_length(symbol->name) && !vec_add(&analysis->cold_parts, symbol)) ||
		    (is_dead_end(symbol->name) &&
		     !map_insert(&analysis->dead_ends, symbol->address, NULL)))
			return error_no_memory(err);
	}
	vec_sort(&analysis->cold_parts, compare_parts);
	analysis->isa = analysis->kcore.machine == EM_X86_64 ? &isa_x86_64 : &isa_arm64;
	return 0;
}

void analysis_free(struct analysis *analysis)
{
	kcore_close(&analysis->kcore);
	vec_free(&analysis->cold_parts);
	map_free(&analysis->dead_ends);
	vec_free(&analysis->code);
}

static const uint8_t *read_code(struct analysis *analysis, const struct symbol *symbol)
{
	if (!analysis->isa || symbol->size > MOST_FUNCTION_BYTES)
		return NULL;
	return kcore_read(&analysis->kcore, symbol->address, symbol->size);
}

bool analysis_suspects(struct analysis *analysis, const struct symbol *function)
{
	const uint8_t *code = read_code(analysis, function);

	return code && reach_is_likely(analysis->isa, code, function->size);
}

static bool has_name_with(const struct symbol *symbol, const char *part)
{
	for (uint32_t i = 0; i < symbol->nr_aliases; i++) {
		if (strstr(symbol->aliases[i], part))
			return true;
	}
	return strstr(symbol->name, part);
}

/* Mitigations and static calls on x86 have a direct jump stand for a return or an indirect jump. */
static bool is_return_thunk(const struct symbol *symbol)
{
	return has_name_with(symbol, "_return_thunk");
}

static bool is_indirect_thunk(const struct symbol *symbol)
{
	return has_name_with(symbol, "__x86_indirect_") || has_name_with(symbol, "__SCT__");
}

static bool add_code(struct analysis *analysis, const struct symbol *symbol)
{
	const uint8_t *code = read_code(analysis, symbol);

	for (size_t at = 0; code && at < symbol->size; at += vec_last(&analysis->code)->length) {
		struct instruction *next = vec_push(&analysis->code);

		if (!next)
			return false;
		next->address = symbol->address + at;
		if (!analysis->isa->decode(code + at, symbol->size - at, next))
			return false;
		if (next->flow == FLOW_CALL && map_find(&analysis->dead_ends, next->target))
			next->flow = FLOW_END;
	}
	return code;
}

/* Whether the instructions from @first on jump into a namesake of @function. */
static bool rejoins_namesake(const struct analysis *analysis, const struct symbol *function,
			     size_t first)
{
	for (size_t i = first; function->ambiguous && i < analysis->code.len; i++) {
		const struct instruction *jump = &analysis->code.data[i];
		const struct symbol *target;

		if (jump->flow != FLOW_JUMP && jump->flow != FLOW_BRANCH)
			continue;
		target = symtab_lookup(analysis->table, jump->target, 0, NULL);
		if (target && target != function && target->address != jump->target &&
		    !strcmp(target->name, function->name))
			return true;
	}
	return false;
}

/* They are found by name, since a static key may hide the only jump to one. */
static bool add_cold_parts(struct analysis *analysis, const struct symbol *function,
			   const char *name)
{
	const struct symbol **parts = analysis->cold_parts.data;
	size_t length = strlen(name), low = 0, high = analysis->cold_parts.len;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (compare_owner(parts[middle], name, length) < 0)
			low = middle + 1;
		else
			high = middle;
	}
	for (; low < analysis->cold_parts.len && !compare_owner(parts[low], name, length); low++) {
		size_t first = analysis->code.len;

		if (strcmp(parts[low]->module, function->module) != 0)
			continue;
		if (!add_code(analysis, parts[low]))
			return false;
		if (rejoins_namesake(analysis, function, first))
			analysis->code.len = first;
	}
	return true;
}

static bool gather(struct analysis *analysis, const struct symbol *function)
{
	bool whole;

	analysis->code.len = 0;
	whole = add_code(analysis, function) && add_cold_parts(analysis, function, function->name);
	for (uint32_t i = 0; whole && i < function->nr_aliases; i++)
		whole = add_cold_parts(analysis, function, function->aliases[i]);
	return whole;
}

void analysis_measure(struct analysis *analysis, const struct symbol *function, struct reach *reach)
{
	size_t kept = 0;

	*reach = (struct reach){ 0 };
	if (!gather(analysis, function) || !reach_measure(analysis->isa, &analysis->code, reach))
		reach->incomplete = true;
	vec_for_each(address, &reach->tail_calls) {
		const struct symbol *callee = symtab_lookup(analysis->table, *address, 0, NULL);

		if (callee && is_return_thunk(callee))
			continue;
		if (callee && is_indirect_thunk(callee))
			reach->indirect_tail_call = true;
		else if (!callee || callee->address != *address || owner_length(callee->name))
			reach->incomplete = true;
		else
			reach->tail_calls.data[kept++] = *address;
	}
	reach->tail_calls.len = kept;
}
