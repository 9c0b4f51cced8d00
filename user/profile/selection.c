// SPDX-License-Identifier: GPL-2.0-only
/* Matches tasks and CPUs against the selection, and explains one that matches nothing. */
#include <inttypes.h>

#include "base/glob.h"
#include "base/human.h"
#include "base/suggest.h"
#include "profile/draft.h"

static bool has_number(const uint32_t *numbers, size_t count, uint32_t number)
{
	for (size_t i = 0; i < count; i++) {
		if (numbers[i] == number)
			return true;
	}
	return !count;
}

bool selection_has_cpu(const struct profile_selection *selection, uint32_t cpu)
{
	return has_number(selection->cpus, selection->cpu_count, cpu);
}

bool selection_has_task(const struct profile_selection *selection, uint32_t pid, uint32_t tgid,
			const char *comm)
{
	if (!has_number(selection->pids, selection->pid_count, pid) &&
	    !has_number(selection->pids, selection->pid_count, tgid))
		return false;
	for (size_t i = 0; i < selection->comm_count; i++) {
		if (glob_match(selection->comms[i], comm))
			return true;
	}
	return !selection->comm_count;
}

int selection_check(const struct draft *draft, struct error *err)
{
	const struct profile_selection *selection = &draft->options->selection;
	const struct profile *profile = &draft->profile;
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

static int verify_range(const struct draft *draft, struct error *err)
{
	const struct profile_selection *selection = &draft->options->selection;
	int64_t longest = 0;

	for (size_t source = 0; source < draft->profile.source_count; source++)
		longest = MAX(longest, draft->sources[source].duration_ns);
	if (selection->from_ns <= longest)
		return 0;
	return error_set(err, "the time range starts at %s, but the trace ends at %s",
			 human_ns(selection->from_ns).text, human_ns(longest).text);
}

static int verify_pid(const struct draft *draft, uint32_t pid, struct error *err)
{
	for (size_t i = 0; i < draft->tasks.len; i++) {
		const struct profile_task *task = &draft->tasks.data[i];

		if (task->pid == pid || task->tgid == pid || task->tasks > 1)
			return 0;
	}
	return error_set(err, "no task with PID %" PRIu32 " ran%s; --view tasks lists them", pid,
			 draft->tasks.len ? "" : " in the selection");
}

static int verify_comm(const struct draft *draft, const char *glob, struct error *err)
{
	struct suggest near = { .wanted = glob };

	for (size_t i = 0; i < draft->tasks.len; i++) {
		if (glob_match(glob, draft->tasks.data[i].comm))
			return 0;
	}
	/* A row has only its task's last name. */
	for (size_t source = 0; source < draft->profile.source_count; source++) {
		vec_for_each(task, &draft->sources[source].trace->tasks) {
			if (!glob_match(glob, task->comm))
				suggest_offer(&near, task->comm);
			else if (draft->tasks.len)
				return 0;
			else
				return error_set(err, "no task named '%s' ran in the selection",
						 glob);
		}
	}
	return error_set(err, "no task is named '%s'%s", glob,
			 *suggest_text(&near) ? near.text : "; --view tasks lists them");
}

static int verify_function(const struct draft *draft, const char *glob, struct error *err)
{
	struct suggest near = { .wanted = glob };
	bool elsewhere = false;

	for (size_t id = ROOT_ALL + 1; id < draft->functions.by_id.len; id++) {
		const struct function *function = draft->functions.by_id.data[id];

		if (!function_matches(&function->row, glob)) {
			if (id >= ROOTS)
				suggest_offer(&near, function->row.name);
		} else if (function->sums) {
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

int selection_verify(const struct draft *draft, struct error *err)
{
	const struct profile_selection *selection = &draft->options->selection;

	if (verify_range(draft, err))
		return -1;
	for (size_t i = 0; i < selection->comm_count; i++) {
		if (verify_comm(draft, selection->comms[i], err))
			return -1;
	}
	for (size_t i = 0; i < selection->pid_count; i++) {
		if (verify_pid(draft, selection->pids[i], err))
			return -1;
	}
	for (size_t i = 0; i < selection->function_count; i++) {
		if (verify_function(draft, selection->functions[i], err))
			return -1;
	}
	return 0;
}
