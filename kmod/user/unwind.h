/* SPDX-License-Identifier: GPL-2.0-only */
/* Writes the running task's user stack as a note. See <lprof/unwind.h>. */
#ifndef LPROF_USER_UNWIND_H
#define LPROF_USER_UNWIND_H

struct cpumask;

/* Destroy them after a failure too. */
int lprof_unwinders_create(const struct cpumask *cpus, char *error);
void lprof_unwinders_destroy(void);

/* Safe anywhere with preemption off, on a CPU that is recorded. A kernel thread gets no note. */
void lprof_unwind_note(void);

#endif
