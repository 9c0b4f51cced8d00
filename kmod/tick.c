// SPDX-License-Identifier: GPL-2.0-only
/* Wakes the reader, visits busy CPUs, and ends a recording that has to end. */
#include <linux/jiffies.h>
#include <linux/sizes.h>
#include <linux/tick.h>

#include "calibrate/kernel/pass.h"
#include "note.h"
#include "state.h"

/* A counter reading this often keeps a busy CPU's deltas from wrapping. */
#define VISIT_MS 20
#define CALIBRATION_MS 100
/* Under a budget, rounds this far apart cost about a tenth of what the samples do. */
#define SAMPLES_A_ROUND 400
#define MOST_CALIBRATION_MS 1000
/* A CPU writes less than half of this in a millisecond. */
#define RING_BYTES_PER_MS (3 * SZ_1M)

static DEFINE_PER_CPU(call_single_data_t, visits);
static DEFINE_PER_CPU(u64, rests_until); /* in jiffies */

/* However long a round has taken, the CPU gets time for its own work before the next. */
static void calibrate_if_due(struct lprof_recording *recording, const struct lprof_draft *draft)
{
	if (!draft->cpu || draft->cpu->idle || !READ_ONCE(recording->tick.calibrate) ||
	    get_jiffies_64() < __this_cpu_read(rests_until))
		return;
	lprof_calibrate_round(draft->cpu, LPROF_PHASE_PERIODIC);
	__this_cpu_write(rests_until, get_jiffies_64() + CALIBRATION_MS / 2 * HZ / MSEC_PER_SEC);
}

static void visit(void *data)
{
	struct lprof_draft draft;

	lprof_note_begin(&draft);
	calibrate_if_due(data, &draft);
	lprof_note_end(&draft, LPROF_NOTE_TICK, 0, NULL, 0);
}

/* Idle and nohz_full CPUs are left alone. A visit that is still pending is not repeated. */
static void visit_others(struct lprof_recording *recording)
{
	unsigned int id;

	for_each_cpu_and(id, recording->cpus, cpu_online_mask) {
		if (id != smp_processor_id() && !tick_nohz_full_cpu(id) &&
		    !READ_ONCE(per_cpu(lprof_cpus, id).idle))
			smp_call_function_single_async(id, per_cpu_ptr(&visits, id));
	}
}

static bool is_due(ktime_t *next, ktime_t now, unsigned int ms)
{
	if (now < *next)
		return false;
	/* A little early, or a timer of the same period would miss every other one. */
	*next = ktime_add_ms(now, ms - 1);
	return true;
}

/* A small budget shows in the rate of samples. Its rounds are rare while nothing is hooked. */
static bool round_is_due(struct lprof_recording *recording, ktime_t now)
{
	struct lprof_tick *tick = &recording->tick;
	u32 ms = CALIBRATION_MS;

	if (recording->periods.note && !READ_ONCE(recording->periods.lease_end))
		ms = clamp_t(u32,
			     SAMPLES_A_ROUND * MSEC_PER_SEC /
				     (READ_ONCE(recording->events.sample_hz) ?: 1),
			     CALIBRATION_MS, MOST_CALIBRATION_MS);
	if (tick->last_round && ktime_ms_delta(now, tick->last_round) < ms - 1)
		return false;
	tick->last_round = now;
	return true;
}

static bool needs_review(const struct lprof_recording *recording)
{
	return lprof_recording_halted(recording) ||
	       atomic_read(&recording->pause) == LPROF_PAUSE_ASKED ||
	       lprof_period_is_overdue(&recording->periods) ||
	       (recording->hooked && lprof_hook_needs_update());
}

/* The timer moves between CPUs, whose raw clocks need not agree, so it goes by the kernel's. */
static enum hrtimer_restart on_timer(struct hrtimer *timer)
{
	struct lprof_recording *recording = container_of(timer, struct lprof_recording, tick.timer);
	struct lprof_tick *tick = &recording->tick;
	struct lprof_draft draft;
	ktime_t now;

	lprof_note_begin(&draft);
	now = ktime_get();
	lprof_health_check(recording);
	if (now >= tick->deadline)
		lprof_recording_halt(recording, LPROF_STOP_DURATION);
	if (READ_ONCE(recording->side.bad_tail))
		lprof_recording_halt(recording, LPROF_STOP_BAD_TAIL);
	if (lprof_watchdog_bites(&recording->watchdog, now))
		lprof_recording_halt(recording, LPROF_STOP_STARVED);

	if (needs_review(recording))
		lprof_recording_review();
	if (!lprof_recording_halted(recording) && is_due(&tick->next_visit, now, VISIT_MS)) {
		WRITE_ONCE(tick->calibrate, round_is_due(recording, now));
		if (tick->calibrate || recording->counters.columns)
			visit_others(recording);
		calibrate_if_due(recording, &draft);
	}
	/* Not wake_up(): its lock sleeps on PREEMPT_RT. */
	if (lprof_recording_wants_reader(recording))
		irq_work_queue(&tick->wake);
	hrtimer_forward_now(timer, ns_to_ktime(tick->period_ns));
	lprof_note_end(&draft, LPROF_NOTE_TICK, 0, NULL, 0);
	return HRTIMER_RESTART;
}

static void wake_reader(struct irq_work *work)
{
	wake_up_interruptible(&lprof_waiters);
}

void lprof_tick_start(struct lprof_recording *recording, u64 duration_ns)
{
	struct lprof_tick *tick = &recording->tick;
	ktime_t now = ktime_get();
	u64 ms = VISIT_MS;
	unsigned int id;

	lockdep_assert_held(&lprof_lock);
	if (recording->mode == LPROF_MODE_STREAM)
		ms = clamp_t(u64, recording->buffer_bytes / RING_BYTES_PER_MS, 2, VISIT_MS);
	tick->period_ns = ms * NSEC_PER_MSEC;
	tick->deadline = duration_ns ? ktime_add_ns(now, min(duration_ns, U64_MAX >> 2)) :
				       KTIME_MAX;
	lprof_watchdog_start(&recording->watchdog, now);

	for_each_cpu(id, recording->cpus)
		INIT_CSD(per_cpu_ptr(&visits, id), visit, recording);
	init_irq_work(&tick->wake, wake_reader);
	hrtimer_setup(&tick->timer, on_timer, CLOCK_MONOTONIC, HRTIMER_MODE_REL_HARD);
	hrtimer_start(&tick->timer, ns_to_ktime(tick->period_ns), HRTIMER_MODE_REL_HARD);
}

/* Pending visits are over when the next cross call, which shuts the gates, returns. */
void lprof_tick_stop(struct lprof_recording *recording)
{
	lockdep_assert_held(&lprof_lock);
	hrtimer_cancel(&recording->tick.timer);
	irq_work_sync(&recording->tick.wake);
}
