// SPDX-License-Identifier: GPL-2.0-only
/* Looks for debug files where gdb does: by build ID, and by the name in .gnu_debuglink. */
#include "unwind/beside.h"

#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/openat2.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#define DEBUG_DIRECTORY "/usr/lib/debug"

/* A handle that has not opened the file yet. Links lead no further out than the process's root. */
static int find(uint32_t pid, const char *path)
{
	struct open_how how = { .flags = O_PATH | O_CLOEXEC, .resolve = RESOLVE_IN_ROOT };
	char root[32] = "/";
	int directory, handle;

	if (pid)
		snprintf(root, sizeof(root), "/proc/%u/root", pid);
	directory = open(root, O_PATH | O_CLOEXEC);
	if (directory < 0)
		return -1;
	handle = (int)syscall(SYS_openat2, directory, path, &how, sizeof(how));
	close(directory);
	return handle;
}

int beside_open(uint32_t pid, const char *path)
{
	int handle = find(pid, path), fd = -1;
	struct stat status;
	char link[32];

	if (handle < 0)
		return -1;
	snprintf(link, sizeof(link), "/proc/self/fd/%d", handle);
	if (!fstat(handle, &status) && S_ISREG(status.st_mode))
		fd = open(link, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	close(handle);
	return fd;
}

struct build_id beside_build_id(Elf *elf)
{
	const void *bits = NULL;
	ssize_t bytes = dwelf_elf_gnu_build_id(elf, &bits);

	return build_id_spell(bits, bytes > 0 ? bytes : 0);
}

static int open_same_build(uint32_t pid, const char *path, const struct build_id *wanted)
{
	int fd = beside_open(pid, path);
	Elf *elf = fd < 0 ? NULL : elf_begin(fd, ELF_C_READ, NULL);
	bool same = elf && !strcmp(beside_build_id(elf).hex, wanted->hex);

	elf_end(elf);
	if (same)
		return fd;
	if (fd >= 0)
		close(fd);
	return pid ? open_same_build(0, path, wanted) : -1;
}

int beside_open_debug_file(uint32_t pid, const char *path, Elf *elf)
{
	static const struct {
		const char *before, *after;
	} places[] = { { "", "" }, { "", "/.debug" }, { DEBUG_DIRECTORY, "" } };
	const struct build_id id = beside_build_id(elf);
	const char *slash = strrchr(path, '/'), *link;
	char tried[2 * PATH_MAX];
	GElf_Word checksum;
	int fd;

	if (!*id.hex)
		return -1;
	snprintf(tried, sizeof(tried), DEBUG_DIRECTORY "/.build-id/%.2s/%s.debug", id.hex,
		 id.hex + 2);
	fd = open_same_build(pid, tried, &id);
	link = slash ? dwelf_elf_gnu_debuglink(elf, &checksum) : NULL;
	for (size_t i = 0; link && fd < 0 && i < ARRAY_SIZE(places); i++) {
		snprintf(tried, sizeof(tried), "%s%.*s%s/%s", places[i].before, (int)(slash - path),
			 path, places[i].after, link);
		/* The link may have the program's own name. */
		if (strcmp(tried, path) != 0)
			fd = open_same_build(pid, tried, &id);
	}
	return fd;
}
