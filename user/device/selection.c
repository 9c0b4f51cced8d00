// SPDX-License-Identifier: GPL-2.0-only
/* Turns -f, -n, -g and --trigger into the addresses that the module takes. */
#include "device/selection.h"

#include "device/functions.h"

/* Lists the matches in rising order. */
static int find(const struct symtab *table, const char *option, const char *const *patterns,
		size_t count, address_vec *addresses, struct error *err)
{
	bool *chosen;
	int result = 0;

	if (!count)
		return 0;
	chosen = calloc(symtab_count(table) + 1, sizeof(*chosen));
	if (!chosen)
		return error_no_memory(err);
	if (functions_match(table, patterns, count, chosen, err))
		result = error_prefix(err, "%s", option);
	for (size_t i = 0; i < symtab_count(table) && !result; i++) {
		if (chosen[i] && !vec_add(addresses, symtab_at(table, i)->address))
			result = error_no_memory(err);
	}
	free(chosen);
	return result;
}

/* The same where an empty list would mean no restriction at all. */
static int find_some(const struct symtab *table, const char *option, const char *const *patterns,
		     size_t count, address_vec *addresses, struct error *err)
{
	if (find(table, option, patterns, count, addresses, err))
		return -1;
	if (count && !addresses->len)
		return error_usage(err, "%s: %s names no function", option, patterns[0]);
	return 0;
}

static void subtract(address_vec *from, const address_vec *unwanted)
{
	size_t kept = 0, next = 0;

	vec_for_each(address, from) {
		while (next < unwanted->len && unwanted->data[next] < *address)
			next++;
		if (next == unwanted->len || unwanted->data[next] != *address)
			from->data[kept++] = *address;
	}
	from->len = kept;
}

static size_t count_hookable(const struct symtab *table)
{
	size_t count = 0;

	for (size_t i = 0; i < symtab_count(table); i++)
		count += !!(symtab_at(table, i)->flags & LPROF_SYMBOL_HOOKABLE);
	return count;
}

static int choose_functions(struct selection *selection, const struct symtab *table,
			    const struct request *request, address_vec *unwanted, struct error *err)
{
	address_vec *wanted = &selection->functions;
	size_t all = count_hookable(table);

	if (find_some(table, "-f", request->only.data, request->only.len, wanted, err) ||
	    find(table, "-n", request->except.data, request->except.len, unwanted, err))
		return -1;
	/* The kernel's hook is quicker with no filter than with one that holds everything. */
	if (wanted->len == all)
		wanted->len = 0;
	if (wanted->len) {
		subtract(wanted, unwanted);
		return wanted->len ? 0 : error_usage(err, "-n leaves out all that -f selects");
	}
	if (!unwanted->len)
		return 0;
	if (unwanted->len == all)
		return error_usage(err, "-n leaves out every function; for that, use --no-calls");
	selection->exclude = true;
	return vec_append(wanted, unwanted->data, unwanted->len) ? 0 : error_no_memory(err);
}

int selection_make(struct selection *selection, const struct symtab *table,
		   const struct request *request, struct error *err)
{
	address_vec unwanted = { 0 };
	int result = choose_functions(selection, table, request, &unwanted, err);

	vec_free(&unwanted);
	if (result ||
	    find_some(table, "-g", request->roots.data, request->roots.len, &selection->roots,
		      err) ||
	    find_some(table, "--trigger", &request->trigger, !!request->trigger,
		      &selection->triggers, err))
		return -1;
	if (selection->triggers.len > LPROF_MAX_TRIGGERS)
		return error_usage(err, "--trigger: '%s' matches %zu functions; narrow it to %d",
				   request->trigger, selection->triggers.len, LPROF_MAX_TRIGGERS);
	return 0;
}

void selection_free(struct selection *selection)
{
	vec_free(&selection->functions);
	vec_free(&selection->roots);
	vec_free(&selection->triggers);
}
