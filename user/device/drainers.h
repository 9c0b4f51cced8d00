/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The threads that drain the CPUs' rings, one for each group of a placement. They work in rounds:
 * the caller loads the heads, all drain up to those, and the caller goes on when the last is done.
 * Between two rounds it has the rings and the consumers to itself.
 */
#ifndef LPROF_DEVICE_DRAINERS_H
#define LPROF_DEVICE_DRAINERS_H

#include "device/placement.h"
#include "device/rings.h"

struct drainers;

/* Takes the groups out of @placement. The calling thread serves the first, and is paced too. */
struct drainers *drainers_new(struct placement *placement, struct error *err);
void drainers_free(struct drainers *drainers);

/* One round of rings_drain_cpus(). */
int drainers_drain(struct drainers *drainers, struct rings *rings, struct consumer *consumer,
		   struct error *err);
/*
 * The same for rings that are still being written. A thread that is done idles until the round ends,
 * and its ring could overflow meanwhile, so this leaves a long backlog to further rounds. A thread
 * that its ring outruns also compresses less.
 */
int drainers_drain_awhile(struct drainers *drainers, struct rings *rings, struct consumer *consumer,
			  struct error *err);

/* One round of any other work on what lies between the tails and the heads of @rings. */
typedef int drainers_job_fn(struct rings *rings, const u32_vec *indexes, void *context,
			    struct error *err);
int drainers_run(struct drainers *drainers, struct rings *rings, drainers_job_fn *job,
		 void *context, struct error *err);

#endif
