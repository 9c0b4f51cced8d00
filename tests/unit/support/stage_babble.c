// SPDX-License-Identifier: GPL-2.0-only
/* Plays records in an order that no kernel would write. */
#include "tests/unit/support/stage.h"

#define WORDS 800

static const char *const functions[] = {
	"a", "a", "b", "c@mod", "x@lprof", "irq_enter_rcu", "irq_exit_rcu", "do_idle", "u@0x40",
};

static const char *const words[] = {
	"cpu:0",   "cpu:3",    "cpu:4",	      "task",	   "task",     "task",	    "soft",
	"hard",	   "nmi",      "hard+soft",   "run:0",	   "run:1",    "run:101",   "start:2",
	"pid:100", "exec:101", "sleep",	      "preempt",   "die",      "stop",	    "tick",
	"drop",	   "resume",   "resume",      "resume",	   "depth:0",  "depth:9",   "reject:2",
	"role:0",  "role:2",   "counter:0",   "counter:1", "name:x",   "name:y",    "fork:1",
	"alloc:5", "lock:a",   "elsewhere:1", "locked:a",  "sample:b", "mark:here", "30000",
};

static const char *const handoffs[] = {
	"wake:1",     "wake:101",    "wake:2",	      "early:1",       "early:101",
	"handoff:14", "handoff:15",  "handoff:16",    "handoff:17",    "handoff:18",
	"handoff:19", "sleep run:1", "sleep run:101", "preempt run:2",
};

static const char *const details[] = {
	"user:0", "user:1",	"user:2",      "user:3",
	"user:9", "returns:-2", "arguments:a", "sample:user",
};

void stage_babble(struct stage *stage, unsigned int seed)
{
	stage_calibrate(stage, LPROF_PHASE_START, 1);
	stage_play(stage, "start:1 name:x alloc:1 >a 2000");
	for (int i = 0; i < WORDS; i++) {
		const char *function = functions[rand_r(&seed) % ARRAY_SIZE(functions)];
		int choice = rand_r(&seed) % 8;

		if (choice < 5)
			stage_play(stage, "%d %c%s", choice * 7, choice < 3 ? '>' : '<', function);
		else
			stage_play(stage, "%s", words[rand_r(&seed) % ARRAY_SIZE(words)]);
		if (stage->info.flags & TRACE_WAKEUPS && rand_r(&seed) % 2)
			stage_play(stage, "%s", handoffs[rand_r(&seed) % ARRAY_SIZE(handoffs)]);
		if (stage->info.flags & TRACE_USER_STACKS && rand_r(&seed) % 2)
			stage_play(stage, "%s", details[rand_r(&seed) % ARRAY_SIZE(details)]);
		if (rand_r(&seed) % 500 == 0)
			stage->cpu->now -= 5000;
	}
}
