/* SPDX-License-Identifier: GPL-2.0-only */
/* The command line of "list functions" and "check", whose one option is --hook. */
#ifndef LPROF_LPROFCTL_HOOK_OPTION_H
#define LPROF_LPROFCTL_HOOK_OPTION_H

#include "base/error.h"
#include "base/vec.h"

/* Parses from argv[1] on. *@hook is as in struct request. Free @operands after a failure too. */
int hook_option_parse(int argc, char **argv, const char **hook, name_vec *operands,
		      struct error *err);

#endif
