// SPDX-License-Identifier: GPL-2.0-only
/* Matches function names and their clones. */
#include "base/glob.h"

#include <fnmatch.h>
#include <string.h>

#include "base/text.h"

/* The kernel's own limit on a symbol's name. */
#define GLOB_NAME_BYTES 512

/* No C identifier has a dot, so whatever follows one was added by the compiler. */
size_t glob_base_length(const char *name)
{
	return *name ? 1 + strcspn(name + 1, ".") : 0;
}

bool glob_match(const char *pattern, const char *text)
{
	size_t literal = strcspn(pattern, "*?[\\");

	/* Most names fail at once, and a filter is tried on a hundred thousand. */
	if (strncmp(pattern, text, literal) != 0)
		return false;
	return pattern[literal] ? !fnmatch(pattern, text, 0) : !text[literal];
}

bool glob_match_function(const char *pattern, const char *name)
{
	char shorter[GLOB_NAME_BYTES];

	if (glob_match(pattern, name))
		return true;
	if (!name[glob_base_length(name)])
		return false;
	text_copy(shorter, sizeof(shorter), name);
	for (char *dot; (dot = strrchr(shorter + 1, '.'));) {
		*dot = '\0';
		if (glob_match(pattern, shorter))
			return true;
	}
	return false;
}
