/* SPDX-License-Identifier: GPL-2.0-only */
/* Copies the CPUs' rings of a flight recorder that goes on overwriting them. */
#ifndef LPROF_DEVICE_RING_COPY_H
#define LPROF_DEVICE_RING_COPY_H

#include "device/drainers.h"

/*
 * Makes rings in ordinary memory, with their heads loaded, from what is published in @live now. Of
 * each it takes the newest @most_bytes at most. Returns how many CPUs came round their rings before
 * a block of them was copied, or -1. Free the copy after a failure too.
 */
int ring_copy_make(struct rings *copy, const struct rings *live, uint64_t most_bytes,
		   struct drainers *drainers, struct error *err);
void ring_copy_free(struct rings *copy);

#endif
