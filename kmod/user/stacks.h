/* SPDX-License-Identifier: GPL-2.0-only */
/* The life of a recording's user stacks: the order in which their parts come and go. */
#ifndef LPROF_USER_STACKS_H
#define LPROF_USER_STACKS_H

#include "state.h"
#include "user/follow.h"
#include "user/mappings.h"
#include "user/objects.h"
#include "user/unwind.h"

/* Before the tasks are followed. Destroy them after a failure too. */
static inline int lprof_user_stacks_create(const struct cpumask *cpus, char *error)
{
	int err = lprof_objects_create(&lprof_waiters, error);

	if (!err)
		err = lprof_mappings_create(error);
	return err ?: lprof_unwinders_create(cpus, error);
}

/* Once no hook, event or probe can run. The objects stay until lprof_objects_destroy(). */
static inline void lprof_user_stacks_destroy(void)
{
	lprof_unwinders_destroy();
	lprof_mappings_destroy();
}

#endif
