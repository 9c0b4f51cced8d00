/* SPDX-License-Identifier: GPL-2.0-only */
/* ftrace takes an empty filter to mean every function, so each class's holds one of these. */
#ifndef LPROF_PLACEHOLDERS_H
#define LPROF_PLACEHOLDERS_H

#include "resident/resident.h"

extern void (*const lprof_placeholders[LPROF_STACK_CLASSES])(void);

#endif
