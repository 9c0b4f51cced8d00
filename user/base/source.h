/* SPDX-License-Identifier: GPL-2.0-only */
/* Steps through C source, as an event's "print fmt" has it. */
#ifndef LPROF_BASE_SOURCE_H
#define LPROF_BASE_SOURCE_H

#include <stddef.h>

/* Of the letters, digits and underscores at @text. */
size_t source_name_length(const char *text);
/* From a quotation mark to its partner, or to the last character. */
const char *source_skip_quoted(const char *text);
/* Of the name, number or quoted text at @text, which is not empty. Anything else counts 1. */
size_t source_token_length(const char *text);

#endif
