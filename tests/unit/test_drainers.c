// SPDX-License-Identifier: GPL-2.0-only
/* Which of the reader's threads work on a job and where, and who helps. */
#include <semaphore.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "base/chore.h"
#include "base/pace.h"
#include "device/drainers.h"
#include "support/scratch.h"

#define GROUPS 2
#define STALL_US 50000

struct rig;
typedef void work_fn(struct rig *rig, uint32_t index);

/* Group N has ring N. Both may use the same two of this machine's CPUs. */
struct rig {
	struct cpu_mask allowed;
	uint32_t cpus[GROUPS];
	struct lprof_control control[GROUPS + 1];
	struct ring ring[GROUPS + 1];
	work_fn *work;
	uint32_t staller;
	int stalls; /* at most */
	bool pinned;
	sem_t stalled, seated;
	uint32_t came_from, caller_on;
	pid_t threads[GROUPS];
	bool hurried[GROUPS];
	pid_t sent;
	int sent_to; /* the one CPU that a thread was moved to, or -1 */
	int free_to_use; /* how many CPUs that thread had at the end */
	struct chore chore;
	int offers; /* at most */
	pid_t helper, helper_at_end; /* of the round */
};

/* These two stand in for libc's, so that no result depends on where the scheduler puts a thread. */
static __thread int claimed_cpu, sent_to;
static __thread pid_t sent; /* the thread that the caller moved there */

int sched_getcpu(void)
{
	return claimed_cpu;
}

int sched_setaffinity(pid_t pid, size_t size, const cpu_set_t *set)
{
	for (int cpu = 0; CPU_COUNT_S(size, set) == 1 && cpu < LPROF_MAX_CPUS; cpu++) {
		if (CPU_ISSET_S(cpu, size, set)) {
			sent_to = cpu;
			sent = pid;
		}
	}
	return (int)syscall(SYS_sched_setaffinity, pid, size, set);
}

static int count_cpus_of(pid_t thread)
{
	struct cpu_mask mask = { 0 };

	sched_getaffinity(thread, sizeof(mask), mask.sets);
	return CPU_COUNT_S(sizeof(mask), mask.sets);
}

static int job(struct rings *rings, const u32_vec *indexes, void *context, struct error *error)
{
	struct rig *rig = context;

	(void)rings;
	(void)error;
	rig->work(rig, indexes->data[0]);
	return 0;
}

static struct drainers *rig_start(struct rig *rig)
{
	struct topology topology = { 0 };
	struct placement placement;
	struct drainers *drainers;
	struct error error;
	uint32_t count = 0;

	assert_int_equal(sched_getaffinity(0, sizeof(rig->allowed), rig->allowed.sets), 0);
	for (uint32_t cpu = 0; cpu < LPROF_MAX_CPUS && count < GROUPS; cpu++) {
		if (cpu_mask_has(&rig->allowed, cpu)) {
			cpu_mask_add(&topology.allowed, cpu);
			rig->cpus[count++] = cpu;
		}
	}
	if (count < GROUPS)
		skip();
	assert_works(placement_plan(&placement, &topology, &(u32_vec){ rig->cpus, GROUPS, GROUPS },
				    true, &err));
	drainers = drainers_new(&placement, NULL, &error);
	assert_non_null(drainers);
	placement_free(&placement);
	return drainers;
}

static void rig_stop(struct rig *rig, struct drainers *drainers)
{
	drainers_free(drainers);
	assert_int_equal(sched_setaffinity(0, sizeof(rig->allowed), rig->allowed.sets), 0);
}

/* Each ring has @ring_bytes, of which @pending wait. */
static void rig_fill(struct rig *rig, uint64_t ring_bytes, uint64_t pending)
{
	for (uint32_t i = RING_OF_CPU(0); i <= GROUPS; i++) {
		rig->ring[i] = (struct ring){ .bytes = ring_bytes };
		rig->control[i].head = pending;
	}
}

static void run_round(struct rig *rig, uint64_t ring_bytes, uint64_t pending, work_fn *work)
{
	struct rings rings = { .nr_cpus = GROUPS, .ring = rig->ring, .control = rig->control };
	struct drainers *drainers = rig_start(rig);

	rig_fill(rig, ring_bytes, pending);
	rig->work = work;
	claimed_cpu = (int)rig->cpus[rig->caller_on];
	rings_load_heads(&rings);
	assert_works(drainers_run(drainers, &rings, job, rig, &err));
	rig->helper_at_end = rig->helper;
	rig_stop(rig, drainers);
}

static void note_thread(struct rig *rig, uint32_t index)
{
	rig->threads[index] = gettid();
}

static int count_threads(uint64_t ring_bytes, uint64_t pending)
{
	struct rig rig = { 0 };

	run_round(&rig, ring_bytes, pending, note_thread);
	assert_true(rig.threads[0] && rig.threads[1]);
	return rig.threads[0] == rig.threads[1] ? 1 : 2;
}

TEST(a_ring_gets_its_thread_if_it_has_much_to_drain_or_little_room)
{
	assert_int_equal(count_threads(8 << 20, 32 << 10), 1);
	assert_int_equal(count_threads(8 << 20, 1 << 20), 2);
	assert_int_equal(count_threads(64 << 10, 8 << 10), 1);
	assert_int_equal(count_threads(64 << 10, 32 << 10), 2);
}

static void note_hurry(struct rig *rig, uint32_t index)
{
	rig->hurried[index] = pace_is_hurried();
}

TEST(the_threads_hurry_if_the_caller_that_waits_for_them_does)
{
	for (int hurried = 1; hurried >= 0; hurried--) {
		struct rig rig = { 0 };

		pace_hurry(hurried);
		run_round(&rig, 8 << 20, 1 << 20, note_hurry);
		assert_int_equal(rig.hurried[0] + rig.hurried[1], 2 * hurried);
	}
}

/* Long enough for a few slices. */
static void work_on(uint32_t cpu)
{
	clock_t enough = clock() + CLOCKS_PER_SEC / 200;

	claimed_cpu = (int)cpu;
	while (clock() < enough)
		pace_check();
}

static void stall(struct rig *rig, uint32_t index)
{
	struct cpu_mask own = { 0 };

	cpu_mask_add(&own, rig->cpus[index]);
	if (rig->pinned)
		sched_setaffinity(0, sizeof(own), own.sets);
	sent_to = -1;
	for (int times = 0; times < rig->stalls && sent_to < 0; times++) {
		usleep(STALL_US);
		work_on(rig->cpus[index]);
	}
	rig->sent_to = sent_to;
	rig->free_to_use = count_cpus_of(0);
}

static void stall_after_the_other(struct rig *rig, uint32_t index)
{
	if (index == rig->staller)
		stall(rig, index);
	else
		claimed_cpu = (int)rig->cpus[index];
}

static void stall_beside_the_other(struct rig *rig, uint32_t index)
{
	stall_after_the_other(rig, index);
	if (index == rig->staller)
		sem_post(&rig->stalled);
	else
		sem_wait(&rig->stalled);
}

TEST(a_stalled_thread_leaves_its_cpu_only_for_one_where_another_has_finished)
{
	for (uint32_t staller = 0; staller < GROUPS; staller++) {
		struct rig rig = { .staller = staller, .stalls = 200 };

		run_round(&rig, 8 << 20, 4 << 20, stall_after_the_other);
		assert_int_equal(rig.sent_to, rig.cpus[!staller]);
		assert_int_equal(rig.free_to_use, 2);

		rig.stalls = 3;
		sem_init(&rig.stalled, 0, 0);
		run_round(&rig, 8 << 20, 4 << 20, stall_beside_the_other);
		assert_int_equal(rig.sent_to, -1);
		sem_destroy(&rig.stalled);
	}
}

TEST(a_stalled_thread_stays_where_an_administrator_has_pinned_it)
{
	struct rig rig = { .stalls = 3, .pinned = true };

	run_round(&rig, 8 << 20, 4 << 20, stall_after_the_other);
	assert_int_equal(rig.sent_to, -1);
	assert_int_equal(rig.free_to_use, 1);
}

/* The second thread waits on the first CPU, and the first comes there from @rig->came_from. */
static void crowd(struct rig *rig, uint32_t index)
{
	rig->threads[index] = gettid();
	if (index) {
		work_on(rig->cpus[0]);
		sem_post(&rig->seated);
		sem_wait(&rig->stalled);
		return;
	}
	sem_wait(&rig->seated);
	sent_to = -1;
	work_on(rig->cpus[rig->came_from]);
	work_on(rig->cpus[0]);
	/* The caller may be slow to find that it has nothing to do. */
	for (int times = 0; rig->caller_on && sent_to < 0 && times < 1000; times++)
		work_on(rig->cpus[0]);
	rig->sent_to = sent_to;
	rig->sent = sent;
	rig->free_to_use = count_cpus_of(rig->threads[1]);
	sem_post(&rig->stalled);
}

static struct rig crowded(uint32_t came_from, uint32_t caller_on)
{
	struct rig rig = { .came_from = came_from, .caller_on = caller_on };

	sem_init(&rig.seated, 0, 0);
	sem_init(&rig.stalled, 0, 0);
	run_round(&rig, 8 << 20, 4 << 20, crowd);
	sem_destroy(&rig.seated);
	sem_destroy(&rig.stalled);
	return rig;
}

TEST(of_two_threads_on_a_cpu_one_sends_the_other_to_where_a_thread_has_lately_run)
{
	struct rig rig = crowded(1, 0);

	assert_int_equal(rig.sent_to, rig.cpus[1]);
	assert_int_equal(rig.sent, rig.threads[1]);
	assert_int_equal(rig.free_to_use, 2);
	assert_int_equal(crowded(0, 1).sent_to, rig.cpus[1]);
	assert_int_equal(crowded(0, 0).sent_to, -1);
}

static void note_helper(struct chore *chore)
{
	usleep(STALL_US);
	container_of(chore, struct rig, chore)->helper = gettid();
}

static void offer_a_chore(struct rig *rig, uint32_t index)
{
	note_thread(rig, index);
	for (int times = 0; index == rig->staller && times < rig->offers; times++) {
		if (chore_offer(&rig->chore))
			return;
		usleep(1000);
	}
}

TEST(a_round_waits_for_the_chore_that_an_idle_thread_has_taken_from_one_that_is_behind)
{
	for (uint32_t giver = 0; giver < GROUPS; giver++) {
		struct rig rig = { .staller = giver, .chore.run = note_helper, .offers = 5000 };

		run_round(&rig, 8 << 20, 4 << 20, offer_a_chore);
		assert_int_equal(rig.helper_at_end, rig.threads[!giver]);
	}
}

TEST(a_thread_with_time_in_hand_keeps_its_chores)
{
	struct rig rig = { .chore.run = note_helper, .offers = 1 };

	run_round(&rig, 8 << 20, 32 << 10, offer_a_chore);
	assert_int_equal(rig.helper, 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(
			of_two_threads_on_a_cpu_one_sends_the_other_to_where_a_thread_has_lately_run),
		cmocka_unit_test(
			a_round_waits_for_the_chore_that_an_idle_thread_has_taken_from_one_that_is_behind),
		cmocka_unit_test(the_threads_hurry_if_the_caller_that_waits_for_them_does),
		cmocka_unit_test(a_thread_with_time_in_hand_keeps_its_chores),
		cmocka_unit_test(a_stalled_thread_stays_where_an_administrator_has_pinned_it),
		cmocka_unit_test(a_ring_gets_its_thread_if_it_has_much_to_drain_or_little_room),
		cmocka_unit_test(
			a_stalled_thread_leaves_its_cpu_only_for_one_where_another_has_finished),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
