// SPDX-License-Identifier: GPL-2.0-only
/* lprofctl mark: adds a marker to the present recording. */
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "device/device.h"
#include "lprofctl/commands.h"

/* As with echo, the words need no quotes. */
static int join_words(char **words, char text[LPROF_TEXT_BYTES], struct error *err)
{
	size_t used = 0;

	if (*words && !strcmp(*words, "--"))
		words++;
	for (; *words && used < LPROF_TEXT_BYTES; words++)
		used += snprintf(text + used, LPROF_TEXT_BYTES - used, used ? " %s" : "%s", *words);
	if (!used)
		return error_usage(err, "mark takes a text, as in 'lprofctl mark warmed-up'");
	if (used >= LPROF_TEXT_BYTES)
		return error_usage(err, "the mark is too long; shorten it to %d bytes",
				   LPROF_TEXT_BYTES - 1);
	return 0;
}

int command_mark(int argc, char **argv)
{
	char text[LPROF_TEXT_BYTES];
	struct lprof_status status;
	struct error err;
	int fd = join_words(argv + 1, text, &err) ? -1 : device_open(&status, &err);
	int result;

	(void)argc;
	if (fd < 0)
		return fail(&err);
	result = device_mark(fd, text, &err) ? fail(&err) : EXIT_SUCCESS;
	close(fd);
	return result;
}
