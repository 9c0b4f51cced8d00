// SPDX-License-Identifier: GPL-2.0-only
/* Settling a call tree: no cost stays negative, and the total is kept. */
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

#include "export/settle.h"

#define MAX_NODES 200

struct path {
	unsigned int parent;
	int64_t self;
};

static struct profile_node nodes[MAX_NODES];
static struct profile_cost costs[MAX_NODES];
static struct arena arena;

static const struct settled_cost *settle(const struct path *paths, unsigned int count)
{
	struct profile profile = { .root = nodes, .nodes = nodes, .node_count = count };

	for (unsigned int i = 0; i < count; i++) {
		costs[i] = (struct profile_cost){ .self = paths[i].self, .total = paths[i].self };
		nodes[i] = (struct profile_node){ .index = i, .stats.cost = &costs[i] };
	}
	for (unsigned int i = count - 1; i > 0; i--) {
		costs[paths[i].parent].total += costs[i].total;
		nodes[i].sibling = nodes[paths[i].parent].child;
		nodes[paths[i].parent].child = &nodes[i];
	}
	arena_free(&arena);
	return settle_metric(&arena, &profile, 0);
}

static void expect_selves(const struct path *paths, const int64_t *selves, unsigned int count)
{
	const struct settled_cost *settled = settle(paths, count);

	for (unsigned int i = 0; i < count; i++)
		assert_int_equal(settled[i].self, selves[i]);
}

static void positive_costs_stay(void **state)
{
	(void)state;
	expect_selves((struct path[]){ { 0, 0 }, { 0, 7 }, { 1, 5 }, { 1, 0 } },
		      (int64_t[]){ 0, 7, 5, 0 }, 4);
}

static void a_negative_leaf_comes_out_of_its_caller(void **state)
{
	(void)state;
	expect_selves((struct path[]){ { 0, 0 }, { 0, 10 }, { 1, -3 }, { 1, 20 } },
		      (int64_t[]){ 0, 7, 0, 20 }, 4);
}

static void a_negative_caller_comes_out_of_its_callees(void **state)
{
	(void)state;
	expect_selves((struct path[]){ { 0, 0 }, { 0, -40 }, { 1, 300 }, { 1, 100 } },
		      (int64_t[]){ 0, 0, 270, 90 }, 4);
}

static void a_negative_whole_is_zero(void **state)
{
	(void)state;
	expect_selves((struct path[]){ { 0, 0 }, { 0, -9 }, { 0, 4 } }, (int64_t[]){ 0, 0, 0 }, 3);
}

static void large_costs_do_not_overflow(void **state)
{
	const int64_t big = INT64_C(1) << 60;

	(void)state;
	expect_selves((struct path[]){ { 0, 0 }, { 0, -big }, { 1, big }, { 1, big } },
		      (int64_t[]){ 0, 0, big / 2, big / 2 }, 4);
}

static void random_trees_keep_their_total(void **state)
{
	unsigned int seed = 1;

	(void)state;
	for (int round = 0; round < 500; round++) {
		struct path paths[MAX_NODES] = { 0 };
		const struct settled_cost *settled;
		int64_t before = 0, after = 0;

		for (unsigned int i = 1; i < MAX_NODES; i++) {
			paths[i].parent = rand_r(&seed) % i;
			paths[i].self = rand_r(&seed) % 100 - 30;
			before += paths[i].self;
		}
		settled = settle(paths, MAX_NODES);
		for (unsigned int i = 0; i < MAX_NODES; i++) {
			assert_true(settled[i].self >= 0);
			assert_true(settled[i].total <= MAX(costs[i].total, 0));
			after += settled[i].self;
		}
		assert_int_equal(after, before);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(positive_costs_stay),
		cmocka_unit_test(a_negative_leaf_comes_out_of_its_caller),
		cmocka_unit_test(a_negative_caller_comes_out_of_its_callees),
		cmocka_unit_test(a_negative_whole_is_zero),
		cmocka_unit_test(large_costs_do_not_overflow),
		cmocka_unit_test(random_trees_keep_their_total),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
