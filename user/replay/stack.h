/* SPDX-License-Identifier: GPL-2.0-only */
/* Closes a task's frames, and changes all the open ones at once. */
#ifndef LPROF_REPLAY_STACK_H
#define LPROF_REPLAY_STACK_H

#include "replay/engine.h"

void stack_close(struct engine *engine, struct task *task, uint64_t time);
/* These close as incomplete all that is above @keep, or all. They return how many were calls. */
uint64_t stack_unwind(struct engine *engine, struct task *task, struct frame *keep, uint64_t time);
uint64_t stack_clear(struct engine *engine, struct task *task, uint64_t time);

/* The task has been switched out for so long, for the reason that it last left. */
void stack_add_off_cpu(struct task *task, const struct off_cpu *off);
/* Works out whether the task is selected from @time on. A change cuts every open call. */
void stack_reselect(const struct engine *engine, struct task *task, uint64_t time);
/* The same as a frame with FRAME_CHOSEN is about to be opened (@change 1), or is gone (-1). */
void stack_count_chosen(const struct engine *engine, struct task *task, int change, uint64_t time);
/* The same once the filter has let the task through, or has not. A change cuts its spans too. */
void stack_admit(const struct engine *engine, struct task *task, bool admitted, uint64_t time);

#endif
