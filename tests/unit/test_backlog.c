// SPDX-License-Identifier: GPL-2.0-only
/* Side messages that are held in memory stay bounded, and what is still needed stays. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "device/backlog.h"

#define BUDGET 4096
#define ROUNDS 1024
#define CPUS 2
#define KINDS 3
#define PIDS 5000

struct census {
	size_t bytes;
	unsigned int phases[3];
	unsigned int batches[CPUS][ROUNDS];
	unsigned int names[PIDS];
	uint64_t named_at[PIDS];
};

static struct census census;
static struct error err;

static int count(void *context, const struct lprof_side *message, struct error *unused)
{
	const struct lprof_side_batch *batch = (const void *)(message + 1);
	const struct lprof_side_task *task = (const void *)(message + 1);

	(void)context, (void)unused;
	census.bytes += message->bytes;
	if (message->type == LPROF_SIDE_TASK) {
		census.names[task->pid]++;
		census.named_at[task->pid] = message->time;
	} else {
		census.phases[batch->phase]++;
		census.batches[message->cpu][batch->round]++;
	}
	return 0;
}

static void take_census(struct backlog *backlog)
{
	census = (struct census){ 0 };
	assert_int_equal(backlog_replay(backlog, count, NULL, &err), 0);
	backlog_free(backlog);
}

static void add_batch(struct backlog *backlog, uint16_t cpu, uint32_t round)
{
	uint16_t phase = round == 0	     ? LPROF_PHASE_START :
			 round == ROUNDS - 1 ? LPROF_PHASE_STOP :
					       LPROF_PHASE_PERIODIC;
	struct {
		struct lprof_side header;
		struct lprof_side_batch batch;
	} message = { { sizeof(message), LPROF_SIDE_BATCH, cpu, 0 },
		      { .phase = phase, .round = round } };

	assert_int_equal(backlog_add(backlog, &message.header, &err), 0);
}

static void run_rounds(bool overwriting)
{
	struct backlog backlog = { .overwriting = overwriting, .budget = BUDGET };

	for (uint32_t round = 0; round < ROUNDS; round++) {
		for (int i = 0; i < KINDS * CPUS; i++)
			add_batch(&backlog, i % CPUS, round);
	}
	take_census(&backlog);
	assert_in_range(census.bytes, BUDGET / 2, 3 * BUDGET);
	assert_int_equal(census.phases[LPROF_PHASE_START], KINDS * CPUS);
	assert_int_equal(census.phases[LPROF_PHASE_STOP], KINDS * CPUS);
	for (int i = 0; i < CPUS * ROUNDS; i++)
		assert_int_equal(census.batches[i % CPUS][i / CPUS] % KINDS, 0);
}

static unsigned int rounds_between(int from, int until)
{
	unsigned int batches = 0;

	for (int round = from; round < until; round++)
		batches += census.batches[0][round];
	return batches / KINDS;
}

static void a_ring_keeps_the_newest_rounds(void **state)
{
	(void)state;
	run_rounds(true);
	assert_int_equal(rounds_between(1, ROUNDS - 100), 0);
	assert_int_equal(rounds_between(ROUNDS - 20, ROUNDS), 20);
}

static void a_fill_keeps_rounds_from_all_along(void **state)
{
	(void)state;
	run_rounds(false);
	for (int from = 1; from + 100 < ROUNDS; from += 100)
		assert_true(rounds_between(from, from + 100) > 0);
}

static bool lives(uint32_t pid)
{
	return pid == 1 || pid == 2;
}

static void add_name(struct backlog *backlog, uint32_t pid, uint64_t time)
{
	struct {
		struct lprof_side header;
		struct lprof_side_task task;
	} message = { { sizeof(message), LPROF_SIDE_TASK, 0, time }, { .pid = pid } };

	assert_int_equal(backlog_add(backlog, &message.header, &err), 0);
}

static void run_tasks(bool overwriting)
{
	struct backlog backlog = { .overwriting = overwriting,
				   .budget = BUDGET,
				   .task_lives = lives };

	/* One task is named once, one renames itself all along, and the rest are short-lived. */
	add_name(&backlog, 1, 0);
	for (uint32_t pid = 3; pid < PIDS; pid++) {
		add_name(&backlog, pid, pid);
		if (pid < PIDS / 2)
			add_name(&backlog, 2, pid);
	}
	take_census(&backlog);
}

static void a_ring_keeps_the_names_of_live_and_recent_tasks(void **state)
{
	(void)state;
	run_tasks(true);
	assert_in_range(census.bytes, BUDGET, 4 * BUDGET);
	assert_int_equal(census.names[1], 1);
	assert_int_equal(census.names[2], 1);
	assert_int_equal(census.named_at[2], PIDS / 2 - 1);
	for (int pid = PIDS - 150; pid < PIDS; pid++)
		assert_int_equal(census.names[pid], 1);
}

static void a_fill_keeps_every_name(void **state)
{
	(void)state;
	run_tasks(false);
	for (int pid = 3; pid < PIDS; pid++)
		assert_int_equal(census.names[pid], 1);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_ring_keeps_the_newest_rounds),
		cmocka_unit_test(a_fill_keeps_rounds_from_all_along),
		cmocka_unit_test(a_ring_keeps_the_names_of_live_and_recent_tasks),
		cmocka_unit_test(a_fill_keeps_every_name),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
