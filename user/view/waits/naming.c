// SPDX-License-Identifier: GPL-2.0-only
/* Knows the kernel's machinery of sleeping and waking by name. */
#include "view/waits/naming.h"

#include <string.h>

#include "base/glob.h"
#include "base/text.h"

/* clang-format off */

/* All these patterns are for names without their leading underscores. */
static const char *const scheduler[] = {
	"schedule", "schedule_timeout*", "schedule_hrtimeout*", "schedule_preempt_disabled",
	"schedule_rtlock", "io_schedule*", "preempt_schedule*", "*cond_resched*", "rt_mutex_schedule",
	"finish_task_switch", "might_resched", "arm64_preempt_schedule_irq", NULL,
};

static const char *const sleeping[] = {
	"wait_for_completion*", "wait_for_common*", "do_wait_for_common", "wait_woken",
	"bit_wait*", "wait_on_bit*", "out_of_line_wait_on_bit*", "wait_on_buffer", "lock_buffer",
	"folio_wait_bit*", "folio_lock*", "folio_wait_writeback*", "wait_on_page_*", "lock_page*",
	"mutex_lock*", "ww_mutex_lock*", "rt_mutex_*lock*", "rt_spin_lock*", "rtlock_*",
	"rwsem_down_*", "rwbase_*lock*", "down", "down_read*", "down_write*", "down_common",
	"down_interruptible", "down_killable", "down_timeout", "percpu_down_*", "percpu_rwsem_wait",
	"msleep*", "usleep_range*", "poll_schedule_timeout", "blk_wait_io", "flush_work", NULL,
};

static const char *const waking[] = {
	"try_to_wake_up", "*wake_function", "wake_up*", "swake_up*", "wake_bit_function",
	"wake_page_function", "folio_wake*", "pollwake", "ep_poll_callback", "complete",
	"complete_all", "complete_with_flags", "mutex_unlock*", "rt_mutex_*unlock", "rwsem_wake",
	"up", "up_read", "up_write", "unlock_buffer", "folio_unlock", "kick_pool", "insert_work",
	"queue_work*", "rcuwait_wake_up", "signal_wake_up*", NULL,
};

/* A program that sleeps under one of these has asked to, or has nothing to do. */
static const char *const idle_calls[] = {
	"do_epoll_wait", "ep_poll", "do_select", "do_poll", "do_sys_poll", "do_wait", "*sys_pause",
	"sigsuspend", "do_sigtimedwait", "hrtimer_nanosleep", "do_nanosleep", "inet_csk_accept",
	"unix_accept", "n_tty_read",
	/* Under a filter, the system call may be all that is hooked. */
	"*sys_epoll_*wait*", "*sys_*select*", "*sys_*poll", "*sys_wait*", "*sys_*nanosleep",
	"*sys_rt_sigsuspend", "*sys_rt_sigtimedwait", "*sys_accept*", NULL,
};

/* For a trace that does not say in which state its tasks slept. */
static const char *const idle_sites[] = {
	"worker_thread", "rescuer_thread", "smpboot_thread_fn", "kthread_worker_fn", "kthreadd",
	"kjournald2", "rcu_gp_*", "kswapd*", "kcompactd", "irq_thread", NULL,
};

/* clang-format on */

static bool is_among(const struct backtrace *call, const char *const *patterns)
{
	const char *name = call->function->name + strspn(call->function->name, "_");

	if (call->function->traits & TRAIT_USER)
		return false;
	for (; *patterns; patterns++) {
		if (glob_match_function(*patterns, name))
			return true;
	}
	return false;
}

const struct backtrace *naming_without_scheduler(const struct backtrace *wait)
{
	while (wait && is_among(wait, scheduler))
		wait = wait->caller;
	return wait;
}

const struct backtrace *naming_wait_site(const struct backtrace *wait)
{
	while (wait && (is_among(wait, scheduler) || is_among(wait, sleeping)))
		wait = wait->caller;
	return wait;
}

const struct backtrace *naming_wake_site(const struct backtrace *wakeup)
{
	while (wakeup && is_among(wakeup, waking))
		wakeup = wakeup->caller;
	return wakeup;
}

const struct backtrace *naming_user_site(const struct backtrace *backtrace)
{
	const struct backtrace *innermost;

	while (backtrace && !(backtrace->function->traits & TRAIT_USER))
		backtrace = backtrace->caller;
	for (innermost = backtrace; backtrace; backtrace = backtrace->caller) {
		const struct function *function = backtrace->function;

		if (!text_starts_with(function->module, "libc.so") &&
		    !(function->traits & TRAIT_INCOMPLETE))
			return backtrace;
	}
	return innermost;
}

const char *naming_primitive(const struct backtrace *wait)
{
	const struct backtrace *site = naming_wait_site(wait);
	const char *name = NULL;

	for (wait = naming_without_scheduler(wait); wait != site; wait = wait->caller)
		name = wait->function->name;
	return name;
}

bool naming_is_idle(const char *comm, const struct backtrace *wait, uint32_t flags)
{
	const struct backtrace *site = naming_wait_site(wait);

	if (flags)
		return flags & LPROF_SLEEP_IDLE;
	if (site ? is_among(site, idle_sites) : text_starts_with(comm, "kworker/"))
		return true;
	for (; site; site = site->caller) {
		if (is_among(site, idle_calls))
			return true;
	}
	return false;
}

const char *naming_waker(const struct wait_facts *wait)
{
	switch (wait->end) {
	case WAIT_PREEMPTED:
		return "[preempted]";
	case WAIT_WOKEN:
		return actor_name(wait->waker.level, wait->waker.comm);
	case WAIT_STILL_BLOCKED:
		return "[still blocked]";
	default:
		return "[unknown]";
	}
}

struct cell naming_path(struct path_room *room, const struct backtrace *backtrace)
{
	unsigned int first = ARRAY_SIZE(room->names);

	for (; backtrace && first; backtrace = backtrace->caller)
		room->names[--first] = backtrace->function->name;
	return cell_list(CELL_PATH, room->names + first, ARRAY_SIZE(room->names) - first);
}
