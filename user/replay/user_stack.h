/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * User stacks. A task's outermost kernel call is preceded by a note with its stack, and goes under
 * that stack's path in the tree. The task's bottom frame stands for all of the user frames.
 */
#ifndef LPROF_REPLAY_USER_STACK_H
#define LPROF_REPLAY_USER_STACK_H

#include "replay/engine.h"

/* Takes an LPROF_SIDE_USER_FRAME. */
int user_stack_add_frame(struct engine *engine, struct cursor body, struct error *err);

/* Replays the CPU's LPROF_NOTE_USER_STACK. */
void user_stack_note(struct engine *engine, struct cpu *cpu);

/* For the statement of how many could not be finished. @stack may be NULL. */
static inline void user_stack_count(struct engine *engine, const struct backtrace *stack)
{
	engine->tally->quality.user_stacks += !!stack;
	engine->tally->quality.incomplete_user_stacks += stack && stack->incomplete;
}

#endif
