/* SPDX-License-Identifier: GPL-2.0-only */
/* Names a function for readers that know it by one string. */
#ifndef LPROF_EXPORT_LABEL_H
#define LPROF_EXPORT_LABEL_H

#include "base/arena.h"
#include "profile/profile.h"

/* "name", with "#2" for the second static of that name. NULL when out of memory. */
const char *label_name(struct arena *arena, const struct profile_function *function);
/* The same, followed by " [module]" outside vmlinux. */
const char *label_function(struct arena *arena, const struct profile_function *function);

#endif
