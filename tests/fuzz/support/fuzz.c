// SPDX-License-Identifier: GPL-2.0-only
/* Turns a fuzzer's input into files and command lines. */
#include "tests/fuzz/support/fuzz.h"

#include <getopt.h>
#include <string.h>
#include <sys/mman.h>

#include "base/io.h"

int fuzz_file(const void *data, size_t bytes)
{
	int fd = memfd_create("fuzz", 0);

	fuzz_require(fd >= 0 && !io_write(fd, data, bytes));
	return fd;
}

void fuzz_check_error(const struct error *err)
{
	char safe[sizeof(err->text)];

	fuzz_require(*err->text &&
		     !strcmp(text_sanitize(safe, sizeof(safe), err->text), err->text));
}

struct fuzz_words fuzz_words(const uint8_t *data, size_t size)
{
	struct fuzz_words words = { 0 };
	char *text = arena_strndup(&words.arena, (const char *)data, size);

	words.argv = arena_alloc(&words.arena, (size + 3) * sizeof(*words.argv));
	fuzz_require(text && words.argv);
	words.argv[words.argc++] = arena_strdup(&words.arena, "record");
	while (text && *text)
		words.argv[words.argc++] = strsep(&text, "\n");
	/* This makes getopt start afresh. */
	optind = 0;
	return words;
}
