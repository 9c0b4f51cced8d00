// SPDX-License-Identifier: GPL-2.0-only
/* How many threads the reader gets, which rings each drains, and where it runs. */
#include "base/human.h"
#include "base/parse.h"
#include "device/placement.h"
#include "support/scratch.h"

#define CPUS_PER_NODE 4

static struct human mask_text(const struct cpu_mask *mask)
{
	uint32_t cpus[LPROF_MAX_CPUS], count = 0;

	for (uint32_t cpu = 0; cpu < LPROF_MAX_CPUS; cpu++) {
		if (cpu_mask_has(mask, cpu))
			cpus[count++] = cpu;
	}
	return human_cpus(cpus, count);
}

/* @expected has "RINGS on PREFERRED of NEARBY;" for each group. */
static void assert_plan(const char *recorded_list, const char *allowed_list, bool threads,
			const char *expected)
{
	u32_vec recorded = { 0 }, allowed = { 0 };
	struct topology topology = { 0 };
	struct placement placement;
	char found[512] = "";

	assert_works(parse_cpus(recorded_list, &recorded, &err));
	assert_works(parse_cpus(allowed_list, &allowed, &err));
	for (uint32_t cpu = 0; cpu < LPROF_MAX_CPUS; cpu++)
		topology.nodes[cpu] = cpu / CPUS_PER_NODE;
	vec_for_each(cpu, &allowed)
		cpu_mask_add(&topology.allowed, *cpu);

	assert_works(placement_plan(&placement, &topology, &recorded, threads, &err));
	vec_for_each(group, &placement.groups) {
		vec_for_each(index, &group->indexes)
			*index = recorded.data[*index];
		TEXT_ADD(found, "%s on %s of %s;",
			 human_cpus(group->indexes.data, group->indexes.len).text,
			 mask_text(&group->preferred).text, mask_text(&group->nearby).text);
	}
	assert_string_equal(found, expected);
	placement_free(&placement);
	vec_free(&recorded);
	vec_free(&allowed);
}

TEST(each_ring_has_a_thread)
{
	assert_plan("0", "0", true, "0 on 0 of 0;");
	assert_plan("0-1", "0-1", true, "0 on 0-1 of 0-1;1 on 0-1 of 0-1;");
}

TEST(threads_keep_to_their_rings_node)
{
	assert_plan("2-5", "0-7", true,
		    "2 on 0-1 of 0-3;3 on 0-1 of 0-3;4 on 6-7 of 4-7;5 on 6-7 of 4-7;");
	assert_plan("8191", "0,8190", true, "8191 on 8190 of 8190;");
}

TEST(cpus_that_are_not_recorded_are_preferred)
{
	assert_plan("1,4-6", "0-7", true,
		    "1 on 0,2-3 of 0-3;4 on 7 of 4-7;5 on 7 of 4-7;6 on 7 of 4-7;");
}

TEST(the_readers_own_affinity_holds)
{
	assert_plan("0-7", "5", true, "0-7 on 5 of 5;");
	assert_plan("0-3", "0-1", true, "0-1 on 0-1 of 0-1;2-3 on 0-1 of 0-1;");
	assert_plan("0-11", "0,9", true, "0-7 on 0 of 0;8-11 on 9 of 9;");
}

TEST(a_lone_thread_has_every_node)
{
	assert_plan("2-5", "0-7", false, "2-5 on 0-1,6-7 of 0-7;");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(each_ring_has_a_thread),
		cmocka_unit_test(threads_keep_to_their_rings_node),
		cmocka_unit_test(cpus_that_are_not_recorded_are_preferred),
		cmocka_unit_test(the_readers_own_affinity_holds),
		cmocka_unit_test(a_lone_thread_has_every_node),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
