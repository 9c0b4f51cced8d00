// SPDX-License-Identifier: GPL-2.0-only
/* The locks view: which locks were waited for, how long, and on which call paths. */
#include <inttypes.h>
#include <string.h>

#include "base/text.h"
#include "view/columns.h"
#include "view/groups.h"
#include "view/rank.h"
#include "view/view.h"

static const char *const locks_sorts[] = { "wait", "count", "mean", "max", NULL };

static int locks_rank(rank_vec *ranks, const struct view_job *job, const struct profile_lock *lock,
		      struct error *err)
{
	const double keys[] = {
		(double)lock->wait_ns,
		(double)lock->count,
		(double)lock->wait_ns / (double)MAX(lock->count, 1),
		(double)lock->max_wait_ns,
	};

	return rank_add(ranks, lock, keys[job->options.sort], lock->symbol ? lock->symbol : "",
			err);
}

static bool is_locking_code(const char *name)
{
	static const char *const prefixes[] = {
		"queued_",	  "native_queued_", "pv_queued_",  "raw_spin_lock", "raw_read_lock",
		"raw_write_lock", "mutex_lock",	    "rwsem_down_", "down_read",	    "down_write",
		"rt_mutex_",	  "rt_spin_lock",   "rtlock_",	   "percpu_down_",  "percpu_rwsem_",
	};

	for (size_t i = 0; i < ARRAY_SIZE(prefixes); i++)
		if (text_starts_with(name + strspn(name, "_"), prefixes[i]))
			return true;
	return false;
}

/* Every wait ends in the lock's own slow path, which would fill the line and tell nothing. */
static unsigned int locking_frames(const struct profile_node *node)
{
	unsigned int count = 0;

	for (; node->depth > 1 && !profile_is_user(node->function) &&
	       is_locking_code(node->function->name);
	     node = node->parent)
		count++;
	return count;
}

static void locks_row(struct table *table, const struct profile_lock *lock)
{
	/* With a call path to make room for, the details are in the table above. */
	unsigned int detail = lock->node ? NEED_LOW : NEED_HIGH;
	char address[24];

	snprintf(address, sizeof(address), "0x%" PRIx64, lock->address);
	table_data(table, "lock", cell_text(lock->symbol ? lock->symbol : address));
	table_data(table, "address", cell_text(address));
	table_put(table, "wait_ns", "wait", NEED_ALWAYS, cell_ns(lock->wait_ns));
	table_put(table, "count", "times", NEED_ALWAYS, cell_tally(lock->count));
	table_put(table, "mean_wait_ns", "mean", detail,
		  cell_rounded(CELL_NS, (double)lock->wait_ns / (double)MAX(lock->count, 1)));
	table_put(table, "max_wait_ns", "max", detail, cell_ns(lock->max_wait_ns));
	table_put(table, "kind", "kind", detail, cell_text(lock->kind));
	table_show(table, "lock", NEED_ALWAYS, cell_text(lock->symbol ? lock->symbol : address));
	if (lock->node)
		columns_path(table, lock->node, locking_frames(lock->node));
	table_end_row(table);
}

/* Adds a path's waits to those of its lock. A symbol outlasts KASLR, so it names that if it can. */
static bool total_add(struct groups *totals, const struct profile_lock *lock)
{
	struct arena *arena = &totals->arena;
	const char *key = lock->symbol ?
				  arena_printf(arena, "%s %s", lock->kind, lock->symbol) :
				  arena_printf(arena, "%s %" PRIx64, lock->kind, lock->address);
	struct profile_lock *total = groups_named(totals, key, sizeof(*total));

	if (!total)
		return false;
	*total = (struct profile_lock){
		.address = lock->address,
		.symbol = lock->symbol,
		.kind = lock->kind,
		.count = total->count + lock->count,
		.wait_ns = sum_of(total->wait_ns, lock->wait_ns),
		.max_wait_ns = MAX(total->max_wait_ns, lock->max_wait_ns),
	};
	return true;
}

static void locks_table(struct view_job *job, rank_vec *ranks, const char *key, unsigned int flags,
			const char *things)
{
	struct table table;

	rank_sort(ranks);
	table_begin(&table, job->report, key, flags);
	for (size_t i = 0; i < view_limit(job, ranks->len); i++)
		locks_row(&table, ranks->data[i].row);
	table_end(&table);
	view_remark_limit(job, ranks->len, things);
	vec_free(ranks);
}

static int locks_totals(struct view_job *job, struct groups *totals, struct error *err)
{
	rank_vec ranks = { 0 };

	for (size_t i = 0; i < job->profile->lock_count; i++)
		if (!total_add(totals, &job->profile->locks[i]))
			return error_no_memory(err);
	map_for_each(entry, &totals->by_name.map)
		if (locks_rank(&ranks, job, entry->value.pointer, err))
			return -1;
	locks_table(job, &ranks, "locks", TABLE_ASIDE, "locks");
	return 0;
}

static int locks_print(struct view_job *job, struct error *err)
{
	const struct profile *profile = job->profile;
	struct groups totals = { 0 };
	rank_vec ranks = { 0 };
	int status = locks_totals(job, &totals, err);

	groups_free(&totals);
	for (size_t i = 0; !status && i < profile->lock_count; i++)
		status = locks_rank(&ranks, job, &profile->locks[i], err);
	if (status)
		return -1;
	locks_table(job, &ranks, "waits", TABLE_INDENTED, "call paths");
	if (!profile->lock_count)
		report_remark(job->report, NULL,
			      "No lock was waited for, or the trace was recorded without "
			      "-t lock:contention_begin -t lock:contention_end.");
	return 0;
}

const struct view view_locks = {
	.name = "locks",
	.summary = "contended locks, and the call paths that waited",
	.flags = VIEW_TOP | VIEW_FOCUSES,
	.sorts = locks_sorts,
	.terminal_top = 15,
	.print = locks_print,
};
