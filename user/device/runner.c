// SPDX-License-Identifier: GPL-2.0-only
/* Looks, after each of a thread's slices, at how far behind it is and at where it runs. */
#include "device/runner.h"

#include <string.h>
#include <unistd.h>

#include "base/pace.h"

/* A slice and the sleep before it take this long only on a CPU that is taken away from the thread. */
#define STALL_NS (20 * NS_PER_SECOND / 1000)

static void runner_confine(struct runner *runner, const struct cpu_mask *mask)
{
	if (!runner->affinity || memcmp(runner->affinity, mask, sizeof(*mask)) != 0)
		seats_confine(runner->seats, mask);
	runner->affinity = mask;
}

bool runner_lags(const struct runner *runner)
{
	if (!runner->working)
		return runner->streaming && rings_any_is_filling(runner->streaming);
	return !runner->indexes || rings_urgency(runner->rings, runner->indexes) >= RINGS_LAGGING;
}

/*
 * To lose records is worse than to disturb a recorded CPU, so one that is behind runs anywhere.
 * The scheduler often puts two on one CPU, which halves their rates and holds that CPU for longer
 * than a slice. Nor does it always see that interrupts or a hypervisor take most of a CPU.
 */
static bool runner_is_behind(void *context)
{
	struct runner *runner = context;
	uint64_t now = pace_now_ns();
	bool behind = runner_lags(runner), stalled = now - runner->checked_ns > STALL_NS;
	struct sitter *other;

	if (!runner->working)
		return behind;
	runner->checked_ns = now;
	other = seats_take(runner->seats, &runner->sitter, now);
	if (!behind)
		return false;
	runner_confine(runner, &runner->home->nearby);
	if (other)
		seats_send_away(runner->seats, other, now);
	else if (stalled)
		seats_follow(runner->seats, &runner->sitter, now);
	return true;
}

void runner_settle(struct runner *runner)
{
	runner->sitter = (struct sitter){ .tid = gettid(), .cpu = -1 };
	runner_confine(runner, &runner->home->preferred);
	pace_begin(runner_is_behind, runner);
}

void runner_work(struct runner *runner, const struct rings *rings, const u32_vec *indexes)
{
	runner->rings = rings;
	runner->indexes = indexes;
	if (!runner->working)
		runner->checked_ns = pace_now_ns();
	runner->working = true;
}

void runner_rest(struct runner *runner)
{
	if (!runner->working) {
		seats_offer(runner->seats, pace_now_ns());
		return;
	}
	runner->working = false;
	seats_leave(runner->seats, &runner->sitter, pace_now_ns());
	runner_confine(runner, &runner->home->preferred);
}
