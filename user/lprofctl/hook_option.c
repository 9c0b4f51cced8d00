// SPDX-License-Identifier: GPL-2.0-only
/* Borrows --hook from the options of a recording. */
#include "lprofctl/hook_option.h"

#include <string.h>

#include "lprofctl/options.h"

struct parsed {
	struct options options; /* first, since a borrowed row takes this as its context */
	name_vec *operands;
};

static int take_operand(void *context, const char *text, struct error *err)
{
	struct parsed *parsed = context;

	return vec_add(parsed->operands, text) ? 0 : error_no_memory(err);
}

int hook_option_parse(int argc, char **argv, const char **hook, name_vec *operands,
		      struct error *err)
{
	struct parsed parsed = { .operands = operands };
	struct option_spec specs[2] = { 0 };
	struct option_parser parser = {
		.program = "lprofctl",
		.specs = specs,
		.context = &parsed,
		.take_operand = take_operand,
	};

	for (const struct option_spec *spec = options_specs; spec->help; spec++) {
		if (spec->name && !strcmp(spec->name, "hook"))
			specs[0] = *spec;
	}
	if (option_parse(&parser, argc, argv, err))
		return -1;
	*hook = parsed.options.request.hook;
	return 0;
}
