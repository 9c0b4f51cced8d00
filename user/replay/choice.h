/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Selects calls by their values. A candidate is a call of a selected function. The survey finds the
 * candidates that fail or have the wanted key, and a task is then selected while it is in one.
 */
#ifndef LPROF_REPLAY_CHOICE_H
#define LPROF_REPLAY_CHOICE_H

#include "replay/engine.h"

/* Numbers a candidate that is being entered. Returns whether its frame gets FRAME_CHOSEN. */
bool choice_enter(struct engine *engine, uint64_t *number);
/* During the survey: the task's top frame, which has that flag, is ending. */
void choice_judge(struct engine *engine, const struct task *task);

/* Fails unless a selected function has the argument or the result that @rule names. */
int choice_check_key(struct engine *engine, const struct key_rule *rule, struct error *err);

#endif
