/* SPDX-License-Identifier: GPL-2.0-only */
/* Passes what a replay tells on to a profile's observer, in the profile's metrics. */
#ifndef LPROF_PROFILE_RELAY_H
#define LPROF_PROFILE_RELAY_H

#include "profile/observer.h"
#include "profile/range.h"
#include "replay/replay.h"

struct relay {
	const struct profile_observer *observer; /* may be NULL */
	struct source source;
	const struct replay *replay;
	struct error *err;

	uint64_t origin;
	unsigned int columns;
	struct window window;
	mark_vec marks;
	size_t marks_told;
	int status; /* not 0 once nothing more is to be told */
};

/*
 * The subscriptions that relay.observer needs, and one that sets the replay's time range. Set the
 * first four members before the replay runs.
 */
struct replay_observer relay_subscribe(struct relay *relay);
/* Tells of the markers that come after the last record. Returns what the observer does. */
int relay_finish(struct relay *relay);
void relay_release(struct relay *relay);

#endif
