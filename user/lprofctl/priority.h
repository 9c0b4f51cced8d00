/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What lets the reader keep up: the busier the machine, the more there is to read and the less time
 * to read it in. A refusal is no error, as it costs only records, and their loss is counted.
 */
#ifndef LPROF_LPROFCTL_PRIORITY_H
#define LPROF_LPROFCTL_PRIORITY_H

#include <stdbool.h>

/* Children inherit the effects, so fork the user's command first. */
void priority_raise(void);

/* For the leader of a new session only: the caller's would take the workload up with it. */
void priority_raise_autogroup(void);

/*
 * Keeps ordinary tasks from preempting the calling thread, until priority_release_cpu(). That is
 * needed only if this has returned true.
 */
bool priority_hold_cpu(void);
void priority_release_cpu(void);

#endif
