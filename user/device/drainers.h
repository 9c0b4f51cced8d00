/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The threads that drain the CPUs' rings, one for each group of a placement. They work in rounds:
 * the caller loads the heads, all drain up to those, and the caller goes on when the last is done.
 * Between two rounds it has the rings and the consumers to itself. Within one, a thread that has
 * nothing to do takes the chores (base/chore.h) of those that are behind.
 */
#ifndef LPROF_DEVICE_DRAINERS_H
#define LPROF_DEVICE_DRAINERS_H

#include "device/placement.h"
#include "device/rings.h"

struct drainers;

/*
 * Takes the groups out of @placement. The calling thread serves the first, and is paced too. If the
 * module is @streaming into some rings, that thread also hurries between rounds while one fills.
 */
struct drainers *drainers_new(struct placement *placement, const struct rings *streaming,
			      struct error *err);
void drainers_free(struct drainers *drainers);

/* A round in which the caller flushes @consumer, and the others only take its chores. */
int drainers_flush(struct drainers *drainers, struct consumer *consumer, uint64_t time,
		   struct error *err);

/* One round of any work on what lies between the tails and the heads of @rings. */
typedef int drainers_job_fn(struct rings *rings, const u32_vec *indexes, void *context,
			    struct error *err);
int drainers_run(struct drainers *drainers, struct rings *rings, drainers_job_fn *job,
		 void *context, struct error *err);

#endif
