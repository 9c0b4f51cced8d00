// SPDX-License-Identifier: GPL-2.0-only
/* Reads and writes descriptors in full. */
#include "base/io.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define IO_PIECE_BYTES 65536

int io_write(int fd, const void *data, size_t bytes)
{
	for (size_t done = 0; done < bytes;) {
		ssize_t wrote =
			TEMP_FAILURE_RETRY(write(fd, (const char *)data + done, bytes - done));

		if (wrote < 0)
			return -1;
		done += wrote;
	}
	return 0;
}

ssize_t io_read_at(int fd, void *data, size_t bytes, uint64_t offset)
{
	size_t done = 0;

	while (done < bytes) {
		ssize_t got = TEMP_FAILURE_RETRY(
			pread(fd, (char *)data + done, bytes - done, (off_t)(offset + done)));

		if (got < 0)
			return -1;
		if (!got)
			break;
		done += got;
	}
	return (ssize_t)done;
}

char *io_read_file(const char *path, struct error *err)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	VEC(char) text = { 0 };
	ssize_t got = -1;

	while (fd >= 0 && vec_reserve(&text, text.len + BUFSIZ)) {
		got = TEMP_FAILURE_RETRY(read(fd, text.data + text.len, text.cap - text.len));
		if (got <= 0)
			break;
		text.len += got;
	}
	if (got) {
		error_record_errno(err, errno, "cannot read %s", path);
		vec_free(&text);
	} else {
		text.data[text.len] = '\0';
	}
	if (fd >= 0)
		close(fd);
	return text.data;
}

int io_temporary(struct error *err)
{
	const char *directory = getenv("TMPDIR");
	char path[PATH_MAX];
	int fd;

	if (!directory || !*directory)
		directory = "/tmp";
	snprintf(path, sizeof(path), "%s/lprof-XXXXXX", directory);
	fd = mkostemp(path, O_CLOEXEC);
	if (fd < 0) {
		error_record_errno(err, errno, "cannot make a temporary file in %s", directory);
		return error_append(err, "; set TMPDIR to another directory");
	}
	unlink(path);
	return fd;
}

static int io_copy(int from, const char *path, int to, struct error *err)
{
	for (;;) {
		char piece[IO_PIECE_BYTES];
		ssize_t got = TEMP_FAILURE_RETRY(read(from, piece, sizeof(piece)));

		if (got <= 0)
			return got ? error_errno(err, errno, "cannot read %s", path) : 0;
		if (io_write(to, piece, got))
			return error_errno(err, errno, "cannot copy %s to a file in $TMPDIR", path);
	}
}

/* Returns @fd itself if it will do. */
static int io_make_seekable(int fd, const char *path, struct error *err)
{
	struct stat status;
	int copy;

	if (fstat(fd, &status))
		return error_errno(err, errno, "cannot read %s", path);
	/* Files of tracefs and /proc claim to be empty. */
	if (S_ISREG(status.st_mode) && status.st_size)
		return fd;
	/* A terminal or /dev/zero would be copied for ever. */
	if (S_ISCHR(status.st_mode) || S_ISBLK(status.st_mode))
		return error_set(err, "cannot read %s: it is a device, not a file or a pipe", path);
	copy = io_temporary(err);
	if (copy >= 0 && io_copy(fd, path, copy, err)) {
		close(copy);
		return -1;
	}
	return copy;
}

int io_open_seekable(const char *path, struct error *err)
{
	bool standard = !strcmp(path, "-");
	int fd = standard ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) :
			    open(path, O_RDONLY | O_CLOEXEC);
	int seekable;

	if (fd < 0)
		return error_errno(err, errno, "cannot open %s", path);
	seekable = io_make_seekable(fd, standard ? "standard input" : path, err);
	if (seekable != fd)
		close(fd);
	return seekable;
}
