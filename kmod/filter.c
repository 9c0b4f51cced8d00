// SPDX-License-Identifier: GPL-2.0-only
/* Turns the functions that user space selected into the hook sites of a filter. */
#include <linux/slab.h>
#include <linux/uaccess.h>

#include "arguments.h"
#include "calibrate/kernel/pass.h"
#include "error.h"
#include "filter.h"
#include "hook/callees.h"
#include "hook/trampoline.h"
#include "hook/unexported.h"
#include "lock.h"
#include "record.h"
#include "symbols.h"
#include "trigger.h"

/* Stands in for roots that have yet to be loaded. No function has it. */
#define NO_SITE 1UL

static unsigned long brackets[LPROF_BRACKETS];

static unsigned long site_of(unsigned long function)
{
	return function ? lprof_hook_site(function, LPROF_SITE_WINDOW) : 0;
}

/* Without the brackets an interrupt would pass for part of the function it lands on. */
int __init lprof_filter_init(void)
{
	brackets[0] = site_of(lprof_unexported_extent("irq_enter_rcu").start);
	brackets[1] = site_of(lprof_unexported_extent("irq_exit_rcu").start);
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

static int copy_sites(struct lprof_sites *list, u64 from, unsigned int count, char *error)
{
	if (count > LPROF_MAX_FUNCTIONS)
		return lprof_error(error, -E2BIG, "more than %u functions", LPROF_MAX_FUNCTIONS);
	if (lprof_sites_reserve(list, count))
		return lprof_no_memory(error, "the function list");
	if (copy_from_user(list->sites, u64_to_user_ptr(from), count * sizeof(*list->sites)))
		return lprof_error(error, -EFAULT, "cannot copy the function list");
	list->count = count;
	return to_sites(list->sites, count, error);
}

/* Sees to it that the sites of @list, which gets sorted, are hooked. */
static int insist(struct lprof_hook_set *hooked, struct lprof_sites *list)
{
	int err = 0;

	lprof_sites_sort(list);
	if (hooked->exclude)
		lprof_sites_subtract(&hooked->list, list);
	else
		err = lprof_sites_append(&hooked->list, list->sites, list->count);
	lprof_sites_sort(&hooked->list);
	return err;
}

/*
 * A hook's search takes longer with more roots, and calibration has priced it, so their number
 * never falls: NO_SITE fills the places of those that have gone.
 */
static int set_roots(struct lprof_filter *filter, struct lprof_sites *list, unsigned int least)
{
	struct lprof_roots *old = filter->roots, *roots;
	unsigned int count, padding, i;

	lprof_sites_sort(list);
	count = max(list->count, least);
	padding = count - list->count;
	roots = kvmalloc(struct_size(roots, sites, count), GFP_KERNEL);
	if (!roots)
		return -ENOMEM;
	roots->count = count;
	for (i = 0; i < count; i++)
		roots->sites[i] = i < padding ? NO_SITE : list->sites[i - padding];

	/* Pairs with the hook's READ_ONCE(), on which its reads of the list depend. */
	smp_store_release(&filter->roots, roots);
	if (old)
		synchronize_rcu_tasks_rude();
	kvfree(old);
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

bool lprof_filter_can_hook(const struct lprof_filter *filter, unsigned long site)
{
	return !filter->hooked.callees || lprof_callees_class(filter->hooked.callees, site) >= 0;
}

bool lprof_filter_has_arguments(const struct lprof_filter *filter)
{
	return filter->hooked.callees && filter->hooked.callees->arguments.count;
}

static int check_callees(const struct lprof_filter *filter, const struct lprof_sites *needed,
			 char *error)
{
	unsigned int i;

	for (i = 0; i < needed->count; i++) {
		if (!lprof_filter_can_hook(filter, needed->sites[i]))
			return lprof_error(error, -EINVAL,
					   "the trampoline cannot hook %ps; --hook fgraph can",
					   (void *)needed->sites[i]);
	}
	return 0;
}

/* The sites in @own are those of functions that are known to take no stack arguments. */
static int set_callees(struct lprof_filter *filter, struct lprof_start *start,
		       const unsigned long *own, unsigned int nr_own)
{
	unsigned long safe[LPROF_CALIBRATION_TARGETS + LPROF_BRACKETS + 1];
	struct lprof_callees *callees;

	memcpy(safe, own, nr_own * sizeof(*own));
	safe[nr_own] = site_of(lprof_calibration_iterator());
	callees = lprof_callees_create(start, safe, nr_own + !!safe[nr_own]);
	if (IS_ERR(callees))
		return PTR_ERR(callees);
	filter->hooked.callees = callees;
	if (!callees->arguments.count)
		return 0;
	if (lprof_sites_append(&callees->arguments, &own[LPROF_ARGUMENTS_TARGET], 1))
		return lprof_no_memory(start->error, "the function list");
	lprof_sites_sort(&callees->arguments);
	filter->record = lprof_arguments_hooks(&callees->arguments, filter->record);
	return 0;
}

/* @needed collects the sites that are hooked whatever the user's list says. */
static int choose_sites(struct lprof_filter *filter, struct lprof_start *start,
			struct lprof_sites *needed)
{
	unsigned long own[LPROF_CALIBRATION_TARGETS + LPROF_BRACKETS];
	unsigned int nr_own = lprof_calibration_targets(own);
	const bool *used = filter->patterns.used;
	int err;

	err = to_sites(own, nr_own, start->error)				      ?:
		      copy_sites(needed, start->roots, start->nr_roots, start->error) ?:
		      copy_sites(&filter->hooked.list, start->functions, start->nr_functions,
				 start->error);
	if (err)
		return err;

	memcpy(own + nr_own, brackets, sizeof(brackets));
	nr_own += LPROF_BRACKETS;
	if (start->flags & LPROF_START_TRAMPOLINE) {
		err = lprof_trampoline_check(start->error) ?:
							     set_callees(filter, start, own, nr_own);
		if (err)
			return err;
	}

	filter->canary = own[0];
	filter->planned = start->flags & LPROF_START_BUDGET;
	filter->hooked.exclude =
		start->flags & LPROF_START_EXCLUDE ||
		(!start->nr_functions && !used[LPROF_USE_ONLY] && !filter->planned);
	if (set_roots(filter, needed, used[LPROF_USE_ROOT]) ||
	    lprof_sites_append(needed, own, nr_own) ||
	    lprof_sites_append(needed, filter->triggers, start->nr_triggers) ||
	    insist(&filter->hooked, needed))
		return lprof_no_memory(start->error, "the function list");
	return check_callees(filter, needed, start->error);
}

int lprof_filter_create(struct lprof_filter *filter, struct lprof_start *start,
			unsigned int columns)
{
	const bool *used = filter->patterns.used;
	struct lprof_sites needed = {};
	int err;

	lockdep_assert_held(&lprof_lock);
	if (start->depth > LPROF_MAX_DEPTH)
		return lprof_error(start->error, -EINVAL, "the depth is over %u", LPROF_MAX_DEPTH);
	err = lprof_patterns_create(&filter->patterns, start);
	if (err)
		return err;

	memcpy(filter->brackets, brackets, sizeof(brackets));
	filter->record = lprof_record_hooks(columns, start->flags & LPROF_START_RETVALS);
	filter->depth = start->depth ?: LPROF_MAX_DEPTH;
	filter->rejects = start->depth || start->nr_roots || used[LPROF_USE_ROOT];
	if (start->nr_triggers || used[LPROF_USE_TRIGGER])
		err = set_triggers(filter, start);
	if (!err)
		err = choose_sites(filter, start, &needed);
	lprof_sites_free(&needed);
	return err;
}

void lprof_filter_destroy(struct lprof_filter *filter)
{
	lockdep_assert_held(&lprof_lock);
	lprof_sites_free(&filter->hooked.list);
	lprof_callees_destroy(filter->hooked.callees);
	lprof_patterns_destroy(&filter->patterns);
	kvfree(filter->roots);
	kvfree(filter->stopwatches);
	*filter = (struct lprof_filter){};
}

bool lprof_filter_is_trivial(const struct lprof_filter *filter)
{
	return filter->hooked.exclude && !filter->hooked.list.count && !filter->patterns.bytes &&
	       !filter->roots->count && !filter->stopwatches && !filter->hooked.callees;
}

static int update_roots(struct lprof_filter *filter, const struct module *module,
			const struct lprof_sites *new)
{
	struct lprof_sites list = {};
	int err = lprof_sites_append(&list, filter->roots->sites, filter->roots->count);

	if (!err && (lprof_sites_evict(&list, module) || new->count)) {
		lprof_sites_prune(&list);
		err = lprof_sites_append(&list, new->sites, new->count) ?:
			      set_roots(filter, &list, filter->roots->count);
	}
	lprof_sites_free(&list);
	return err;
}

/* Returns how many of the @new ones found no place. */
static unsigned int update_triggers(struct lprof_filter *filter, const struct module *module,
				    struct lprof_sites *new)
{
	unsigned int placed = 0, i;
	unsigned long site;

	lprof_sites_sort(new);
	for (i = 0; i < LPROF_MAX_TRIGGERS; i++) {
		site = filter->triggers[i];
		if (site && !within_module(site, module) && site_of(site) == site)
			continue;
		WRITE_ONCE(filter->triggers[i], placed < new->count ? new->sites[placed++] : 0);
	}
	return new->count - placed;
}

static int update_hooked(struct lprof_hook_set *hooked, const struct module *module,
			 struct lprof_sites matches[LPROF_USES])
{
	struct lprof_sites *only = &matches[LPROF_USE_ONLY], *except = &matches[LPROF_USE_EXCEPT];
	struct lprof_sites *roots = &matches[LPROF_USE_ROOT];
	struct lprof_sites *triggers = &matches[LPROF_USE_TRIGGER];
	const struct lprof_sites *listed = hooked->exclude ? except : only;
	bool evicted = lprof_sites_evict(&hooked->list, module);
	int err;

	lprof_sites_sort(except);
	lprof_sites_subtract(only, except);
	if (!hooked->exclude && !evicted && !only->count && !roots->count && !triggers->count)
		return 0;

	lprof_sites_prune(&hooked->list);
	err = lprof_sites_append(&hooked->list, listed->sites, listed->count) ?:
		      insist(hooked, roots)				      ?:
		      insist(hooked, triggers);
	return err ?: 1;
}

static unsigned int count_sites(const struct module *module)
{
	struct lprof_module_walk walk;
	struct lprof_symbol symbol;
	unsigned int count = 0;

	lprof_module_walk_start(&walk, module);
	while (lprof_module_walk_next(&walk, &symbol))
		count += symbol.body.flags & LPROF_SYMBOL_TEXT &&
			 lprof_hook_site(symbol.body.address, symbol.body.size);
	return count;
}

/* Nobody has told the trampoline what the functions of a new module take on the stack. */
static int leave_out(struct lprof_filter *filter, const struct module *module,
		     const struct lprof_sites matches[LPROF_USES], struct lprof_side_ring *side)
{
	const bool *used = filter->patterns.used;
	unsigned int chosen = used[LPROF_USE_ONLY] || !(filter->hooked.exclude || filter->planned) ?
				      matches[LPROF_USE_ONLY].count :
				      count_sites(module);

	if (!filter->left_module &&
	    (chosen > matches[LPROF_USE_EXCEPT].count || matches[LPROF_USE_ROOT].count ||
	     matches[LPROF_USE_TRIGGER].count)) {
		filter->left_module = true;
		lprof_warn(side, LPROF_WARNING_LOSS,
			   "the trampoline hooks no module that is loaded after the start, such as "
			   "%s; load it first, or use --hook fgraph",
			   module->name);
	}
	return lprof_callees_evict(filter->hooked.callees, module);
}

static int take_in(struct lprof_filter *filter, const struct module *module,
		   struct lprof_sites matches[LPROF_USES], struct lprof_side_ring *side)
{
	int err = update_roots(filter, module, &matches[LPROF_USE_ROOT]);

	if (err)
		return err;
	if (filter->planned)
		return lprof_sites_evict(&filter->hooked.list, module);
	if (update_triggers(filter, module, &matches[LPROF_USE_TRIGGER]))
		lprof_warn(side, LPROF_WARNING_FAILURE,
			   "with the module %s, --trigger matches more than %u functions, and only "
			   "those were timed",
			   module->name, LPROF_MAX_TRIGGERS);
	return update_hooked(&filter->hooked, module, matches);
}

int lprof_filter_add_module(struct lprof_filter *filter, const struct module *module,
			    struct lprof_side_ring *side)
{
	struct lprof_sites matches[LPROF_USES] = {};
	int result, use;

	result = lprof_patterns_match(&filter->patterns, module, matches);
	if (!result)
		result = filter->hooked.callees ? leave_out(filter, module, matches, side) :
						  take_in(filter, module, matches, side);
	for (use = 0; use < LPROF_USES; use++)
		lprof_sites_free(&matches[use]);
	return result;
}
