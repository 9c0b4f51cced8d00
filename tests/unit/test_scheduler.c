// SPDX-License-Identifier: GPL-2.0-only
/*
 * A scheduler that wakes and switches tasks at random, at the pace of a real machine, and keeps its
 * own account of their waits. The replay must find the same, in whatever order it takes the CPUs.
 */
#include "tests/unit/support/stage.h"

#define SEEDS 100
#define STEPS 1000
#define STEP_NS 2000
#define TASKS 12

enum state {
	ASLEEP,
	RUNNABLE,
	RUNNING,
};

struct player {
	enum state state;
	int64_t since; /* 0 in a sleep from before the recording */
	int64_t blocked_ns, runnable_ns;
};

struct scheduler {
	struct stage *stage;
	unsigned int seed;
	int64_t now;
	struct player tasks[TASKS + 1]; /* by PID; 0 stands for the idle tasks */
	uint32_t current[STAGE_CPUS];
	bool unnoted[STAGE_CPUS]; /* the current task has yet to write its first note */
};

static unsigned int roll(struct scheduler *sched, unsigned int sides)
{
	return rand_r(&sched->seed) % sides;
}

static void set_state(struct scheduler *sched, uint32_t pid, enum state state)
{
	struct player *task = &sched->tasks[pid];

	if (task->state == ASLEEP && task->since)
		task->blocked_ns += sched->now - task->since;
	if (task->state == RUNNABLE)
		task->runnable_ns += sched->now - task->since;
	task->state = state;
	task->since = sched->now;
}

/* With few functions hooked, a task's first note comes only when it next does something. */
static void act_on(struct scheduler *sched, unsigned int cpu)
{
	sched->now += STEP_NS;
	sched->stage->cpu = &sched->stage->cpus[cpu];
	stage_play(sched->stage, "at:%ld", (long)sched->now);
	if (sched->unnoted[cpu])
		stage_play(sched->stage, "run:%u", sched->current[cpu]);
	sched->unnoted[cpu] = false;
}

static void wake(struct scheduler *sched, uint32_t pid)
{
	if (sched->tasks[pid].state == RUNNING) {
		stage_play(sched->stage, "early:%u", pid);
	} else if (sched->tasks[pid].state == ASLEEP) {
		stage_play(sched->stage, "wake:%u", pid);
		set_state(sched, pid, RUNNABLE);
	}
}

static void switch_to(struct scheduler *sched, unsigned int cpu, uint32_t next, bool sleeps)
{
	sleeps = sleeps && sched->current[cpu];
	stage_play(sched->stage, sleeps ? "sleep" : "preempt");
	set_state(sched, sched->current[cpu], sleeps ? ASLEEP : RUNNABLE);
	set_state(sched, next, RUNNING);
	sched->current[cpu] = next;
	sched->unnoted[cpu] = true;
}

/* The wake-up comes from another CPU when it is too late to cancel the sleep. */
static void race(struct scheduler *sched, unsigned int cpu)
{
	uint32_t pid = sched->current[cpu];

	act_on(sched, (cpu + 1) % STAGE_CPUS);
	wake(sched, pid);
	act_on(sched, cpu);
	switch_to(sched, cpu, 0, true);
	set_state(sched, pid, RUNNABLE);
}

static void step(struct scheduler *sched)
{
	unsigned int cpu = roll(sched, STAGE_CPUS), what = roll(sched, 10);
	/* The low PIDs are busy, so that the others are first met in the midst of things. */
	uint32_t pid = 1 + roll(sched, roll(sched, 20) ? TASKS / 4 : TASKS);

	act_on(sched, cpu);
	if (what < 4)
		wake(sched, pid);
	else if (what == 4 && sched->current[cpu])
		race(sched, cpu);
	else if (sched->tasks[pid].state == RUNNABLE)
		switch_to(sched, cpu, pid, roll(sched, 4));
	else if (sched->current[cpu])
		switch_to(sched, cpu, 0, roll(sched, 4));
}

/* Each task runs once more and dies, so no wait is left open. */
static void finish(struct scheduler *sched)
{
	for (unsigned int cpu = 0; cpu < STAGE_CPUS; cpu++) {
		act_on(sched, cpu);
		if (sched->current[cpu])
			switch_to(sched, cpu, 0, false);
	}
	for (uint32_t pid = 1; pid <= TASKS; pid++) {
		act_on(sched, 0);
		wake(sched, pid);
		act_on(sched, 0);
		set_state(sched, pid, RUNNING);
		stage_play(sched->stage, "preempt run:%u >f <f die run:0", pid);
	}
	for (unsigned int cpu = 0; cpu < STAGE_CPUS; cpu++) {
		act_on(sched, cpu);
		stage_play(sched->stage, "stop");
	}
}

static void compare(const struct scheduler *sched, const struct profile *profile)
{
	unsigned int found = 0;

	assert_int_equal(profile->quality.unknown_wakers, 0);
	for (size_t i = 0; i < profile->task_count; i++) {
		const struct profile_task *task = &profile->tasks[i];

		if (!task->pid)
			continue;
		assert_int_equal(off_cpu_blocked(&task->off), sched->tasks[task->pid].blocked_ns);
		assert_int_equal(task->off.runnable_ns, sched->tasks[task->pid].runnable_ns);
		found++;
	}
	assert_int_equal(found, TASKS);
}

TEST(waits_are_what_the_scheduler_has_counted)
{
	for (unsigned int seed = 0; seed < SEEDS; seed++) {
		struct scheduler sched = { .stage = stage_new_waking(NS_PER_SECOND), .seed = seed };

		for (unsigned int cpu = 0; cpu < STAGE_CPUS; cpu++) {
			sched.stage->cpu = &sched.stage->cpus[cpu];
			sched.stage->cpu->instant_notes = true;
			stage_play(sched.stage, "start:0");
		}
		for (uint32_t pid = 1; pid <= TASKS; pid++)
			stage_play(sched.stage, "elsewhere:%u", pid);
		for (unsigned int i = 0; i < STEPS; i++)
			step(&sched);
		finish(&sched);
		compare(&sched, stage_replay(sched.stage));
		stage_free(sched.stage);
	}
}

int main(void)
{
	static const struct CMUnitTest tests[] = {
		cmocka_unit_test(waits_are_what_the_scheduler_has_counted),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
