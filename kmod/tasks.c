// SPDX-License-Identifier: GPL-2.0-only
/* Follows tasks through the kernel's tracepoints: switch, fork, exec, rename, exit and move. */
#include <linux/binfmts.h>
#include <linux/cgroup.h>
#include <linux/sched/signal.h>
#include <linux/uaccess.h>
#ifdef CONFIG_CGROUPS
#include <trace/events/cgroup.h>
#endif
#include <trace/events/sched.h>
#include <trace/events/task.h>

#include "cgroup.h"
#include "error.h"
#include "note.h"
#include "probes.h"
#include "state.h"
#include "trigger.h"
#include "user/mappings.h"

/* pid_max can be raised at any time, so these cover its limit. */
#define TABLE_BYTES ((PID_MAX_LIMIT + nr_cpu_ids) * sizeof(struct lprof_task))
#define NAMED_BYTES (BITS_TO_LONGS(PID_MAX_LIMIT) * sizeof(long))

size_t lprof_tasks_bytes(void)
{
	return TABLE_BYTES + NAMED_BYTES;
}

enum lprof_role lprof_task_role(const struct lprof_recording *recording,
				const struct task_struct *task)
{
	const struct lprof_tasks *tasks = &recording->tasks;

	if (task == READ_ONCE(tasks->own_worker))
		return LPROF_ROLE_MUTED;
	if (task == READ_ONCE(tasks->own_meter))
		return LPROF_ROLE_READER;
	if (task->tgid == recording->reader_tgid && tasks->everyone)
		return LPROF_ROLE_READER;
	if (task->tgid == recording->reader_tgid)
		return recording->wakeups.held ? LPROF_ROLE_MUTED_READER : LPROF_ROLE_MUTED;
	if (tasks->everyone || lprof_task_of(tasks, task)->choice == LPROF_CHOSEN)
		return LPROF_ROLE_TRACED;
	return LPROF_ROLE_MUTED;
}

/* A task that has been reaped has no PID, and can still be switched in. */
static u32 innermost_number(const struct pid *pid)
{
	return pid ? pid->numbers[pid->level].nr : 0;
}

static void announce(struct lprof_recording *recording, enum lprof_task_news news,
		     struct task_struct *task, const char *comm)
{
	char room[LPROF_CGROUP_PATH_BYTES];
	const char *cgroup = lprof_cgroup_path(task, room);
	struct {
		struct lprof_side_task task;
		u32 pid, tgid;
	} message = {
		.task.news = news,
		.task.pid = task->pid,
		.task.tgid = task->tgid,
		.task.parent = news == LPROF_TASK_FORKED ? current->pid : 0,
		.pid = innermost_number(task_pid(task)),
		.tgid = innermost_number(task_tgid(task)),
	};

	static_assert(sizeof(message) ==
		      sizeof(message.task) + sizeof(struct lprof_side_container));
	/* A name can change under us, so take a bounded copy and no lock. */
	memcpy(message.task.comm, comm, strnlen(comm, sizeof(message.task.comm) - 1));
	/* If the side ring is full, try again at the task's next switch. */
	assign_bit(task->pid, recording->tasks.named,
		   lprof_side_write(&recording->side, LPROF_SIDE_TASK, &message, sizeof(message),
				    cgroup, strlen(cgroup) + 1));
}

/* One CPU may switch to a task while another moves it, so whoever writes has to look again. */
static void choose_by_cgroup(struct lprof_tasks *tasks, struct task_struct *task)
{
	u8 *choice = &tasks->table[task->pid].choice;
	u8 wanted;

	if (!tasks->cgroup)
		return;
	for (;;) {
		wanted = lprof_cgroup_has(tasks->cgroup, task) ? LPROF_CHOSEN : LPROF_NOT_CHOSEN;
		if (READ_ONCE(*choice) == wanted)
			return;
		WRITE_ONCE(*choice, wanted);
		/* Pairs with follow_move(): we see the new cgroup, or it sees this choice. */
		smp_mb();
	}
}

void lprof_task_introduce(struct lprof_recording *recording, struct task_struct *task)
{
	if (!task->pid)
		return;
	choose_by_cgroup(&recording->tasks, task);
	if (!test_bit(task->pid, recording->tasks.named))
		announce(recording, LPROF_TASK_SEEN, task, task->comm);
}

static void announce_gone(struct lprof_recording *recording, pid_t pid)
{
	const struct lprof_side_gone message = { .pid = pid };

	if (test_and_clear_bit(pid, recording->tasks.named))
		lprof_side_write(&recording->side, LPROF_SIDE_GONE, &message, sizeof(message), NULL,
				 0);
}

/* Each probe works inside its note, so that the work is the tracer's. */

static void on_switch(void *data, bool preempt,
		      LPROF_SWITCH_PARAMS(struct task_struct *prev, struct task_struct *next,
					  unsigned int prev_state))
{
	unsigned int state = lprof_compat_switch_state(prev, prev_state);
	struct lprof_recording *recording = data;
	struct lprof_late_wakeup *wakeup = NULL;
	struct lprof_draft draft;
	struct lprof_cpu *cpu;
	u32 how;

	lprof_note_begin(&draft);
	if (state & TASK_DEAD)
		how = LPROF_SWITCH_DEAD;
	else if (preempt || task_is_running(prev))
		how = LPROF_SWITCH_PREEMPTED;
	else
		how = LPROF_SWITCH_SLEEPING |
		      lprof_wakeups_sleep_flags(&recording->wakeups, prev, state);
	if (how == LPROF_SWITCH_DEAD) {
		announce_gone(recording, prev->pid);
		if (recording->filter.stopwatches)
			lprof_stopwatch_forget(recording->filter.stopwatches);
	}

	/* ftrace can be switched off and on again between two ticks. */
	lprof_health_check_hooks(recording);

	cpu = draft.cpu;
	if (cpu) {
		cpu->next_stint = lprof_task_stint(next);
		cpu->next_pid = next->pid;
		WRITE_ONCE(cpu->idle, is_idle_task(next));
		lprof_task_introduce(recording, next);
		if (lprof_wakeups_take_held(&recording->wakeups, next, &cpu->late_wakeup))
			wakeup = &cpu->late_wakeup;
	}
	lprof_note_end(&draft, LPROF_NOTE_SWITCH, how, wakeup, wakeup ? sizeof(*wakeup) : 0);
}

static void on_fork(void *data, struct task_struct *parent, struct task_struct *child)
{
	struct lprof_recording *recording = data;
	struct lprof_tasks *tasks = &recording->tasks;
	struct lprof_draft draft;

	lprof_note_begin(&draft);
	*lprof_task_of(tasks, child) =
		(struct lprof_task){ .choice = lprof_task_of(tasks, parent)->choice };
	if (recording->user_stacks)
		lprof_mappings_fork(parent, child);
	announce(recording, LPROF_TASK_FORKED, child, child->comm);
	lprof_note_end(&draft, LPROF_NOTE_FORK, child->pid, NULL, 0);
}

static void on_exec(void *data, struct task_struct *task, pid_t old_pid,
		    struct linux_binprm *binary)
{
	struct lprof_recording *recording = data;
	struct lprof_draft draft;
	struct lprof_task *entry;

	lprof_note_begin(&draft);
	entry = lprof_task_of(&recording->tasks, task);
	*entry = recording->tasks.table[old_pid];
	if (entry->choice == LPROF_CHOSEN_AT_EXEC)
		entry->choice = LPROF_CHOSEN;
	if (old_pid != task->pid) {
		announce_gone(recording, old_pid);
		if (recording->filter.stopwatches)
			lprof_stopwatch_inherit(recording->filter.stopwatches, old_pid);
	}
	lprof_note_end(&draft, LPROF_NOTE_EXEC, old_pid, NULL, 0);
}

static void on_rename(void *data, struct task_struct *task, const char *comm)
{
	struct lprof_draft draft;

	lprof_note_begin(&draft);
	announce(data, LPROF_TASK_RENAMED, task, comm);
	lprof_note_end(&draft, LPROF_NOTE_RENAME, task->pid, NULL, 0);
}

static void on_exit(void *data, LPROF_EXIT_PARAMS(struct task_struct *task))
{
	const struct lprof_recording *recording = data;
	struct lprof_draft draft;

	lprof_note_begin(&draft);
	if (recording->user_stacks)
		lprof_mappings_exit(task);
	lprof_note_end(&draft, LPROF_NOTE_EXIT, 0, NULL, 0);
}

#ifdef CONFIG_CGROUPS

/* A note makes its CPU look at the running task's role again. */
static void review_role(void *unused)
{
	lprof_note_write(LPROF_NOTE_TICK, 0, NULL, 0);
}

static DEFINE_PER_CPU(call_single_data_t, reviews);

static void follow_move(struct lprof_recording *recording, struct task_struct *task)
{
	unsigned int cpu = task_cpu(task);

	/* Pairs with choose_by_cgroup() on the CPU that switches to the task. */
	smp_mb();
	choose_by_cgroup(&recording->tasks, task);
	announce(recording, LPROF_TASK_MOVED, task, task->comm);
	if (task == current || !lprof_compat_task_on_cpu(task))
		return;
	/* A module's per-CPU data is not relocated, so this cannot be its initial value. */
	per_cpu(reviews, cpu).func = review_role;
	smp_call_function_single_async(cpu, per_cpu_ptr(&reviews, cpu));
}

static void on_move(void *data, struct cgroup *to, const char *path, struct task_struct *task,
		    bool whole_process)
{
	struct task_struct *thread;
	struct lprof_draft draft;

	lprof_note_begin(&draft);
	rcu_read_lock();
	for_each_thread(task, thread) {
		if (whole_process || thread == task)
			follow_move(data, thread);
	}
	rcu_read_unlock();
	lprof_note_end(&draft, LPROF_NOTE_RENAME, task->pid, NULL, 0);
}

#endif

static struct lprof_probe probes[] = {
	LPROF_PROBE(sched_process_fork, on_fork), LPROF_PROBE(sched_process_exec, on_exec),
	LPROF_PROBE(task_rename, on_rename),	  LPROF_PROBE(sched_process_exit, on_exit),
	LPROF_PROBE(sched_switch, on_switch),
#ifdef CONFIG_CGROUPS
	LPROF_PROBE(cgroup_attach_task, on_move),
#endif
};

static int choose_process(struct lprof_tasks *tasks, u32 pid, enum lprof_choice choice, char *error)
{
	struct task_struct *process, *thread;

	rcu_read_lock();
	process = pid_task(find_vpid(pid), PIDTYPE_PID);
	if (process) {
		for_each_thread(process, thread)
			tasks->table[thread->pid].choice = choice;
	}
	rcu_read_unlock();
	return process ? 0 : lprof_error(error, -ESRCH, "there is no process %u", pid);
}

static int choose_processes(struct lprof_tasks *tasks, struct lprof_start *start)
{
	bool at_exec = start->flags & LPROF_START_ON_EXEC;
	const u32 __user *pids = u64_to_user_ptr(start->pids);
	int err = 0;
	u32 i, pid;

	for (i = 0; i < start->nr_pids && !err; i++) {
		if (get_user(pid, &pids[i]))
			return lprof_error(start->error, -EFAULT, "cannot copy the PID list");
		err = choose_process(tasks, pid, at_exec ? LPROF_CHOSEN_AT_EXEC : LPROF_CHOSEN,
				     start->error);
	}
	return err;
}

static int choose_cgroup(struct lprof_tasks *tasks, struct lprof_start *start)
{
	struct cgroup *cgroup;

	if (start->nr_pids)
		return lprof_error(start->error, -EINVAL,
				   "choose tasks by cgroup or by PID, not both");
	cgroup = lprof_cgroup_get(start->cgroup_fd, start->error);
	if (IS_ERR(cgroup))
		return PTR_ERR(cgroup);
	tasks->cgroup = cgroup;
	return 0;
}

int lprof_tasks_create(struct lprof_recording *recording, struct lprof_start *start)
{
	struct lprof_tasks *tasks = &recording->tasks;
	int err;

	lockdep_assert_held(&lprof_lock);
	if (start->nr_pids > LPROF_MAX_PIDS)
		return lprof_error(start->error, -E2BIG, "more than %u PIDs", LPROF_MAX_PIDS);

	tasks->table = lprof_memory_alloc(TABLE_BYTES, NUMA_NO_NODE);
	tasks->named = lprof_memory_alloc(NAMED_BYTES, NUMA_NO_NODE);
	if (!tasks->table || !tasks->named)
		return lprof_no_memory(start->error, "the task table");
	tasks->everyone = !start->nr_pids && !(start->flags & LPROF_START_CGROUP);
	if (start->flags & LPROF_START_CGROUP) {
		err = choose_cgroup(tasks, start);
		if (err)
			return err;
	}

	err = lprof_probes_attach(probes, ARRAY_SIZE(probes), recording, start->error);
	if (err)
		return err;
	/* After the fork probe is in, or a new thread could slip through. */
	return choose_processes(tasks, start);
}

void lprof_tasks_destroy(struct lprof_recording *recording)
{
	struct lprof_tasks *tasks = &recording->tasks;

	lockdep_assert_held(&lprof_lock);
	lprof_probes_detach(probes, ARRAY_SIZE(probes), recording);
	tracepoint_synchronize_unregister();
	/* A review may still be on its way. */
	kick_all_cpus_sync();
	if (tasks->cgroup)
		lprof_cgroup_put(tasks->cgroup);
	vfree(tasks->table);
	vfree(tasks->named);
	*tasks = (struct lprof_tasks){};
}
