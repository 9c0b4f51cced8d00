/* SPDX-License-Identifier: GPL-2.0-only */
/* The memory that a recording shares with its reader. It lives until the last unmap. */
#ifndef LPROF_MEMORY_H
#define LPROF_MEMORY_H

#include <linux/cpumask.h>
#include <linux/vmalloc.h>

#include <lprof/device.h>

struct vm_area_struct;

struct lprof_area {
	void *data;
	size_t bytes;
};

/* The three arrays have the side ring first, then each CPU's. */
struct lprof_memory {
	struct lprof_control *control;
	struct lprof_tail *tails;
	struct lprof_area *rings;
	unsigned int nr_rings;
};

/* Zeroed, mapped and never at the price of the OOM killer. Free it with vfree(). */
void *lprof_memory_alloc(size_t bytes, int node);

/* Writes the sizes back to @setup. Destroy it after a failure too. */
int lprof_memory_create(struct lprof_memory *memory, const struct cpumask *cpus, u32 slot_bytes,
			struct lprof_setup *setup);
void lprof_memory_destroy(struct lprof_memory *memory);

int lprof_memory_map(const struct lprof_memory *memory, struct vm_area_struct *vma);
bool lprof_memory_needs_drain(const struct lprof_memory *memory, unsigned int index);

#endif
