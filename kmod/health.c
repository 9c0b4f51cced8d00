// SPDX-License-Identifier: GPL-2.0-only
/* Looks for changes that the kernel tells no tracer about, and that would falsify a trace. */
#include "clock.h"
#include "cpu.h"
#include "state.h"
#include "user/mappings.h"

/* kernel.ftrace_enabled=0 unpatches every site, and its users stay registered. */
void lprof_health_check_hooks(struct lprof_recording *recording)
{
	if (READ_ONCE(recording->hooked) && !lprof_hook_is_live(recording->filter.canary))
		lprof_recording_halt(recording, LPROF_STOP_UNHOOKED);
}

static bool is_news(bool *said, bool condition)
{
	if (*said || !condition)
		return false;
	*said = true;
	return true;
}

void lprof_health_check(struct lprof_recording *recording)
{
	u32 sample_hz = READ_ONCE(recording->events.throttled_hz);
	struct lprof_health *health = &recording->health;
	struct lprof_side_ring *side = &recording->side;
	const char *rival = recording->hooked ? lprof_hook_rival() : NULL;
	const char *clock_fault = lprof_clock_fault();

	lprof_health_check_hooks(recording);
	lprof_cpus_warn_of_latecomers(recording);
	lprof_missed_name_new(recording);
	if (is_news(&health->shared, rival))
		lprof_warn(side, 0, "%s", rival);
	if (is_news(&health->clock, clock_fault))
		lprof_warn(side, 0, "%s", clock_fault);
	if (is_news(&health->throttled, sample_hz))
		lprof_warn(side, LPROF_WARNING_LOSS,
			   "samples are missing, as the kernel throttled them to about %u Hz; see "
			   "kernel.perf_event_max_sample_rate",
			   sample_hz);
	if (is_news(&health->mappings, recording->user_stacks && lprof_mappings_overflowed()))
		lprof_warn(side, 0,
			   "some user stacks are incomplete, as the limit on mapped files or on "
			   "their mappings was reached");
}

void lprof_health_conclude(struct lprof_recording *recording)
{
	lockdep_assert_held(&lprof_lock);
	if (atomic_read(&recording->stop) == LPROF_STOP_UNHOOKED)
		lprof_warn(&recording->side, LPROF_WARNING_LOSS | LPROF_WARNING_FAILURE,
			   "the last calls are missing, as kernel.ftrace_enabled was set to 0 or "
			   "another program changed ftrace's filter");
	lprof_missed_conclude(recording);
	lprof_patterns_warn(&recording->filter.patterns, &recording->side);
}
