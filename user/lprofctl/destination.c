// SPDX-License-Identifier: GPL-2.0-only
/* Creates the file that a trace goes to. */
#include "lprofctl/destination.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/io.h"
#include "base/parse.h"
#include "base/text.h"

static int cannot_write(const char *path, int code, struct error *err)
{
	error_record_errno(err, code, "cannot write %s", path);
	return error_append(err, "; choose another file with -o");
}

/* So that lprof-post needs no root. Some file systems have no owners, which does no harm. */
static bool give_to_invoker(int fd)
{
	const char *user = getenv("SUDO_UID"), *group = getenv("SUDO_GID");
	struct error ignored;
	uint64_t uid, gid;

	return user && group && !parse_number(user, 0, UINT32_MAX, &uid, &ignored) &&
	       !parse_number(group, 0, UINT32_MAX, &gid, &ignored) && !fchown(fd, uid, gid);
}

static char *concatenate(const char *first, const char *second, const char *third)
{
	char *text;

	return asprintf(&text, "%s%s%s", first, second, third) < 0 ? NULL : text;
}

/* In the same directory, so that the commit is a rename. mkostemp() gives mode 0600. */
static int open_temporary(struct destination *destination, const char *path, struct error *err)
{
	char copy[PATH_MAX], directory[PATH_MAX], *temporary;
	const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
	struct stat old;

	if (!*name)
		return cannot_write(path, EISDIR, err);
	text_copy(copy, sizeof(copy), path);
	if (!realpath(dirname(copy), directory))
		return cannot_write(path, errno, err);
	destination->path = concatenate(directory, directory[1] ? "/" : "", name);
	destination->old = destination->path ? concatenate(destination->path, ".old", "") : NULL;
	if (!destination->old)
		return error_no_memory(err);
	if (!access(path, F_OK) && !lstat(destination->old, &old) && S_ISDIR(old.st_mode))
		return error_set(err,
				 "cannot keep the last trace as %s, which is a directory; move "
				 "that away",
				 destination->old);
	temporary = concatenate(directory, "/.lprof.XXXXXX", "");
	if (!temporary)
		return error_no_memory(err);
	destination->fd = mkostemp(temporary, O_CLOEXEC);
	if (destination->fd < 0) {
		cannot_write(path, errno, err);
		free(temporary);
		return -1;
	}
	destination->temporary = temporary;
	give_to_invoker(destination->fd);
	return 0;
}

static int open_stream(struct destination *destination, const char *path, struct error *err)
{
	/* A background reader must not wait unseen for the other end of a FIFO. */
	destination->fd = open(path, O_WRONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK);
	if (destination->fd < 0 && errno == ENXIO)
		return error_set(err, "nothing is reading from %s; start its reader first", path);
	if (destination->fd < 0 || fcntl(destination->fd, F_SETFL, 0))
		return cannot_write(path, errno, err);
	if (isatty(destination->fd))
		return error_set(err, "%s is a terminal, and a trace is binary; choose a file",
				 path);
	destination->path = strdup(path);
	return destination->path ? 0 : error_no_memory(err);
}

static int open_nameless(struct destination *destination, struct error *err)
{
	destination->path = strdup("a temporary file");
	if (!destination->path)
		return error_no_memory(err);
	destination->fd = io_temporary(err);
	return destination->fd < 0 ? -1 : 0;
}

int destination_open(struct destination *destination, const char *path, struct error *err)
{
	char target[PATH_MAX];
	struct stat file;

	*destination = (struct destination){ .fd = -1 };
	if (!path)
		return open_nameless(destination, err);
	/* Unlike realpath(), stat() is subject to the kernel's guard against planted links. */
	if (stat(path, &file)) {
		if (errno != ENOENT)
			return cannot_write(path, errno, err);
		if (!lstat(path, &file))
			return error_set(err,
					 "%s is a symbolic link to nothing; name the file itself",
					 path);
		return open_temporary(destination, path, err);
	}
	destination->is_fifo = S_ISFIFO(file.st_mode);
	if (S_ISCHR(file.st_mode) || destination->is_fifo)
		return open_stream(destination, path, err);
	if (!S_ISREG(file.st_mode))
		return error_set(err, "%s is %s; name a file with -o", path,
				 S_ISDIR(file.st_mode) ? "a directory" : "a disk or a socket");
	if (!realpath(path, target))
		return cannot_write(path, errno, err);
	return open_temporary(destination, target, err);
}

void destination_close(struct destination *destination)
{
	if (destination->temporary)
		unlink(destination->temporary);
	if (destination->fd >= 0)
		close(destination->fd);
	free(destination->temporary);
	free(destination->path);
	free(destination->old);
	*destination = (struct destination){ .fd = -1 };
}

int destination_commit(struct destination *destination, struct error *err)
{
	struct stat file;

	if (!destination->temporary)
		return 0;
	/* An empty file, such as mktemp's, is not worth an older trace. */
	if (!lstat(destination->path, &file) && file.st_size &&
	    rename(destination->path, destination->old))
		return error_errno(err, errno, "cannot keep the last trace as %s",
				   destination->old);
	if (rename(destination->temporary, destination->path))
		return cannot_write(destination->path, errno, err);
	free(destination->temporary);
	destination->temporary = NULL;
	return 0;
}
