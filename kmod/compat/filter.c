// SPDX-License-Identifier: GPL-2.0-only
/* Tells ftrace which functions to hook: by a filter of our own, or by borrowing the user's. */
#include <linux/rcupdate.h>

#include "compat/compat.h"
#include "compat/site_hash.h"
#include "error.h"
#include "hook/hook.h"

#define TRIES 4

static int refuse(char *error, int err)
{
	return lprof_error(error, err, "ftrace refused the selected functions (error %d)", err);
}

/* An empty filter lets everything through, and is cheaper and more even than a full one. */
static bool is_everything(const struct lprof_hook_set *set)
{
	return set->exclude && !set->list.count;
}

static int list_hooked(struct lprof_sites *hooked, const struct lprof_hook_set *set)
{
	int err;

	hooked->count = 0;
	if (is_everything(set))
		return 0;
	if (set->exclude) {
		err = lprof_sites_append_all(hooked);
		lprof_sites_subtract(hooked, &set->list);
	} else {
		err = lprof_sites_append(hooked, set->list.sites, set->list.count);
		lprof_sites_prune(hooked);
	}
	return err;
}

/* One site of a module that has just gone makes ftrace refuse them all, so try again then. */
int lprof_compat_set_filter(struct ftrace_ops *ops, const struct lprof_hook_set *set)
{
	struct lprof_sites hooked = {};
	int err = -EINVAL, i;

	for (i = 0; i < TRIES && err == -EINVAL; i++) {
		err = list_hooked(&hooked, set);
		if (!err)
			err = lprof_compat_replace_filter(ops, hooked.sites, hooked.count);
	}
	lprof_sites_free(&hooked);
	return err;
}

#ifdef LPROF_HAVE_FGRAPH_OPS

/*
 * Exclusions go to ftrace as a filter that lists all other sites, because a notrace list cannot
 * be changed by address, and 6.12 forgets it once a second fgraph user has come and gone. But
 * without static calls each entry looks its site up in the filter, and a long one makes that slow
 * and uneven. There a notrace list serves for as long as it holds.
 */
#define ENTRY_SEARCHES_FILTER (!IS_ENABLED(CONFIG_HAVE_STATIC_CALL))

/* What our notrace list holds, if we have one. */
static struct lprof_sites excluded;
/* Holds the table that the last update took out of use, until no hook can be reading it. */
static struct ftrace_ops retired;

static void free_retired(void)
{
	ftrace_free_filter(&retired);
	retired = (struct ftrace_ops){};
}

/* Only the filter can be given by address, but both lists are the same kind. */
static int install_notrace(struct ftrace_ops *ops, const struct lprof_sites *list)
{
	const struct lprof_hook_set only = { .list = *list };
	int err = lprof_sites_append(&excluded, list->sites, list->count) ?:
			  lprof_compat_set_filter(ops, &only);

	if (err)
		return err;
	lprof_site_hash_spread(ops->local_hash.filter_hash);
	swap(ops->local_hash.filter_hash, ops->local_hash.notrace_hash);
	return 0;
}

int lprof_compat_filter_install(struct fgraph_ops *ops, const struct lprof_hook_set *set,
				char *error)
{
	int err;

	if (is_everything(set))
		return 0;
	if (set->exclude && ENTRY_SEARCHES_FILTER) {
		err = install_notrace(&ops->ops, &set->list);
	} else {
		err = lprof_compat_set_filter(&ops->ops, set);
		if (!err)
			lprof_site_hash_spread(ops->ops.local_hash.filter_hash);
	}
	if (!err)
		return 0;
	lprof_compat_filter_remove(ops);
	return refuse(error, err);
}

void lprof_compat_filter_remove(struct fgraph_ops *ops)
{
	ftrace_free_filter(&ops->ops);
	free_retired();
	lprof_sites_free(&excluded);
}

/* fgraph's users hang under one ftrace_ops, whose lists are made from theirs and do the patching. */
bool lprof_compat_graph_is_shared(struct fgraph_ops *ops)
{
	return !list_is_singular(&ops->ops.managed->subop_list);
}

bool lprof_compat_filter_is_lost(struct fgraph_ops *ops)
{
	bool lost;

	if (!READ_ONCE(excluded.count) || lprof_compat_graph_is_shared(ops))
		return false;
	rcu_read_lock();
	lost = lprof_site_hash_count(ops->ops.managed->func_hash->notrace_hash) <
	       lprof_site_hash_count(ops->ops.func_hash->notrace_hash);
	rcu_read_unlock();
	return lost;
}

/* Whether the notrace list names all of @list, and no other site that exists now. */
static bool notrace_holds(const struct lprof_sites *list)
{
	unsigned int i, found = 0;

	for (i = 0; i < excluded.count; i++) {
		if (lprof_sites_have(list, excluded.sites[i]))
			found++;
		else if (lprof_hook_site(excluded.sites[i], 1) == excluded.sites[i])
			return false;
	}
	return found == list->count;
}

/* 6.12 leaves the patching ops' list as it is when ours is emptied. */
static int drop_notrace(struct ftrace_ops *ops)
{
	if (!excluded.count)
		return 0;
	WRITE_ONCE(excluded.count, 0);
	return ftrace_set_notrace(ops, NULL, 0, 1) ?: ftrace_set_notrace(ops->managed, NULL, 0, 1);
}

/* An update packs the filter's table tightly, so put a spread one of the same sites in its place. */
static int spread_live_filter(struct ftrace_ops *ops, const struct lprof_hook_set *set)
{
	struct ftrace_hash __rcu *packed;
	int err;

	if (retired.func_hash)
		synchronize_rcu_tasks_rude();
	free_retired();
	err = lprof_compat_set_filter(&retired, set);
	if (err)
		return err;
	/* If a module has gone in between, the two differ, and ftrace must keep its own. */
	if (lprof_site_hash_count(retired.local_hash.filter_hash) !=
	    lprof_site_hash_count(ops->local_hash.filter_hash))
		return 1;
	lprof_site_hash_spread(retired.local_hash.filter_hash);

	mutex_lock(&ops->local_hash.regex_lock);
	packed = ops->local_hash.filter_hash;
	rcu_assign_pointer(ops->local_hash.filter_hash,
			   rcu_dereference_raw(retired.local_hash.filter_hash));
	retired.local_hash.filter_hash = packed;
	mutex_unlock(&ops->local_hash.regex_lock);
	return 0;
}

int lprof_compat_filter_update(struct fgraph_ops *ops, const struct lprof_hook_set *set)
{
	bool listed = lprof_site_hash_count(ops->ops.local_hash.filter_hash);
	int err;

	if (set->exclude && !listed && notrace_holds(&set->list) &&
	    !lprof_compat_filter_is_lost(ops))
		return 0;
	err = lprof_compat_set_filter(&ops->ops, set) ?: drop_notrace(&ops->ops);
	if (err || !ENTRY_SEARCHES_FILTER)
		return err;
	return set->exclude ? !is_everything(set) : spread_live_filter(&ops->ops, set);
}

#else

/* These kernels have one fgraph user, which obeys set_ftrace_filter. */
static struct ftrace_ops global;
static struct lprof_hook_set saved;

static int save(char *error)
{
	const struct site_hash *hash = (void *)rcu_dereference_raw(global.func_hash->filter_hash);
	const struct site_entry *entry;
	unsigned long i;

	if (lprof_site_hash_count(global.func_hash->notrace_hash))
		return lprof_error(error, -EBUSY,
				   "this kernel would apply tracefs's set_ftrace_notrace to lprof; "
				   "empty that file and use -n");
	if (!lprof_site_hash_count(global.func_hash->filter_hash))
		return 0;

	for (i = 0; i < BIT(hash->bits); i++) {
		hlist_for_each_entry(entry, &hash->buckets[i], node) {
			if (lprof_sites_append(&saved.list, &entry->site, 1))
				return lprof_no_memory(error, "a copy of set_ftrace_filter");
		}
	}
	return 0;
}

int lprof_compat_filter_install(struct fgraph_ops *ops, const struct lprof_hook_set *set,
				char *error)
{
	int err;

	ftrace_ops_set_global_filter(&global);
	mutex_lock(&global.func_hash->regex_lock);
	err = save(error);
	mutex_unlock(&global.func_hash->regex_lock);
	if (err) {
		lprof_sites_free(&saved.list);
		return err;
	}

	err = lprof_compat_set_filter(&global, set);
	if (!err)
		return 0;
	lprof_compat_filter_remove(ops);
	return refuse(error, err);
}

void lprof_compat_filter_remove(struct fgraph_ops *ops)
{
	if (lprof_compat_set_filter(&global, &saved))
		pr_warn("lprof: could not restore set_ftrace_filter\n");
	lprof_sites_free(&saved.list);
}

bool lprof_compat_graph_is_shared(struct fgraph_ops *ops)
{
	return false;
}

bool lprof_compat_filter_is_lost(struct fgraph_ops *ops)
{
	return false;
}

int lprof_compat_filter_update(struct fgraph_ops *ops, const struct lprof_hook_set *set)
{
	if (is_everything(set) && !lprof_site_hash_count(global.func_hash->filter_hash))
		return 0;
	return lprof_compat_set_filter(&global, set);
}

#endif
