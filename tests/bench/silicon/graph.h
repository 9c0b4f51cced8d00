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

/* What the compiler leaves at the start of a function. */
#define GRAPH_NO_OP                          \
	{                                    \
		0x0f, 0x1f, 0x44, 0x00, 0x00 \
	}

/* Call it once for each site that is to be patched. */
void graph_unprotect(void *site);
/* Turns a hook site into a call, or back into a no-op. */
void graph_patch(void *site, bool hooked);

/* From now on, graph_patch() sends sites to the trampoline instead, or again not. */
void graph_use_trampoline(bool used);
void trampoline_stub(void);

/* For an unwinder: puts the real return addresses on the stack, and takes them off again. */
uint64_t graph_show_callers(void);
void graph_hide_callers(uint64_t shown);

/* The recorder defines these. The first returns whether it wants the exit. */
bool graph_on_entry(const struct graph_call *call);
void graph_on_exit(const struct graph_call *call);
bool trampoline_on_entry(uintptr_t site);
void trampoline_on_exit(uintptr_t site);

#endif
