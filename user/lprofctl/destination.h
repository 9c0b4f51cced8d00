/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The file that a trace goes to. It takes its name only once the recording has really started, so
 * a refused start leaves the last trace alone. From then on it stays, whatever happens.
 */
#ifndef LPROF_LPROFCTL_DESTINATION_H
#define LPROF_LPROFCTL_DESTINATION_H

#include "base/error.h"

struct destination {
	int fd;
	bool is_fifo;
	char *path; /* absolute, for a regular file */
	char *temporary; /* its name until the commit; NULL for a device or a FIFO */
	char *old;
};

/* A @path of NULL gives a file without a name. Close it after a failure too. */
int destination_open(struct destination *destination, const char *path, struct error *err);
void destination_close(struct destination *destination);

/* Gives the file its name, and keeps one that had that name as NAME.old. */
int destination_commit(struct destination *destination, struct error *err);

#endif
