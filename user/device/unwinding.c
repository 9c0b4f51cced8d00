// SPDX-License-Identifier: GPL-2.0-only
/*
 * Compiling a large program's table takes a second or so, in which the module must copy stacks and
 * no ring is drained. So the programs of the processes that exist are compiled before the start.
 */
#include "device/unwinding.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/machine.h"
#include "base/pace.h"
#include "base/parse.h"
#include "device/tasks.h"

/* What is left after this long is read when the module asks for it. */
#define READ_AHEAD_NS (5 * NS_PER_SECOND)

/* Each line is "START-END r-xp OFFSET DEVICE INODE PATH". */
static int read_process(struct objects *objects, uint32_t pid, uint64_t deadline, struct error *err)
{
	char *maps = machine_read("/proc/%u/maps", pid), *rest = maps, *line, path[96];
	bool failed = false;

	while (!failed && (line = strsep(&rest, "\n")) && pace_now_ns() < deadline) {
		char *end, *modes;
		unsigned long start = strtoul(line, &end, 16);
		int fd;

		if (*end != '-')
			continue;
		snprintf(path, sizeof(path), "/proc/%u/map_files/%lx-%lx", pid, start,
			 strtoul(end + 1, &modes, 16));
		if (strncmp(modes, " r-xp", strlen(" r-xp")) != 0 || strstr(modes, " /dev/"))
			continue;
		fd = open(path, O_RDONLY | O_CLOEXEC);
		if (fd < 0)
			continue;
		failed = !objects_read(objects, fd, pid, err);
		close(fd);
	}
	free(maps);
	return failed ? -1 : 0;
}

int unwinding_prepare(struct unwinding *unwinding, const struct request *request,
		      const struct trace_info *info, struct error *err)
{
	uint64_t deadline = pace_now_ns() + READ_AHEAD_NS;
	u32_vec pids = { 0 };
	int failed;

	if (!request->user_stacks)
		return 0;
	unwinding->resolver = resolver_new(&unwinding->objects, info, err);
	failed = !unwinding->resolver || tasks_list_chosen(request, &pids, err);
	for (size_t i = 0; !failed && i < pids.len; i++)
		failed = read_process(&unwinding->objects, pids.data[i], deadline, err);
	vec_free(&pids);
	return failed ? -1 : 0;
}

void unwinding_release(struct unwinding *unwinding)
{
	resolver_free(unwinding->resolver);
	objects_release(&unwinding->objects);
}

static int send_table(struct unwinding *unwinding, int fd, struct object *object, uint32_t id,
		      struct consumer *consumer, struct error *err)
{
	static const struct warning no_room = {
		.text = "the kernel has no room for more unwind tables, so stacks through some programs "
			"rely on frame pointers, and may be incomplete or lack frames",
	};
	const struct lprof_table empty = { .size = sizeof(empty), .object = id };
	struct lprof_table table = empty;

	table.same_as = object->first_id;
	table.rows = (uintptr_t)object->table.rows.data;
	table.nr_rows = object->table.rows.len;
	table.rules = (uintptr_t)object->table.rules.data;
	table.nr_rules = object->table.rules.len;
	if (!ioctl(fd, LPROF_IOC_TABLE, &table)) {
		object->first_id = object->first_id ?: id;
		return 0;
	}
	if ((errno != ENOSPC && errno != ENOMEM) || ioctl(fd, LPROF_IOC_TABLE, &empty))
		return error_errno(err, errno, "cannot give the module the unwind table of %s",
				   object->name);
	if (unwinding->over_limit)
		return 0;
	unwinding->over_limit = true;
	return warning_send(&no_room, consumer, err);
}

int unwinding_serve(struct unwinding *unwinding, int fd, struct consumer *consumer,
		    struct error *err)
{
	struct lprof_object wanted = { .size = sizeof(wanted) };
	struct objects *objects = &unwinding->objects;

	if (!unwinding->resolver)
		return 0;
	resolver_refresh(unwinding->resolver);
	while (!ioctl(fd, LPROF_IOC_OBJECT, &wanted)) {
		struct object *object;

		/* Until it has the table, the module fills the rings with copies. */
		pace_hurry(true);
		object = wanted.id == LPROF_OBJECT_VDSO ?
				 objects_read_vdso(objects, err) :
				 objects_read(objects, wanted.fd, wanted.pid, err);
		pace_hurry(false);
		if (wanted.fd >= 0)
			close(wanted.fd);
		if (!object || objects_number(objects, object, wanted.id, err) ||
		    send_table(unwinding, fd, object, wanted.id, consumer, err))
			return -1;
	}
	return errno == EAGAIN ? 0 :
				 error_errno(err, errno, "cannot ask which programs are mapped");
}
