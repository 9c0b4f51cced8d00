// SPDX-License-Identifier: GPL-2.0-only
/* Keeps a tally's rows within their limits, and adds one tally to another. */
#include "replay/tally.h"

#include <stdio.h>

#include "base/pace.h"
#include "base/text.h"
#include "replay/key.h"

#define LOCK_FLAG_BITS 6
#define SHARED_KEY_BYTES (SAFE_COMM_BYTES + 24)

struct tally *tally_new(const struct tree_shape *shape, uint32_t cpu_count, size_t most_tasks)
{
	struct tally *tally = calloc(1, sizeof(*tally));

	if (!tally)
		return NULL;
	tally->most_tasks = most_tasks;
	tally->cpu_count = cpu_count;
	tally->cpus = calloc(cpu_count, sizeof(*tally->cpus));
	if (tally->cpus && path_tree_init(&tally->tree, shape))
		return tally;
	tally_free(tally);
	return NULL;
}

void tally_free(struct tally *tally)
{
	if (!tally)
		return;
	path_tree_release(&tally->tree);
	sampling_free(tally->sampling);
	free(tally->cpus);
	vec_free(&tally->tasks);
	vec_free(&tally->locks);
	vec_free(&tally->marks);
	strmap_free(&tally->shared_tasks);
	map_free(&tally->lock_ids);
	arena_free(&tally->arena);
	free(tally);
}

struct amount tally_work(const struct tally *tally, unsigned int column)
{
	struct amount sum = { 0 };

	for (uint32_t index = 0; index < tally->cpu_count; index++)
		amount_add(&sum, tally->cpus[index].work[column]);
	return sum;
}

void tally_forget_tasks(struct tally *tally)
{
	vec_free(&tally->tasks);
	vec_free(&tally->marks);
	strmap_free(&tally->shared_tasks);
}

static void task_sums_add(struct task_sums *into, const struct task_sums *from)
{
	cost_add(&into->kernel, &from->kernel, MAX_COLUMNS);
	cost_add(&into->outside, &from->outside, MAX_COLUMNS);
	into->calls += from->calls;
	into->incomplete += from->incomplete;
	into->switches += from->switches;
	into->migrations += from->migrations;
	off_cpu_add(&into->off, &from->off);
	into->invalid |= from->invalid;
	into->sampled += from->sampled;
}

static struct tally_task *task_row_new(struct tally *tally, const struct tally_task *task)
{
	struct tally_task *row = arena_alloc(&tally->arena, sizeof(*row));

	if (!row || !vec_add(&tally->tasks, row))
		return NULL;
	*row = *task;
	return row;
}

/* A cgroup's path is kept once, so its address will do. */
static const char *shared_key(const struct observed_task *task, char key[SHARED_KEY_BYTES])
{
	snprintf(key, SHARED_KEY_BYTES, "%p %s", (const void *)task->container.cgroup, task->comm);
	return key;
}

/* Past the limit, tasks share rows by name and cgroup, so that a recording of many short ones stays small. */
static bool task_share_row(struct tally *tally, const struct tally_task *task)
{
	struct strmap *shared = &tally->shared_tasks;
	struct observed_task identity = task->identity;
	char key[SHARED_KEY_BYTES];
	union map_value *value;
	struct tally_task *row;

	if (shared->map.len >= TALLY_MOST_TASKS &&
	    !strmap_find(shared, shared_key(&identity, key))) {
		text_copy(identity.comm, sizeof(identity.comm), KEY_OTHERS);
		identity.container.cgroup = identity.container.cgroup ? KEY_OTHERS : NULL;
	}
	value = strmap_insert(shared, shared_key(&identity, key), NULL);
	if (!value)
		return false;
	row = value->pointer;
	if (row) {
		row->identity.pid = row->identity.tgid = 0;
		row->identity.container.pid = row->identity.container.tgid = 0;
		row->tasks += task->tasks;
		row->known += task->known;
		task_sums_add(&row->sums, &task->sums);
		return true;
	}
	value->pointer = row = task_row_new(tally, task);
	if (!row)
		return false;
	row->shared = true;
	row->identity = identity;
	return true;
}

bool tally_add_task(struct tally *tally, const struct tally_task *task)
{
	if (task->shared || tally->tasks.len >= tally->most_tasks)
		return task_share_row(tally, task);
	return task_row_new(tally, task);
}

bool tally_add_mark(struct tally *tally, uint64_t time, const char *text)
{
	struct tally_mark mark = { time, text_sanitize_copy(&tally->arena, text) };

	return mark.text && vec_add(&tally->marks, mark);
}

/* The bits of an address that the flags push out are the same in all kernel addresses. */
static uint64_t lock_hash(const struct tally_lock *lock)
{
	return lock->address << LOCK_FLAG_BITS | lock->flags;
}

bool tally_lock_key(struct tally *tally, struct tally_lock lock, uint32_t *key)
{
	union map_value *id;
	bool added;

	if (tally->locks.len >= TALLY_MOST_LOCKS && !map_find(&tally->lock_ids, lock_hash(&lock)))
		lock = (struct tally_lock){ .flags = lock.flags };
	id = map_insert(&tally->lock_ids, lock_hash(&lock), &added);
	if (!id)
		return false;
	if (added)
		id->number = tally->locks.len;
	*key = PATH_KEY(PATH_LOCK, id->number);
	if (!added)
		return true;
	if (lock.symbol) {
		lock.symbol = arena_strdup(&tally->arena, lock.symbol);
		if (!lock.symbol)
			return false;
	}
	return vec_add(&tally->locks, lock);
}

bool tally_add_subtree(struct tally *into, struct path *into_path, const struct tally *from,
		       const struct path *from_path)
{
	if (from_path->id % PATHS_BETWEEN_PAUSES == 0)
		pace_check();
	path_add(&into->tree, into_path, from_path);
	for (const struct path *child = from_path->child; child; child = child->sibling) {
		uint32_t key = child->key;

		if (PATH_KEY_KIND(key) == PATH_LOCK &&
		    !tally_lock_key(into, from->locks.data[PATH_KEY_ID(key)], &key))
			return false;
		if (!tally_add_subtree(into, path_child(&into->tree, into_path, key), from, child))
			return false;
	}
	return !into->tree.failed;
}

static bool merge_tree(struct tally *into, const struct tally *from)
{
	for (size_t id = 0; id < from->tree.histograms.len; id++) {
		const struct histogram *values = from->tree.histograms.data[id];
		struct histogram *sum = values ? path_tree_histogram(&into->tree, id) : NULL;

		if (values && (!sum || !histogram_add(sum, values)))
			return false;
	}
	return tally_add_subtree(into, into->tree.roots[ROOT_ALL], from,
				 from->tree.roots[ROOT_ALL]);
}

static bool merge_task(struct tally *into, const struct map *rows_by_id, struct tally_task task)
{
	union map_value *found = task.shared ? NULL : map_find(rows_by_id, task.identity.id);
	struct tally_task *row = found ? found->pointer : NULL;
	char key[SHARED_KEY_BYTES];

	if (row) {
		row->identity = task.identity;
		task_sums_add(&row->sums, &task.sums);
		return true;
	}
	/* A shared row cannot tell which tasks it has. Those that ran before are probably there. */
	if (strmap_find(&into->shared_tasks, shared_key(&task.identity, key))) {
		task.tasks -= task.known;
		task.known = 0;
	}
	return tally_add_task(into, &task);
}

static bool merge_tasks(struct tally *into, const struct tally *from)
{
	struct map rows_by_id = { 0 };
	bool done = true;

	for (size_t i = 0; done && i < into->tasks.len; i++) {
		struct tally_task *row = into->tasks.data[i];
		union map_value *value;

		if (row->shared)
			continue;
		value = map_insert(&rows_by_id, row->identity.id, NULL);
		if (value)
			value->pointer = row;
		done = value;
	}
	for (size_t i = 0; done && i < from->tasks.len; i++)
		done = merge_task(into, &rows_by_id, *from->tasks.data[i]);
	map_free(&rows_by_id);
	return done;
}

static void counts_add(uint64_t *into, const uint64_t *from, size_t count)
{
	for (size_t i = 0; i < count; i++)
		into[i] += from[i];
}

static void merge_cpu(struct tally_cpu *into, const struct tally_cpu *from)
{
	into->records += from->records;
	into->lost += from->lost;
	into->skipped += from->skipped;
	into->overwritten += from->overwritten;
	counts_add(into->elapsed, from->elapsed, ARRAY_SIZE(into->elapsed));
	counts_add(into->invalid_ticks, from->invalid_ticks, ARRAY_SIZE(into->invalid_ticks));
	for (enum owner owner = 0; owner < OWNERS; owner++)
		amounts_add(into->owners[owner], from->owners[owner], MAX_COLUMNS);
	amounts_add(into->work, from->work, MAX_COLUMNS);
	into->model = from->model;
	into->borrowed = from->borrowed;
}

int tally_merge(struct tally *into, const struct tally *from, struct error *err)
{
	/* A tally that was taken before the first record covers no time. */
	if (into->start == into->end)
		into->start = from->start;
	into->end = from->end;
	into->side_lost += from->side_lost;
	into->has_calibration = from->has_calibration;
	into->has_sample_price = from->has_sample_price;
	quality_add(&into->quality, &from->quality);
	for (uint32_t index = 0; index < into->cpu_count; index++)
		merge_cpu(&into->cpus[index], &from->cpus[index]);
	vec_for_each(mark, &from->marks) {
		if (!tally_add_mark(into, mark->time, mark->text))
			return error_no_memory(err);
	}
	if (from->sampling && !sampling_merge(into->sampling, from->sampling))
		return error_no_memory(err);
	return merge_tree(into, from) && merge_tasks(into, from) ? 0 : error_no_memory(err);
}
