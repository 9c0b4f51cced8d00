// SPDX-License-Identifier: GPL-2.0-only
/* Files wake-ups and migrations under their task's PID, and passes every hand-off to the observer. */
#include "replay/wakeup.h"

#include <string.h>

#include "base/text.h"
#include "replay/notify.h"

/* Tasks that are woken and never seen to run would pile up. Beyond this, all are forgotten. */
#define WAKEUPS_MOST_PIDS (1U << 16)

struct wakeups *wakeup_find(const struct engine *engine, uint32_t pid)
{
	union map_value *value = map_find(&engine->wakeups, pid);

	return value ? value->pointer : NULL;
}

const struct wakeup *wakeup_of_stint(const struct wakeups *wakeups, uint32_t stint)
{
	for (size_t i = 0; wakeups && i < ARRAY_SIZE(wakeups->asleep); i++) {
		if (wakeups->asleep[i].seen && wakeups->asleep[i].stint == stint)
			return &wakeups->asleep[i];
	}
	return NULL;
}

uint64_t wakeup_latest(const struct engine *engine, uint32_t pid)
{
	const struct wakeups *wakeups = wakeup_find(engine, pid);

	return wakeups ? MAX(wakeups->asleep[0].time, wakeups->early[0].time) : 0;
}

void wakeup_forget(struct engine *engine, uint32_t pid)
{
	struct wakeups *wakeups = wakeup_find(engine, pid);

	if (wakeups)
		map_remove(&engine->wakeups, pid);
	free(wakeups);
}

void wakeup_forget_all(struct engine *engine)
{
	map_for_each(entry, &engine->wakeups)
		free(entry->value.pointer);
	map_free(&engine->wakeups);
}

static struct wakeups *wakeups_of(struct engine *engine, uint32_t pid)
{
	struct wakeups *wakeups = wakeup_find(engine, pid);
	union map_value *value;

	if (wakeups)
		return wakeups;
	if (engine->wakeups.len == WAKEUPS_MOST_PIDS) {
		wakeup_forget_all(engine);
		engine->blind_until = engine->latest;
	}
	wakeups = calloc(1, sizeof(*wakeups));
	value = wakeups ? map_insert(&engine->wakeups, pid, NULL) : NULL;
	if (value)
		return value->pointer = wakeups;
	free(wakeups);
	engine_no_memory(engine);
	return NULL;
}

/* @woken is as in LPROF_NOTE_WAKEUP. Returns NULL if all that are kept are later. */
static struct wakeup *wakeup_add(struct engine *engine, uint32_t woken, uint32_t stint,
				 uint64_t time)
{
	struct wakeups *wakeups = wakeups_of(engine, LPROF_WOKEN_PID(woken));
	struct wakeup *wakeup, *last;

	if (!wakeups)
		return NULL;
	wakeup = woken & LPROF_WOKEN_ON_CPU ? wakeups->early : wakeups->asleep;
	for (last = wakeup + WAKEUPS_KEPT - 1; wakeup->time > time; wakeup++) {
		if (wakeup == last)
			return NULL;
	}
	/* Only the first and the last of a stint can have raced with a switch. */
	if (wakeup == last || !wakeup[1].seen || wakeup[1].stint != stint)
		memmove(wakeup + 1, wakeup, (size_t)(last - wakeup) * sizeof(*wakeup));
	wakeup->seen = true;
	wakeup->stint = stint;
	wakeup->time = time;
	wakeup->cookie = 0;
	return wakeup;
}

static struct cursor note_data(const struct engine *engine, const struct cpu *cpu)
{
	return cursor_over(record_note_data(cpu->slot, engine->slot_bytes),
			   LPROF_NOTE_DATA_BYTES(cpu->slot->what));
}

static void note_migration(struct engine *engine, uint32_t pid, uint32_t from, uint64_t time)
{
	struct wakeups *wakeups = from == LPROF_NOT_QUEUED ? NULL : wakeups_of(engine, pid);

	if (!wakeups)
		return;
	wakeups->migrated = time;
	wakeups->migrated_from = from;
}

void wakeup_note_handoff(struct engine *engine, struct cpu *cpu)
{
	const struct replay_observer *observer = &engine->config.observer;
	struct cursor data = note_data(engine, cpu);
	struct wakeup *wakeup = NULL;
	struct handoff_facts facts;
	uint64_t cookie;

	if (!engine_has_wakeups(engine))
		return;
	facts.type = LPROF_NOTE_TYPE(cpu->slot->what);
	facts.arg = engine_note(engine, cpu)->arg;
	facts.data.handler = cursor_u32(&data);
	facts.data.detail = cursor_u32(&data);
	if (facts.type == LPROF_NOTE_MIGRATE) {
		note_migration(engine, facts.arg, facts.data.detail, cpu->time);
		return;
	}
	if (facts.type == LPROF_NOTE_WAKEUP || facts.type == LPROF_NOTE_FORK)
		wakeup = wakeup_add(engine, facts.arg, facts.data.detail, cpu->time);
	if (!observer->handoff && !observer->waited)
		return;

	facts.data.object = cursor_u64(&data);
	facts.data.function = cursor_u64(&data);
	facts.function = facts.data.function ?
				 sites_find_known(&engine->sites, facts.data.function, cpu->time) :
				 NULL;
	notify_describe(engine, cpu->task, info_level(cpu->info), &facts.actor);
	cookie = notify_handoff(engine, cpu, &facts);
	if (wakeup) {
		wakeup->waker = facts.actor;
		wakeup->cookie = cookie;
	}
}

void wakeup_note_late(struct engine *engine, struct cpu *cpu)
{
	struct cursor data = note_data(engine, cpu);
	struct lprof_late_wakeup late;
	struct wakeup *wakeup;

	if (!data.left || !engine_has_wakeups(engine) || !cursor_copy(&data, &late, sizeof(late)))
		return;
	wakeup = wakeup_add(engine, late.woken, late.stint, late.time);
	if (!wakeup)
		return;
	wakeup->waker = (struct actor){
		.task_id = ACTOR_NO_TASK,
		.pid = late.waker,
		.cpu = ACTOR_NO_CPU,
		.level = info_level(late.context),
	};
	late.comm[sizeof(late.comm) - 1] = '\0';
	text_sanitize(wakeup->waker.comm, sizeof(wakeup->waker.comm), late.comm);
}
