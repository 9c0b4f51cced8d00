// SPDX-License-Identifier: GPL-2.0-only
/* Fuzzes the command line of lprof-post. */
#include "lprof-post/options.h"
#include "tests/fuzz/support/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct fuzz_words words = fuzz_words(data, size);
	struct error err = { 0 };
	struct request request;

	if (request_parse(&request, words.argc, words.argv, &err))
		fuzz_check_error(&err);
	request_free(&request);
	arena_free(&words.arena);
	return 0;
}
