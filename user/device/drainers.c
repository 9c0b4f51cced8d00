// SPDX-License-Identifier: GPL-2.0-only
/* Runs a round of work on the rings, in a paced thread for each group of CPUs. */
#include "device/drainers.h"

#include <pthread.h>
#include <semaphore.h>
#include <string.h>

#include "base/pace.h"
#include "base/thread.h"
#include "trace/packer.h"

/* A group with less than this to drain, and ample room, is not worth waking its thread for. */
#define LIGHT_BYTES (4ULL * LPROF_BLOCK_BYTES)
/* A round that takes longer keeps the records from reaching the file within a second. */
#define LEISURE_NS (200 * NS_PER_SECOND / 1000)
/* How long a round that may leave work lasts. At each end, the threads wait for the slowest. */
#define ROUND_NS (400 * NS_PER_SECOND / 1000)
/* A slice and the sleep before it take this long only on a CPU that is taken away from the thread. */
#define STALL_NS (20 * NS_PER_SECOND / 1000)

struct drainer {
	struct drainers *all;
	struct cpu_group group;
	const struct cpu_mask *affinity;
	pthread_t thread;
	sem_t go;
	bool started;
	bool woken; /* for this round */
	uint64_t checked_ns; /* when its last slice ended */
	int finished_on; /* the CPU on which its round ended, until another takes that; or -1 */
	bool failed;
	struct error err;
};

struct drainers {
	/* The round, which the semaphores hand over. */
	struct rings *rings; /* NULL between two */
	drainers_job_fn *job;
	void *context;
	uint64_t began_ns;
	bool overdue; /* the last round ended short of the rings' goals */
	bool pressed; /* a thread was behind in this round, or in the last if none is running */
	sem_t done;

	size_t count;
	struct drainer each[]; /* the first is the caller's thread */
};

/* It is only a preference, so a refusal, as when those CPUs have gone offline, does no harm. */
static void drainer_move(struct drainer *drainer, const struct cpu_mask *mask)
{
	if (!drainer->affinity || memcmp(drainer->affinity, mask, sizeof(*mask)) != 0)
		sched_setaffinity(0, sizeof(*mask), mask->sets);
	drainer->affinity = mask;
}

/*
 * The scheduler does not always see that interrupts or a hypervisor take most of a CPU, and one
 * slow thread holds up the round for every ring. So it moves to where another has finished. Any
 * other CPU might belong to a real-time task, and would not let it run to widen its affinity again.
 */
static void drainer_leave_cpu(struct drainer *drainer)
{
	struct drainers *all = drainer->all;
	struct cpu_mask allowed, vacated = { 0 };
	int here = sched_getcpu();

	/* An administrator may have narrowed it since the start. */
	if (sched_getaffinity(0, sizeof(allowed), allowed.sets))
		return;
	for (struct drainer *other = all->each; other < all->each + all->count; other++) {
		int cpu = __atomic_load_n(&other->finished_on, __ATOMIC_RELAXED);

		/* Only one may follow it: two would hold that CPU in turns, for longer than a slice. */
		if (cpu < 0 || cpu == here || !cpu_mask_has(&allowed, cpu) ||
		    __atomic_exchange_n(&other->finished_on, -1, __ATOMIC_RELAXED) < 0)
			continue;
		cpu_mask_add(&vacated, cpu);
		sched_setaffinity(0, sizeof(vacated), vacated.sets);
		sched_setaffinity(0, sizeof(allowed), allowed.sets);
		return;
	}
}

/* To lose records is worse than to disturb a recorded CPU, so one that is behind runs anywhere. */
static bool drainer_is_behind(void *context)
{
	struct drainer *drainer = context;
	struct drainers *all = drainer->all;
	uint64_t now = pace_now_ns();
	bool filling = false, stalled;

	/* No ring is drained while the caller works between two rounds. */
	if (!all->rings)
		return all->pressed;
	stalled = now - MAX(drainer->checked_ns, all->began_ns) > STALL_NS;
	drainer->checked_ns = now;
	vec_for_each(index, &drainer->group.indexes)
		filling |= rings_cpu_is_filling(all->rings, *index);
	if (!filling && !all->overdue && now - all->began_ns < LEISURE_NS)
		return false;
	__atomic_store_n(&all->pressed, true, __ATOMIC_RELAXED);
	drainer_move(drainer, &drainer->group.nearby);
	if (stalled)
		drainer_leave_cpu(drainer);
	return true;
}

static void drainer_settle(struct drainer *drainer)
{
	drainer_move(drainer, &drainer->group.preferred);
	pace_begin(drainer_is_behind, drainer);
}

static void drainer_work(struct drainer *drainer)
{
	const struct drainers *all = drainer->all;

	drainer->failed =
		all->job(all->rings, &drainer->group.indexes, all->context, &drainer->err);
	__atomic_store_n(&drainer->finished_on, sched_getcpu(), __ATOMIC_RELAXED);
}

/* Even a thread that takes no signal is interrupted when the process is stopped and continued. */
static void await(sem_t *semaphore)
{
	while (sem_wait(semaphore))
		continue;
}

static void *drainer_main(void *context)
{
	struct drainer *drainer = context;

	drainer_settle(drainer);
	for (;;) {
		await(&drainer->go);
		if (!drainer->all->rings)
			return NULL;
		drainer_work(drainer);
		drainer_move(drainer, &drainer->group.preferred);
		sem_post(&drainer->all->done);
	}
}

/*
 * A thread costs memory, its own and what the kernel sets aside on each CPU that it visits, so it
 * starts when it first has work. Returns false if it cannot, which leaves that work to the caller.
 */
static bool drainer_wake(struct drainer *drainer)
{
	if (!drainer->started) {
		pace_check();
		drainer->started = !thread_start(&drainer->thread, NULL, drainer_main, drainer);
	}
	if (drainer->started)
		sem_post(&drainer->go);
	return drainer->started;
}

struct drainers *drainers_new(struct placement *placement, struct error *err)
{
	size_t count = placement->groups.len;
	struct drainers *drainers = calloc(1, sizeof(*drainers) + count * sizeof(*drainers->each));

	if (!drainers) {
		error_no_memory(err);
		return NULL;
	}
	drainers->count = count;
	sem_init(&drainers->done, 0, 0);
	for (size_t i = 0; i < count; i++) {
		drainers->each[i].all = drainers;
		drainers->each[i].group = placement->groups.data[i];
		sem_init(&drainers->each[i].go, 0, 0);
	}
	placement->groups.len = 0;
	drainer_settle(&drainers->each[0]);
	return drainers;
}

void drainers_free(struct drainers *drainers)
{
	if (!drainers)
		return;
	pace_end();
	for (size_t i = 0; i < drainers->count; i++) {
		struct drainer *drainer = &drainers->each[i];

		if (drainer->started) {
			sem_post(&drainer->go);
			pthread_join(drainer->thread, NULL);
		}
		sem_destroy(&drainer->go);
		vec_free(&drainer->group.indexes);
	}
	sem_destroy(&drainers->done);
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

int drainers_run(struct drainers *drainers, struct rings *rings, drainers_job_fn *job,
		 void *context, struct error *err)
{
	struct drainer *first = drainers->each, *end = first + drainers->count;
	size_t woken = 0;

	drainers->rings = rings;
	drainers->job = job;
	drainers->context = context;
	drainers->began_ns = pace_now_ns();
	drainers->pressed = false;
	for (struct drainer *drainer = first; drainer < end; drainer++)
		drainer->finished_on = -1;
	for (struct drainer *drainer = first + 1; drainer < end; drainer++) {
		drainer->woken = !group_is_light(&drainer->group, rings) && drainer_wake(drainer);
		woken += drainer->woken;
	}
	for (struct drainer *drainer = first; drainer < end; drainer++) {
		if (!drainer->woken)
			drainer_work(drainer);
	}
	drainer_move(first, &first->group.preferred);
	while (woken--)
		await(&drainers->done);
	drainers->rings = NULL;
	drainers->overdue = false;

	for (struct drainer *drainer = first; drainer < end; drainer++) {
		if (drainer->failed) {
			*err = drainer->err;
			return -1;
		}
	}
	return 0;
}

struct drain {
	struct consumer *consumer;
	uint64_t until_ns;
	bool overdue;
};

static int drain_group(struct rings *rings, const u32_vec *indexes, void *context,
		       struct error *err)
{
	const struct drain *drain = context;

	return rings_drain_cpus(rings, indexes, drain->consumer, drain->until_ns, err);
}

int drainers_drain(struct drainers *drainers, struct rings *rings, struct consumer *consumer,
		   struct error *err)
{
	struct drain drain = { .consumer = consumer, .until_ns = UINT64_MAX };

	return drainers_run(drainers, rings, drain_group, &drain, err);
}

/*
 * The module wakes the reader at half, so a ring that is much fuller is outrunning it. So is one
 * that is still filling after a whole round of work.
 */
static int drain_group_live(struct rings *rings, const u32_vec *indexes, void *context,
			    struct error *err)
{
	const struct drain *drain = context;
	bool outrun = false;
	int failed;

	vec_for_each(index, indexes) {
		const struct ring *ring = &rings->ring[RING_OF_CPU(*index)];

		outrun |= ring->head - ring->tail > ring->bytes / 3 * 2 ||
			  (drain->overdue && rings_cpu_is_filling(rings, *index));
	}
	packer_rush(outrun);
	failed = drain_group(rings, indexes, context, err);
	packer_rush(false);
	return failed;
}

int drainers_drain_awhile(struct drainers *drainers, struct rings *rings, struct consumer *consumer,
			  struct error *err)
{
	struct drain drain = { consumer, pace_now_ns() + ROUND_NS, drainers->overdue };
	int failed = drainers_run(drainers, rings, drain_group_live, &drain, err);

	drainers->overdue = !rings_reached_goals(rings);
	return failed;
}
