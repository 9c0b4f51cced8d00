// SPDX-License-Identifier: GPL-2.0-only
/* Looks at cgroups without their locks, which a probe in the scheduler may not take. */
#include <linux/cgroup.h>

#include "cgroup.h"
#include "error.h"

#ifdef CONFIG_CGROUPS

struct cgroup *lprof_cgroup_get(int fd, char *error)
{
	struct cgroup *cgroup = cgroup_get_from_fd(fd);

	if (IS_ERR(cgroup))
		return ERR_PTR(lprof_error(error, PTR_ERR(cgroup),
					   "that is not a directory of cgroup v2 (error %ld)",
					   PTR_ERR(cgroup)));
	return cgroup;
}

void lprof_cgroup_put(struct cgroup *cgroup)
{
	cgroup_put(cgroup);
}

bool lprof_cgroup_has(struct cgroup *subtree, struct task_struct *task)
{
	bool inside;

	rcu_read_lock();
	inside = task_under_cgroup_hierarchy(task, subtree);
	rcu_read_unlock();
	return inside;
}

/* A cgroup of v2 cannot be renamed, and keeps its ancestors alive. */
const char *lprof_cgroup_path(struct task_struct *task, char room[LPROF_CGROUP_PATH_BYTES])
{
	static const char cut[] = { '.', '.', '.' };
	char *start = room + LPROF_CGROUP_PATH_BYTES - 1;
	struct cgroup *cgroup;

	*start = '\0';
	rcu_read_lock();
	for (cgroup = task_dfl_cgroup(task); cgroup->level; cgroup = cgroup_parent(cgroup)) {
		const char *name = (const char __force *)cgroup->kn->name;
		size_t length = strlen(name);

		if (start - room < sizeof(cut) + 1 + length) {
			start = memcpy(start - sizeof(cut), cut, sizeof(cut));
			break;
		}
		start = memcpy(start - length, name, length);
		*--start = '/';
	}
	rcu_read_unlock();
	return *start ? start : "/";
}

#else

struct cgroup *lprof_cgroup_get(int fd, char *error)
{
	return ERR_PTR(lprof_error(error, -EOPNOTSUPP, "this kernel has no cgroups"));
}

void lprof_cgroup_put(struct cgroup *cgroup)
{
}

bool lprof_cgroup_has(struct cgroup *subtree, struct task_struct *task)
{
	return true;
}

const char *lprof_cgroup_path(struct task_struct *task, char room[LPROF_CGROUP_PATH_BYTES])
{
	return "/";
}

#endif
