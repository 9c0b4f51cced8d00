// SPDX-License-Identifier: GPL-2.0-only
/* failing DIR: as nobody, looks up paths in DIR, which has "file" and the directory "closed". */
#include <err.h>
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#define NOBODY 65534

static void look_up(const char *path, int times, int error)
{
	while (times--) {
		if ((chdir(path) ? errno : 0) != error)
			err(EXIT_FAILURE, "%s", path);
	}
}

int main(int argc, char **argv)
{
	if (argc != 2 || setuid(NOBODY))
		errx(EXIT_FAILURE, "usage, as root: failing DIR");
	look_up(argv[1], 2, 0);
	look_up("missing", 7, ENOENT);
	look_up("file", 5, ENOTDIR);
	look_up("file/beneath", 4, ENOTDIR);
	look_up("closed/beneath", 3, EACCES);
	return 0;
}
