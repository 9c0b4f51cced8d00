// SPDX-License-Identifier: GPL-2.0-only
/* Probes the scheduler, the workqueues and the block layer, whichever task or interrupt runs. */
#include <linux/blk-mq.h>
#include <linux/kernel_stat.h>
#include <linux/vmalloc.h>
#include <trace/events/sched.h>
#include <trace/events/workqueue.h>
#ifdef CONFIG_BLOCK
#include <trace/events/block.h>
#endif

#include "error.h"
#include "note.h"
#include "probes.h"
#include "state.h"

#define HELD_WAKEUPS 4096

/*
 * A CPU that is not recorded can take no note, and neither can one that is inside another. Its
 * wake-up is held here until the task is switched in. A wake-up that finds its place busy, or is
 * overwritten by another PID's, is lost, and reports call its waker unknown.
 */
struct lprof_held_wakeup {
	u32 busy;
	struct lprof_late_wakeup wakeup;
};

size_t lprof_wakeups_bytes(void)
{
	return HELD_WAKEUPS * sizeof(struct lprof_held_wakeup);
}

static struct lprof_held_wakeup *held_for(struct lprof_wakeups *wakeups, pid_t pid)
{
	return &wakeups->held[(u32)pid % HELD_WAKEUPS];
}

static bool held_trylock(struct lprof_held_wakeup *held)
{
	return !cmpxchg_acquire(&held->busy, 0, 1);
}

static void held_unlock(struct lprof_held_wakeup *held)
{
	/* Pairs with the acquire in held_trylock(). */
	smp_store_release(&held->busy, 0);
}

static void hold(struct lprof_wakeups *wakeups, u32 woken, u32 stint)
{
	struct lprof_held_wakeup *held = held_for(wakeups, LPROF_WOKEN_PID(woken));

	if (!held_trylock(held))
		return;
	held->wakeup = (struct lprof_late_wakeup){
		.time = lprof_clock(),
		.woken = woken,
		.stint = stint,
		.waker = current->pid,
		.context = lprof_context(),
	};
	memcpy(held->wakeup.comm, current->comm, sizeof(held->wakeup.comm) - 1);
	held_unlock(held);
}

bool lprof_wakeups_take_held(struct lprof_wakeups *wakeups, const struct task_struct *task,
			     struct lprof_late_wakeup *wakeup)
{
	struct lprof_held_wakeup *held;

	if (!wakeups->held || !task->pid)
		return false;
	held = held_for(wakeups, task->pid);
	if (LPROF_WOKEN_PID(READ_ONCE(held->wakeup.woken)) != task->pid || !held_trylock(held))
		return false;
	*wakeup = held->wakeup;
	held->wakeup.woken = 0;
	held_unlock(held);
	return true;
}

u32 lprof_wakeups_sleep_flags(const struct lprof_wakeups *wakeups, const struct task_struct *task,
			      unsigned int state)
{
	if (!wakeups->held)
		return 0;
	if (state & TASK_NOLOAD || (task->flags & PF_KTHREAD && !(state & TASK_UNINTERRUPTIBLE)))
		return LPROF_SLEEP_IDLE;
	return state & TASK_UNINTERRUPTIBLE ? LPROF_SLEEP_UNINTERRUPTIBLE : 0;
}

/* See struct lprof_handoff. The kernel's statistics count a handler just before it runs. */
static u32 handler_number(void)
{
	u32 context = lprof_context(), number = 0;
	unsigned int i;

	if (context >= LPROF_IN_HARDIRQ) {
		number = kstat_this_cpu->irqs_sum + lprof_compat_uncounted_irqs();
	} else if (context) {
		for (i = 0; i < NR_SOFTIRQS; i++)
			number += kstat_this_cpu->softirqs[i];
	} else if (current->flags & PF_KTHREAD) {
		number = lprof_task_stint(current);
	} else {
		return 0;
	}
	return number << 1 | 1;
}

/* As in tasks.c, each probe works inside its note, so that the work is the tracer's. */

static void on_waking(void *data, struct task_struct *task)
{
	struct lprof_recording *recording = data;
	struct lprof_handoff handoff;
	struct lprof_draft draft;
	u32 woken;

	lprof_note_begin(&draft);
	woken = task->pid | (lprof_compat_task_on_cpu(task) ? LPROF_WOKEN_ON_CPU : 0);
	handoff.handler = handler_number();
	handoff.detail = lprof_task_stint(task);
	if (!draft.cpu)
		hold(&recording->wakeups, woken, handoff.detail);
	lprof_note_end(&draft, LPROF_NOTE_WAKEUP, woken, &handoff,
		       offsetof(struct lprof_handoff, object));
}

static void on_migrate(void *data, struct task_struct *task, int to)
{
	struct lprof_handoff handoff;
	struct lprof_draft draft;

	lprof_note_begin(&draft);
	handoff.handler = 0;
	handoff.detail = task_is_running(task) ? task_cpu(task) : LPROF_NOT_QUEUED;
	lprof_note_end(&draft, LPROF_NOTE_MIGRATE, task->pid, &handoff,
		       offsetof(struct lprof_handoff, object));
}

static void end_with_object(struct lprof_draft *draft, enum lprof_note_type type, u32 arg,
			    u32 detail, const void *object)
{
	const struct lprof_handoff handoff = {
		.handler = handler_number(),
		.detail = detail,
		.object = (unsigned long)object,
	};

	lprof_note_end(draft, type, arg, &handoff, offsetof(struct lprof_handoff, function));
}

static void on_queue_work(void *data, lprof_compat_work_cpu cpu, struct pool_workqueue *queue,
			  struct work_struct *work)
{
	struct lprof_draft draft;

	lprof_note_begin(&draft);
	end_with_object(&draft, LPROF_NOTE_WORK_QUEUE, 0, 0, work);
}

static void on_work_start(void *data, struct work_struct *work)
{
	struct lprof_handoff handoff;
	struct lprof_draft draft;

	lprof_note_begin(&draft);
	handoff = (struct lprof_handoff){
		.object = (unsigned long)work,
		.function = (unsigned long)work->func,
	};
	lprof_note_end(&draft, LPROF_NOTE_WORK_START, 0, &handoff, sizeof(handoff));
}

static void on_work_end(void *data, struct work_struct *work, work_func_t function)
{
	lprof_note_write(LPROF_NOTE_WORK_END, 0, NULL, 0);
}

#ifdef CONFIG_BLOCK

static enum lprof_request_kind request_kind(const struct request *request)
{
	switch (req_op(request)) {
	case REQ_OP_READ:
		return LPROF_REQUEST_READ;
	case REQ_OP_WRITE:
		return LPROF_REQUEST_WRITE;
	case REQ_OP_FLUSH:
		return LPROF_REQUEST_FLUSH;
	case REQ_OP_DISCARD:
		return LPROF_REQUEST_DISCARD;
	default:
		return LPROF_REQUEST_OTHER;
	}
}

static void note_request(enum lprof_note_type type, const struct request *request)
{
	const struct gendisk *disk;
	struct lprof_draft draft;

	lprof_note_begin(&draft);
	disk = lprof_compat_request_disk(request);
	end_with_object(&draft, type, disk ? MKDEV(disk->major, disk->first_minor) : 0,
			request_kind(request), request);
}

static void on_request_issue(void *data, struct request *request)
{
	note_request(LPROF_NOTE_REQUEST_ISSUE, request);
}

static void on_request_complete(void *data, struct request *request,
				lprof_compat_block_status error, unsigned int bytes)
{
	note_request(LPROF_NOTE_REQUEST_DONE, request);
}

#endif

/* The first is all that LPROF_START_WAKEUPS needs. */
static struct lprof_probe probes[] = {
	LPROF_PROBE(sched_waking, on_waking),
	LPROF_PROBE(sched_migrate_task, on_migrate),
	LPROF_PROBE(workqueue_queue_work, on_queue_work),
	LPROF_PROBE(workqueue_execute_start, on_work_start),
	LPROF_PROBE(workqueue_execute_end, on_work_end),
#ifdef CONFIG_BLOCK
	LPROF_PROBE(block_rq_issue, on_request_issue),
	LPROF_PROBE(block_rq_complete, on_request_complete),
#endif
};

int lprof_wakeups_create(struct lprof_recording *recording, struct lprof_start *start)
{
	bool handoffs = start->flags & LPROF_START_HANDOFFS;

	lockdep_assert_held(&lprof_lock);
	if (handoffs && !(start->flags & LPROF_START_WAKEUPS))
		return lprof_error(start->error, -EINVAL, "hand-offs need wake-ups");
	if (!(start->flags & LPROF_START_WAKEUPS))
		return 0;
	recording->wakeups.held = lprof_memory_alloc(lprof_wakeups_bytes(), NUMA_NO_NODE);
	if (!recording->wakeups.held)
		return lprof_no_memory(start->error, "the wake-ups");
	return lprof_probes_attach(probes, handoffs ? ARRAY_SIZE(probes) : 1, recording,
				   start->error);
}

void lprof_wakeups_destroy(struct lprof_recording *recording)
{
	lockdep_assert_held(&lprof_lock);
	if (!recording->wakeups.held)
		return;
	lprof_probes_detach(probes, ARRAY_SIZE(probes), recording);
	tracepoint_synchronize_unregister();
	vfree(recording->wakeups.held);
	recording->wakeups.held = NULL;
}
