/* SPDX-License-Identifier: GPL-2.0-only */
/* What /proc and /sys say about this machine. */
#ifndef LPROF_BASE_MACHINE_H
#define LPROF_BASE_MACHINE_H

#include <stdint.h>

#include "base/error.h"
#include "base/vec.h"

/* The file at a formatted path, without its last newline, or NULL. The caller frees it. */
char *machine_read(const char *format, ...) PRINTF_LIKE(1, 2);

/* Fills the empty @cpus with those @wanted, which must be online, or with all that are. */
int machine_choose_cpus(const u32_vec *wanted, u32_vec *cpus, struct error *err);
/* Whether the sorted @cpus include @cpu. */
bool machine_cpus_have(const u32_vec *cpus, uint32_t cpu);
void machine_cpu_model(char *model, size_t room);

/* Whether an interrupt ends by waking a thread for its softirqs: on PREEMPT_RT, or by threadirqs. */
bool machine_threads_softirqs(void);

/* A task's state as ps shows it ('R', 'T', 'Z'...), or 0 if there is no such task. */
char machine_task_state(uint32_t pid);

#endif
