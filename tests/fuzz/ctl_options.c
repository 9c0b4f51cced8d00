// SPDX-License-Identifier: GPL-2.0-only
/* Fuzzes the options of "lprofctl start" and "record", and each word as an argument of -t. */
#include "lprofctl/options.h"
#include "probes/filter.h"
#include "probes/spec.h"
#include "tests/fuzz/support/fuzz.h"

static void parse_event(const char *text, struct arena *arena)
{
	static const char format[] =
		"name: kmalloc\nID: 8\nformat:\n"
		"\tfield:size_t bytes_req;\toffset:8;\tsize:8;\tsigned:0;\n"
		"\tfield:__data_loc char[] name;\toffset:16;\tsize:4;\tsigned:0;\n\n"
		"print fmt: \"%zu\", REC->bytes_req\n";
	struct error err = { 0 };
	struct spec spec;

	if (spec_parse(&spec, text, arena, &err) ||
	    (spec.filter && filter_check_fields(spec.filter, format, &err)))
		fuzz_check_error(&err);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct fuzz_words words = fuzz_words(data, size);
	struct options options = { 0 };
	struct error err = { 0 };

	for (int i = 1; i < words.argc; i++)
		parse_event(words.argv[i], &words.arena);
	if (options_parse(&options, words.argc, words.argv, &err))
		fuzz_check_error(&err);
	options_free(&options);
	arena_free(&words.arena);
	return 0;
}
