/* SPDX-License-Identifier: GPL-2.0-only */
/* Replays any entry or exit of a CPU's running task. fast.h does the common ones sooner. */
#ifndef LPROF_REPLAY_CALL_H
#define LPROF_REPLAY_CALL_H

#include "replay/engine.h"

void call_entry(struct engine *engine, struct cpu *cpu, const struct lprof_slot *slot);
void call_exit(struct engine *engine, struct cpu *cpu, const struct lprof_slot *slot);
/* The CPU is at an LPROF_NOTE_ARGUMENTS. */
void call_arguments(const struct engine *engine, const struct cpu *cpu);

#endif
