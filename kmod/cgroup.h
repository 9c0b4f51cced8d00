/* SPDX-License-Identifier: GPL-2.0-only */
/* A task's place in the cgroup v2 hierarchy. Without CONFIG_CGROUPS, every task is in the root. */
#ifndef LPROF_CGROUP_H
#define LPROF_CGROUP_H

#include <linux/types.h>

#include <lprof/side.h>

struct cgroup;
struct task_struct;

/* The cgroup whose directory is open as @fd, or an ERR_PTR(). */
struct cgroup *lprof_cgroup_get(int fd, char *error);
void lprof_cgroup_put(struct cgroup *cgroup);

/* These two need RCU, so they are for the scheduler's probes and not for hooks. */
bool lprof_cgroup_has(struct cgroup *subtree, struct task_struct *task);
/* Builds the path at the end of @room, and returns its start. */
const char *lprof_cgroup_path(struct task_struct *task, char room[LPROF_CGROUP_PATH_BYTES]);

#endif
