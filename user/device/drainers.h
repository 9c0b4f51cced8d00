/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The threads that work on the CPUs' rings, one for each group of a placement. The caller serves
 * the groups that have little to drain, and a group that is the only one. A thread that has nothing
 * to do takes the chores (base/chore.h) of those that are behind.
 */
#ifndef LPROF_DEVICE_DRAINERS_H
#define LPROF_DEVICE_DRAINERS_H

#include "device/placement.h"
#include "device/rings.h"

struct drainers;

/*
 * Takes the groups out of @placement. The calling thread is paced from now on. If the module is
 * @streaming into some rings, that thread hurries with all its work while one of them fills.
 */
struct drainers *drainers_new(struct placement *placement, const struct rings *streaming,
			      struct error *err);
void drainers_free(struct drainers *all);

/* A short step of work on one group's rings. It returns 1 if there is more, 0 if not, or -1. */
typedef int drainers_job_fn(struct rings *rings, const u32_vec *indexes, void *context,
			    struct error *err);

/* Returns when @job is done for every group. No stream may be running. */
int drainers_run(struct drainers *all, struct rings *rings, drainers_job_fn *job, void *context,
		 struct error *err);
/* Runs the job that passes the records below the loaded heads to @consumer. */
int drainers_drain(struct drainers *all, struct rings *rings, struct consumer *consumer,
		   struct error *err);

/*
 * Begins @job for each group that is not at it, and waits only briefly. The threads go on by
 * themselves, and wake one whose ring is filling, so none waits for another's work or the caller's.
 * Call it again at will, with the same arguments. If a step has failed, it halts and says so.
 */
int drainers_stream(struct drainers *all, struct rings *rings, drainers_job_fn *job, void *context,
		    struct error *err);
/* Ends any stream after the steps under way. The caller then has rings and consumers to itself. */
int drainers_halt(struct drainers *all, struct error *err);

#endif
