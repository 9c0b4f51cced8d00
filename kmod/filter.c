// SPDX-License-Identifier: GPL-2.0-only
/* Turns the functions that user space selected into the hook sites of a filter. */
#include <linux/bsearch.h>
#include <linux/slab.h>
#include <linux/sort.h>
#include <linux/uaccess.h>

#include "calibrate/kernel/pass.h"
#include "error.h"
#include "filter.h"
#include "hook/unexported.h"
#include "record.h"
#include "trigger.h"

static unsigned long brackets[LPROF_BRACKETS];

static unsigned long site_of(unsigned long function)
{
	return function ? lprof_hook_site(function, LPROF_SITE_WINDOW) : 0;
}

/* Without the brackets an interrupt would pass for part of the function it lands on. */
int __init lprof_filter_init(void)
{
	brackets[0] = site_of(lprof_unexported_address("irq_enter_rcu"));
	brackets[1] = site_of(lprof_unexported_address("irq_exit_rcu"));
	if (brackets[0] && brackets[1])
		return 0;
	pr_err("lprof: cannot hook irq_enter_rcu and irq_exit_rcu in this kernel\n");
	return -ENOENT;
}

static int to_sites(unsigned long *functions, unsigned int count, char *error)
{
	unsigned long site;
	unsigned int i;

	for (i = 0; i < count; i++) {
		site = site_of(functions[i]);
		if (!site)
			return lprof_error(error, -EINVAL,
					   "%ps has no hook site; was its module just unloaded?",
					   (void *)functions[i]);
		functions[i] = site;
		cond_resched();
	}
	return 0;
}

/* Leaves room for @spare more. The caller frees the list, even after a failure. */
static int copy_sites(unsigned long **list, u64 from, unsigned int count, unsigned int spare,
		      char *error)
{
	if (count > LPROF_MAX_FUNCTIONS)
		return lprof_error(error, -E2BIG, "more than %u functions", LPROF_MAX_FUNCTIONS);
	*list = kvmalloc_array(count + spare, sizeof(**list), GFP_KERNEL);
	if (!*list)
		return lprof_no_memory(error, "the function list");
	if (copy_from_user(*list, u64_to_user_ptr(from), count * sizeof(**list)))
		return lprof_error(error, -EFAULT, "cannot copy the function list");
	return to_sites(*list, count, error);
}

static void sort_unique(unsigned long *sites, unsigned int *count)
{
	unsigned int i, kept = 0;

	sort(sites, *count, sizeof(*sites), lprof_site_compare, NULL);
	for (i = 0; i < *count; i++) {
		if (!kept || sites[i] != sites[kept - 1])
			sites[kept++] = sites[i];
	}
	*count = kept;
}

/* Sees to it that these sites are hooked. The list has room for them. */
static void insist(struct lprof_sites *hooked, const unsigned long *sites, unsigned int count)
{
	unsigned long *found;
	unsigned int i;

	for (i = 0; i < count && sites[i]; i++) {
		if (!hooked->exclude) {
			hooked->sites[hooked->count++] = sites[i];
			continue;
		}
		found = bsearch(&sites[i], hooked->sites, hooked->count, sizeof(*found),
				lprof_site_compare);
		if (found)
			memmove(found, found + 1,
				(hooked->sites + --hooked->count - found) * sizeof(*found));
	}
}

static int choose_sites(struct lprof_filter *filter, struct lprof_start *start)
{
	struct lprof_sites *hooked = &filter->hooked;
	unsigned long targets[LPROF_CALIBRATION_TARGETS];
	unsigned int nr_targets = lprof_calibration_targets(targets);
	unsigned int spare = nr_targets + LPROF_BRACKETS + LPROF_MAX_TRIGGERS + filter->nr_roots;
	int err;

	err = to_sites(targets, nr_targets, start->error);
	if (!err)
		err = copy_sites(&hooked->sites, start->functions, start->nr_functions, spare,
				 start->error);
	if (err)
		return err;

	hooked->count = start->nr_functions;
	hooked->exclude = start->flags & LPROF_START_EXCLUDE;
	sort_unique(hooked->sites, &hooked->count);
	insist(hooked, targets, nr_targets);
	insist(hooked, brackets, LPROF_BRACKETS);
	insist(hooked, filter->triggers, LPROF_MAX_TRIGGERS);
	insist(hooked, filter->roots, filter->nr_roots);
	sort_unique(hooked->sites, &hooked->count);
	return 0;
}

static int set_triggers(struct lprof_filter *filter, struct lprof_start *start)
{
	unsigned int i;

	if (start->nr_triggers > LPROF_MAX_TRIGGERS)
		return lprof_error(start->error, -E2BIG, "more than %u trigger functions",
				   LPROF_MAX_TRIGGERS);
	for (i = 0; i < start->nr_triggers; i++)
		filter->triggers[i] = start->triggers[i];
	filter->trigger_ticks = lprof_clock_ticks(start->trigger_ns);
	filter->stopwatches = lprof_stopwatches_create();
	if (!filter->stopwatches)
		return lprof_no_memory(start->error, "the trigger");
	return to_sites(filter->triggers, start->nr_triggers, start->error);
}

int lprof_filter_create(struct lprof_filter *filter, struct lprof_start *start,
			unsigned int columns)
{
	int err = 0;

	if (start->depth > LPROF_MAX_DEPTH)
		return lprof_error(start->error, -EINVAL, "the depth is over %u", LPROF_MAX_DEPTH);

	memcpy(filter->brackets, brackets, sizeof(brackets));
	filter->record = lprof_record_hooks(columns);
	filter->depth = start->depth ?: LPROF_MAX_DEPTH;
	filter->rejects = start->depth || start->nr_roots;
	if (start->nr_roots) {
		err = copy_sites(&filter->roots, start->roots, start->nr_roots, 0, start->error);
		if (err)
			return err;
		filter->nr_roots = start->nr_roots;
		sort_unique(filter->roots, &filter->nr_roots);
	}
	if (start->nr_triggers)
		err = set_triggers(filter, start);
	if (!err && start->nr_functions)
		err = choose_sites(filter, start);
	return err;
}

void lprof_filter_destroy(struct lprof_filter *filter)
{
	kvfree(filter->hooked.sites);
	kvfree(filter->roots);
	kvfree(filter->stopwatches);
	*filter = (struct lprof_filter){};
}
