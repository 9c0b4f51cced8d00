// SPDX-License-Identifier: GPL-2.0-only
/* Matches tasks and CPUs against a filter. */
#include "replay/filter.h"

#include <string.h>

#include "base/glob.h"
#include "base/text.h"

static bool has_number(const uint32_t *numbers, size_t count, uint32_t number)
{
	for (size_t i = 0; i < count; i++) {
		if (numbers[i] == number)
			return true;
	}
	return !count;
}

bool filter_has_cpu(const struct filter *filter, uint32_t cpu)
{
	return has_number(filter->cpus, filter->cpu_count, cpu);
}

bool filter_cgroup_is_under(const char *cgroup, const char *subtree)
{
	return !strcmp(subtree, "/") ||
	       (text_starts_with(cgroup, subtree) && strchr("/", cgroup[strlen(subtree)]));
}

static bool has_container(const struct filter *filter, const struct container *container)
{
	if (filter->ns_pid_count &&
	    (!container->cgroup ||
	     (!has_number(filter->ns_pids, filter->ns_pid_count, container->pid) &&
	      !has_number(filter->ns_pids, filter->ns_pid_count, container->tgid))))
		return false;
	for (size_t i = 0; container->cgroup && i < filter->cgroup_count; i++) {
		if (filter_cgroup_is_under(container->cgroup, filter->cgroups[i]))
			return true;
	}
	return !filter->cgroup_count;
}

bool filter_has_task(const struct filter *filter, const struct observed_task *task)
{
	if (!has_container(filter, &task->container))
		return false;
	if (!has_number(filter->pids, filter->pid_count, task->pid) &&
	    !has_number(filter->pids, filter->pid_count, task->tgid))
		return false;
	for (size_t i = 0; i < filter->comm_count; i++) {
		if (glob_match(filter->comms[i], task->comm))
			return true;
	}
	return !filter->comm_count;
}
