/* SPDX-License-Identifier: GPL-2.0-only */
/* The hooks for a filter that has to look at each call. */
#ifndef LPROF_CHOOSE_H
#define LPROF_CHOOSE_H

#include "hook/hook.h"

struct lprof_recording;

/* The hooks to attach for @recording: the plain ones, if its filter needs no more. */
const struct lprof_hooks *lprof_choose_hooks(struct lprof_recording *recording);

#endif
