/* SPDX-License-Identifier: GPL-2.0-only */
/* The hooks that record every call they are given. */
#ifndef LPROF_KMOD_RECORD_H
#define LPROF_KMOD_RECORD_H

#include "hook/hook.h"
#include "writer.h"

const struct lprof_hooks *lprof_record_hooks(unsigned int columns);

/* Writes a bare reading through the fast path. Preemption must be off. */
bool lprof_record_stamp(unsigned int columns);

#endif
