/* SPDX-License-Identifier: GPL-2.0-only */
/* Keeps the lists of mappings up to date. tasks.c tells them of forks and exits. */
#ifndef LPROF_USER_FOLLOW_H
#define LPROF_USER_FOLLOW_H

struct lprof_tasks;

/* Start once the tasks are followed and chosen. Stop after a failure too. */
int lprof_follow_start(struct lprof_tasks *tasks, char *error);
void lprof_follow_stop(void);

#endif
