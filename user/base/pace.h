/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Lets a thread that outranks everything else on its CPU work in short slices, with a sleep after
 * each. Long loops call pace_check(), much as the kernel's call cond_resched().
 */
#ifndef LPROF_BASE_PACE_H
#define LPROF_BASE_PACE_H

#include <stdbool.h>
#include <stdint.h>

/* Asked after each slice. A thread sleeps as long as it has worked, or far less if it is behind. */
typedef bool pace_behind_fn(void *context);

/* Paces the calling thread from now on. */
void pace_begin(pace_behind_fn *is_behind, void *context);
void pace_end(void);

/* While this is set, the calling thread counts as behind. */
void pace_hurry(bool hurried);
bool pace_is_hurried(void);

/* Sleeps if the calling thread is paced and has used up its slice. */
void pace_check(void);

/* CLOCK_MONOTONIC. */
uint64_t pace_now_ns(void);

#endif
