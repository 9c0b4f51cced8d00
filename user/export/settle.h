/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Removes negative costs from a call tree, for formats whose readers cannot take them.
 *
 * Calibration leaves a path that costs next to nothing a little above or below zero. Raising the
 * negative ones to zero would inflate every total above them. So each path's total, from the root
 * down, is shared out instead: callees get their own totals if those fit in it, and the same
 * fraction of them if not. The rest is the path's self.
 */
#ifndef LPROF_EXPORT_SETTLE_H
#define LPROF_EXPORT_SETTLE_H

#include "base/arena.h"
#include "profile/profile.h"

struct settled_cost {
	int64_t self, total;
};

/* One metric's costs, by node index. NULL when out of memory. */
struct settled_cost *settle_metric(struct arena *arena, const struct profile *profile,
				   unsigned int metric);

#endif
