// SPDX-License-Identifier: GPL-2.0-only
/* Finds the terminal's width, and shows progress on it. */
#include "lprof-post/terminal.h"

#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/parse.h"

/* A serial console does not know its size. */
#define FALLBACK_WIDTH 80
/* A run that is over by then shows no progress. */
#define QUIET_SECONDS 0.5
#define ERASE_LINE "\r\033[K"

static unsigned int width_of(int fd)
{
	struct winsize size;

	if (!isatty(fd))
		return 0;
	return !ioctl(fd, TIOCGWINSZ, &size) && size.ws_col ? size.ws_col : FALLBACK_WIDTH;
}

static bool is_pipe(int fd)
{
	struct stat status;

	return !fstat(fd, &status) && S_ISFIFO(status.st_mode);
}

void terminal_fit(struct report *report)
{
	const char *columns = getenv("COLUMNS");
	int fd = fileno(report->out);
	struct error ignored;
	uint64_t width;

	if (report->out != stdout)
		return;
	if (columns && !parse_number(columns, 1, UINT16_MAX, &width, &ignored))
		report->width = (unsigned int)width;
	else
		report->width = width_of(fd);
	report->cut = report->width != 0;
	/* A pipe to head or less ends up on the terminal, but one to grep needs whole names. */
	if (!report->width && is_pipe(fd))
		report->width = width_of(STDERR_FILENO);
}

static double seconds_now(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (double)now.tv_sec + (double)now.tv_nsec / NS_PER_SECOND;
}

bool progress_start(struct progress *progress)
{
	const char *term = getenv("TERM");

	*progress = (struct progress){ .start = seconds_now(), .percent = -1 };
	return isatty(STDERR_FILENO) && !(term && !strcmp(term, "dumb"));
}

void progress_update(void *context, double done)
{
	struct progress *progress = context;
	int percent = (int)(100 * done);

	if (done >= 1) {
		progress_erase(progress);
	} else if (percent != progress->percent &&
		   seconds_now() - progress->start >= QUIET_SECONDS) {
		fprintf(stderr, ERASE_LINE "lprof-post: replaying, %d%%", percent);
		progress->percent = percent;
	}
}

void progress_erase(struct progress *progress)
{
	if (progress->percent >= 0)
		fputs(ERASE_LINE, stderr);
	progress->percent = -1;
}
