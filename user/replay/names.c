// SPDX-License-Identifier: GPL-2.0-only
/* Keeps the tasks' messages sorted as they arrive, and moves cursors over them. */
#include "replay/names.h"

#include <string.h>
#include <lprof/side.h>

void names_release(struct names *names)
{
	vec_free(&names->sorted);
	vec_free(&names->arrived);
}

static int read_container(struct container *container, struct keys *cgroups, struct cursor body,
			  struct error *err)
{
	struct lprof_side_container message;
	const char *path;

	cursor_copy(&body, &message, sizeof(message));
	path = cursor_string(&body);
	if (body.failed || !cgroups)
		return 0;
	*container = (struct container){ keys_intern(cgroups, path), message.pid, message.tgid };
	return container->cgroup ? 0 : error_no_memory(err);
}

int names_add(struct names *names, struct keys *cgroups, uint64_t time, struct cursor body,
	      struct error *err)
{
	struct lprof_side_task message;
	struct task_name *name;

	if (!cursor_copy(&body, &message, sizeof(message)))
		return error_set(err, "a task's message is too short");
	name = vec_push(&names->arrived);
	if (!name)
		return error_no_memory(err);
	name->time = time;
	name->pid = message.pid;
	name->tgid = message.tgid;
	name->order = names->next_order++;
	name->forked = message.news == LPROF_TASK_FORKED;
	memcpy(name->comm, message.comm, sizeof(name->comm) - 1);
	return read_container(&name->container, cgroups, body, err);
}

static int name_compare(const void *left, const void *right)
{
	const struct task_name *a = left, *b = right;

	return COMPARE(a->pid, b->pid) ?: COMPARE(a->time, b->time) ?: COMPARE(a->order, b->order);
}

static void names_prune(struct names *names, uint64_t replayed)
{
	uint32_t followed_pid = 0;
	size_t kept = 0;

	vec_for_each(name, &names->sorted) {
		bool recent = name->time >= replayed ||
			      names->next_order - name->order <= NAMES_MOST_UNUSED;

		if (name->held)
			followed_pid = name->pid;
		if (!name->spent && (recent || name->pid == followed_pid))
			names->sorted.data[kept++] = *name;
	}
	names->sorted.len = kept;
}

/* From the top down, so that nothing is overwritten before it has moved. */
static bool names_merge_arrivals(struct names *names)
{
	size_t old = names->sorted.len, new = names->arrived.len;

	/* A file's messages all come at once, and may be millions. */
	if (!old) {
		vec_free(&names->sorted);
		names->sorted = names->arrived;
		memset(&names->arrived, 0, sizeof(names->arrived));
		return true;
	}
	if (!vec_extend(&names->sorted, new))
		return false;
	while (new) {
		struct task_name *sorted = names->sorted.data, *to = &sorted[old + new - 1];

		if (old && name_compare(&sorted[old - 1], &names->arrived.data[new - 1]) > 0)
			*to = sorted[--old];
		else
			*to = names->arrived.data[--new];
	}
	vec_free(&names->arrived);
	return true;
}

bool names_update(struct names *names, uint64_t replayed)
{
	if (!names->arrived.len)
		return true;
	names->generation++;
	names_prune(names, replayed);
	vec_sort(&names->arrived, name_compare);
	return names_merge_arrivals(names);
}

/* How many messages sort at or before @key. */
static size_t names_count_up_to(const struct names *names, const struct task_name *key)
{
	size_t low = 0, high = names->sorted.len;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (name_compare(&names->sorted.data[middle], key) <= 0)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

/* The message at @index, if there is one and it is about @pid. */
static struct task_name *name_at(const struct names *names, size_t index, uint32_t pid)
{
	return index < names->sorted.len && names->sorted.data[index].pid == pid ?
		       &names->sorted.data[index] :
		       NULL;
}

/* The index of the message that the cursor is on. */
static size_t cursor_index(const struct names *names, struct name_cursor *cursor)
{
	if (cursor->generation != names->generation) {
		struct task_name key = { .pid = cursor->pid,
					 .time = cursor->time,
					 .order = cursor->order };

		cursor->index = names_count_up_to(names, &key) - 1;
		cursor->generation = names->generation;
	}
	return cursor->index;
}

static const struct task_name *cursor_move(struct names *names, struct name_cursor *cursor,
					   size_t index)
{
	struct task_name *name = &names->sorted.data[index], *earlier;

	cursor->found = true;
	cursor->index = index;
	cursor->time = name->time;
	cursor->order = name->order;
	name->held = true;
	name->spent = false;
	while ((earlier = name_at(names, --index, name->pid)) && !earlier->spent) {
		earlier->held = false;
		earlier->spent = true;
	}
	return name;
}

/* Takes the last message up to @time, or else the first: it may be written after the note. */
const struct task_name *names_follow(struct names *names, struct name_cursor *cursor, uint32_t pid,
				     uint64_t time)
{
	struct task_name key = { .pid = pid, .time = time, .order = UINT32_MAX };
	size_t after = names_count_up_to(names, &key);

	*cursor = (struct name_cursor){ .pid = pid, .generation = names->generation };
	if (name_at(names, after - 1, pid))
		return cursor_move(names, cursor, after - 1);
	return name_at(names, after, pid) ? cursor_move(names, cursor, after) : NULL;
}

const struct task_name *names_advance(struct names *names, struct name_cursor *cursor,
				      uint64_t time)
{
	const struct task_name *next;
	size_t index;

	if (!cursor->found) {
		bool worth_a_look = cursor->pid && cursor->generation != names->generation;

		return worth_a_look ? names_follow(names, cursor, cursor->pid, time) : NULL;
	}
	index = cursor_index(names, cursor);
	while ((next = name_at(names, index + 1, cursor->pid)) && next->time <= time)
		index++;
	return index == cursor->index ? NULL : cursor_move(names, cursor, index);
}

bool names_pid_is_reused(const struct names *names, struct name_cursor *cursor, uint64_t time)
{
	const struct task_name *next;

	if (!cursor->found)
		return false;
	for (size_t index = cursor_index(names, cursor) + 1;
	     (next = name_at(names, index, cursor->pid)) && next->time <= time; index++) {
		if (next->forked)
			return true;
	}
	return false;
}

bool names_will_change(const struct names *names, struct name_cursor *cursor)
{
	const struct task_name *now, *next;

	if (!cursor->found)
		return false;
	now = &names->sorted.data[cursor_index(names, cursor)];
	for (size_t index = cursor->index + 1;
	     (next = name_at(names, index, cursor->pid)) && !next->forked; index++) {
		if (strcmp(next->comm, now->comm) != 0)
			return true;
	}
	return false;
}

void names_unfollow(struct names *names, struct name_cursor *cursor, bool for_good)
{
	if (cursor->found) {
		struct task_name *name = &names->sorted.data[cursor_index(names, cursor)];

		name->held = false;
		name->spent = for_good;
	}
	*cursor = (struct name_cursor){ 0 };
}
