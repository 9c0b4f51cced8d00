// SPDX-License-Identifier: GPL-2.0-only
/* Turns -f, -n, -g, --trigger and --args into the addresses and patterns that the module takes. */
#include "device/selection.h"

#include <string.h>

#include "base/glob.h"
#include "device/functions.h"

struct search {
	struct selection *selection;
	const struct symtab *table;
	const struct request *request;
	const struct veto *veto;
	struct later later; /* of the last option */
};

/* Lists the matches in rising order. */
static int match(const struct symtab *table, const char *const *patterns, size_t count,
		 struct later *later, const struct veto *veto, address_vec *addresses,
		 struct error *err)
{
	bool *chosen = calloc(symtab_count(table) + 1, sizeof(*chosen));
	int result = chosen ? functions_match(table, patterns, count, chosen, later, veto, err) :
			      error_no_memory(err);

	for (size_t i = 0; i < symtab_count(table) && !result; i++) {
		if (chosen[i] && !vec_add(addresses, symtab_at(table, i)->address))
			result = error_no_memory(err);
	}
	free(chosen);
	return result;
}

static int find(struct search *search, enum lprof_use use, const char *const *patterns,
		size_t count, address_vec *addresses, struct error *err)
{
	static const char *const options[LPROF_USES] = {
		[LPROF_USE_ONLY] = "-f",
		[LPROF_USE_EXCEPT] = "-n",
		[LPROF_USE_ROOT] = "-g",
		[LPROF_USE_TRIGGER] = "--trigger",
	};
	const struct veto *veto = use == LPROF_USE_EXCEPT ? NULL : search->veto;

	search->later = (struct later){
		.packed = &search->selection->patterns,
		.use = use,
		.has_command = search->request->has_command,
	};
	if (!count)
		return 0;
	if (match(search->table, patterns, count, &search->later, veto, addresses, err))
		return error_prefix(err, "%s", options[use]);
	/* For all but -n, an empty list would mean no restriction at all. */
	if (use != LPROF_USE_EXCEPT && !addresses->len && !search->later.awaits)
		return error_usage(err, "%s: %s names no function", options[use], patterns[0]);
	return 0;
}

static int find_arguments(struct search *search, struct error *err)
{
	const name_vec *patterns = &search->request->arguments;
	address_vec *addresses = &search->selection->arguments;

	if (!patterns->len)
		return 0;
	if (match(search->table, patterns->data, patterns->len, NULL, search->veto, addresses, err))
		return error_prefix(err, "--args");
	return addresses->len ? 0 :
				error_usage(err, "--args: %s names no function", patterns->data[0]);
}

/* Whoever asks for a function's arguments wants it hooked, so those of --args are added. */
static int find_wanted(struct search *search, address_vec *wanted, struct error *err)
{
	const name_vec *only = &search->request->only, *more = &search->request->arguments;
	name_vec patterns = { 0 };
	int result;

	if (only->len && (!vec_append(&patterns, only->data, only->len) ||
			  (more->len && !vec_append(&patterns, more->data, more->len))))
		result = error_no_memory(err);
	else
		result = find(search, LPROF_USE_ONLY, patterns.data, patterns.len, wanted, err);
	vec_free(&patterns);
	return result;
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

static int choose_functions(struct search *search, address_vec *unwanted, struct error *err)
{
	const struct request *request = search->request;
	struct selection *selection = search->selection;
	address_vec *wanted = &selection->functions;
	size_t all = count_hookable(search->table);
	bool awaits;

	if (find_wanted(search, wanted, err))
		return -1;
	awaits = search->later.awaits;
	/* The kernel's hook is quicker with no filter than with one that holds everything. */
	if (wanted->len == all && !search->later.names_modules)
		wanted->len = selection->patterns.len = 0;
	if (find(search, LPROF_USE_EXCEPT, request->except.data, request->except.len, unwanted,
		 err))
		return -1;

	subtract(&selection->arguments, unwanted);
	if (request->arguments.len && !selection->arguments.len)
		return error_usage(err, "-n leaves out all that --args selects");

	selection->filtered = wanted->len || awaits || unwanted->len || search->later.awaits;
	if (wanted->len || awaits) {
		subtract(wanted, unwanted);
		if (!wanted->len && !awaits)
			return error_usage(err, "-n leaves out all that -f selects");
		return 0;
	}
	if (unwanted->len == all)
		return error_usage(err, "-n leaves out every function; for that, use --no-calls");
	selection->exclude = selection->filtered;
	if (unwanted->len && !vec_append(wanted, unwanted->data, unwanted->len))
		return error_no_memory(err);
	return 0;
}

int selection_make(struct selection *selection, const struct symtab *table,
		   const struct request *request, const struct veto *veto, struct error *err)
{
	struct search search = { selection, table, request, .veto = veto };
	address_vec unwanted = { 0 };
	int result = find_arguments(&search, err) ?: choose_functions(&search, &unwanted, err);

	vec_free(&unwanted);
	if (result ||
	    find(&search, LPROF_USE_ROOT, request->roots.data, request->roots.len,
		 &selection->roots, err) ||
	    find(&search, LPROF_USE_TRIGGER, &request->trigger, !!request->trigger,
		 &selection->triggers, err))
		return -1;
	if (selection->triggers.len > LPROF_MAX_TRIGGERS)
		return error_usage(err, "--trigger: '%s' matches %zu functions; narrow it to %d",
				   request->trigger, selection->triggers.len, LPROF_MAX_TRIGGERS);
	return 0;
}

static int compare_addresses(const void *a, const void *b)
{
	return COMPARE(*(const uint64_t *)a, *(const uint64_t *)b);
}

bool addresses_have(const address_vec *addresses, uint64_t address)
{
	return addresses->len && bsearch(&address, addresses->data, addresses->len, sizeof(address),
					 compare_addresses);
}

bool selection_insists_on(const struct selection *selection, uint64_t address)
{
	return addresses_have(&selection->roots, address) ||
	       addresses_have(&selection->triggers, address) ||
	       addresses_have(&selection->arguments, address);
}

bool selection_has(const struct selection *selection, uint64_t address)
{
	return !selection->filtered ||
	       addresses_have(&selection->functions, address) != selection->exclude ||
	       selection_insists_on(selection, address);
}

static bool patterns_match(const byte_vec *patterns, enum lprof_use use, const char *name,
			   const char *module)
{
	for (size_t at = 0; at < patterns->len;) {
		const struct lprof_pattern *pattern = (const void *)&patterns->data[at];
		const char *of_module = strchr(pattern->globs, '\0') + 1;

		if (pattern->use == use && glob_match(of_module, module) &&
		    glob_match_function(pattern->globs, name))
			return true;
		at = (const unsigned char *)strchr(of_module, '\0') + 1 - patterns->data;
	}
	return false;
}

bool selection_allows(const struct selection *selection, uint64_t address, const char *name,
		      const char *module)
{
	/* The patterns lack only those that name vmlinux, whose addresses never change hands. */
	if (!strcmp(module, "vmlinux"))
		return addresses_have(&selection->functions, address) != selection->exclude;
	return !patterns_match(&selection->patterns, LPROF_USE_EXCEPT, name, module) &&
	       (selection->exclude ||
		patterns_match(&selection->patterns, LPROF_USE_ONLY, name, module));
}

void selection_free(struct selection *selection)
{
	vec_free(&selection->functions);
	vec_free(&selection->roots);
	vec_free(&selection->triggers);
	vec_free(&selection->arguments);
	vec_free(&selection->patterns);
}
