// SPDX-License-Identifier: GPL-2.0-only
/* lprofctl list: shows what the options of a recording can name on this machine. */
#include <fnmatch.h>
#include <inttypes.h>
#include <linux/perf_event.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/text.h"
#include "counters/counters.h"
#include "counters/generic.h"
#include "counters/vendor.h"
#include "device/device.h"
#include "device/hooking.h"
#include "lprofctl/commands.h"
#include "lprofctl/hook_option.h"
#include "probes/events.h"
#include "probes/usdt.h"
#include "symbols/emitter.h"

struct listing {
	const char *const *globs;
	size_t nr_globs;
	const char *hook;
	name_vec lines;
	struct arena arena;
	bool out_of_memory;
};

static void add_line(struct listing *listing, const char *line)
{
	line = line ? text_sanitize_copy(&listing->arena, line) : NULL;
	listing->out_of_memory |= !line || !vec_add(&listing->lines, line);
}

static int compare_lines(const void *a, const void *b)
{
	return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static bool wanted(const struct listing *listing, const char *name)
{
	for (size_t i = 0; i < listing->nr_globs; i++) {
		if (!fnmatch(listing->globs[i], name, FNM_CASEFOLD))
			return true;
	}
	return false;
}

static void add_counter(void *context, const char *name, const char *description)
{
	struct listing *listing = context;

	if (wanted(listing, name))
		add_line(listing, arena_printf(&listing->arena, "%-40s %s", name, description));
}

/* Which generic events a PMU has is known only to its driver. */
static bool can_count(const struct pmus *pmus, const char *name)
{
	vec_for_each(pmu, &pmus->list) {
		struct perf_event_attr attr = { .size = sizeof(attr), .disabled = 1 };
		struct encoding encoding;
		struct error ignored;
		long fd;

		if (counter_encode(name, pmus, pmu, &encoding, &ignored))
			continue;
		attr.type = encoding.type;
		attr.config = encoding.config[0];
		attr.exclude_kernel = geteuid() != 0;
		fd = syscall(SYS_perf_event_open, &attr, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
		if (fd >= 0)
			return !close((int)fd);
	}
	return false;
}

static int list_counters(struct listing *listing, struct error *err)
{
	struct pmus pmus = { 0 };
	int result = pmus_scan(&pmus, "", err);

	for (const struct generic_counter *each = generic_counters; each->name; each++) {
		if (each->source != LPROF_SOURCE_PMU)
			add_counter(listing, each->name, "software");
		else if (can_count(&pmus, each->name))
			add_counter(listing, each->name, "hardware");
	}
	vec_for_each(pmu, &pmus.list) {
		vec_for_each(event, &pmu->events) {
			struct encoding encoding;
			struct error ignored;

			if (!generic_find(*event) &&
			    !counter_encode(*event, &pmus, pmu, &encoding, &ignored))
				add_counter(listing, *event, pmu->name);
		}
	}
	if (pmus.list.len)
		vendor_for_each(add_counter, listing);
	else if (!result)
		say("this machine has no PMU; time and cycles come from its clock");
	if (pmus.list.len && geteuid() && !can_count(&pmus, "cycles"))
		say("run this as root to see the generic hardware counters too");
	pmus_free(&pmus);
	return result;
}

static const char *pattern_for(struct listing *listing, const struct symbol *function)
{
	if (!strcmp(function->module, "vmlinux"))
		return function->name;
	return arena_printf(&listing->arena, "%s:mod:%s", function->name, function->module);
}

static uint64_t find_text_start(const struct symtab *table)
{
	for (size_t i = 0; i < symtab_count(table); i++) {
		const struct symbol *symbol = symtab_at(table, i);

		if (symbol->flags & LPROF_SYMBOL_TEXT && !strcmp(symbol->module, "vmlinux"))
			return symbol->address;
	}
	return 0;
}

/* What the trampoline makes of a function goes in a comment, and so does all of one left out. */
static const char *classified_line(struct listing *listing, struct classifier *classifier,
				   const struct symbol *function, uint64_t text_start)
{
	struct function_class class = classifier_ask(classifier, function);
	const char *pattern = pattern_for(listing, function);
	char remarks[256] = "";

	if (function->ambiguous && !strcmp(function->module, "vmlinux"))
		TEXT_ADD(remarks, ", at _stext+%#" PRIx64, function->address - text_start);
	if (class.obstacle)
		TEXT_ADD(remarks, ", left out because %s", obstacle_text(class.obstacle));
	else if (!class.typed)
		TEXT_ADD(remarks, ", untyped");
	if (class.stack_words)
		TEXT_ADD(remarks, ", stack words: %u", class.stack_words);
	if (!pattern || !remarks[0])
		return pattern;
	return arena_printf(&listing->arena, class.obstacle ? "# %s:%s" : "%s #%s", pattern,
			    remarks + strlen(","));
}

/* One to a line, in a form that @FILE takes back. */
static int add_functions(struct listing *listing, const struct symtab *table,
			 struct classifier *classifier, struct error *err)
{
	bool *chosen = calloc(symtab_count(table) + 1, sizeof(*chosen));
	int result = chosen ? functions_match(table, listing->globs, listing->nr_globs, chosen,
					      NULL, NULL, err) :
			      error_no_memory(err);
	uint64_t text_start = find_text_start(table);

	for (size_t i = 0; i < symtab_count(table) && !result; i++) {
		const struct symbol *function = symtab_at(table, i);

		if (chosen[i] && classifier && !hooking_owns(function))
			add_line(listing,
				 classified_line(listing, classifier, function, text_start));
		else if (chosen[i])
			add_line(listing, pattern_for(listing, function));
	}
	free(chosen);
	return result;
}

static int list_functions(struct listing *listing, struct error *err)
{
	struct request request = { .hook = listing->hook };
	struct hooking hooking = { 0 };
	struct emitter *emitter = NULL;
	struct lprof_status status;
	int fd = device_load_and_open(&status, err), result;

	if (fd < 0)
		return -1;
	/* A mere list is no reason to load a module that stays. */
	if (status.trampoline == LPROF_TRAMPOLINE_NOT_LOADED ||
	    !hooking_load(fd, &status, &request, err))
		emitter = device_symbols(fd, err);
	close(fd);
	if (!emitter)
		return -1;
	result = hooking_init(&hooking, emitter_symbols(emitter), &request, err) ?:
			 add_functions(listing, emitter_symbols(emitter), hooking.classifier, err);
	hooking_free(&hooking);
	emitter_free(emitter);
	vec_sort(&listing->lines, compare_lines);
	return result;
}

static int add_event(void *context, const char *system, const char *name, struct error *err)
{
	struct listing *listing = context;

	(void)err;
	add_line(listing, arena_printf(&listing->arena, "%s:%s", system, name));
	return 0;
}

static int list_events(struct listing *listing, struct error *err)
{
	for (size_t i = 0; i < listing->nr_globs; i++) {
		if (events_for_each(listing->globs[i], add_event, listing, err))
			return -1;
	}
	vec_sort(&listing->lines, compare_lines);
	return 0;
}

static int list_probes(struct listing *listing, struct error *err)
{
	for (size_t i = 0; i < listing->nr_globs; i++) {
		struct probe_file file;

		if (usdt_open(&file, listing->globs[i], err))
			return -1;
		vec_for_each(site, &file.sites)
			add_line(listing,
				 arena_printf(&listing->arena, EVENTS_USDT "%s:%s:%s",
					      listing->globs[i], site->provider, site->name));
		probe_file_close(&file);
	}
	vec_sort(&listing->lines, compare_lines);
	return 0;
}

static int fill(struct listing *listing, const char *what, struct error *err)
{
	static const char *const everything = "*";

	if (listing->hook && strcmp(what, "functions") != 0)
		return error_usage(err, "--hook goes only with 'list functions'");
	if (!strcmp(what, "probes"))
		return listing->nr_globs ?
			       list_probes(listing, err) :
			       error_usage(err, "list probes takes a program or library");
	if (!listing->nr_globs) {
		listing->globs = &everything;
		listing->nr_globs = 1;
	}
	if (!strcmp(what, "counters"))
		return list_counters(listing, err);
	if (!strcmp(what, "functions"))
		return list_functions(listing, err);
	if (!strcmp(what, "events"))
		return list_events(listing, err);
	return error_usage(err, "list takes counters, functions, events or probes%s%s%s",
			   *what ? ", not '" : "", what, *what ? "'" : "");
}

int command_list(int argc, char **argv)
{
	struct listing listing = { 0 };
	name_vec words = { 0 };
	struct error err;
	int result = hook_option_parse(argc, argv, &listing.hook, &words, &err);

	if (words.len) {
		listing.globs = words.data + 1;
		listing.nr_globs = words.len - 1;
	}
	result = result ?: fill(&listing, words.len ? words.data[0] : "", &err);
	if (!result && listing.out_of_memory)
		result = error_no_memory(&err);
	if (!result && !listing.lines.len)
		result = error_set(&err, "nothing matches '%s'; try without it", listing.globs[0]);
	for (size_t i = 0; i < listing.lines.len && !result; i++) {
		if (!i || strcmp(listing.lines.data[i], listing.lines.data[i - 1]) != 0)
			puts(listing.lines.data[i]);
	}
	vec_free(&words);
	vec_free(&listing.lines);
	arena_free(&listing.arena);
	return result ? fail(&err) : EXIT_SUCCESS;
}
