// SPDX-License-Identifier: GPL-2.0-only
/* Moves the hooks as the reader says, and marks on every CPU when they are all in place. */
#include <linux/slab.h>
#include <linux/uaccess.h>

#include "calibrate/kernel/sample_cost.h"
#include "error.h"
#include "note.h"
#include "state.h"

#define LEAST_SAMPLE_PERIOD (NSEC_PER_SEC / LPROF_MAX_SAMPLE_HZ)
#define SAMPLES_A_MEASUREMENT 256
#define LEAST_MEASURED_HZ 500

int lprof_periods_create(struct lprof_recording *recording, struct lprof_start *start)
{
	const struct lprof_filter *filter = &recording->filter;
	struct lprof_periods *periods = &recording->periods;

	lockdep_assert_held(&lprof_lock);
	if (!start->sample_hz || start->nr_functions || filter->rejects || filter->stopwatches ||
	    start->flags & (LPROF_START_NO_CALLS | LPROF_START_EXCLUDE))
		return lprof_error(start->error, -EINVAL,
				   "a budget needs samples, and its own choice of functions");
	periods->note = kzalloc(struct_size(periods->note, functions, LPROF_PERIOD_MAX_FUNCTIONS),
				GFP_KERNEL);
	periods->wanted = kcalloc(LPROF_PERIOD_MAX_FUNCTIONS, sizeof(u64), GFP_KERNEL);
	if (!periods->note || !periods->wanted ||
	    lprof_sites_append(&periods->always, filter->hooked.list.sites,
			       filter->hooked.list.count))
		return lprof_no_memory(start->error, "the hooks of --budget");
	return 0;
}

void lprof_periods_destroy(struct lprof_periods *periods)
{
	lprof_sites_free(&periods->always);
	kfree(periods->note);
	kfree(periods->wanted);
	*periods = (struct lprof_periods){};
}

static void note_here(void *data)
{
	const struct lprof_periods *periods = data;

	lprof_note_write(LPROF_NOTE_PERIOD, periods->number, periods->note,
			 struct_size(periods->note, functions, periods->count));
}

/* The note lists its first @count functions. */
static void announce(struct lprof_recording *recording, unsigned int count)
{
	struct lprof_periods *periods = &recording->periods;

	periods->count = count;
	periods->number++;
	on_each_cpu_mask(recording->cpus, note_here, periods, true);
	periods->note->reader_ns = 0;
}

/* Puts the sites of the note's functions in the filter, and clears the functions that have none. */
static int choose_sites(struct lprof_recording *recording, unsigned int count)
{
	struct lprof_sites *list = &recording->filter.hooked.list;
	struct lprof_periods *periods = &recording->periods;
	u64 *functions = periods->note->functions;
	unsigned long site;
	unsigned int i;

	lockdep_assert_held(&recording->modules.lock);
	list->count = 0;
	if (lprof_sites_append(list, periods->always.sites, periods->always.count) ||
	    lprof_sites_reserve(list, count))
		return -ENOMEM;
	for (i = 0; i < count; i++) {
		site = functions[i] ? lprof_hook_site(functions[i], LPROF_SITE_WINDOW) : 0;
		if (site && lprof_filter_can_hook(&recording->filter, site))
			list->sites[list->count++] = site;
		else
			functions[i] = 0;
	}
	lprof_sites_sort(list);
	return 0;
}

/*
 * Hooks the first @count wanted functions, which costs nothing if they are hooked already. After a
 * failure, any of the old and new ones may be, so the lease is over at once.
 */
static int move_hooks(struct lprof_recording *recording, unsigned int count, u64 lease_ns)
{
	struct lprof_periods *periods = &recording->periods;
	size_t bytes = count * sizeof(*periods->wanted);
	int err = 0;

	lockdep_assert_held(&lprof_lock);
	if (count != periods->count || !count != !periods->lease_end ||
	    memcmp(periods->note->functions, periods->wanted, bytes)) {
		announce(recording, 0);
		memcpy(periods->note->functions, periods->wanted, bytes);
		mutex_lock(&recording->modules.lock);
		err = choose_sites(recording, count) ?:
						       lprof_hook_update(&recording->filter.hooked);
		mutex_unlock(&recording->modules.lock);
	}
	if (err < 0) {
		WRITE_ONCE(periods->lease_end, ktime_get());
		return err;
	}
	announce(recording, count);
	WRITE_ONCE(periods->lease_end, count ? ktime_add_ns(ktime_get(), lease_ns) : 0);
	return 0;
}

/*
 * A sample's cost moves with the processor's speed. Waiting for one takes half an interval, so it
 * is done seldom, and only where samples are dense enough for their cost to matter.
 */
static void measure_sample_if_due(struct lprof_recording *recording)
{
	struct lprof_periods *periods = &recording->periods;
	u32 hz = recording->events.sample_hz;

	if (periods->lease_end || hz < LEAST_MEASURED_HZ || ktime_get() < periods->next_measurement)
		return;
	lprof_calibrate_samples(recording, 1);
	periods->next_measurement =
		ktime_add_ns(ktime_get(), SAMPLES_A_MEASUREMENT * (NSEC_PER_SEC / hz));
}

int lprof_period_begin(struct lprof_recording *recording, const struct lprof_period *period)
{
	struct lprof_period_note *note = recording->periods.note;
	int err;

	lockdep_assert_held(&lprof_lock);
	if (period->nr_functions > LPROF_PERIOD_MAX_FUNCTIONS)
		return -E2BIG;
	if (period->reserved || period->nr_anchors > period->nr_functions ||
	    period->lease_ns > LPROF_MAX_LEASE_NS || period->sample_period > U32_MAX ||
	    (period->sample_period && period->sample_period < LEAST_SAMPLE_PERIOD))
		return -EINVAL;
	if (copy_from_user(recording->periods.wanted, u64_to_user_ptr(period->functions),
			   period->nr_functions * sizeof(*note->functions)))
		return -EFAULT;
	if (period->sample_period) {
		err = lprof_events_set_sample_period(&recording->events, period->sample_period);
		if (err)
			return err;
	}
	measure_sample_if_due(recording);
	note->reader_ns = period->reader_ns;
	note->anchors = period->nr_anchors;
	return move_hooks(recording, period->nr_functions, period->lease_ns);
}

int lprof_period_end(struct lprof_recording *recording)
{
	return move_hooks(recording, 0, 0);
}
