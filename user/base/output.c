// SPDX-License-Identifier: GPL-2.0-only
/* Writes beside the target and renames, so that nobody sees half a file. */
#include "base/output.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/text.h"

#define OUTPUT_MOST_LINKS 40
#define OWN_DESCRIPTORS "/proc/self/fd/"

/* @name in the directory of @path. The caller frees it. */
static char *path_beside(const char *path, const char *name)
{
	const char *slash = strrchr(path, '/');
	int directory = slash && *name != '/' ? (int)(slash - path + 1) : 0;
	char *joined;

	return asprintf(&joined, "%.*s%s", directory, path, name) < 0 ? NULL : joined;
}

/* Unlike realpath(), this also follows a link to a file that does not exist yet. */
static char *path_follow(const char *start)
{
	char *path = strdup(start);

	for (int links = 0; path && links < OUTPUT_MOST_LINKS; links++) {
		char link[PATH_MAX], *next;
		ssize_t length = readlink(path, link, sizeof(link) - 1);

		if (length < 0)
			break;
		link[length] = '\0';
		next = path_beside(path, link);
		free(path);
		path = next;
	}
	return path;
}

/* Such a name may lead to a regular file, but it means the one that is already open. */
static bool path_is_descriptor(const char *path)
{
	return !strcmp(path, "/dev/stderr") || text_starts_with(path, "/dev/fd/") ||
	       text_starts_with(path, "/proc/");
}

static char *output_temporary_name(const struct output *output)
{
	struct timespec now;
	char name[64];

	clock_gettime(CLOCK_REALTIME, &now);
	snprintf(name, sizeof(name), ".lprof-%d-%ld", getpid(), now.tv_nsec);
	return path_beside(output->target, name);
}

/* Where it can, the file has no name until it is whole, so that a signal leaves nothing. */
static int output_create(struct output *output)
{
	char *directory = path_beside(output->target, "."), *name;
	int fd = -1;

	if (directory && !access(OWN_DESCRIPTORS, X_OK))
		fd = open(directory, O_TMPFILE | O_WRONLY | O_CLOEXEC, DEFFILEMODE);
	free(directory);
	if (fd >= 0)
		return fd;
	name = output_temporary_name(output);
	if (name)
		fd = open(name, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, DEFFILEMODE);
	if (fd >= 0)
		output->temporary = name;
	else
		free(name);
	return fd;
}

/* Returns NULL with errno set. */
static FILE *output_open_stream(struct output *output, const char *path)
{
	struct stat old;
	bool exists = !stat(path, &old);
	FILE *stream = NULL;
	int fd;

	if (!exists && (errno != ENOENT || !*path))
		return NULL;
	if (exists && (!S_ISREG(old.st_mode) || path_is_descriptor(path)))
		return fopen(path, "ae");
	if (exists && access(path, W_OK))
		return NULL;
	output->target = path_follow(path);
	fd = output->target ? output_create(output) : -1;
	if (fd < 0)
		return NULL;
	if (!exists || !fchmod(fd, old.st_mode & ACCESSPERMS))
		stream = fdopen(fd, "w");
	if (!stream)
		close(fd);
	return stream;
}

int output_open(struct output *output, const char *path, struct error *err)
{
	if (!path || !strcmp(path, "-") || !strcmp(path, "/dev/stdout")) {
		*output = (struct output){ .stream = stdout, .name = "standard output" };
		return 0;
	}
	*output = (struct output){ .name = path };
	output->stream = output_open_stream(output, path);
	if (output->stream)
		return 0;
	error_record_errno(err, errno, "cannot write %s", path);
	output_discard(output);
	return -1;
}

void output_discard(struct output *output)
{
	if (output->stream && output->stream != stdout)
		fclose(output->stream);
	if (output->temporary)
		unlink(output->temporary);
	free(output->temporary);
	free(output->target);
	*output = (struct output){ .name = output->name };
}

static int output_give_name(struct output *output)
{
	char *name = output_temporary_name(output);
	char self[64];

	snprintf(self, sizeof(self), OWN_DESCRIPTORS "%d", fileno(output->stream));
	if (!name || linkat(AT_FDCWD, self, AT_FDCWD, name, AT_SYMLINK_FOLLOW)) {
		free(name);
		return -1;
	}
	output->temporary = name;
	return 0;
}

/* Returns an errno value. */
static int output_finish(struct output *output)
{
	FILE *stream = output->stream;

	/* stdio keeps the fact of an earlier failure but not its cause, which errno may still hold. */
	if (fflush(stream) || ferror(stream))
		return errno ? errno : EIO;
	if (output->target && !output->temporary && output_give_name(output))
		return errno;
	output->stream = NULL;
	if (stream != stdout && fclose(stream))
		return errno;
	if (output->target && rename(output->temporary, output->target))
		return errno;
	free(output->temporary);
	output->temporary = NULL;
	return 0;
}

int output_commit(struct output *output, struct error *err)
{
	int code = output_finish(output);

	output_discard(output);
	return code ? error_errno(err, code, "cannot write %s", output->name) : 0;
}
