// SPDX-License-Identifier: GPL-2.0-only
/* The life of a recording: the order in which its parts come and go. */
#include <linux/slab.h>
#include <linux/uaccess.h>
#include <linux/workqueue.h>

#include <lprof/version.h>

#include "calibrate/kernel/pass.h"
#include "calibrate/kernel/sample_cost.h"
#include "choose.h"
#include "cpu.h"
#include "error.h"
#include "handover.h"
#include "hook/trampoline.h"
#include "recording.h"
#include "user/stacks.h"

#define START_FLAGS                                                                             \
	(LPROF_START_NO_CALLS | LPROF_START_EXCLUDE | LPROF_START_ON_EXEC | LPROF_START_PAUSE | \
	 LPROF_START_BUDGET | LPROF_START_WAKEUPS | LPROF_START_HANDOFFS |                      \
	 LPROF_START_USER_STACKS | LPROF_START_CGROUP | LPROF_START_TRAMPOLINE |                \
	 LPROF_START_RETVALS)

/* lprof_lock protects these three. */
static struct lprof_recording *active;
static struct lprof_status last;
static unsigned int readers_gone;

static int choose_cpus(struct cpumask *cpus, struct lprof_setup *setup)
{
	const u32 __user *list = u64_to_user_ptr(setup->cpus);
	u32 i, cpu;

	if (setup->nr_cpus > LPROF_MAX_CPUS)
		return lprof_error(setup->error, -E2BIG, "more than %u CPUs", LPROF_MAX_CPUS);
	if (!setup->nr_cpus)
		cpumask_copy(cpus, cpu_online_mask);
	for (i = 0; i < setup->nr_cpus; i++) {
		if (get_user(cpu, &list[i]))
			return lprof_error(setup->error, -EFAULT, "cannot copy the CPU list");
		if (cpu >= nr_cpu_ids || !cpu_online(cpu))
			return lprof_error(setup->error, -EINVAL, "CPU %u is not online", cpu);
		cpumask_set_cpu(cpu, cpus);
	}
	return 0;
}

static int set_up(struct lprof_recording *recording, struct lprof_setup *setup)
{
	int err;

	if (setup->abi != LPROF_ABI)
		return lprof_error(setup->error, -EPROTO,
				   "the module is lprof " LPROF_VERSION
				   " with interface %u, not %u",
				   LPROF_ABI, setup->abi);
	if (setup->mode > LPROF_MODE_RING)
		return lprof_error(setup->error, -EINVAL, "unknown mode %u", setup->mode);
	if (!lprof_clock_hz())
		return lprof_error(setup->error, -EOPNOTSUPP, "the cycle clock's rate is unknown");

	err = choose_cpus(recording->cpus, setup);
	if (!err)
		err = lprof_counters_init(&recording->counters, setup);
	if (err)
		return err;
	recording->mode = setup->mode;
	recording->slot_bytes = LPROF_SLOT_BYTES(recording->counters.columns);
	err = lprof_memory_create(&recording->memory, recording->cpus, recording->slot_bytes,
				  setup);
	if (!err)
		err = lprof_cpus_create(recording, setup);
	if (err)
		return err;

	recording->buffer_bytes = setup->buffer_bytes;
	recording->reader = get_pid(task_tgid(current));
	recording->reader_tgid = current->tgid;
	recording->state = LPROF_STATE_READY;
	lprof_side_init(&recording->side, &recording->memory);
	lprof_modules_watch(recording);
	return 0;
}

static void free_recording(struct lprof_recording *recording)
{
	lprof_modules_unwatch(recording);
	lprof_objects_destroy();
	lprof_cpus_destroy(recording);
	lprof_memory_destroy(&recording->memory);
	lprof_counters_destroy(&recording->counters);
	put_pid(recording->reader);
	free_cpumask_var(recording->cpus);
	kfree(recording);
}

static struct lprof_recording *new_recording(struct lprof_setup *setup)
{
	struct lprof_recording *recording;
	int err;

	if (active)
		return ERR_PTR(lprof_error(setup->error, -EBUSY, "process %d is already recording",
					   pid_vnr(active->reader)));

	recording = kzalloc(sizeof(*recording), GFP_KERNEL);
	if (!recording || !zalloc_cpumask_var(&recording->cpus, GFP_KERNEL)) {
		kfree(recording);
		return ERR_PTR(lprof_no_memory(setup->error, "a recording"));
	}
	err = set_up(recording, setup);
	if (err) {
		free_recording(recording);
		return ERR_PTR(err);
	}
	active = recording;
	return recording;
}

struct lprof_recording *lprof_recording_create(struct lprof_setup *setup)
{
	struct lprof_recording *recording;

	if (mutex_lock_killable(&lprof_lock))
		return ERR_PTR(-EINTR);
	recording = new_recording(setup);
	mutex_unlock(&lprof_lock);
	return recording;
}

/* Undoes any part of attach(). The gates are shut. */
static void detach(struct lprof_recording *recording)
{
	if (recording->hooked)
		lprof_hook_detach();
	WRITE_ONCE(recording->hooked, false);
	lprof_calibration_detach();
	lprof_events_destroy(&recording->events);
	lprof_follow_stop();
	lprof_tasks_destroy(recording);
	lprof_user_stacks_destroy();
	lprof_wakeups_destroy(recording);
	lprof_periods_destroy(&recording->periods);
	lprof_filter_destroy(&recording->filter);
}

/* Whatever can be refused comes before the hooks. */
static int attach(struct lprof_recording *recording, struct lprof_start *start)
{
	bool user_stacks = start->flags & LPROF_START_USER_STACKS;
	int err;

	recording->exit_bytes = recording->slot_bytes +
				(start->flags & LPROF_START_RETVALS ? LPROF_RETVAL_BYTES : 0);
	err = lprof_filter_create(&recording->filter, start, recording->counters.columns);
	if (!err && start->flags & LPROF_START_BUDGET)
		err = lprof_periods_create(recording, start);
	if (!err)
		err = lprof_wakeups_create(recording, start);
	if (!err && user_stacks)
		err = lprof_user_stacks_create(recording->cpus, start->error);
	recording->user_stacks = user_stacks;
	if (!err)
		err = lprof_tasks_create(recording, start);
	if (!err && user_stacks)
		err = lprof_follow_start(&recording->tasks, start->error);
	if (!err)
		err = lprof_events_create(&recording->events, recording->cpus, start);
	if (!err)
		err = lprof_calibration_attach(start->flags & LPROF_START_TRAMPOLINE, start->error);
	if (err || start->flags & LPROF_START_NO_CALLS)
		return err;

	err = lprof_hook_attach(lprof_choose_hooks(recording), &recording->filter.hooked,
				start->error);
	if (err)
		return err;
	if (!lprof_hook_is_live(recording->filter.canary)) {
		lprof_hook_detach();
		return lprof_error(start->error, -ENODEV,
				   "ftrace is switched off; run 'sysctl kernel.ftrace_enabled=1'");
	}
	/* The probe on sched_switch looks at the canary from here on. */
	WRITE_ONCE(recording->hooked, true);
	return lprof_modules_follow(recording, start->error);
}

static int begin(struct lprof_recording *recording, struct lprof_start *start)
{
	int err;

	start->failed_event = 0;
	if (recording->state != LPROF_STATE_READY)
		return lprof_error(start->error, -EBUSY, "this recording has been started before");
	if (start->flags & ~START_FLAGS)
		return lprof_error(start->error, -EINVAL, "unknown flags %#x", start->flags);
	if (!(start->flags & LPROF_START_TRAMPOLINE) &&
	    (start->flags & LPROF_START_RETVALS || start->nr_callees))
		return lprof_error(start->error, -EINVAL,
				   "return values and callees are only for the trampoline");

	recording->trigger_pauses = start->flags & LPROF_START_PAUSE;
	err = attach(recording, start);
	if (err) {
		detach(recording);
		lprof_objects_destroy();
		return err;
	}
	last = (struct lprof_status){ .start_flags = start->flags };
	recording->state = LPROF_STATE_RECORDING;
	lprof_handover_open();
	lprof_cpus_start(recording);
	lprof_health_check(recording);
	lprof_tick_start(recording, start->duration_ns);
	lprof_cpus_revive(recording);
	if (start->sample_hz)
		lprof_calibrate_samples(recording, LPROF_START_SAMPLE_COSTS);
	return 0;
}

int lprof_recording_start(struct lprof_recording *recording, struct lprof_start *start)
{
	int err = mutex_lock_killable(&lprof_lock);

	if (err)
		return err;
	err = begin(recording, start);
	mutex_unlock(&lprof_lock);
	return err;
}

int lprof_recording_flush(struct lprof_recording *recording)
{
	int err = mutex_lock_killable(&lprof_lock);

	if (err)
		return err;
	if (recording->state == LPROF_STATE_RECORDING)
		lprof_cpus_flush(recording);
	mutex_unlock(&lprof_lock);
	return 0;
}

int lprof_recording_period(struct lprof_recording *recording, const struct lprof_period *period)
{
	int err = mutex_lock_killable(&lprof_lock);

	if (err)
		return err;
	if (recording->state != LPROF_STATE_RECORDING)
		err = -ESRCH;
	else
		err = recording->filter.planned ? lprof_period_begin(recording, period) : -EINVAL;
	mutex_unlock(&lprof_lock);
	return err;
}

static void complete_pause(struct lprof_recording *recording)
{
	lprof_cpus_close_gates(recording);
	lprof_cpus_flush(recording);
	/* Pairs with poll()'s acquire: all is published. */
	atomic_set_release(&recording->pause, LPROF_PAUSE_COMPLETE);
	wake_up_interruptible(&lprof_waiters);
}

int lprof_recording_resume(struct lprof_recording *recording)
{
	int err = mutex_lock_killable(&lprof_lock);

	if (err)
		return err;
	if (recording->state == LPROF_STATE_RECORDING &&
	    atomic_read(&recording->pause) == LPROF_PAUSE_COMPLETE) {
		atomic_set(&recording->pause, LPROF_PAUSE_NONE);
		lprof_cpus_open_gates(recording);
		lprof_cpus_revive(recording);
	} else {
		err = -ESRCH;
	}
	mutex_unlock(&lprof_lock);
	return err;
}

static void end(struct lprof_recording *recording, enum lprof_stop why)
{
	lockdep_assert_held(&lprof_lock);
	if (recording->state != LPROF_STATE_RECORDING)
		return;

	lprof_tick_stop(recording);
	lprof_health_check(recording);
	lprof_handover_close();
	/* The rings hold a firing that the reader has yet to save. */
	if (atomic_read(&recording->pause))
		lprof_recording_halt(recording, LPROF_STOP_TRIGGER);
	lprof_recording_halt(recording, why);
	lprof_cpus_stop(recording);
	lprof_modules_unfollow(recording);
	lprof_health_conclude(recording);
	detach(recording);
	lprof_modules_unwatch(recording);
	lprof_cpus_publish(recording);

	if (atomic_read(&recording->stop) == LPROF_STOP_STARVED)
		pr_notice("lprof: stopped, as hooks in interrupts were starving a CPU\n");
	/* Pairs with poll()'s acquire: all is published. */
	smp_store_release(&recording->state, LPROF_STATE_STOPPED);
	wake_up_interruptible(&lprof_waiters);
}

int lprof_recording_stop(void)
{
	int err = mutex_lock_killable(&lprof_lock);

	if (err)
		return err;
	if (active && active->state != LPROF_STATE_READY)
		end(active, LPROF_STOP_ASKED);
	else
		err = -ESRCH;
	mutex_unlock(&lprof_lock);
	return err;
}

static void describe(const struct lprof_recording *recording, struct lprof_status *status)
{
	const struct lprof_control *control = recording->memory.control;
	unsigned int i;

	status->state = recording->state;
	status->stop = atomic_read(&recording->stop);
	status->reader = pid_vnr(recording->reader);
	status->mode = recording->mode;
	status->cpus = recording->memory.nr_rings - 1;
	status->counters = recording->counters.columns;
	status->buffer_bytes = recording->buffer_bytes;
	status->started = recording->started;
	status->stopped = recording->stopped;
	status->side_lost = READ_ONCE(control[LPROF_SIDE_RING].lost);
	status->shared_calls = lprof_missed_calls(recording, LPROF_MISS_SHARED);
	status->deep_calls = lprof_missed_calls(recording, LPROF_MISS_DEEP);
	status->records = status->lost = status->skipped = 0;
	for (i = LPROF_SIDE_RING + 1; i < recording->memory.nr_rings; i++) {
		status->records += READ_ONCE(control[i].records);
		status->lost += READ_ONCE(control[i].lost);
		status->skipped += READ_ONCE(control[i].skipped);
	}
}

void lprof_recording_destroy(struct lprof_recording *recording)
{
	mutex_lock(&lprof_lock);
	end(recording, LPROF_STOP_READER_GONE);
	if (recording->state == LPROF_STATE_STOPPED) {
		describe(recording, &last);
		last.state = LPROF_STATE_IDLE;
		last.reader = 0;
	}
	free_recording(recording);
	active = NULL;
	WRITE_ONCE(readers_gone, readers_gone + 1);
	mutex_unlock(&lprof_lock);
	wake_up_interruptible(&lprof_waiters);
}

int lprof_recording_wait(void)
{
	unsigned int before;
	bool present;

	if (mutex_lock_interruptible(&lprof_lock))
		return -EINTR;
	present = active;
	before = readers_gone;
	mutex_unlock(&lprof_lock);
	return wait_event_interruptible(lprof_waiters,
					!present || READ_ONCE(readers_gone) != before);
}

int lprof_recording_status(struct lprof_status *status)
{
	u32 size = status->size;

	if (mutex_lock_killable(&lprof_lock))
		return -EINTR;
	*status = last;
	if (active)
		describe(active, status);
	if (status->state == LPROF_STATE_READY) {
		status->report = (struct lprof_text){};
		status->start_flags = 0;
	}
	mutex_unlock(&lprof_lock);

	status->size = size;
	status->abi = LPROF_ABI;
	strscpy(status->version, LPROF_VERSION, sizeof(status->version));
	status->clock_hz = lprof_clock_hz();
	status->clock = lprof_clock();
	status->trampoline = lprof_trampoline_state();
	status->text_base = (unsigned long)schedule;
	return 0;
}

int lprof_recording_mark(const struct lprof_text *mark)
{
	int err = mutex_lock_killable(&lprof_lock);

	if (err)
		return err;
	if (!active || active->state != LPROF_STATE_RECORDING)
		err = -ESRCH;
	else if (!lprof_side_write(&active->side, LPROF_SIDE_MARK, mark->text,
				   strlen(mark->text) + 1, NULL, 0))
		err = -ENOBUFS;
	mutex_unlock(&lprof_lock);
	return err;
}

int lprof_recording_report(const struct lprof_text *report)
{
	mutex_lock(&lprof_lock);
	last.report = *report;
	mutex_unlock(&lprof_lock);
	return 0;
}

static void attend_to(struct lprof_recording *recording)
{
	if (lprof_recording_halted(recording)) {
		end(recording, LPROF_STOP_NONE);
		return;
	}
	/* Hooks that cannot be taken out singly all go. */
	if (lprof_period_is_overdue(&recording->periods) && lprof_period_end(recording)) {
		end(recording, LPROF_STOP_READER_GONE);
		return;
	}
	if (recording->hooked && lprof_hook_needs_update())
		lprof_modules_refresh(recording);
	if (atomic_read(&recording->pause) == LPROF_PAUSE_ASKED)
		complete_pause(recording);
	else if (!atomic_read(&recording->pause))
		lprof_cpus_revive(recording);
}

static void review(struct work_struct *work)
{
	mutex_lock(&lprof_lock);
	if (active && active->state == LPROF_STATE_RECORDING)
		attend_to(active);
	mutex_unlock(&lprof_lock);
}

int __init lprof_recording_init(void)
{
	return lprof_reviews_init(review);
}

void lprof_recording_exit(void)
{
	lprof_reviews_exit();
}
