// SPDX-License-Identifier: GPL-2.0-only
/* Spells a function's name with its ordinal and its module. */
#include "profile/label.h"

#include <stdio.h>
#include <string.h>

static struct label label_spell(const struct profile_function *function, bool with_module)
{
	char ordinal[sizeof("#4294967295")] = "";
	struct label label;

	if (function->ordinal)
		snprintf(ordinal, sizeof(ordinal), "#%u", function->ordinal + 1);
	if (with_module)
		snprintf(label.text, sizeof(label.text), "%s%s [%s]", function->name, ordinal,
			 function->module);
	else if (*ordinal)
		snprintf(label.text, sizeof(label.text), "%s%s", function->name, ordinal);
	else
		text_copy(label.text, sizeof(label.text), function->name);
	return label;
}

struct label function_numbered_name(const struct profile_function *function)
{
	return label_spell(function, false);
}

struct label function_label(const struct profile_function *function)
{
	/* User code without a name is "libc.so.6+0x276d0". */
	if (profile_is_user(function) && text_starts_with(function->name, function->module) &&
	    function->name[strlen(function->module)] == '+')
		return label_spell(function, false);
	return label_spell(function, *function->module && strcmp(function->module, "vmlinux") != 0);
}
