/* SPDX-License-Identifier: GPL-2.0-only */
/* Hands a CPU its next records. */
#ifndef LPROF_REPLAY_INPUT_H
#define LPROF_REPLAY_INPUT_H

#include "replay/state.h"

/* Records that have been checked, for a CPU that has none left. They are used where they are. */
void input_borrow(struct cpu *cpu, const void *records, size_t bytes);
/* Checks a piece of a ring, and copies it behind the records that wait. */
int input_copy(struct cpu *cpu, const void *records, size_t bytes, const struct trace_info *info,
	       struct error *err);

#endif
