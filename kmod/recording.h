/* SPDX-License-Identifier: GPL-2.0-only */
/* The one recording, from SETUP until its reader lets go of the device. */
#ifndef LPROF_RECORDING_H
#define LPROF_RECORDING_H

#include "state.h"

/* The ioctls. They take the lock themselves. */
struct lprof_recording *lprof_recording_create(struct lprof_setup *setup);
void lprof_recording_destroy(struct lprof_recording *recording);
int lprof_recording_start(struct lprof_recording *recording, struct lprof_start *start);
int lprof_recording_flush(struct lprof_recording *recording);
int lprof_recording_resume(struct lprof_recording *recording);
int lprof_recording_period(struct lprof_recording *recording, const struct lprof_period *period);
int lprof_recording_stop(void);
int lprof_recording_wait(void);
int lprof_recording_status(struct lprof_status *status);
int lprof_recording_mark(const struct lprof_text *mark);
int lprof_recording_report(const struct lprof_text *report);

int lprof_recording_init(void);
void lprof_recording_exit(void);

#endif
