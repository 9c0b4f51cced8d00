// SPDX-License-Identifier: GPL-2.0-only
/* Matches patterns against the functions of a module. */
#include <linux/glob.h>
#include <linux/kallsyms.h>
#include <linux/module.h>
#include <linux/slab.h>

#include "error.h"
#include "hook/hook.h"
#include "patterns.h"
#include "symbols.h"

/* Our own flag, beside LPROF_PATTERN_AWAITED: a module of that name has come. */
#define MODULE_CAME (1U << 7)
#define MOST_WARNINGS 16

#define for_each_pattern(pattern, patterns)                            \
	for (pattern = (patterns)->packed;                             \
	     (void *)pattern - (patterns)->packed < (patterns)->bytes; \
	     pattern = (void *)after(module_glob(pattern)))

static const char *after(const char *string)
{
	return string + strlen(string) + 1;
}

static const char *module_glob(const struct lprof_pattern *pattern)
{
	return after(pattern->globs);
}

/* Returns the length of the pattern at the start of these @bytes, or 0 if it is invalid. */
static size_t check_pattern(const struct lprof_pattern *pattern, size_t bytes)
{
	const char *end = (const char *)pattern + bytes, *next = pattern->globs;
	int i;

	if (bytes <= sizeof(*pattern) || pattern->use >= LPROF_USES ||
	    pattern->flags & ~LPROF_PATTERN_AWAITED)
		return 0;
	for (i = 0; i < 2; i++) {
		next = memchr(next, 0, end - next);
		if (!next)
			return 0;
		next++;
	}
	return next - (const char *)pattern;
}

int lprof_patterns_create(struct lprof_patterns *patterns, struct lprof_start *start)
{
	const struct lprof_pattern *pattern;
	size_t offset, length;
	void *packed;

	if (!start->pattern_bytes)
		return 0;
	if (start->pattern_bytes > LPROF_MAX_PATTERN_BYTES)
		return lprof_error(start->error, -E2BIG, "more than %u MiB of patterns",
				   LPROF_MAX_PATTERN_BYTES >> 20);
	packed = vmemdup_user(u64_to_user_ptr(start->patterns), start->pattern_bytes);
	if (IS_ERR(packed))
		return lprof_error(start->error, PTR_ERR(packed), "cannot copy the patterns");
	patterns->packed = packed;

	for (offset = 0; offset < start->pattern_bytes; offset += length) {
		pattern = packed + offset;
		length = check_pattern(pattern, start->pattern_bytes - offset);
		if (!length)
			return lprof_error(start->error, -EINVAL,
					   "the pattern at byte %zu is invalid", offset);
		patterns->used[pattern->use] = true;
	}
	patterns->bytes = start->pattern_bytes;
	return 0;
}

void lprof_patterns_destroy(struct lprof_patterns *patterns)
{
	kvfree(patterns->packed);
	*patterns = (struct lprof_patterns){};
}

static bool matches_function(const char *glob, const char *name)
{
	char shorter[KSYM_NAME_LEN], *dot;

	if (glob_match(glob, name))
		return true;
	if (!strchr(name, '.'))
		return false;
	strscpy(shorter, name, sizeof(shorter));
	while ((dot = strrchr(shorter + 1, '.'))) {
		*dot = '\0';
		if (glob_match(glob, shorter))
			return true;
	}
	return false;
}

static int match_pattern(struct lprof_pattern *pattern, const struct module *module,
			 struct lprof_sites *matches)
{
	struct lprof_module_walk walk;
	struct lprof_symbol symbol;
	unsigned long site;

	pattern->flags |= MODULE_CAME;
	lprof_module_walk_start(&walk, module);
	while (lprof_module_walk_next(&walk, &symbol)) {
		if (!(symbol.body.flags & LPROF_SYMBOL_TEXT) ||
		    !matches_function(pattern->globs, symbol.name))
			continue;
		site = lprof_hook_site(symbol.body.address, symbol.body.size);
		if (!site)
			continue;
		if (lprof_sites_append(matches, &site, 1))
			return -ENOMEM;
		pattern->flags &= ~LPROF_PATTERN_AWAITED;
	}
	return 0;
}

int lprof_patterns_match(struct lprof_patterns *patterns, const struct module *module,
			 struct lprof_sites matches[LPROF_USES])
{
	struct lprof_pattern *pattern;

	for_each_pattern(pattern, patterns) {
		if (glob_match(module_glob(pattern), module->name) &&
		    match_pattern(pattern, module, &matches[pattern->use]))
			return -ENOMEM;
		cond_resched();
	}
	return 0;
}

void lprof_patterns_warn(const struct lprof_patterns *patterns, struct lprof_side_ring *side)
{
	const struct lprof_pattern *pattern;
	unsigned int unmatched = 0;

	for_each_pattern(pattern, patterns) {
		if (!(pattern->flags & LPROF_PATTERN_AWAITED) || ++unmatched > MOST_WARNINGS)
			continue;
		lprof_warn(side, LPROF_WARNING_FAILURE,
			   "'%.100s:mod:%.100s' matched nothing, as %s",
			   strcmp(pattern->globs, "*") ? pattern->globs : "", module_glob(pattern),
			   pattern->flags & MODULE_CAME ? "that module has no such function" :
							  "that module was never loaded");
	}
	if (unmatched > MOST_WARNINGS)
		lprof_warn(side, LPROF_WARNING_FAILURE, "%u more patterns matched nothing",
			   unmatched - MOST_WARNINGS);
}
