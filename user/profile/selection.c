// SPDX-License-Identifier: GPL-2.0-only
/* Looks for what a selection names, suggests what it may have meant, and puts it into words. */
#include "profile/selection.h"

#include <inttypes.h>
#include <string.h>

#include "base/glob.h"
#include "base/human.h"
#include "base/suggest.h"
#include "base/text.h"

struct filter selection_filter(const struct profile_selection *selection)
{
	return (struct filter){
		.pids = selection->pids,
		.pid_count = selection->pid_count,
		.comms = selection->comms,
		.comm_count = selection->comm_count,
		.ns_pids = selection->ns_pids,
		.ns_pid_count = selection->ns_pid_count,
		.cgroups = selection->cgroups,
		.cgroup_count = selection->cgroup_count,
		.cpus = selection->cpus,
		.cpu_count = selection->cpu_count,
	};
}

int selection_check(const struct builder *builder, struct error *err)
{
	const struct profile_selection *selection = &builder->options->selection;
	const struct profile *profile = &builder->profile;
	const struct trace_info *first = &profile->sources[0].trace->info;

	for (size_t i = 0; i < selection->cpu_count; i++) {
		for (size_t source = 0; source < profile->source_count; source++) {
			if (trace_cpu_index(&profile->sources[source].trace->info,
					    selection->cpus[i]) >= 0)
				return 0;
		}
	}
	if (!selection->cpu_count)
		return 0;
	return error_set(err, "CPU %s was not traced; choose from %s",
			 human_cpus(selection->cpus, selection->cpu_count).text,
			 human_cpus(first->cpus, first->nr_cpus).text);
}

static int verify_range(const struct builder *builder, struct error *err)
{
	const struct profile_selection *selection = &builder->options->selection;
	int64_t longest = 0;

	for (size_t source = 0; source < builder->profile.source_count; source++)
		longest = MAX(longest, builder->sources[source].duration_ns);
	if (selection->from_ns <= longest)
		return 0;
	return error_set(err, "the time range starts at %s, but the trace ends at %s",
			 human_ns(selection->from_ns).text, human_ns(longest).text);
}

static int verify_pid(const struct builder *builder, uint32_t pid, struct error *err)
{
	for (size_t i = 0; i < builder->tasks.len; i++) {
		const struct profile_task *task = &builder->tasks.data[i];

		if (task->pid == pid || task->tgid == pid || task->tasks > 1)
			return 0;
	}
	return error_set(err, "no task with PID %" PRIu32 " ran%s; --view tasks lists them", pid,
			 builder->tasks.len ? "" : " in the selection");
}

static int verify_ns_pid(const struct builder *builder, uint32_t pid, struct error *err)
{
	vec_for_each(task, &builder->tasks) {
		if (task->container.pid == pid || task->container.tgid == pid || task->tasks > 1)
			return 0;
	}
	return error_set(err,
			 "no task with PID %" PRIu32
			 " in its own namespace ran%s; --view tasks lists them",
			 pid, builder->tasks.len ? "" : " in the selection");
}

/* Offers a cgroup and those above it. A path of cgroup v1 has its controller's name in front. */
static void offer_cgroup(struct suggest *near, struct suggest *v1, const char *cgroup)
{
	char path[SUGGEST_NAME_BYTES];

	text_copy(path, sizeof(path), cgroup);
	for (char *slash; (slash = strrchr(path, '/')) && slash[1]; *slash = '\0') {
		suggest_offer(near, path);
		suggest_offer(v1, path);
	}
}

static int verify_cgroup(const struct builder *builder, const char *subtree, struct error *err)
{
	struct suggest near = { .wanted = subtree };
	struct suggest v1 = { .wanted = strchr(subtree + 1, '/') ?: subtree };

	map_for_each(entry, &builder->cgroups.texts.map) {
		if (!filter_cgroup_is_under(entry->string, subtree))
			offer_cgroup(&near, &v1, entry->string);
		else if (builder->tasks.len)
			return 0;
		else
			return error_set(err, "no task of the cgroup %s ran in the selection",
					 subtree);
	}
	return error_set(err, "no task was in the cgroup %s, as a path of cgroup v2%s", subtree,
			 near.count ? suggest_text(&near) :
			 v1.count   ? suggest_text(&v1) :
				      "; --view tasks --by cgroup lists them");
}

static int verify_containers(const struct builder *builder, struct error *err)
{
	const struct profile_options *options = builder->options;
	const struct profile_selection *selection = &options->selection;
	bool grouped =
		options->groups == PROFILE_GROUPS_TASKS &&
		(!strcmp(options->by.name, "cgroup") || text_starts_with(options->by.name, "ns_"));

	if ((grouped || selection->cgroup_count || selection->ns_pid_count) &&
	    !builder->cgroups.texts.map.len)
		return error_set(
			err,
			"%s has no cgroups or PID namespaces; imports and traces of release 0.1 lack them",
			builder->sources->trace->name);
	for (size_t i = 0; i < selection->cgroup_count; i++) {
		if (verify_cgroup(builder, selection->cgroups[i], err))
			return -1;
	}
	for (size_t i = 0; i < selection->ns_pid_count; i++) {
		if (verify_ns_pid(builder, selection->ns_pids[i], err))
			return -1;
	}
	return 0;
}

static int verify_spans(const struct builder *builder, struct error *err)
{
	const struct profile_selection *selection = &builder->options->selection;

	if (!selection->span_begin || builder->profile.quality.spans)
		return 0;
	if (*selection->key.name)
		return error_set(err, "no span's %s matches '%s'; --view spans --by %s lists them",
				 selection->key.name, selection->key.glob, selection->key.name);
	return error_set(err, "%s was never hit, so no span begins; --view events counts the hits",
			 selection->span_begin);
}

static int verify_chosen(const struct builder *builder, struct error *err)
{
	const struct profile_selection *selection = &builder->options->selection;
	const struct key_rule *key = &selection->key;
	bool by_key = *key->name && !selection->span_begin, any = !selection->function_count;

	/* If no function matches, that is the better thing to say. */
	vec_for_each(function, &builder->functions->by_id)
		any |= (*function)->selected;
	if (!any || builder->profile.quality.chosen_calls || !(by_key || selection->failed))
		return 0;
	if (by_key)
		return error_set(err, "no %scall's %s matches '%s'; --by %s lists the values",
				 selection->failed ? "failed " : "", key->name, key->glob,
				 key->name);
	return error_set(err, "no call of the selected functions returned an error");
}

static int verify_comm(const struct builder *builder, const char *glob, struct error *err)
{
	struct suggest near = { .wanted = glob };

	for (size_t i = 0; i < builder->tasks.len; i++) {
		if (glob_match(glob, builder->tasks.data[i].comm))
			return 0;
	}
	/* A row has only its task's last name. */
	for (size_t source = 0; source < builder->profile.source_count; source++) {
		vec_for_each(task, &builder->sources[source].trace->tasks) {
			if (!glob_match(glob, task->comm))
				suggest_offer(&near, task->comm);
			else if (builder->tasks.len)
				return 0;
			else
				return error_set(err, "no task named '%s' ran in the selection",
						 glob);
		}
	}
	return error_set(err, "no task is named '%s'%s", glob,
			 *suggest_text(&near) ? near.text : "; --view tasks lists them");
}

static int verify_function(const struct builder *builder, const char *glob, struct error *err)
{
	struct suggest near = { .wanted = glob };
	bool elsewhere = false;

	for (size_t id = ROOT_ALL + 1; id < builder->functions->by_id.len; id++) {
		const struct function *function = builder->functions->by_id.data[id];

		if (!function_matches(function, glob)) {
			if (id >= ROOTS)
				suggest_function(&near, function->name);
		} else if (builder_listed(builder, id)) {
			return 0;
		} else {
			elsewhere = true;
		}
	}
	if (elsewhere)
		return error_set(err, "no function that matches '%s' ran in the selection", glob);
	return error_set(err, "no function in the trace matches '%s'%s", glob,
			 *suggest_text(&near) ? near.text : "; the flat view lists them");
}

int selection_verify(const struct builder *builder, struct error *err)
{
	const struct profile_selection *selection = &builder->options->selection;

	if (selection->may_miss)
		return 0;
	if (verify_range(builder, err) || verify_spans(builder, err) ||
	    verify_chosen(builder, err) || verify_containers(builder, err))
		return -1;
	for (size_t i = 0; i < selection->comm_count; i++) {
		if (verify_comm(builder, selection->comms[i], err))
			return -1;
	}
	for (size_t i = 0; i < selection->pid_count; i++) {
		if (verify_pid(builder, selection->pids[i], err))
			return -1;
	}
	for (size_t i = 0; i < selection->function_count; i++) {
		if (verify_function(builder, selection->functions[i], err))
			return -1;
	}
	return 0;
}

struct selection_words selection_describe(const struct profile_selection *selection,
					  bool by_function)
{
	struct selection_words line = { "" }, words;

	for (size_t i = 0; i < selection->function_count; i++)
		TEXT_ADD(line.text, "%s%s", i ? ", " : "; function ", selection->functions[i]);
	if (selection->function_count && !by_function)
		TEXT_ADD(line.text, " (which does not narrow this view)");
	else if (selection_focuses(selection))
		TEXT_ADD(line.text, " and callees");
	for (size_t i = 0; i < selection->pid_count; i++)
		TEXT_ADD(line.text, "%s%u", i ? ", " : "; PID ", selection->pids[i]);
	for (size_t i = 0; i < selection->comm_count; i++)
		TEXT_ADD(line.text, "%s%s", i ? ", " : "; task ", selection->comms[i]);
	for (size_t i = 0; i < selection->ns_pid_count; i++)
		TEXT_ADD(line.text, "%s%u", i ? ", " : "; PID in its namespace ",
			 selection->ns_pids[i]);
	for (size_t i = 0; i < selection->cgroup_count; i++)
		TEXT_ADD(line.text, "%s%s", i ? ", " : "; cgroup ", selection->cgroups[i]);
	if (selection->span_begin)
		TEXT_ADD(line.text, "; spans from %s to %s", selection->span_begin,
			 selection->span_end);
	if (selection->failed)
		TEXT_ADD(line.text, "; failed calls");
	if (*selection->key.name)
		TEXT_ADD(line.text, "; %s is %s", selection->key.name, selection->key.glob);
	if (selection->cpu_count)
		TEXT_ADD(line.text, "; CPU %s",
			 human_cpus(selection->cpus, selection->cpu_count).text);
	if (selection->from_ns)
		TEXT_ADD(line.text, "; from %s", human_ns((double)selection->from_ns).text);
	if (selection->from_mark)
		TEXT_ADD(line.text, "; from marker %s", selection->from_mark);
	if (selection->until_ns)
		TEXT_ADD(line.text, "; until %s", human_ns((double)selection->until_ns).text);
	if (selection->until_mark)
		TEXT_ADD(line.text, "; until marker %s", selection->until_mark);
	text_copy(words.text, sizeof(words.text), line.text + strspn(line.text, "; "));
	return words;
}
