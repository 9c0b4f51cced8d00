/* SPDX-License-Identifier: GPL-2.0-only */
/* Matches function names, where a base name stands for its compiler clones too. */
#ifndef LPROF_BASE_GLOB_H
#define LPROF_BASE_GLOB_H

#include <stdbool.h>
#include <stddef.h>

/* The length of @name without .isra.N, .constprop.N, .part.N, .cold, .llvm.N and the like. */
size_t glob_base_length(const char *name);

/* A shell pattern (*, ?, [...]) against the whole of any text. */
bool glob_match(const char *pattern, const char *text);

/* The same, but also true if it matches once some of the clone suffixes are dropped. */
bool glob_match_function(const char *pattern, const char *name);

#endif
