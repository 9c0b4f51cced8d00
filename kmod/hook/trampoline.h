/* SPDX-License-Identifier: GPL-2.0-only */
/* What the rest of the module asks about the trampoline, beyond hook.h. */
#ifndef LPROF_TRAMPOLINE_H
#define LPROF_TRAMPOLINE_H

#include <linux/types.h>

#include <lprof/device.h>

enum lprof_trampoline_state lprof_trampoline_state(void);
/* Fails, and says why, unless that state is LPROF_TRAMPOLINE_READY. */
int lprof_trampoline_check(char *error);
/* Whether @address is in a trampoline. Safe anywhere. */
bool lprof_trampoline_has(unsigned long address);

#endif
