/* SPDX-License-Identifier: GPL-2.0-only */
/* The hooks for --args. */
#ifndef LPROF_ARGUMENTS_H
#define LPROF_ARGUMENTS_H

#include "hook/hook.h"

/* Hooks that call @record, and note the arguments at @sites, which is sorted and stays as it is. */
const struct lprof_hooks *lprof_arguments_hooks(const struct lprof_sites *sites,
						const struct lprof_hooks *record);

#endif
