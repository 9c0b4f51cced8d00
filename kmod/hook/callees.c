// SPDX-License-Identifier: GPL-2.0-only
/* Sorts the reader's list of functions into the trampoline's classes. */
#include <linux/slab.h>
#include <linux/uaccess.h>

#include "arch.h"
#include "error.h"
#include "hook/callees.h"
#include "hook/hook.h"
#include "hook/unexported.h"

static_assert(LPROF_MAX_STACK_WORDS == (LPROF_STACK_CLASSES - 1) * LPROF_WORDS_A_CLASS);

static int add(struct lprof_callees *callees, const struct lprof_callee *callee, char *error)
{
	unsigned int class = DIV_ROUND_UP(callee->stack_words, LPROF_WORDS_A_CLASS);
	unsigned long site;

	if (callee->stack_words > LPROF_MAX_STACK_WORDS || callee->flags & ~LPROF_CALLEE_ARGUMENTS)
		return lprof_error(error, -EINVAL, "a callee has %u stack words and the flags %#x",
				   callee->stack_words, callee->flags);
	site = lprof_hook_site(callee->address, LPROF_SITE_WINDOW);
	if (!site || within_module(site, THIS_MODULE))
		return 0;
	if (lprof_sites_append(&callees->classes[class], &site, 1) ||
	    (callee->flags & LPROF_CALLEE_ARGUMENTS &&
	     lprof_sites_append(&callees->arguments, &site, 1)))
		return lprof_no_memory(error, "the function list");
	return 0;
}

static int copy_callees(struct lprof_callees *callees, struct lprof_start *start)
{
	const struct lprof_callee __user *list = u64_to_user_ptr(start->callees);
	struct lprof_callee callee;
	unsigned int i;
	int err = 0;

	if (start->nr_callees > LPROF_MAX_FUNCTIONS)
		return lprof_error(start->error, -E2BIG, "more than %u callees",
				   LPROF_MAX_FUNCTIONS);
	for (i = 0; i < start->nr_callees && !err; i++) {
		if (copy_from_user(&callee, &list[i], sizeof(callee)))
			return lprof_error(start->error, -EFAULT, "cannot copy the callees");
		err = add(callees, &callee, start->error);
		cond_resched();
	}
	return err;
}

/* A site that came twice stays in the higher class. */
static void sort_classes(struct lprof_callees *callees)
{
	unsigned int class, lower;

	for (class = 0; class < LPROF_STACK_CLASSES; class ++) {
		lprof_sites_sort(&callees->classes[class]);
		for (lower = 0; lower < class; lower++)
			lprof_sites_subtract(&callees->classes[lower], &callees->classes[class]);
	}
}

/* user/follow.c has a callback of its own on this function, so its site would be a shared one. */
static void spare_mmap(struct lprof_callees *callees)
{
	struct lprof_extent function = lprof_unexported_extent("perf_event_mmap");
	unsigned long site = lprof_hook_site(function.start, function.size);

	lprof_sites_subtract(&callees->classes[0],
			     &(struct lprof_sites){ .sites = &site, .count = 1 });
}

struct lprof_callees *lprof_callees_create(struct lprof_start *start, const unsigned long *own,
					   unsigned int nr_own)
{
	struct lprof_callees *callees = kzalloc(sizeof(*callees), GFP_KERNEL);
	int err;

	if (!callees || lprof_sites_append(&callees->classes[0], own, nr_own))
		err = lprof_no_memory(start->error, "the function list");
	else
		err = copy_callees(callees, start);
	if (err) {
		lprof_callees_destroy(callees);
		return ERR_PTR(err);
	}
	sort_classes(callees);
	if (start->flags & LPROF_START_USER_STACKS)
		spare_mmap(callees);
	return callees;
}

void lprof_callees_destroy(struct lprof_callees *callees)
{
	unsigned int class;

	if (!callees)
		return;
	for (class = 0; class < LPROF_STACK_CLASSES; class ++)
		lprof_sites_free(&callees->classes[class]);
	lprof_sites_free(&callees->arguments);
	kfree(callees);
}

int lprof_callees_class(const struct lprof_callees *callees, unsigned long site)
{
	int class;

	for (class = 0; class < LPROF_STACK_CLASSES; class ++) {
		if (lprof_sites_have(&callees->classes[class], site))
			return class;
	}
	return -1;
}

bool lprof_callees_evict(struct lprof_callees *callees, const struct module *module)
{
	bool evicted = false;
	unsigned int class;

	for (class = 0; class < LPROF_STACK_CLASSES; class ++)
		evicted |= lprof_sites_evict(&callees->classes[class], module);
	return evicted;
}
