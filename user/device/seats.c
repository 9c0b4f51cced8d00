// SPDX-License-Identifier: GPL-2.0-only
/*
 * A real-time task may own any CPU on which none of our threads has run lately, so no thread is
 * moved to one of those. The notes are only hints, and are kept without a lock.
 */
#include "device/seats.h"

#include <pthread.h>
#include <sys/sysinfo.h>

/* About the time between two flushes. */
#define LATELY_NS (400 * NS_PER_SECOND / 1000)

#define LOAD(field) __atomic_load_n(&(field), __ATOMIC_RELAXED)
#define STORE(field, value) __atomic_store_n(&(field), value, __ATOMIC_RELAXED)

enum event {
	WORKED,
	FINISHED,
	EVENTS
};

struct seat {
	struct sitter *last; /* it may have gone elsewhere since */
	uint64_t when[EVENTS];
};

struct seats {
	pthread_mutex_t affinity_lock;
	int count;
	struct seat of_cpu[];
};

struct seats *seats_new(void)
{
	int count = get_nprocs_conf();
	struct seats *seats = calloc(1, sizeof(*seats) + count * sizeof(*seats->of_cpu));

	if (seats) {
		pthread_mutex_init(&seats->affinity_lock, NULL);
		seats->count = count;
	}
	return seats;
}

void seats_free(struct seats *seats)
{
	pthread_mutex_destroy(&seats->affinity_lock);
	free(seats);
}

static struct sitter *seats_who_works_on(const struct seats *seats, int cpu)
{
	struct sitter *last = __atomic_load_n(&seats->of_cpu[cpu].last, __ATOMIC_ACQUIRE);

	return last && LOAD(last->cpu) == cpu ? last : NULL;
}

static void seats_assign(struct seats *seats, struct sitter *sitter, int cpu)
{
	STORE(sitter->cpu, cpu);
	__atomic_store_n(&seats->of_cpu[cpu].last, sitter, __ATOMIC_RELEASE);
}

/* Returns the caller's CPU, or -1. */
static int seats_note_work(struct seats *seats, uint64_t now)
{
	int cpu = sched_getcpu();

	if (cpu < 0 || cpu >= seats->count)
		return -1;
	STORE(seats->of_cpu[cpu].when[WORKED], now);
	return cpu;
}

struct sitter *seats_take(struct seats *seats, struct sitter *self, uint64_t now)
{
	int cpu = seats_note_work(seats, now);
	struct sitter *other;

	if (cpu < 0)
		return NULL;
	other = seats_who_works_on(seats, cpu);
	seats_assign(seats, self, cpu);
	return other == self ? NULL : other;
}

void seats_leave(struct seats *seats, struct sitter *self, uint64_t now)
{
	int cpu = seats_note_work(seats, now);

	if (cpu >= 0)
		STORE(seats->of_cpu[cpu].when[FINISHED], now);
	STORE(self->cpu, -1);
}

void seats_offer(struct seats *seats, uint64_t now)
{
	seats_note_work(seats, now);
}

/* Moves @sitter to a free CPU that has lately seen @event, if there is one. */
static void seats_move(struct seats *seats, struct sitter *sitter, enum event event, uint64_t now)
{
	uint64_t since = now - MIN(now, LATELY_NS);
	struct cpu_mask allowed = { 0 }, only = { 0 };

	if (pthread_mutex_trylock(&seats->affinity_lock))
		return;
	/* An administrator may have narrowed it since the start. */
	sched_getaffinity(sitter->tid, sizeof(allowed), allowed.sets);
	for (int cpu = 0; cpu < seats->count; cpu++) {
		if (!cpu_mask_has(&allowed, cpu) || LOAD(seats->of_cpu[cpu].when[event]) < since ||
		    seats_who_works_on(seats, cpu))
			continue;
		seats_assign(seats, sitter, cpu);
		cpu_mask_add(&only, cpu);
		sched_setaffinity(sitter->tid, sizeof(only), only.sets);
		sched_setaffinity(sitter->tid, sizeof(allowed), allowed.sets);
		break;
	}
	pthread_mutex_unlock(&seats->affinity_lock);
}

/* The caller widens the other's affinity again, so the scheduler can undo a bad choice. */
void seats_send_away(struct seats *seats, struct sitter *other, uint64_t now)
{
	seats_move(seats, other, WORKED, now);
}

/*
 * The caller has to run there to widen its affinity again. So it avoids a CPU that a thread left in
 * the middle of its work, as it would if a real-time task had come.
 */
void seats_follow(struct seats *seats, struct sitter *self, uint64_t now)
{
	seats_move(seats, self, FINISHED, now);
}

/* It is only a preference, so a refusal, as when those CPUs have gone offline, does no harm. */
void seats_confine(struct seats *seats, const struct cpu_mask *mask)
{
	pthread_mutex_lock(&seats->affinity_lock);
	sched_setaffinity(0, sizeof(*mask), mask->sets);
	pthread_mutex_unlock(&seats->affinity_lock);
}
