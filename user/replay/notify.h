/* SPDX-License-Identifier: GPL-2.0-only */
/* Tells the observer about what it has subscribed to, and the selection includes. */
#ifndef LPROF_REPLAY_NOTIFY_H
#define LPROF_REPLAY_NOTIFY_H

#include "replay/engine.h"

/* These two are about the task's top frame, and only for when calls are observed. */
void notify_entered(struct engine *engine, struct task *task);
void notify_completed(struct engine *engine, struct task *task, const struct function *function,
		      uint64_t time, bool complete);

/* The top frame, which is a call, ends at @time and has lasted at least engine.long_call. */
void notify_long_call(struct engine *engine, struct task *task, uint64_t time);

/* Describes the task itself, or its innermost interrupt of this @level. */
void notify_describe(struct engine *engine, const struct task *task, enum root level,
		     struct actor *actor);
/* Completes @wait, after which the task gets @cpu. */
void notify_waited(struct engine *engine, struct task *task, const struct cpu *cpu,
		   struct replay_wait *wait);

/* These three happen at the CPU's last reading. */
void notify_event(struct engine *engine, struct cpu *cpu, const struct event_hit *hit);
void notify_switched(struct engine *engine, struct cpu *cpu);
/* Returns the observer's cookie. */
uint64_t notify_handoff(struct engine *engine, struct cpu *cpu, const struct handoff_facts *facts);

#endif
