// SPDX-License-Identifier: GPL-2.0-only
/* Runs a round of work on the rings, in a paced thread for each group of CPUs. */
#include "device/drainers.h"

#include <pthread.h>
#include <semaphore.h>
#include <string.h>
#include <unistd.h>

#include "base/chore.h"
#include "base/pace.h"
#include "base/thread.h"
#include "device/seats.h"

/* A group with less than this to drain, and ample room, is not worth waking its thread for. */
#define LIGHT_BYTES (4ULL * LPROF_BLOCK_BYTES)
/* A round that takes longer keeps the records from reaching the file within a second. */
#define LEISURE_NS (200 * NS_PER_SECOND / 1000)
/* A slice and the sleep before it take this long only on a CPU that is taken away from the thread. */
#define STALL_NS (20 * NS_PER_SECOND / 1000)

struct drainer {
	struct drainers *all;
	struct cpu_group group;
	const struct cpu_mask *affinity;
	pthread_t thread;
	sem_t go;
	bool started;
	bool woken; /* for its group's work in this round */
	bool idle; /* within a round; whoever clears this may give it a chore */
	struct chore *chore;
	uint64_t checked_ns; /* when its last slice ended */
	struct sitter sitter;
	bool failed;
	struct error err;
};

struct drainers {
	const struct rings *streaming;
	struct seats *seats;

	/* The round, which the semaphores hand over. */
	struct rings *rings; /* NULL between two, and in a flush */
	drainers_job_fn *job;
	void *context;
	uint64_t began_ns;
	size_t busy; /* threads; the last of them wakes the first without a chore */

	size_t count;
	struct drainer each[]; /* the first is the caller's thread */
};

static void drainer_confine(struct drainer *drainer, const struct cpu_mask *mask)
{
	if (!drainer->affinity || memcmp(drainer->affinity, mask, sizeof(*mask)) != 0)
		seats_confine(drainer->all->seats, mask);
	drainer->affinity = mask;
}

static bool drainer_lags(const struct drainer *drainer, uint64_t now)
{
	const struct drainers *all = drainer->all;

	if (drainer->chore)
		return true;
	/* No ring is drained while the caller works alone. */
	if (!all->rings)
		return all->streaming && rings_any_is_filling(all->streaming);
	vec_for_each(index, &drainer->group.indexes) {
		if (all->rings->ring[RING_OF_CPU(*index)].overdue ||
		    rings_cpu_is_filling(all->rings, *index))
			return true;
	}
	return now - all->began_ns >= LEISURE_NS;
}

/*
 * To lose records is worse than to disturb a recorded CPU, so one that is behind runs anywhere.
 * The scheduler often puts two on one CPU, which halves their rates and holds that CPU for longer
 * than a slice. Nor does it always see that interrupts or a hypervisor take most of a CPU.
 */
static bool drainer_is_behind(void *context)
{
	struct drainer *drainer = context;
	struct drainers *all = drainer->all;
	uint64_t now = pace_now_ns();
	bool behind = drainer_lags(drainer, now);
	bool stalled = now - MAX(drainer->checked_ns, all->began_ns) > STALL_NS;
	struct sitter *other;

	if (!all->rings)
		return behind;
	drainer->checked_ns = now;
	other = seats_take(all->seats, &drainer->sitter, now);
	if (!behind)
		return false;
	drainer_confine(drainer, &drainer->group.nearby);
	if (other)
		seats_send_away(all->seats, other, now);
	else if (stalled)
		seats_follow(all->seats, &drainer->sitter, all->began_ns);
	return true;
}

static void drainer_work(struct drainer *drainer)
{
	const struct drainers *all = drainer->all;

	drainer->failed =
		all->job(all->rings, &drainer->group.indexes, all->context, &drainer->err);
}

static void drainer_do_chore(struct drainer *drainer)
{
	drainer->checked_ns = pace_now_ns();
	drainer->chore->run(drainer->chore);
	drainer->chore = NULL;
}

static void drainer_rest(struct drainer *drainer)
{
	struct drainers *all = drainer->all;

	seats_leave(all->seats, &drainer->sitter, pace_now_ns());
	drainer_confine(drainer, &drainer->group.preferred);
	__atomic_store_n(&drainer->idle, true, __ATOMIC_RELEASE);
	if (!__atomic_sub_fetch(&all->busy, 1, __ATOMIC_ACQ_REL))
		sem_post(&all->each->go);
}

/* Even a thread that takes no signal is interrupted when the process is stopped and continued. */
static void await(sem_t *semaphore)
{
	while (sem_wait(semaphore))
		continue;
}

/* Returns when it is woken for nothing: the first at each round's end, and the others for good. */
static void drainer_serve(struct drainer *drainer)
{
	for (;;) {
		await(&drainer->go);
		if (drainer->chore)
			drainer_do_chore(drainer);
		else if (drainer->woken)
			drainer_work(drainer);
		else
			return;
		drainer_rest(drainer);
	}
}

static chore_taker_fn drainer_find_help;

static void drainer_settle(struct drainer *drainer)
{
	drainer->sitter = (struct sitter){ .tid = gettid(), .cpu = -1 };
	drainer_confine(drainer, &drainer->group.preferred);
	pace_begin(drainer_is_behind, drainer);
	chore_set_taker(drainer_find_help, drainer);
}

static void *drainer_main(void *drainer)
{
	drainer_settle(drainer);
	drainer_serve(drainer);
	return NULL;
}

/*
 * A thread costs memory, its own and what the kernel sets aside on each CPU that it visits, so it
 * starts when it first has work. Returns false if it cannot, which leaves that work to the caller.
 */
static bool drainer_wake(struct drainer *drainer)
{
	if (!drainer->started) {
		pace_check();
		if (thread_start(&drainer->thread, NULL, drainer_main, drainer))
			return false;
		drainer->started = true;
	}
	__atomic_add_fetch(&drainer->all->busy, 1, __ATOMIC_RELAXED);
	sem_post(&drainer->go);
	return true;
}

/* The search begins at its neighbour, which is on the same node if any is. */
static bool drainer_find_help(void *context, struct chore *chore)
{
	struct drainer *drainer = context;
	struct drainers *all = drainer->all;

	if (!drainer_lags(drainer, pace_now_ns()))
		return false;
	for (size_t i = 1; i < all->count; i++) {
		struct drainer *other = &all->each[(drainer - all->each + i) % all->count];

		if (!__atomic_exchange_n(&other->idle, false, __ATOMIC_ACQUIRE))
			continue;
		other->chore = chore;
		if (drainer_wake(other))
			return true;
		other->chore = NULL;
	}
	return false;
}

struct drainers *drainers_new(struct placement *placement, const struct rings *streaming,
			      struct error *err)
{
	size_t count = placement->groups.len, i = 0;
	struct drainers *drainers = calloc(1, sizeof(*drainers) + count * sizeof(*drainers->each));

	if (drainers)
		drainers->seats = seats_new();
	if (!drainers || !drainers->seats) {
		free(drainers);
		error_no_memory(err);
		return NULL;
	}
	drainers->count = count;
	drainers->streaming = streaming;
	do {
		drainers->each[i].all = drainers;
		drainers->each[i].group = placement->groups.data[i];
		sem_init(&drainers->each[i].go, 0, 0);
	} while (++i < count);
	placement->groups.len = 0;
	drainers->each[0].started = true;
	drainer_settle(&drainers->each[0]);
	return drainers;
}

void drainers_free(struct drainers *drainers)
{
	if (!drainers)
		return;
	pace_end();
	chore_set_taker(NULL, NULL);
	for (size_t i = 0; i < drainers->count; i++) {
		struct drainer *drainer = &drainers->each[i];

		if (i && drainer->started) {
			sem_post(&drainer->go);
			pthread_join(drainer->thread, NULL);
		}
		sem_destroy(&drainer->go);
		vec_free(&drainer->group.indexes);
	}
	seats_free(drainers->seats);
	free(drainers);
}

static bool group_is_light(const struct cpu_group *group, const struct rings *rings)
{
	uint64_t bytes = 0;

	vec_for_each(index, &group->indexes) {
		const struct ring *ring = &rings->ring[RING_OF_CPU(*index)];

		if (rings_cpu_is_filling(rings, *index))
			return false;
		bytes += ring->head - ring->tail;
	}
	return bytes < LIGHT_BYTES;
}

/* The caller is busy from here on. The others are idle, unless they are about to be woken. */
static void round_begin(struct drainers *drainers)
{
	drainers->began_ns = pace_now_ns();
	drainers->busy = 1;
	for (size_t i = 1; i < drainers->count; i++)
		drainers->each[i].idle = !drainers->each[i].woken;
}

static void round_end(struct drainers *drainers)
{
	drainer_rest(drainers->each);
	drainer_serve(drainers->each);
	for (size_t i = 0; i < drainers->count; i++)
		drainers->each[i].idle = drainers->each[i].woken = false;
}

int drainers_run(struct drainers *drainers, struct rings *rings, drainers_job_fn *job,
		 void *context, struct error *err)
{
	struct drainer *first = drainers->each, *end = first + drainers->count;

	for (struct drainer *drainer = first + 1; drainer < end; drainer++)
		drainer->woken = !group_is_light(&drainer->group, rings);
	drainers->rings = rings;
	drainers->job = job;
	drainers->context = context;
	round_begin(drainers);
	for (struct drainer *drainer = first; drainer < end; drainer++) {
		if (drainer->woken && !drainer_wake(drainer))
			drainer->woken = false;
	}
	for (struct drainer *drainer = first; drainer < end; drainer++) {
		if (!drainer->woken)
			drainer_work(drainer);
	}
	round_end(drainers);
	drainers->rings = NULL;

	for (struct drainer *drainer = first; drainer < end; drainer++) {
		if (drainer->failed) {
			*err = drainer->err;
			return -1;
		}
	}
	return 0;
}

int drainers_flush(struct drainers *drainers, struct consumer *consumer, uint64_t time,
		   struct error *err)
{
	int failed;

	round_begin(drainers);
	failed = consumer->flush(consumer, time, err);
	round_end(drainers);
	return failed;
}
