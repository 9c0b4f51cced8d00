// SPDX-License-Identifier: GPL-2.0-only
/* Checks, lists and counts processes, and finds a cgroup by either of its names. */
#include "device/tasks.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/magic.h>
#include <mntent.h>
#include <stdio.h>
#include <string.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "base/machine.h"
#include "base/suggest.h"
#include "base/text.h"

struct path {
	char text[2 * PATH_MAX];
};

int tasks_check_pids(const u32_vec *pids, struct error *err)
{
	vec_for_each(pid, pids) {
		char state = machine_task_state(*pid);
		char *threads;
		bool alone;

		if (!state)
			return error_set(err, "-p: there is no process %u", *pid);
		if (state != 'Z')
			continue;
		/* A leader that has left before its threads is a zombie too. */
		threads = machine_read("/proc/%u/status", *pid);
		alone = !threads || strstr(threads, "\nThreads:\t1\n");
		free(threads);
		if (alone)
			return error_set(err, "-p: process %u has exited", *pid);
	}
	return 0;
}

/* Where cgroup v2 is mounted, or "". */
static struct path cgroup_root(void)
{
	FILE *mounts = setmntent("/proc/self/mounts", "re");
	struct path root = { "" };
	const struct mntent *mount;

	while (mounts && !*root.text && (mount = getmntent(mounts))) {
		if (!strcmp(mount->mnt_type, "cgroup2"))
			text_copy(root.text, sizeof(root.text), mount->mnt_dir);
	}
	if (mounts)
		endmntent(mounts);
	return root;
}

static long file_system_of(const char *path)
{
	struct statfs status;

	return statfs(path, &status) ? 0 : status.f_type;
}

typedef bool visit_fn(void *context, const char *directory);

/* Visits @directory and every cgroup below it, until a visit returns false. */
static bool walk_cgroups(struct path *directory, visit_fn *visit, void *context)
{
	size_t length = strlen(directory->text);
	bool go_on = visit(context, directory->text);
	DIR *children = opendir(directory->text);
	const struct dirent *child;

	while (children && go_on && (child = readdir(children))) {
		if (child->d_type != DT_DIR || !strcmp(child->d_name, ".") ||
		    !strcmp(child->d_name, ".."))
			continue;
		TEXT_ADD(directory->text, "/%s", child->d_name);
		go_on = walk_cgroups(directory, visit, context);
		directory->text[length] = '\0';
	}
	if (children)
		closedir(children);
	return go_on;
}

struct search {
	struct suggest near;
	size_t root_length;
};

static bool offer_cgroup(void *context, const char *directory)
{
	struct search *search = context;

	if (directory[search->root_length])
		suggest_offer(&search->near, directory + search->root_length);
	return true;
}

/* Names the cgroups of v2 that are near @name, which starts from the root of some hierarchy. */
static int refuse_cgroup(const char *path, const char *why, const char *name, struct error *err)
{
	struct path root = cgroup_root();
	struct search search = { .near.wanted = name, .root_length = strlen(root.text) };

	if (!*root.text)
		return error_set(err,
				 "%s %s; mount cgroup v2 with 'mount -t cgroup2 none DIRECTORY'",
				 path, why);
	walk_cgroups(&root, offer_cgroup, &search);
	if (*suggest_text(&search.near))
		return error_set(err, "%s %s%s", path, why, search.near.text);
	return error_set(err, "%s %s; those of v2 are under %s", path, why, root.text);
}

/* The part of @path below the mount point of its hierarchy. */
static const char *name_in_v1(const char *path)
{
	struct path above;

	for (const char *slash = path; (slash = strchr(slash + 1, '/'));) {
		snprintf(above.text, sizeof(above.text), "%.*s", (int)(slash - path), path);
		if (file_system_of(above.text) == CGROUP_SUPER_MAGIC)
			return slash;
	}
	return "/";
}

static int find_cgroup(const char *path, struct path *found, struct error *err)
{
	const struct path root = cgroup_root();
	/* A line of /proc/PID/cgroup may have been pasted whole. */
	const char *name = path + (text_starts_with(path, "0::") ? strlen("0::") : 0);

	text_copy(found->text, sizeof(found->text), path);
	if (file_system_of(path) == CGROUP2_SUPER_MAGIC)
		return 0;
	if (file_system_of(path) == CGROUP_SUPER_MAGIC)
		return refuse_cgroup(path, "is a cgroup of v1, and only v2 can be followed",
				     name_in_v1(path), err);
	if (*root.text && text_starts_with(name, root.text))
		name += strlen(root.text);
	*found = root;
	TEXT_ADD(found->text, "/%s", name + strspn(name, "/"));
	if (*root.text && *path && file_system_of(found->text) == CGROUP2_SUPER_MAGIC)
		return 0;
	return refuse_cgroup(path, "is not a cgroup", found->text + strlen(root.text), err);
}

int tasks_open_cgroup(const char *path, struct error *err)
{
	struct path found;
	int fd;

	if (find_cgroup(path, &found, err))
		return -1;
	fd = open(found.text, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	return fd < 0 ? error_errno(err, errno, "cannot open %s", found.text) : fd;
}

static bool add_members(void *pids, const char *directory)
{
	char *list = machine_read("%s/cgroup.procs", directory), *rest = list;
	bool added = true;
	uint32_t pid;

	while (list && added && (pid = strtoul(rest, &rest, 10)))
		added = vec_add((u32_vec *)pids, pid);
	free(list);
	return added;
}

static bool add_all(u32_vec *pids)
{
	DIR *proc = opendir("/proc");
	const struct dirent *entry;
	bool added = true;

	while (proc && added && (entry = readdir(proc))) {
		uint32_t pid = strtoul(entry->d_name, NULL, 10);

		if (pid && pid != (uint32_t)getpid() && pid != (uint32_t)getppid())
			added = vec_add(pids, pid);
	}
	if (proc)
		closedir(proc);
	return added;
}

int tasks_list_chosen(const struct request *request, u32_vec *pids, struct error *err)
{
	struct path directory;
	bool listed;

	if (request->on_exec)
		return 0;
	if (request->cgroup && find_cgroup(request->cgroup, &directory, err))
		return -1;
	if (request->cgroup)
		listed = walk_cgroups(&directory, add_members, pids);
	else if (request->pids.len)
		listed = vec_append(pids, request->pids.data, request->pids.len);
	else
		listed = add_all(pids);
	return listed ? 0 : error_no_memory(err);
}

/* The name may hold anything, so the parent is found from the end: ") STATE PARENT". */
static uint32_t parent_of(uint32_t pid)
{
	char *stat = machine_read("/proc/%u/stat", pid);
	const char *end = stat ? strrchr(stat, ')') : NULL;
	uint32_t parent =
		end && strlen(end) > strlen(") S ") ? strtoul(end + strlen(") S "), NULL, 10) : 0;

	free(stat);
	return parent;
}

static bool is_among(const u32_vec *pids, uint32_t pid)
{
	vec_for_each(chosen, pids) {
		if (*chosen == pid)
			return true;
	}
	return false;
}

size_t tasks_count_left_out(const u32_vec *pids)
{
	u32_vec all = { 0 };
	size_t count = 0;

	add_all(&all);
	vec_for_each(pid, &all) {
		uint32_t ancestor = *pid;

		/* PIDs can be used again meanwhile, which could make a circle. */
		for (size_t steps = 0; ancestor && !is_among(pids, ancestor); steps++)
			ancestor = steps <= all.len ? parent_of(ancestor) : 0;
		count += ancestor && ancestor != *pid;
	}
	vec_free(&all);
	return count;
}
