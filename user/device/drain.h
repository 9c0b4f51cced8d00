/* SPDX-License-Identifier: GPL-2.0-only */
/* Has the reader's threads drain the CPUs' rings. */
#ifndef LPROF_DEVICE_DRAIN_H
#define LPROF_DEVICE_DRAIN_H

#include "device/drainers.h"

enum drain_extent {
	DRAIN_ALL,
	/*
	 * For rings that are being written. No thread gets new work until the round ends, so this
	 * leaves a long backlog to further ones. A thread that its ring outruns compresses less.
	 */
	DRAIN_AWHILE,
};

/* One round that passes the records below the loaded heads to @consumer. */
int drain_round(struct drainers *drainers, struct rings *rings, struct consumer *consumer,
		enum drain_extent extent, struct error *err);

#endif
