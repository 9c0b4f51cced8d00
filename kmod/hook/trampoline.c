// SPDX-License-Identifier: GPL-2.0-only
/*
 * Catches entries and exits with the trampolines of lprof_trampoline.ko.
 *
 * Each class of callees has a plain ftrace_ops that brings its own trampoline, and ftrace sends a
 * site there for as long as no other tracer wants it. Once one does, ftrace calls the ops' function
 * instead, which can only count the call. A direct ops would keep the site, but would lock BPF and
 * live patches out of it.
 */
#include <linux/rcupdate.h>

#include "compat/compat.h"
#include "error.h"
#include "hook/backend.h"
#include "hook/callees.h"
#include "hook/placeholders.h"
#include "hook/stack.h"
#include "hook/trampoline.h"
#include "hook/unexported.h"
#include "record.h"

struct stack_class {
	struct ftrace_ops ops;
	struct lprof_sites sites; /* in its filter */
	bool registered;
};

static struct stack_class classes[LPROF_STACK_CLASSES];
/* That module cannot be unloaded, so this stays good once it is set. */
static const struct lprof_resident *resident;
/* A tracer that has the sites of lprof's own functions has every other site too. */
static bool own_sites_are_shared;

static noinline int turn_away_deep(unsigned long site)
{
	lprof_missed_count(LPROF_MISS_DEEP, site);
	return 0;
}

#define DEFINE_CALLBACKS(columns)                                                         \
	static int lprof_through_entry_##columns(unsigned long site,                      \
						 const unsigned long *registers)          \
	{                                                                                 \
		if (lprof_stack_is_low())                                                 \
			return turn_away_deep(site);                                      \
		return lprof_record_entry(site, LPROF_DEPTH_UNKNOWN, columns);            \
	}                                                                                 \
	static void lprof_through_exit_##columns(unsigned long site, unsigned long value) \
	{                                                                                 \
		lprof_record_exit(site, NULL, LPROF_DEPTH_UNKNOWN, columns);              \
	}
LPROF_EACH_COLUMN_COUNT(DEFINE_CALLBACKS)

#define CALLBACKS(columns) \
	{ .entry = lprof_through_entry_##columns, .exit = lprof_through_exit_##columns },
static const struct lprof_callbacks plain_callbacks[] = { LPROF_EACH_COLUMN_COUNT(CALLBACKS) };

DEFINE_STATIC_CALL_NULL(lprof_through_entry_hook, lprof_entry_hook);
DEFINE_STATIC_CALL_NULL(lprof_through_exit_hook, lprof_exit_hook);

static int lprof_through_entry(unsigned long site, const unsigned long *registers)
{
	if (lprof_stack_is_low())
		return turn_away_deep(site);
	return static_call(lprof_through_entry_hook)(site, registers, LPROF_DEPTH_UNKNOWN);
}

static void lprof_through_exit(unsigned long site, unsigned long value)
{
	static_call(lprof_through_exit_hook)(site, value, LPROF_DEPTH_UNKNOWN);
}

static void connect(const struct lprof_hooks *hooks)
{
	if (hooks->plain) {
		resident->connect(&plain_callbacks[hooks->columns]);
		return;
	}
	static_call_update(lprof_through_entry_hook, hooks->entry);
	static_call_update(lprof_through_exit_hook, hooks->exit);
	resident->connect(&(struct lprof_callbacks){ .entry = lprof_through_entry,
						     .exit = lprof_through_exit });
}

static void lprof_on_shared_site(unsigned long site, unsigned long caller, struct ftrace_ops *ops,
				 struct ftrace_regs *regs)
{
	if (within_module(site, THIS_MODULE))
		WRITE_ONCE(own_sites_are_shared, true);
	else
		lprof_missed_count(LPROF_MISS_SHARED, site);
}

/* Its name has the interface's version, so that another release's module is not found. */
static bool find_resident(void)
{
	const struct lprof_resident *found;

	if (READ_ONCE(resident))
		return true;
	found = symbol_get(lprof_resident_v1);
	if (!found)
		return false;
	WRITE_ONCE(resident, found);
	symbol_put(lprof_resident_v1);
	return true;
}

enum lprof_trampoline_state lprof_trampoline_state(void)
{
	if (!LPROF_HAVE_TRAMPOLINE)
		return LPROF_TRAMPOLINE_UNSUPPORTED;
	return find_resident() ? LPROF_TRAMPOLINE_READY : LPROF_TRAMPOLINE_NOT_LOADED;
}

int lprof_trampoline_check(char *error)
{
	switch (lprof_trampoline_state()) {
	case LPROF_TRAMPOLINE_READY:
		return 0;
	case LPROF_TRAMPOLINE_NOT_LOADED:
		return lprof_error(error, -ENOPKG,
				   "the trampoline needs the module " LPROF_TRAMPOLINE_MODULE
				   "; load it, or use --hook fgraph");
	default:
		return lprof_error(error, -EOPNOTSUPP,
				   "the trampoline needs " LPROF_TRAMPOLINE_NEEDS
				   "; --hook fgraph works here, but without --retval and --args");
	}
}

bool lprof_trampoline_has(unsigned long address)
{
	const struct lprof_resident *found = READ_ONCE(resident);

	return found && address >= (unsigned long)found->trampolines[0] &&
	       address < (unsigned long)found->end;
}

/* Lists the sites of class @index that @set wants, after its placeholder. */
static int choose_sites(struct lprof_sites *chosen, const struct lprof_hook_set *set,
			unsigned int index)
{
	const struct lprof_sites *callees = &set->callees->classes[index];
	const struct lprof_sites *candidates = set->exclude ? callees : &set->list;
	unsigned long site =
		lprof_hook_site((unsigned long)lprof_placeholders[index], LPROF_SITE_WINDOW);
	unsigned int i;

	if (!site)
		return -ENOENT;
	if (lprof_sites_reserve(chosen, candidates->count + 1))
		return -ENOMEM;
	chosen->sites[chosen->count++] = site;
	for (i = 0; i < candidates->count; i++) {
		site = candidates->sites[i];
		if (set->exclude ? !lprof_sites_have(&set->list, site) :
				   lprof_sites_have(callees, site))
			chosen->sites[chosen->count++] = site;
	}
	return 0;
}

static bool are_equal(const struct lprof_sites *a, const struct lprof_sites *b)
{
	return a->count == b->count && !memcmp(a->sites, b->sites, a->count * sizeof(*a->sites));
}

/* Each ops makes the stop wait for two grace periods, so a class has none until it is needed. */
static int update_class(const struct lprof_hook_set *set, unsigned int index)
{
	struct stack_class *class = &classes[index];
	struct lprof_hook_set chosen = {};
	int err = choose_sites(&chosen.list, set, index);

	if (err ||
	    (class->registered ? are_equal(&chosen.list, &class->sites) : chosen.list.count == 1))
		goto out;
	err = lprof_compat_set_filter(&class->ops, &chosen);
	if (err)
		goto out;
	swap(class->sites, chosen.list);
	if (!class->registered)
		err = register_ftrace_function(&class->ops);
	class->registered = !err;
out:
	lprof_sites_free(&chosen.list);
	return err;
}

static int update(const struct lprof_hook_set *set)
{
	unsigned int i;
	int err = 0;

	for (i = 0; i < LPROF_STACK_CLASSES && !err; i++)
		err = update_class(set, i);
	return err;
}

static void detach(void)
{
	struct stack_class *class;

	resident->connect(NULL);
	for (class = classes; class < classes + LPROF_STACK_CLASSES; class ++) {
		if (class->registered)
			unregister_ftrace_function(&class->ops);
		lprof_compat_free_filter(&class->ops);
		lprof_sites_free(&class->sites);
	}
	/* The first waits for hooks that RCU cannot see, the second for preempted ones. */
	synchronize_rcu_tasks_rude();
	synchronize_rcu_tasks();
}

static int attach(const struct lprof_hooks *hooks, const struct lprof_hook_set *set, char *error)
{
	unsigned int i;
	int err;

	for (i = 0; i < LPROF_STACK_CLASSES; i++) {
		classes[i] = (struct stack_class){ .ops.func = lprof_on_shared_site };
		lprof_compat_set_trampoline(&classes[i].ops,
					    (unsigned long)resident->trampolines[i]);
	}
	err = update(set);
	if (err) {
		detach();
		return lprof_error(error, err,
				   "ftrace could not hook the kernel (error %d); see dmesg", err);
	}

	WRITE_ONCE(own_sites_are_shared, false);
	lprof_placeholders[0]();
	if (READ_ONCE(own_sites_are_shared)) {
		detach();
		return lprof_error(error, -EBUSY,
				   "another tracer hooks every function, and the trampoline cannot "
				   "share a hook site; stop that tracer, or use --hook fgraph");
	}
	connect(hooks);
	return 0;
}

static const char *rival(void)
{
	if (!READ_ONCE(own_sites_are_shared))
		return NULL;
	return "another tracer took the hook sites of lprof's own functions, and calibration had "
	       "to do without them meanwhile";
}

const struct lprof_backend lprof_trampoline = {
	.attach = attach,
	.detach = detach,
	.update = update,
	.rival = rival,
};
