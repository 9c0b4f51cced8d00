// SPDX-License-Identifier: GPL-2.0-only
/* Holds side messages in memory, and prunes them so that a long recording stays bounded. */
#include "device/backlog.h"

#include <string.h>

void backlog_free(struct backlog *backlog)
{
	vec_free(&backlog->lasting.messages);
	vec_free(&backlog->rounds.messages);
	vec_free(&backlog->tasks.messages);
	map_free(&backlog->dead);
}

static const struct lprof_side *queue_at(const struct backlog_queue *queue, size_t offset)
{
	return (const struct lprof_side *)(queue->messages.data + offset);
}

static const void *body_of(const struct lprof_side *message)
{
	return message + 1;
}

/* What one pruning knows. Messages that start before "old" are the ones it may drop. */
struct pruning {
	struct backlog *backlog;
	size_t old;
	struct map latest; /* of the old messages: by CPU, a round; by PID, an offset */
	struct map dead;
};

typedef bool keep_fn(struct pruning *pruning, const struct lprof_side *message, size_t offset);

static void queue_filter(struct backlog_queue *queue, keep_fn *keep, struct pruning *pruning)
{
	size_t bytes;

	queue->kept = 0;
	for (size_t at = 0; at < queue->messages.len; at += bytes) {
		const struct lprof_side *message = queue_at(queue, at);

		bytes = message->bytes;
		if (!keep(pruning, message, at))
			continue;
		memmove(queue->messages.data + queue->kept, message, bytes);
		queue->kept += bytes;
	}
	queue->messages.len = queue->kept;
	map_free(&pruning->latest);
}

/* A round is of use only whole, so one that began among the old messages goes with them. */
static bool keep_new_round(struct pruning *pruning, const struct lprof_side *message, size_t offset)
{
	const struct lprof_side_batch *batch = body_of(message);
	union map_value *dropped;

	if (offset >= pruning->old) {
		dropped = map_find(&pruning->latest, message->cpu);
		return !dropped || dropped->number != batch->round;
	}
	dropped = map_insert(&pruning->latest, message->cpu, NULL);
	if (dropped)
		dropped->number = batch->round;
	return false;
}

static bool keep_spaced_round(struct pruning *pruning, const struct lprof_side *message,
			      size_t offset)
{
	const struct lprof_side_batch *batch = body_of(message);

	(void)offset;
	return !(batch->round & pruning->backlog->skip_mask);
}

/* Where no record is overwritten, old rounds matter as much as new ones: keep every other. */
static void prune_rounds(struct backlog *backlog)
{
	struct backlog_queue *queue = &backlog->rounds;
	struct pruning pruning = { .backlog = backlog,
				   .old = queue->messages.len - backlog->budget };

	if (!backlog->overwriting)
		backlog->skip_mask = backlog->skip_mask << 1 | 1;
	queue_filter(queue, backlog->overwriting ? keep_new_round : keep_spaced_round, &pruning);
}

/* A task that has only just died may still be in the rings, so it is spared once. */
static bool keep_task(struct pruning *pruning, const struct lprof_side *message, size_t offset)
{
	const struct lprof_side_task *task = body_of(message);

	if (offset >= pruning->old)
		return true;
	if (map_find(&pruning->latest, task->pid)->number != offset)
		return false;
	if (!task->pid || pruning->backlog->task_lives(task->pid))
		return true;
	return !map_find(&pruning->backlog->dead, task->pid) &&
	       map_insert(&pruning->dead, task->pid, NULL);
}

static int prune_tasks(struct backlog *backlog, struct error *err)
{
	struct backlog_queue *queue = &backlog->tasks;
	struct pruning pruning = { .backlog = backlog,
				   .old = queue->messages.len - backlog->budget };

	for (size_t at = 0; at < pruning.old; at += queue_at(queue, at)->bytes) {
		const struct lprof_side_task *task = body_of(queue_at(queue, at));
		union map_value *latest = map_insert(&pruning.latest, task->pid, NULL);

		if (!latest) {
			map_free(&pruning.latest);
			return error_no_memory(err);
		}
		latest->number = at;
	}
	queue_filter(queue, keep_task, &pruning);
	map_free(&backlog->dead);
	backlog->dead = pruning.dead;
	return 0;
}

int backlog_add(void *context, const struct lprof_side *message, struct error *err)
{
	const struct lprof_side_batch *batch = body_of(message);
	struct backlog *backlog = context;
	struct backlog_queue *queue = &backlog->lasting;

	if (message->type == LPROF_SIDE_TASK && backlog->overwriting) {
		queue = &backlog->tasks;
	} else if (message->type == LPROF_SIDE_BATCH && batch->phase == LPROF_PHASE_PERIODIC) {
		if (batch->round & backlog->skip_mask)
			return 0;
		queue = &backlog->rounds;
	}
	if (!vec_append(&queue->messages, message, message->bytes))
		return error_no_memory(err);

	if (queue == &backlog->rounds && queue->messages.len >= 2 * backlog->budget)
		prune_rounds(backlog);
	if (queue == &backlog->tasks && queue->messages.len >= queue->kept + backlog->budget)
		return prune_tasks(backlog, err);
	return 0;
}

int backlog_replay(const struct backlog *backlog, rings_side_fn *take, void *context,
		   struct error *err)
{
	const struct backlog_queue *queues[] = { &backlog->lasting, &backlog->tasks,
						 &backlog->rounds };

	for (size_t i = 0; i < ARRAY_SIZE(queues); i++) {
		const struct backlog_queue *queue = queues[i];

		for (size_t at = 0; at < queue->messages.len; at += queue_at(queue, at)->bytes) {
			if (take(context, queue_at(queue, at), err))
				return -1;
		}
	}
	return 0;
}
