/* SPDX-License-Identifier: GPL-2.0-only */
/* What depends on a person watching: the width of text, and a progress line. */
#ifndef LPROF_POST_TERMINAL_H
#define LPROF_POST_TERMINAL_H

#include "view/report/report.h"

/* Sets the width of a report that has its stream. */
void terminal_fit(struct report *report);

struct progress {
	double start; /* in seconds */
	int percent; /* on the screen; -1 if none */
};

/* Returns false if standard error is no place for it. */
bool progress_start(struct progress *progress);
/* A profile_options.progress callback. */
void progress_update(void *context, double done);
void progress_erase(struct progress *progress);

#endif
