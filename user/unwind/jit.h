/* SPDX-License-Identifier: GPL-2.0-only */
/* The names that JIT compilers write to /tmp/perf-PID.map, a line each: START SIZE NAME. */
#ifndef LPROF_UNWIND_JIT_H
#define LPROF_UNWIND_JIT_H

#include "base/map.h"
#include "unwind/names.h"

#define JIT_MOST_PROCESSES 256 /* with more, all are forgotten and read again */

/* All zero is empty. */
struct jit_maps {
	struct map by_tgid;
	uint64_t round;
};

/* Has the next lookup in each process read what has been added to its file. */
static inline void jit_maps_expire(struct jit_maps *maps)
{
	maps->round++;
}

/* NULL if no line covers @address, or without memory. It lasts until the next call. */
const char *jit_maps_find(struct jit_maps *maps, uint32_t tgid, uint64_t address);
void jit_maps_release(struct jit_maps *maps);

#endif
