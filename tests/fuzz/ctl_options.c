// SPDX-License-Identifier: GPL-2.0-only
/* Fuzzes the options of "lprofctl start" and "record". */
#include "lprofctl/options.h"
#include "tests/fuzz/support/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct fuzz_words words = fuzz_words(data, size);
	struct options options = { 0 };
	struct error err = { 0 };

	if (options_parse(&options, words.argc, words.argv, &err))
		fuzz_check_error(&err);
	options_free(&options);
	arena_free(&words.arena);
	return 0;
}
