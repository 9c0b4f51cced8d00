/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Names waits and wake-ups. Every wait ends in schedule() and every wake-up in try_to_wake_up(), so
 * each is named by its site: the innermost call that is not part of the machinery.
 */
#ifndef LPROF_VIEW_WAITS_NAMING_H
#define LPROF_VIEW_WAITS_NAMING_H

#include "profile/observer.h"
#include "view/report/cell.h"

/* These three give the outer part of a backtrace, which may be empty. */
const struct backtrace *naming_without_scheduler(const struct backtrace *wait);
const struct backtrace *naming_wait_site(const struct backtrace *wait);
const struct backtrace *naming_wake_site(const struct backtrace *wakeup);

/* The part that ends at the innermost user function, outside the C library if there is any. */
const struct backtrace *naming_user_site(const struct backtrace *backtrace);

/* What the site called in order to wait, such as "mutex_lock"; NULL if it called the scheduler. */
const char *naming_primitive(const struct backtrace *wait);
/* Whether a task sleeps for lack of work. @flags are LPROF_SLEEP_*. */
bool naming_is_idle(const char *comm, const struct backtrace *wait, uint32_t flags);

/* The waker, or else "[preempted]", "[unknown]" or "[still blocked]". */
const char *naming_waker(const struct wait_facts *wait);

static inline const char *naming_innermost(const struct backtrace *backtrace)
{
	return backtrace ? backtrace->function->name : NULL;
}

struct path_room {
	const char *names[PROFILE_MAX_DEPTH];
};

/* The cell lasts as long as @room does. */
struct cell naming_path(struct path_room *room, const struct backtrace *backtrace);

#endif
