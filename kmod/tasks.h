/* SPDX-License-Identifier: GPL-2.0-only */
/* What a recording knows of each task. A module gets no room in a task, so it goes by PID. */
#ifndef LPROF_TASKS_H
#define LPROF_TASKS_H

#include <linux/sched.h>
#include <linux/threads.h>

#include <lprof/device.h>
#include <lprof/record.h>

struct cgroup;
struct lprof_recording;

enum lprof_choice {
	LPROF_NOT_CHOSEN,
	LPROF_CHOSEN,
	LPROF_CHOSEN_AT_EXEC,
};

/* Once a task runs, only it changes its entry, or whoever moves it to another cgroup. */
struct lprof_task {
	u8 choice;
	u8 depth; /* its open calls; kept only by choose.c */
};

struct lprof_tasks {
	struct lprof_task *table;
	unsigned long *named; /* a bit for each PID whose name is in the side ring */
	bool everyone;
	struct cgroup *cgroup; /* if not NULL, a task is chosen while it is in this subtree */
	const struct task_struct *own_worker; /* is doing lprof's work now, or NULL */
	const struct task_struct *own_meter; /* is measuring what a sample costs, or NULL */
};

/* Never 0. Idle tasks share PID 0, so they come after the PIDs. Preemption must be off. */
static __always_inline u32 lprof_task_key(const struct task_struct *task)
{
	return task->pid ?: PID_MAX_LIMIT + raw_smp_processor_id();
}

static __always_inline struct lprof_task *lprof_task_of(const struct lprof_tasks *tasks,
							const struct task_struct *task)
{
	return &tasks->table[lprof_task_key(task)];
}

static inline u32 lprof_task_stint(const struct task_struct *task)
{
	return task->nvcsw + task->nivcsw;
}

/* The memory that lprof_tasks_create() takes. */
size_t lprof_tasks_bytes(void);
/* Starts following tasks. Destroy it after a failure too. */
int lprof_tasks_create(struct lprof_recording *recording, struct lprof_start *start);
void lprof_tasks_destroy(struct lprof_recording *recording);

enum lprof_role lprof_task_role(const struct lprof_recording *recording,
				const struct task_struct *task);
/* For a task that is about to run. The first time, this puts its name in the side ring. */
void lprof_task_introduce(struct lprof_recording *recording, struct task_struct *task);

#endif
