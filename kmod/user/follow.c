// SPDX-License-Identifier: GPL-2.0-only
/*
 * Reads the mappings that exist at the start, and catches each later one.
 *
 * No tracepoint tells of a new mapping. But mmap, mprotect and exec all tell perf, with the mmap
 * lock held and before any of the code can run, so an ftrace callback sits on that function.
 */
#include <linux/ftrace.h>
#include <linux/mm.h>
#include <linux/pid_namespace.h>
#include <linux/sched/mm.h>

#include "cgroup.h"
#include "error.h"
#include "hook/hook.h"
#include "hook/unexported.h"
#include "lock.h"
#include "note.h"
#include "tasks.h"
#include "user/follow.h"
#include "user/mappings.h"

#define MMAP_FUNCTION "perf_event_mmap"

static void on_mmap(unsigned long site, unsigned long caller, struct ftrace_ops *ops,
		    struct ftrace_regs *regs)
{
	struct vm_area_struct *vma = (void *)lprof_compat_first_argument(regs);
	const struct lprof_tasks *tasks = ops->private;
	struct lprof_draft draft;

	if (!(vma->vm_flags & VM_EXEC) || vma->vm_mm != current->mm)
		return;
	lprof_note_begin(&draft);
	lprof_mappings_add(current, vma,
			   tasks->everyone ||
				   lprof_task_of(tasks, current)->choice != LPROF_NOT_CHOSEN);
	lprof_note_end(&draft, LPROF_NOTE_SYNC, 0, NULL, 0);
}

static struct ftrace_ops mmap_ops;

static int watch_mmap(struct lprof_tasks *tasks, char *error)
{
	struct lprof_extent function = lprof_unexported_extent(MMAP_FUNCTION);
	unsigned long site = lprof_hook_site(function.start, function.size);
	int err;

	if (!site)
		return lprof_error(error, -EOPNOTSUPP,
				   "--user-stacks needs to hook " MMAP_FUNCTION
				   ", and this kernel builds perf without hook sites");
	mmap_ops = (struct ftrace_ops){ .func = on_mmap, .flags = LPROF_FTRACE_ARGUMENT_FLAGS };
	err = ftrace_set_filter_ip(&mmap_ops, site, 0, 1);
	mmap_ops.private = tasks;
	if (!err)
		err = register_ftrace_function(&mmap_ops);
	if (!err)
		return 0;
	lprof_compat_free_filter(&mmap_ops);
	mmap_ops.private = NULL;
	return lprof_error(error, err, "user stacks need a hook on " MMAP_FUNCTION " (error %d)",
			   err);
}

static int read_process(struct task_struct *task, bool wanted)
{
	struct mm_struct *mm = get_task_mm(task);
	struct vm_area_struct *vma;
	int err;

	if (!mm)
		return 0;
	err = mmap_read_lock_killable(mm);
	if (!err) {
		VMA_ITERATOR(cursor, mm, 0);

		for_each_vma(cursor, vma)
		{
			if (vma->vm_flags & VM_EXEC && READ_ONCE(task->mm) == mm)
				lprof_mappings_add(task, vma, wanted);
		}
		mmap_read_unlock(mm);
	}
	mmput(mm);
	return err;
}

/* One task of the next process from *@pid on: its leader, or any thread if that has exited. */
static struct task_struct *get_next_process(pid_t *pid)
{
	struct task_struct *task = NULL;
	struct pid *found;

	rcu_read_lock();
	while (!task && (found = lprof_compat_find_ge_pid(*pid, &init_pid_ns))) {
		*pid = pid_nr(found) + 1;
		task = pid_task(found, PIDTYPE_PID);
		if (task && !thread_group_leader(task) && READ_ONCE(task->group_leader->mm))
			task = NULL;
	}
	if (task)
		get_task_struct(task);
	rcu_read_unlock();
	return task;
}

/* Of a whole machine's programs few will run, so those are asked for only when they do. */
static bool is_singled_out(const struct lprof_tasks *tasks, struct task_struct *task)
{
	if (tasks->cgroup)
		return lprof_cgroup_has(tasks->cgroup, task);
	return tasks->table[task->pid].choice == LPROF_CHOSEN;
}

int lprof_follow_start(struct lprof_tasks *tasks, char *error)
{
	struct task_struct *task;
	pid_t pid = 1;
	int err;

	lockdep_assert_held(&lprof_lock);
	err = watch_mmap(tasks, error);
	while (!err && (task = get_next_process(&pid))) {
		if (read_process(task, is_singled_out(tasks, task)))
			err = lprof_error(error, -EINTR, "killed while reading the mappings");
		put_task_struct(task);
		cond_resched();
	}
	return err;
}

void lprof_follow_stop(void)
{
	lockdep_assert_held(&lprof_lock);
	if (!mmap_ops.private)
		return;
	unregister_ftrace_function(&mmap_ops);
	lprof_compat_free_filter(&mmap_ops);
	mmap_ops.private = NULL;
}
