// SPDX-License-Identifier: GPL-2.0-only
/* Keeps the messages of live tasks, and passes them on before the first note that names the task. */
#include "trace/task_names.h"

#include <pthread.h>
#include <string.h>

#include "base/map.h"
#include "base/pace.h"
#include "trace/columns.h"
#include "trace/warnings.h"

/* The kernel's PID_MAX_LIMIT. */
#define MOST_PIDS (1U << 22)
#define WORD_BITS 64

/* What is known of one PID. The records lag behind the messages, so it may span several tasks. */
struct history {
	VEC(struct lprof_side *) messages;
	size_t passed; /* how many of them the next consumer has */
	uint64_t gone; /* when the last of its tasks died, or 0 */
	bool muted; /* as the note said that asked for it */
	bool untidy; /* it is on that list */
};

struct task_names {
	struct consumer consumer;
	struct consumer *next;
	uint32_t slot_bytes, exit_bytes;

	/* Protects the rest. Only the last two are read without it. */
	pthread_mutex_t lock;
	struct map histories; /* by PID */
	u32_vec untidy; /* the PIDs with something that no record will need for long */
	uint64_t last_flush;
	uint32_t muted_messages;
	bool muted_unnamed; /* those have had their share */
	uint64_t wanted[MOST_PIDS / WORD_BITS]; /* PIDs whose messages pass at once */
};

static bool is_wanted(const struct task_names *names, uint32_t pid)
{
	return __atomic_load_n(&names->wanted[pid / WORD_BITS], __ATOMIC_ACQUIRE) >>
		       pid % WORD_BITS &
	       1;
}

/* Pairs with the acquire in is_wanted(): the PID's messages have been passed on. */
static void set_wanted(struct task_names *names, uint32_t pid, bool wanted)
{
	uint64_t *word = &names->wanted[pid / WORD_BITS], bit = 1ULL << pid % WORD_BITS;

	__atomic_store_n(word, wanted ? *word | bit : *word & ~bit, __ATOMIC_RELEASE);
}

static struct history *history_of(struct task_names *names, uint32_t pid)
{
	union map_value *value = map_insert(&names->histories, pid, NULL);

	if (!value)
		return NULL;
	if (!value->pointer)
		value->pointer = calloc(1, sizeof(struct history));
	if (value->pointer)
		return value->pointer;
	map_remove(&names->histories, pid);
	return NULL;
}

static void history_free(struct history *history)
{
	vec_for_each(message, &history->messages)
		free(*message);
	vec_free(&history->messages);
	free(history);
}

static int stop_naming_muted(struct task_names *names, struct error *err)
{
	static const struct warning warning = {
		.text = "very many tasks outside the selection came and went, so the later ones "
			"have no name, or that of an earlier task with their PID",
	};

	__atomic_store_n(&names->muted_unnamed, true, __ATOMIC_RELAXED);
	map_for_each(entry, &names->histories) {
		if (((struct history *)entry->value.pointer)->muted)
			set_wanted(names, entry->key, false);
	}
	return warning_send(&warning, names->next, err);
}

static int history_pass(struct task_names *names, struct history *history, struct error *err)
{
	for (; history->passed < history->messages.len; history->passed++) {
		if (names->next->side(names->next, history->messages.data[history->passed], err))
			return -1;
		names->muted_messages += history->muted;
	}
	if (names->muted_messages >= TASK_NAMES_MOST_MUTED && !names->muted_unnamed)
		return stop_naming_muted(names, err);
	return 0;
}

static bool history_add(struct history *history, const struct lprof_side *message)
{
	struct lprof_side *copy = malloc(message->bytes);

	if (copy && vec_add(&history->messages, memcpy(copy, message, message->bytes)))
		return true;
	free(copy);
	return false;
}

/* @task is NULL for the news that @pid is gone. */
static int take_news(struct task_names *names, const struct lprof_side *header, uint32_t pid,
		     const struct lprof_side_task *task, struct error *err)
{
	struct history *history = history_of(names, pid);

	if (!history || (task && !history_add(history, header)))
		return error_no_memory(err);
	history->gone = task ? 0 : header->time;
	if (!history->untidy && (history->gone || history->messages.len > 1)) {
		if (!vec_add(&names->untidy, pid))
			return error_no_memory(err);
		history->untidy = true;
	}
	return is_wanted(names, pid) ? history_pass(names, history, err) : 0;
}

static int names_side(struct consumer *self, const struct lprof_side *message, struct error *err)
{
	struct task_names *names = container_of(self, struct task_names, consumer);
	const struct lprof_side_task *task = (const void *)(message + 1);
	const struct lprof_side_gone *gone = (const void *)(message + 1);
	bool is_task = message->type == LPROF_SIDE_TASK;
	int failed;

	if (!is_task && message->type != LPROF_SIDE_GONE)
		return names->next->side(names->next, message, err);
	if (message->bytes < sizeof(*message) + (is_task ? sizeof(*task) : sizeof(*gone)) ||
	    (is_task ? task->pid : gone->pid) >= MOST_PIDS)
		return error_set(err, "the module sent a task's message that makes no sense");
	pthread_mutex_lock(&names->lock);
	failed = take_news(names, message, is_task ? task->pid : gone->pid, is_task ? task : NULL,
			   err);
	pthread_mutex_unlock(&names->lock);
	return failed;
}

static int want(struct task_names *names, uint32_t pid, bool muted, struct error *err)
{
	struct history *history = history_of(names, pid);

	if (!history)
		return error_no_memory(err);
	history->muted = muted;
	if (history_pass(names, history, err))
		return -1;
	set_wanted(names, pid, !muted || !names->muted_unnamed);
	return 0;
}

static int take_note(struct task_names *names, const struct lprof_slot *head, struct error *err)
{
	bool muted = LPROF_NOTE_ROLE(head->what) == LPROF_ROLE_MUTED;
	uint32_t pid = record_note(head, names->slot_bytes)->pid;
	int failed;

	if (!pid || pid >= MOST_PIDS || is_wanted(names, pid) ||
	    (muted && __atomic_load_n(&names->muted_unnamed, __ATOMIC_RELAXED)))
		return 0;
	pthread_mutex_lock(&names->lock);
	failed = want(names, pid, muted, err);
	pthread_mutex_unlock(&names->lock);
	return failed;
}

static int names_records(struct consumer *self, uint32_t index, const void *records, size_t bytes,
			 struct error *err)
{
	struct task_names *names = container_of(self, struct task_names, consumer);
	uint32_t slot_bytes = names->slot_bytes;

	for (size_t at = 0; at + slot_bytes <= bytes;) {
		const struct lprof_slot *slot = (const void *)((const char *)records + at);
		uint32_t kind = LPROF_INFO_KIND(slot->info);

		if (likely(kind <= LPROF_KIND_EXIT)) {
			at = records_skip_calls(records, at, bytes, slot_bytes, names->exit_bytes);
			continue;
		}
		if (kind == LPROF_KIND_STAMP || !note_checked_bytes(slot, bytes - at, slot_bytes))
			break;
		if (take_note(names, slot, err))
			return -1;
		at += record_bytes(slot, slot_bytes);
	}
	return names->next->records(names->next, index, records, bytes, err);
}

/* Forgets what no record after @time can need. Returns whether more will be left to forget. */
static bool tidy(struct task_names *names, uint32_t pid, uint64_t time)
{
	struct history *history = map_find(&names->histories, pid)->pointer;
	struct lprof_side **messages = history->messages.data;
	size_t old = 0;

	if (history->gone && history->gone < time) {
		set_wanted(names, pid, false);
		map_remove(&names->histories, pid);
		history_free(history);
		return false;
	}
	while (old + 1 < history->messages.len && messages[old + 1]->time < time)
		free(messages[old++]);
	if (old) {
		history->messages.len -= old;
		history->passed -= MIN(history->passed, old);
		memmove(messages, messages + old, history->messages.len * sizeof(*messages));
	}
	history->untidy = history->gone || history->messages.len > 1;
	return history->untidy;
}

/* A task makes a few more records after it is said to be gone, so this lags by one flush. */
static int names_flush(struct consumer *self, uint64_t time, struct error *err)
{
	struct task_names *names = container_of(self, struct task_names, consumer);
	size_t kept = 0;

	pthread_mutex_lock(&names->lock);
	for (size_t i = 0; i < names->untidy.len; i++) {
		uint32_t pid = names->untidy.data[i];

		if (tidy(names, pid, names->last_flush))
			names->untidy.data[kept++] = pid;
		/* Meanwhile the list can only grow at its end. */
		pthread_mutex_unlock(&names->lock);
		pace_check();
		pthread_mutex_lock(&names->lock);
	}
	names->untidy.len = kept;
	pthread_mutex_unlock(&names->lock);
	names->last_flush = time;
	return names->next->flush(names->next, time, err);
}

struct task_names *task_names_new(const struct trace_info *info, struct error *err)
{
	struct task_names *names = calloc(1, sizeof(*names));

	if (!names) {
		error_no_memory(err);
		return NULL;
	}
	names->consumer = (struct consumer){ names_side, names_records, names_flush };
	names->slot_bytes = LPROF_SLOT_BYTES(info->nr_counters);
	names->exit_bytes = trace_exit_bytes(info);
	pthread_mutex_init(&names->lock, NULL);
	return names;
}

void task_names_free(struct task_names *names)
{
	if (!names)
		return;
	map_for_each(entry, &names->histories)
		history_free(entry->value.pointer);
	map_free(&names->histories);
	vec_free(&names->untidy);
	pthread_mutex_destroy(&names->lock);
	free(names);
}

struct consumer *task_names_attach(struct task_names *names, struct consumer *next)
{
	map_for_each(entry, &names->histories) {
		((struct history *)entry->value.pointer)->passed = 0;
		set_wanted(names, entry->key, false);
		pace_check();
	}
	names->next = next;
	names->muted_messages = 0;
	names->muted_unnamed = false;
	return &names->consumer;
}

size_t task_names_count(const struct task_names *names)
{
	return names->histories.len;
}
