// SPDX-License-Identifier: GPL-2.0-only
/* Names a function for readers that know it by one string. */
#include <string.h>

#include "export/label.h"

const char *label_name(struct arena *arena, const struct profile_function *function)
{
	if (!function->ordinal)
		return function->name;
	return arena_printf(arena, "%s#%u", function->name, function->ordinal + 1);
}

const char *label_function(struct arena *arena, const struct profile_function *function)
{
	const char *name = label_name(arena, function);

	if (!name || !*function->module || !strcmp(function->module, "vmlinux"))
		return name;
	return arena_printf(arena, "%s [%s]", name, function->module);
}
