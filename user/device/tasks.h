/* SPDX-License-Identifier: GPL-2.0-only */
/* What /proc and the cgroup file system say of the tasks that -p and --cgroup choose. */
#ifndef LPROF_DEVICE_TASKS_H
#define LPROF_DEVICE_TASKS_H

#include "base/error.h"
#include "device/request.h"

/* Fails unless each process of -p is there and alive. */
int tasks_check_pids(const u32_vec *pids, struct error *err);

/*
 * Opens the directory of a cgroup of v2. @path is that directory, or the cgroup's name as
 * /proc/PID/cgroup gives it.
 */
int tasks_open_cgroup(const char *path, struct error *err);

/* Fills the empty @pids with the processes that a recording would follow now, but for this one. */
int tasks_list_chosen(const struct request *request, u32_vec *pids, struct error *err);

/* How many descendants the processes of -p have that are not themselves among them. */
size_t tasks_count_left_out(const u32_vec *pids);

#endif
