/* SPDX-License-Identifier: GPL-2.0-only */
/* Notices what others do to a running recording, and warns of each thing once. */
#ifndef LPROF_HEALTH_H
#define LPROF_HEALTH_H

#include <linux/types.h>

struct lprof_recording;

/* Which warnings have been sent. */
struct lprof_health {
	bool shared;
	bool clock;
	bool throttled;
	bool mappings;
};

/* At the start, from the tick, and at the stop, which never overlap. */
void lprof_health_check(struct lprof_recording *recording);
/* Halts the recording if its hooks are gone. It is cheap, and safe anywhere. */
void lprof_health_check_hooks(struct lprof_recording *recording);
/* Warns of what only the end of a recording shows. The filter is no longer followed. */
void lprof_health_conclude(struct lprof_recording *recording);

#endif
