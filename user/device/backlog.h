/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Holds side messages in memory, for the modes that do no I/O while tracing. Such a recording may
 * run for weeks, so the two kinds that keep coming, calibration rounds and task names, are pruned.
 */
#ifndef LPROF_DEVICE_BACKLOG_H
#define LPROF_DEVICE_BACKLOG_H

#include "base/map.h"
#include "device/rings.h"

struct backlog_queue {
	byte_vec messages;
	size_t kept; /* the length that the last pruning left */
};

struct backlog {
	/* Set these three, and zero the rest. */
	bool overwriting; /* old records are dropped, and so may what describes them */
	size_t budget; /* the bytes of each kind that a pruning aims to keep */
	bool (*task_lives)(uint32_t pid);

	struct backlog_queue lasting;
	struct backlog_queue rounds; /* the periodic ones */
	struct backlog_queue tasks;
	uint32_t skip_mask; /* rounds with any of these bits in their number are left out */
	struct map dead; /* PIDs that were gone at the last pruning */
};

void backlog_free(struct backlog *backlog);

/* A rings_side_fn, whose context is the backlog. */
int backlog_add(void *context, const struct lprof_side *message, struct error *err);
/* Hands over every message. Those of one kind stay in order. */
int backlog_replay(const struct backlog *backlog, rings_side_fn *take, void *context,
		   struct error *err);

#endif
