/* SPDX-License-Identifier: GPL-2.0-only */
/* Turns a profile's options into the settings of one recording's replay. */
#ifndef LPROF_PROFILE_SETUP_H
#define LPROF_PROFILE_SETUP_H

#include "profile/source.h"
#include "replay/replay.h"

struct setup {
	struct replay_config config; /* it points at the others */
	struct event_table events;
	struct overhead_model given;
	struct survey survey;
};

/* Leaves config.live and config.observer unset. Release it even after a failure. */
int setup_init(struct setup *setup, const struct source *source, struct error *err);
void setup_release(struct setup *setup);

/* Once the replay has begun: fails if it is to subtract constants that it does not have. */
int setup_check_calibration(const struct source *source, const struct replay *replay,
			    struct error *err);

#endif
