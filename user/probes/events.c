// SPDX-License-Identifier: GPL-2.0-only
/* Turns the arguments of -t into tracefs event ids and their formats. */
#include "probes/events.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <tracefs.h>
#include <unistd.h>

#include "base/glob.h"
#include "base/machine.h"
#include "base/suggest.h"
#include "base/text.h"
#include "probes/filter.h"
#include "probes/functions.h"
#include "probes/usdt.h"

#define NAME_BYTES 256
#define FIELDS_BYTES 2048

/* One argument of -t, while its events are added. */
struct adding {
	struct events *events;
	warning_vec *warnings;
	struct spec spec;
	size_t earlier; /* how many events the arguments before it have added */
};

static int check_tracefs(struct error *err)
{
	const char *path = tracefs_tracing_dir();

	if (path && !access(path, R_OK | X_OK))
		return 0;
	return error_set(err, "cannot read tracefs; run as root, with tracefs mounted on "
			      "/sys/kernel/tracing");
}

/* Returns how many matched, or -1. */
static int walk_system(const char *system, const char *glob, events_visit_fn *visit, void *context,
		       struct error *err)
{
	char **names = tracefs_system_events(NULL, system);
	int matches = 0;

	for (char **name = names; name && *name && matches >= 0; name++) {
		if (glob_match(glob, *name))
			matches = visit(context, system, *name, err) ? -1 : matches + 1;
	}
	tracefs_list_free(names);
	return matches;
}

static int walk(const char *pattern, events_visit_fn *visit, void *context, struct error *err)
{
	char **systems = tracefs_event_systems(NULL);
	const char *colon = strchr(pattern, ':');
	char system_glob[NAME_BYTES] = "*";
	int matches = 0;

	if (colon)
		snprintf(system_glob, sizeof(system_glob), "%.*s", (int)(colon - pattern), pattern);
	for (char **system = systems; system && *system && matches >= 0; system++) {
		int more;

		/* These are the record types of ftrace's own tracers, not tracepoints. */
		if (!strcmp(*system, "ftrace") || !glob_match(system_glob, *system))
			continue;
		more = walk_system(*system, colon ? colon + 1 : pattern, visit, context, err);
		matches = more < 0 ? -1 : matches + more;
	}
	tracefs_list_free(systems);
	return matches;
}

static int offer(void *context, const char *system, const char *name, struct error *err)
{
	struct suggest *near = context;
	char full[2 * NAME_BYTES];

	(void)err;
	snprintf(full, sizeof(full), "%s:%s", system, name);
	suggest_offer(near, strchr(near->wanted, ':') ? full : name);
	return 0;
}

int events_for_each(const char *pattern, events_visit_fn *visit, void *context, struct error *err)
{
	struct suggest near = { .wanted = pattern };
	int matches = check_tracefs(err) ? -1 : walk(pattern, visit, context, err);

	if (matches)
		return matches < 0 ? -1 : 0;
	walk("*", offer, &near, err);
	return error_usage(err, "no tracepoint matches '%s'%s", pattern,
			   near.count ? suggest_text(&near) : "; see 'lprofctl list events'");
}

static void blame(const struct trace_event_format *format, const char *before, struct error *err)
{
	/* A format opens with "name: EVENT". */
	const char *name = format->text + strlen("name: ");

	error_record_prefix(err, "%s%s:%.*s", before, format->system, (int)strcspn(name, "\n"),
			    name);
}

/* The first -t that matches an event decides how it is recorded. A later one must not disagree. */
static int check_repeat(const struct adding *adding, size_t index, bool same_fields,
			struct error *err)
{
	const char *filter = adding->spec.filter, *first = adding->events->filters.data[index];

	if ((same_fields || !adding->spec.has_types) &&
	    (!filter || (first && !strcmp(filter, first))))
		return 0;
	error_record(err, 0, true,
		     "an earlier -t has it with other types or another filter; put this one first");
	blame(&adding->events->formats.data[index], "", err);
	return -1;
}

static char *read_format(struct events *events, const char *group, const char *name)
{
	char *text = tracefs_event_file_read(NULL, group, name, "format", NULL);
	char *resolved = text ? enumerators_resolve(&events->enumerators, text) : NULL;

	free(text);
	return resolved;
}

/* tracefs has the event as @group and @name. The trace calls it @system and @title. */
static int add_event(const struct adding *adding, const char *group, const char *name,
		     const char *system, const char *title, struct error *err)
{
	struct events *events = adding->events;
	char *text = read_format(events, group, name);
	const char *id = text ? strstr(text, "\nID: ") : NULL, *filter = adding->spec.filter;
	struct trace_event_format format = { 0 };

	if (id) {
		format.id = strtoul(id + strlen("\nID: "), NULL, 10);
		format.system = arena_strdup(&events->arena, system);
		format.text = arena_printf(&events->arena, "name: %s%s", title, id);
	}
	free(text);
	if (!format.id)
		return error_set(err, "cannot read the format of %s:%s in tracefs", group, name);
	if (!format.system || !format.text)
		return error_no_memory(err);
	vec_for_each(known, &events->ids) {
		if (*known == format.id)
			return check_repeat(adding, known - events->ids.data, true, err);
	}
	if (events->ids.len == LPROF_MAX_EVENTS)
		return error_usage(err, "more than %d events; choose fewer", LPROF_MAX_EVENTS);
	if (filter && filter_check_fields(filter, format.text, err)) {
		blame(&format, "", err);
		return -1;
	}
	if (!vec_add(&events->formats, format) || !vec_add(&events->filters, filter) ||
	    !vec_add(&events->ids, format.id))
		return error_no_memory(err);
	return 0;
}

/*
 * These fire before an interrupt counts as one, or after. If it has interrupted the delivery of
 * another event, perf takes the hit for a recursion and drops it.
 */
static bool is_at_edge_of_interrupt(const char *name)
{
	static const struct {
		const char *name;
		bool waking; /* only where an interrupt ends by waking a softirq thread */
	} edges[] = {
		{ "hrtimer_rearm", false }, { "irq_disable", false },
		{ "irq_enable", false },    { "rcu_dyntick", false },
		{ "rcu_watching", false },  { "sched_stat_runtime", true },
		{ "sched_wakeup", true },   { "sched_waking", true },
	};

	for (size_t i = 0; i < ARRAY_SIZE(edges); i++) {
		if (!strcmp(name, edges[i].name))
			return !edges[i].waking || machine_threads_softirqs();
	}
	return false;
}

static int add_tracepoint(void *context, const char *system, const char *name, struct error *err)
{
	const struct adding *adding = context;
	struct warning warning = { 0 };

	if (add_event(adding, system, name, system, name, err))
		return -1;
	if (!is_at_edge_of_interrupt(name))
		return 0;
	TEXT_ADD(
		warning.text,
		"%s:%s can have too few hits unless it is recorded alone, as perf drops those of an interrupt that lands in another event",
		system, name);
	return warnings_add(adding->warnings, &warning, err);
}

static int warn_unreadable(const struct adding *adding, const struct probe_site *site,
			   struct error *err)
{
	struct warning warning = { 0 };

	TEXT_ADD(warning.text,
		 "probe %s:%s: leaving out argument '%s', which a uprobe cannot fetch",
		 site->provider, site->name, site->unreadable);
	return warnings_add(adding->warnings, &warning, err);
}

struct fields {
	char fetches[FIELDS_BYTES]; /* as in struct uprobe */
	char types[NAME_BYTES]; /* equal where two sites can share an event */
};

static int spell_fields(const struct spec *spec, const struct probe_site *site,
			struct fields *fields, struct error *err)
{
	for (unsigned int number = 0; number <= SPEC_MOST_ARGUMENTS; number++) {
		const struct operand *operand = &site->operands[number];
		const char *type = spec->types[number] ?: operand->type;
		bool string = !strcmp(type, "string");
		char name[16] = "retval";

		if (number != SPEC_RETVAL)
			snprintf(name, sizeof(name), "arg%u", number);
		if (!*operand->fetch && spec->types[number])
			return error_usage(err, "%s:%s has no %s that a uprobe can fetch",
					   site->provider, site->name, name);
		if (!*operand->fetch)
			continue;
		TEXT_ADD(fields->fetches, " %s=%s%s%s:%s", name, string ? "+0(" : "",
			 operand->fetch, string ? ")" : "", type);
		TEXT_ADD(fields->types, " %u%s", number, type);
	}
	return 0;
}

/* The sites of a probe share one event, as far as their arguments agree. */
static int add_site(const struct adding *adding, const struct probe_file *file,
		    const struct stat *inode, const struct probe_site *site, struct error *err)
{
	struct events *events = adding->events;
	struct fields fields = { "", "" };
	struct uprobe probe = { file, site, adding->spec.kind == SPEC_URETPROBE, fields.fetches };
	union map_value *placed = NULL, *number = NULL;
	struct uprobe_event event;
	const char *place, *kind;

	if (spell_fields(&adding->spec, site, &fields, err))
		return -1;
	place = arena_printf(&events->arena, "%ju %ju %" PRIu64 " %d", (uintmax_t)inode->st_dev,
			     (uintmax_t)inode->st_ino, site->offset, adding->spec.kind);
	kind = arena_printf(&events->arena, "%s:%s%s", site->provider, site->name, fields.types);
	if (place && kind) {
		placed = strmap_insert(&events->sites, place, NULL);
		number = strmap_insert(&events->numbers, kind, NULL);
	}
	if (!placed || !number)
		return error_no_memory(err);
	/* A glob can match several names of one function. */
	if (placed->number)
		return check_repeat(
			adding, placed->number - 1,
			placed->number == number->number || placed->number > adding->earlier, err);

	placed->number = number->number ?: events->ids.len + 1;
	if (uprobes_add(&events->uprobes, placed->number, &probe, &event, err))
		return -1;
	if (number->number)
		return check_repeat(adding, number->number - 1, true, err);
	number->number = placed->number;
	if (site->unreadable && warn_unreadable(adding, site, err))
		return -1;
	return add_event(adding, event.group, event.name, site->provider,
			 adding->spec.kind == SPEC_USDT ? event.name : site->name, err);
}

static int add_sites(const struct adding *adding, const struct probe_file *file, struct error *err)
{
	const struct spec *spec = &adding->spec;
	struct suggest near = { .wanted = spec->glob };
	char full[2 * NAME_BYTES];
	bool matched = false;
	struct stat inode;

	if (fstat(file->fd, &inode))
		return error_set(err, "cannot examine %s", spec->path);
	vec_for_each(site, &file->sites) {
		snprintf(full, sizeof(full), "%s:%s", site->provider, site->name);
		suggest_offer(&near, full);
		if (spec->kind == SPEC_USDT && !glob_match(spec->glob, full))
			continue;
		if (add_site(adding, file, &inode, site, err))
			return -1;
		matched = true;
	}
	if (matched)
		return 0;
	return error_usage(err, "%s has no probe '%s'%s", spec->path, spec->glob,
			   near.count ? suggest_text(&near) :
					"; see 'lprofctl list probes BINARY'");
}

int events_add(struct events *events, const char *pattern, warning_vec *warnings, struct error *err)
{
	struct adding adding = { .events = events,
				 .warnings = warnings,
				 .earlier = events->ids.len };
	const struct spec *spec = &adding.spec;
	struct probe_file file;
	int result;

	if (spec_parse(&adding.spec, pattern, &events->arena, err))
		return -1;
	if (spec->kind == SPEC_TRACEPOINT)
		return events_for_each(spec->glob, add_tracepoint, &adding, err);
	if (check_tracefs(err) || (spec->kind == SPEC_USDT ? usdt_open(&file, spec->path, err) :
							     functions_open(&file, spec, err)))
		return -1;
	result = add_sites(&adding, &file, err);
	probe_file_close(&file);
	return result;
}

void events_free(struct events *events)
{
	uprobes_free(&events->uprobes);
	enumerators_free(&events->enumerators);
	vec_free(&events->ids);
	vec_free(&events->filters);
	vec_free(&events->formats);
	strmap_free(&events->numbers);
	strmap_free(&events->sites);
	arena_free(&events->arena);
}

int events_blame(const struct events *events, uint32_t id, struct error *err)
{
	for (size_t i = 0; i < events->ids.len; i++) {
		if (events->ids.data[i] != id)
			continue;
		blame(&events->formats.data[i], "-t: ", err);
		if (events->filters.data[i] && strstr(err->text, "refuses the filter"))
			return error_append(
				err,
				"; compare fields with numbers or quoted strings, as in 'fd == 3 && comm ~ \"pg*\"'");
	}
	return error_append(err, "; leave that event out");
}
