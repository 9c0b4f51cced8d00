// SPDX-License-Identifier: GPL-2.0-only
/* Hands a job, and the chores that come of it, to a thread for each group of CPUs. */
#include "device/drainers.h"

#include <pthread.h>

#include "base/chore.h"
#include "base/pace.h"
#include "base/thread.h"
#include "device/runner.h"

/* While threads stream, this is how long a ring that begins to fill may go unseen. */
#define WATCH_NS (10 * NS_PER_SECOND / 1000)
/* How long the caller streams the only group before it sees to its other duties. */
#define ALONE_NS (400 * NS_PER_SECOND / 1000)

enum holder {
	NOBODY,
	ITS_THREAD,
	THE_CALLER,
};

struct drainer {
	struct drainers *all;
	struct cpu_group group;
	struct runner runner;
	pthread_t thread;
	pthread_cond_t go;

	/* Under the lock. */
	bool started;
	enum holder holder; /* of the group's rings */
	bool dealt; /* its thread has had them since the caller last looked */
	struct chore *chore;
};

struct job {
	struct rings *rings;
	drainers_job_fn *step;
	void *context;
	bool streams;
	bool hurried; /* as the caller is, which waits for it */
};

struct drainers {
	struct seats *seats;
	struct runner caller;
	struct job job; /* changes only while no thread is busy */
	bool halting; /* atomic */
	uint64_t watched_ns; /* atomic */

	pthread_mutex_t lock; /* protects this group */
	pthread_cond_t all_idle;
	size_t busy; /* the groups and the chores that threads have */
	bool closing;
	bool failed;
	struct error failure;

	size_t count;
	struct drainer each[];
};

static void *drainer_main(void *context);

/*
 * Call it with the lock. A thread costs memory, its own and what the kernel sets aside on each CPU
 * that it visits, so it starts when it first has work. Returns false if it cannot.
 */
static bool drainer_wake(struct drainer *drainer)
{
	if (!drainer->started && thread_start(&drainer->thread, NULL, drainer_main, drainer))
		return false;
	drainer->started = true;
	drainer->all->busy++;
	pthread_cond_signal(&drainer->go);
	return true;
}

/* The search begins at its neighbour, which is on the same node if any is. */
static bool drainer_find_help(void *context, struct chore *chore)
{
	struct drainer *drainer = context;
	struct drainers *all = drainer->all;
	bool found = false;

	if (!runner_lags(&drainer->runner))
		return false;
	pthread_mutex_lock(&all->lock);
	for (size_t i = 1; i < all->count && !found; i++) {
		struct drainer *other = &all->each[(drainer - all->each + i) % all->count];

		found = other->holder != ITS_THREAD && !other->chore && drainer_wake(other);
		if (found)
			other->chore = chore;
	}
	pthread_mutex_unlock(&all->lock);
	return found;
}

/* Gives their threads the groups that nobody has, and whose rings have reached @urgency. */
static void drainers_deal(struct drainers *all, enum rings_urgency urgency)
{
	for (struct drainer *drainer = all->each; drainer < all->each + all->count; drainer++) {
		pace_check();
		pthread_mutex_lock(&all->lock);
		if (drainer->holder == NOBODY &&
		    rings_urgency(all->job.rings, &drainer->group.indexes) >= urgency &&
		    drainer_wake(drainer)) {
			drainer->holder = ITS_THREAD;
			drainer->dealt = true;
		}
		pthread_mutex_unlock(&all->lock);
	}
}

/* The caller of a stream may be in a flush, which waits for every CPU and for the file. */
static void drainers_watch(struct drainers *all)
{
	uint64_t last = __atomic_load_n(&all->watched_ns, __ATOMIC_RELAXED), now = pace_now_ns();

	if (!all->job.streams || now < last + WATCH_NS)
		return;
	__atomic_store_n(&all->watched_ns, now, __ATOMIC_RELAXED);
	drainers_deal(all, RINGS_FILLING);
}

/* Returns whether to take another step. */
static bool drainer_step(struct drainer *drainer)
{
	struct drainers *all = drainer->all;
	struct error err;
	int more = all->job.step(all->job.rings, &drainer->group.indexes, all->job.context, &err);

	if (more >= 0)
		return more && !__atomic_load_n(&all->halting, __ATOMIC_RELAXED);
	__atomic_store_n(&all->halting, true, __ATOMIC_RELAXED);
	pthread_mutex_lock(&all->lock);
	if (!all->failed)
		all->failure = err;
	all->failed = true;
	pthread_mutex_unlock(&all->lock);
	return false;
}

static void drainer_do(struct drainer *drainer, struct chore *chore)
{
	struct drainers *all = drainer->all;

	pace_hurry(all->job.hurried);
	if (chore) {
		runner_work(&drainer->runner, NULL, NULL);
		chore->run(chore);
	} else {
		runner_work(&drainer->runner, all->job.rings, &drainer->group.indexes);
		while (drainer_step(drainer))
			drainers_watch(all);
	}
	runner_rest(&drainer->runner);
}

static void *drainer_main(void *context)
{
	struct drainer *drainer = context;
	struct drainers *all = drainer->all;

	runner_settle(&drainer->runner);
	chore_set_taker(drainer_find_help, drainer);
	pthread_mutex_lock(&all->lock);
	while (!all->closing) {
		struct chore *chore = drainer->chore;

		if (!chore && drainer->holder != ITS_THREAD) {
			pthread_cond_wait(&drainer->go, &all->lock);
			continue;
		}
		pthread_mutex_unlock(&all->lock);
		drainer_do(drainer, chore);
		pthread_mutex_lock(&all->lock);
		if (chore)
			drainer->chore = NULL;
		else
			drainer->holder = NOBODY;
		if (!--all->busy)
			pthread_cond_signal(&all->all_idle);
	}
	pthread_mutex_unlock(&all->lock);
	return NULL;
}

struct drainers *drainers_new(struct placement *placement, const struct rings *streaming,
			      struct error *err)
{
	size_t count = placement->groups.len;
	struct drainers *all = calloc(1, sizeof(*all) + count * sizeof(*all->each));

	if (all)
		all->seats = seats_new();
	if (!all || !all->seats) {
		free(all);
		error_no_memory(err);
		return NULL;
	}
	pthread_mutex_init(&all->lock, NULL);
	pthread_cond_init(&all->all_idle, NULL);
	for (; all->count < count; all->count++) {
		struct drainer *drainer = &all->each[all->count];

		drainer->all = all;
		drainer->group = placement->groups.data[all->count];
		drainer->runner = (struct runner){ .seats = all->seats, .home = &drainer->group };
		pthread_cond_init(&drainer->go, NULL);
	}
	placement->groups.len = 0;
	all->caller = (struct runner){ .seats = all->seats,
				       .home = &all->each->group,
				       .streaming = streaming };
	runner_settle(&all->caller);
	return all;
}

void drainers_free(struct drainers *all)
{
	struct error ignored;

	if (!all)
		return;
	drainers_halt(all, &ignored);
	pace_end();
	pthread_mutex_lock(&all->lock);
	all->closing = true;
	pthread_mutex_unlock(&all->lock);
	for (struct drainer *drainer = all->each; drainer < all->each + all->count; drainer++) {
		pthread_cond_signal(&drainer->go);
		if (drainer->started)
			pthread_join(drainer->thread, NULL);
		pthread_cond_destroy(&drainer->go);
		vec_free(&drainer->group.indexes);
	}
	pthread_cond_destroy(&all->all_idle);
	pthread_mutex_destroy(&all->lock);
	seats_free(all->seats);
	free(all);
}

static bool drainer_claim(struct drainer *drainer)
{
	bool claimed;

	pthread_mutex_lock(&drainer->all->lock);
	claimed = drainer->holder == NOBODY && !drainer->dealt;
	if (claimed)
		drainer->holder = THE_CALLER;
	drainer->dealt = false;
	pthread_mutex_unlock(&drainer->all->lock);
	return claimed;
}

/* The caller takes at least one step for each group that no thread has, and more until @end_ns. */
static void drainers_begin(struct drainers *all, uint64_t end_ns)
{
	if (all->count > 1)
		drainers_deal(all, RINGS_HEAVY);
	for (struct drainer *drainer = all->each; drainer < all->each + all->count; drainer++) {
		if (!drainer_claim(drainer))
			continue;
		runner_work(&all->caller, all->job.rings, &drainer->group.indexes);
		while (drainer_step(drainer) && pace_now_ns() < end_ns)
			continue;
		pthread_mutex_lock(&all->lock);
		drainer->holder = NOBODY;
		pthread_mutex_unlock(&all->lock);
	}
	runner_rest(&all->caller);
}

/* Waits for the threads, and ends the job. */
static int drainers_end(struct drainers *all, struct error *err)
{
	bool failed;

	pthread_mutex_lock(&all->lock);
	while (all->busy)
		pthread_cond_wait(&all->all_idle, &all->lock);
	failed = all->failed;
	if (failed)
		*err = all->failure;
	all->failed = all->halting = all->job.streams = false;
	pthread_mutex_unlock(&all->lock);
	return failed ? -1 : 0;
}

int drainers_run(struct drainers *all, struct rings *rings, drainers_job_fn *job, void *context,
		 struct error *err)
{
	all->job = (struct job){ rings, job, context, .hurried = pace_is_hurried() };
	drainers_begin(all, UINT64_MAX);
	return drainers_end(all, err);
}

static int drain_turn(struct rings *rings, const u32_vec *indexes, void *consumer,
		      struct error *err)
{
	return rings_drain_cpus(rings, indexes, consumer, err);
}

int drainers_drain(struct drainers *all, struct rings *rings, struct consumer *consumer,
		   struct error *err)
{
	return drainers_run(all, rings, drain_turn, consumer, err);
}

/* The device is readable for as long as a ring is filling, so the caller cannot sleep in poll(). */
int drainers_stream(struct drainers *all, struct rings *rings, drainers_job_fn *job, void *context,
		    struct error *err)
{
	uint64_t end_ns;
	bool failed;

	if (!all->job.streams)
		all->job = (struct job){ rings, job, context, .streams = true };
	drainers_begin(all, all->count > 1 ? 0 : pace_now_ns() + ALONE_NS);

	end_ns = pace_now_ns() + WATCH_NS;
	pthread_mutex_lock(&all->lock);
	if (all->busy)
		pthread_cond_clockwait(&all->all_idle, &all->lock, CLOCK_MONOTONIC,
				       &(struct timespec){ end_ns / NS_PER_SECOND,
							   end_ns % NS_PER_SECOND });
	failed = all->failed;
	pthread_mutex_unlock(&all->lock);
	return failed ? drainers_end(all, err) : 0;
}

int drainers_halt(struct drainers *all, struct error *err)
{
	__atomic_store_n(&all->halting, true, __ATOMIC_RELAXED);
	return drainers_end(all, err);
}
