// SPDX-License-Identifier: GPL-2.0-only
/*
 * Names each new module's symbols, and hooks its functions as the filter says, before its init
 * function runs. Nothing is done about a module that goes: its sites go with it, and their
 * addresses leave the filter when the next module comes.
 */
#include <linux/slab.h>
#include <linux/workqueue.h>

#include "error.h"
#include "note.h"
#include "state.h"
#include "symbols.h"

struct early_module {
	struct list_head link;
	const struct module *module;
};

struct update {
	struct work_struct work;
	struct lprof_recording *recording;
	const struct module *module; /* or NULL */
	int err;
};

/*
 * A failure only loses calls under fgraph. The trampoline might take a function of @module for the
 * one that had its address before, and corrupt its arguments, so there it is returned.
 */
static int apply(struct lprof_recording *recording, const struct module *module)
{
	struct lprof_filter *filter = &recording->filter;
	int result = module ? lprof_filter_add_module(filter, module, &recording->side) : 1;

	if (result > 0)
		result = lprof_hook_update(&filter->hooked);
	if (result < 0) {
		lprof_warn(&recording->side, LPROF_WARNING_LOSS | LPROF_WARNING_FAILURE,
			   "the filter could not be applied to %s (error %d)",
			   module ? module->name : "the kernel again", result);
	} else if (result && !recording->modules.uneven) {
		recording->modules.uneven = true;
		lprof_warn(
			&recording->side, 0,
			"the filter had to be rebuilt in mid-recording; from then on, hooks cost "
			"some functions tens of instructions more than calibration subtracts");
	}
	return filter->hooked.callees ? min(result, 0) : 0;
}

/* The notes make each change of role take effect. */
static void update_unrecorded(struct work_struct *work)
{
	struct update *update = container_of(work, struct update, work);
	struct lprof_tasks *tasks = &update->recording->tasks;

	WRITE_ONCE(tasks->own_worker, current);
	lprof_note_write(LPROF_NOTE_SYNC, 0, NULL, 0);
	update->err = apply(update->recording, update->module);
	WRITE_ONCE(tasks->own_worker, NULL);
	lprof_note_write(LPROF_NOTE_SYNC, 0, NULL, 0);
}

/* ftrace's work can run to millions of calls, which are ours and not those of insmod. */
static int update_in_worker(struct lprof_recording *recording, const struct module *module)
{
	struct update update = { .recording = recording, .module = module };

	lockdep_assert_held(&recording->modules.lock);
	if (lprof_filter_is_trivial(&recording->filter))
		return 0;
	INIT_WORK_ONSTACK(&update.work, update_unrecorded);
	queue_work(system_long_wq, &update.work);
	flush_work(&update.work);
	destroy_work_on_stack(&update.work);
	return update.err;
}

static void remember_early(struct lprof_module_watch *watch, const struct module *module)
{
	struct early_module *early = kmalloc(sizeof(*early), GFP_KERNEL);

	lockdep_assert_held(&watch->lock);
	if (!early) {
		watch->missed_one = true;
		return;
	}
	early->module = module;
	list_add_tail(&early->link, &watch->early);
}

/* Forgets @module, or all with NULL. */
static void forget_early(struct lprof_module_watch *watch, const struct module *module)
{
	struct early_module *early, *next;

	list_for_each_entry_safe(early, next, &watch->early, link) {
		if (module && early->module != module)
			continue;
		list_del(&early->link);
		kfree(early);
	}
}

static void announce(struct lprof_side_ring *side, const struct module *module, bool loaded)
{
	struct lprof_side_module message = { .loaded = loaded };

	strscpy(message.name, module->name, sizeof(message.name));
	lprof_side_write(side, LPROF_SIDE_MODULE, &message, sizeof(message), NULL, 0);
	if (loaded)
		lprof_symbols_announce(side, module);
}

static int on_module(struct notifier_block *notifier, unsigned long state, void *module)
{
	struct lprof_recording *recording =
		container_of(notifier, struct lprof_recording, modules.notifier);
	struct lprof_module_watch *watch = &recording->modules;
	int err = 0;

	if (state == MODULE_STATE_COMING || state == MODULE_STATE_GOING)
		announce(&recording->side, module, state == MODULE_STATE_COMING);

	/* A module that goes live waits here too, as it is about to free its table of symbols. */
	mutex_lock(&watch->lock);
	if (state == MODULE_STATE_GOING)
		forget_early(watch, module);
	else if (state == MODULE_STATE_COMING && watch->following)
		err = update_in_worker(recording, module);
	else if (state == MODULE_STATE_COMING)
		remember_early(watch, module);
	mutex_unlock(&watch->lock);
	return notifier_from_errno(err);
}

void lprof_modules_watch(struct lprof_recording *recording)
{
	struct lprof_module_watch *watch = &recording->modules;

	lockdep_assert_held(&lprof_lock);
	*watch = (struct lprof_module_watch){ .notifier.notifier_call = on_module };
	mutex_init(&watch->lock);
	INIT_LIST_HEAD(&watch->early);
	watch->registered = !register_module_notifier(&watch->notifier);
}

void lprof_modules_unwatch(struct lprof_recording *recording)
{
	struct lprof_module_watch *watch = &recording->modules;

	lockdep_assert_held(&lprof_lock);
	if (!watch->registered)
		return;
	unregister_module_notifier(&watch->notifier);
	forget_early(watch, NULL);
	watch->registered = false;
}

int lprof_modules_follow(struct lprof_recording *recording, char *error)
{
	struct lprof_module_watch *watch = &recording->modules;
	struct early_module *early;
	bool failed = false;

	lockdep_assert_held(&lprof_lock);
	mutex_lock(&watch->lock);
	list_for_each_entry(early, &watch->early, link)
		failed |= !!update_in_worker(recording, early->module);
	if (watch->missed_one && recording->filter.hooked.callees)
		failed = true;
	else if (watch->missed_one)
		lprof_warn(
			&recording->side, LPROF_WARNING_LOSS,
			"memory ran out, and a module that came during the start may not be hooked");
	watch->following = !failed;
	mutex_unlock(&watch->lock);
	return failed ? lprof_no_memory(error, "a module that came during the start") : 0;
}

void lprof_modules_unfollow(struct lprof_recording *recording)
{
	lockdep_assert_held(&lprof_lock);
	mutex_lock(&recording->modules.lock);
	recording->modules.following = false;
	mutex_unlock(&recording->modules.lock);
}

void lprof_modules_refresh(struct lprof_recording *recording)
{
	lockdep_assert_held(&lprof_lock);
	mutex_lock(&recording->modules.lock);
	if (!recording->modules.refreshed)
		update_in_worker(recording, NULL);
	recording->modules.refreshed = true;
	mutex_unlock(&recording->modules.lock);
}
