/* SPDX-License-Identifier: GPL-2.0-only */
/* Hooks this program's functions the way the kernel's function graph machinery does on x86-64. */
#ifndef LPROF_SILICON_GRAPH_H
#define LPROF_SILICON_GRAPH_H

#include <stdbool.h>
#include <stdint.h>

struct graph_call {
	uintptr_t site;
	uint32_t depth;
	uint64_t entered, left;
};

/* Turns every hook site into a call, or back into a no-op. */
void graph_patch(bool hooked);

/* The recorder defines these. The first returns whether it wants the exit. */
bool graph_on_entry(const struct graph_call *call);
void graph_on_exit(const struct graph_call *call);

#endif
