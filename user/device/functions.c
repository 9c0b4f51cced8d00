// SPDX-License-Identifier: GPL-2.0-only
/* Matches patterns against the kernel's hookable functions. */
#include "device/functions.h"

#include <string.h>

#include "base/glob.h"
#include "base/io.h"
#include "base/map.h"
#include "base/suggest.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define BLANKS " \t\r"
#define NAME_BYTES 512 /* the kernel's limit */

struct pattern {
	const char *text;
	const char *place; /* "FILE:LINE: ", or "" */
	const char *glob;
	const char *module; /* NULL for any */
	const struct symbol *matched; /* the first function, or the first that is not vetoed */
	const char *objection; /* to that one */
	struct pattern *next; /* in the order given */
	struct pattern *next_candidate;
};

/* A file of advice has hundreds of plain names, so these are looked up rather than tried. */
struct patterns {
	struct arena arena;
	struct pattern *first;
	struct pattern **end;
	struct pattern *wild;
	struct strmap plain; /* by base name */
	const struct veto *veto;
};

static const char *base_name(const char *name, char base[NAME_BYTES])
{
	text_copy(base, MIN(glob_base_length(name) + 1, NAME_BYTES), name);
	return base;
}

static int patterns_add(struct patterns *patterns, const char *text, const char *place,
			struct error *err)
{
	struct pattern *pattern = arena_alloc(&patterns->arena, sizeof(*pattern));
	char *glob = arena_strdup(&patterns->arena, text);
	char base[NAME_BYTES];

	text = arena_strdup(&patterns->arena, text);
	if (!pattern || !glob || !text || !place)
		return error_no_memory(err);
	*pattern = (struct pattern){ .text = text, .place = place };
	pattern->module = glob_split(glob, &pattern->glob);
	/* This also keeps the pattern from the module, which tries it only on later modules. */
	if (!pattern->module && text_starts_with(glob, GLOB_SYSCALL))
		pattern->module = "vmlinux";
	*patterns->end = pattern;
	patterns->end = &pattern->next;

	if (strpbrk(pattern->glob, "*?[\\:")) {
		pattern->next_candidate = patterns->wild;
		patterns->wild = pattern;
	} else {
		union map_value *same =
			strmap_insert(&patterns->plain, base_name(glob, base), NULL);

		if (!same)
			return error_no_memory(err);
		pattern->next_candidate = same->pointer;
		same->pointer = pattern;
	}
	return 0;
}

static int patterns_add_lines(struct patterns *patterns, const char *path, char *rest,
			      struct error *err)
{
	if (text_starts_with(rest, BYTE_ORDER_MARK))
		rest += strlen(BYTE_ORDER_MARK);
	for (unsigned int number = 1; rest; number++) {
		char *line = strsep(&rest, "\n"), *word, *state;
		const char *place;

		line[strcspn(line, "#")] = '\0';
		word = strtok_r(line, BLANKS, &state);
		if (!word)
			continue;
		place = arena_printf(&patterns->arena, "%s:%u: ", path, number);
		if (patterns_add(patterns, word, place, err))
			return -1;
		if (strtok_r(NULL, BLANKS, &state))
			return error_usage(err,
					   "%sput one pattern on a line, and '#' before a comment",
					   place);
	}
	return 0;
}

static int patterns_add_argument(struct patterns *patterns, const char *text, struct error *err)
{
	char *lines;
	int result;

	if (text[0] != '@')
		return patterns_add(patterns, text, "", err);
	lines = io_read_file(text + 1, err);
	if (!lines)
		return -1;
	result = patterns_add_lines(patterns, text + 1, lines, err);
	free(lines);
	return result;
}

static bool pattern_matches(const struct pattern *pattern, const char *name, const char *module)
{
	return (!pattern->module || glob_match(pattern->module, module)) &&
	       glob_match_function(pattern->glob, name);
}

static void note_match(struct pattern *pattern, const struct symbol *symbol,
		       const struct veto *veto)
{
	const char *objection;

	if (pattern->matched && !pattern->objection)
		return;
	objection = veto ? veto->objection(veto->context, symbol) : NULL;
	if (!pattern->matched || !objection) {
		pattern->matched = symbol;
		pattern->objection = objection;
	}
}

static bool try_candidates(struct pattern *pattern, const char *name, const struct symbol *symbol,
			   const struct veto *veto)
{
	bool any = false;

	for (; pattern; pattern = pattern->next_candidate) {
		if (pattern_matches(pattern, name, symbol->module)) {
			note_match(pattern, symbol, veto);
			any = true;
		}
	}
	return any;
}

/* From 0, its own name, up to and including nr_aliases. */
static const char *name_of(const struct symbol *symbol, uint32_t i)
{
	return i ? symbol->aliases[i - 1] : symbol->name;
}

static bool patterns_try(struct patterns *patterns, const struct symbol *symbol)
{
	char base[NAME_BYTES];
	bool any = false;

	for (uint32_t i = 0; i <= symbol->nr_aliases; i++) {
		const char *name = name_of(symbol, i);
		union map_value *plain = strmap_find(&patterns->plain, base_name(name, base));

		any |= try_candidates(patterns->wild, name, symbol, patterns->veto);
		any |= plain && try_candidates(plain->pointer, name, symbol, patterns->veto);
	}
	return any;
}

static bool is_loaded(const struct symtab *table, const char *module)
{
	for (size_t i = 0; i < symtab_count(table); i++) {
		if (glob_match(module, symtab_at(table, i)->module))
			return true;
	}
	return false;
}

static int explain_no_match(const struct symtab *table, const struct pattern *pattern,
			    struct error *err)
{
	struct suggest near = { .wanted = pattern->glob };

	for (size_t i = 0; i < symtab_count(table); i++) {
		const struct symbol *symbol = symtab_at(table, i);

		if (pattern->module && !glob_match(pattern->module, symbol->module))
			continue;
		for (uint32_t n = 0; n <= symbol->nr_aliases; n++) {
			const char *name = name_of(symbol, n);

			if (symbol->flags & LPROF_SYMBOL_HOOKABLE)
				suggest_function(&near, name);
			else if (symbol->flags & LPROF_SYMBOL_TEXT &&
				 glob_match_function(pattern->glob, name))
				return error_usage(
					err,
					"%s'%s' matches only code without a hook, such as %s; "
					"choose a caller, or use --sample",
					pattern->place, pattern->text, name);
		}
	}
	return error_usage(err, "%s'%s' matches no function%s", pattern->place, pattern->text,
			   near.count ? suggest_text(&near) :
					"; it may be inlined, see 'lprofctl list functions'");
}

static int conclude(const struct symtab *table, const struct pattern *pattern, struct later *later,
		    const struct veto *veto, struct error *err)
{
	if (pattern->objection)
		return error_usage(
			err,
			"%s'%s' matches nothing that the trampoline can hook: it leaves "
			"out %s, because %s; --hook fgraph hooks it, without --retval and --args",
			pattern->place, pattern->text, pattern->matched->name, pattern->objection);
	if (!pattern->matched) {
		if (!pattern->module || is_loaded(table, pattern->module))
			return explain_no_match(table, pattern, err);
		if (veto)
			return error_usage(
				err,
				"%s'%s' matches no loaded module, and the trampoline hooks "
				"no later one; load it first, or use --hook fgraph",
				pattern->place, pattern->text);
		if (!later || !later_may_load(later, pattern->module))
			return error_usage(
				err, "%s'%s' matches no loaded module%s", pattern->place,
				pattern->text,
				later ? " and no installed one; load it first, or let the "
					"command of 'lprofctl record' load it" :
					"; load it first");
	}
	if (later && !later_add(later, pattern->glob, pattern->module, !pattern->matched))
		return error_no_memory(err);
	return 0;
}

int functions_match(const struct symtab *table, const char *const *texts, size_t count,
		    bool *chosen, struct later *later, const struct veto *veto, struct error *err)
{
	struct patterns patterns = { .end = &patterns.first, .veto = veto };
	int result = 0;

	for (size_t i = 0; i < count && !result; i++)
		result = patterns_add_argument(&patterns, texts[i], err);
	for (size_t i = 0; patterns.first && i < symtab_count(table) && !result; i++) {
		const struct symbol *symbol = symtab_at(table, i);

		if (symbol->flags & LPROF_SYMBOL_HOOKABLE && patterns_try(&patterns, symbol))
			chosen[i] = true;
	}
	for (struct pattern *each = patterns.first; each && !result; each = each->next)
		result = conclude(table, each, later, veto, err);
	strmap_free(&patterns.plain);
	arena_free(&patterns.arena);
	return result;
}
