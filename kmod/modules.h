/* SPDX-License-Identifier: GPL-2.0-only */
/* Follows the modules that come and go during a recording. */
#ifndef LPROF_MODULES_H
#define LPROF_MODULES_H

#include <linux/mutex.h>
#include <linux/notifier.h>

struct lprof_recording;

struct lprof_module_watch {
	struct notifier_block notifier;
	bool registered;
	/*
	 * Protects the rest, and the recording's filter while it is followed. Each step of a
	 * module's life waits for it. It nests inside the recording's lock.
	 */
	struct mutex lock;
	bool following;
	bool missed_one; /* for want of memory, a module is not among the early ones */
	bool uneven; /* the warning of that has been sent */
	bool refreshed; /* once is enough, or else it has failed and said so */
	struct list_head early; /* the modules that came while the filter was not followed */
};

/* From SETUP on, reports modules and their symbols to the side ring. */
void lprof_modules_watch(struct lprof_recording *recording);
void lprof_modules_unwatch(struct lprof_recording *recording);

/* Keeps the attached filter true to its patterns, for the modules since SETUP and all later. */
int lprof_modules_follow(struct lprof_recording *recording, char *error);
void lprof_modules_unfollow(struct lprof_recording *recording);
/* Restores exclusions that ftrace has dropped; see lprof_hook_needs_update(). */
void lprof_modules_refresh(struct lprof_recording *recording);

#endif
