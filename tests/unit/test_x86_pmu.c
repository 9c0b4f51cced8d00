// SPDX-License-Identifier: GPL-2.0-only
/* The module's x86 counter reader, against a model of how perf programs the registers. */
#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include <lprof/record.h>

/* As much of the kernel as the reader uses. */
typedef uint32_t u32;
#define unlikely(condition) (condition)
#define READ_ONCE(value) (value)
#define PERF_HES_STOPPED 1
#define INTEL_PMC_IDX_FIXED 32
#define INTEL_PMC_IDX_FIXED_BTS 47

struct pmu {
	const char *name;
};

struct perf_event {
	const struct pmu *pmu;
	struct {
		int idx, state, event_base_rdpmc;
	} hw;
	int64_t period, left; /* events until the next overflow */
};

#define FIXED_SELECTOR (1U << 30)
#define REGISTER_MASK ((1ULL << 48) - 1)

static uint64_t registers[INTEL_PMC_IDX_FIXED_BTS];

static u32 model_rdpmc(u32 selector)
{
	u32 index = selector & FIXED_SELECTOR ? INTEL_PMC_IDX_FIXED + (selector & 0xff) : selector;

	assert_in_range(index, 0, INTEL_PMC_IDX_FIXED_BTS - 1);
	return (u32)registers[index];
}

#define lprof_rdpmc model_rdpmc
#include "kmod/pmu/x86.h"

/* perf loads the register so that it overflows after "left" more events. */
static void model_start(struct perf_event *event)
{
	registers[event->hw.idx] = (uint64_t)-event->left & REGISTER_MASK;
	event->hw.state = 0;
}

/* The old register goes to someone else, and the new one still has its last user's value. */
static void model_assign(struct perf_event *event, int index)
{
	event->hw.state = PERF_HES_STOPPED;
	registers[event->hw.idx] = 0x123456789;
	event->hw.idx = index;
	event->hw.event_base_rdpmc = index < INTEL_PMC_IDX_FIXED ?
					     index :
					     (index - INTEL_PMC_IDX_FIXED) | (int)FIXED_SELECTOR;
}

/* Returns whether it overflowed, and so was rewound by its period. */
static bool model_count(struct perf_event *event, int64_t events)
{
	registers[event->hw.idx] = (registers[event->hw.idx] + (uint64_t)events) & REGISTER_MASK;
	event->left -= events;
	if (event->left > 0)
		return false;
	event->left += event->period;
	model_start(event);
	return true;
}

static u32 delta(u32 before, u32 after)
{
	assert_false((before | after) & LPROF_COUNT_INVALID);
	return (after - before) & LPROF_COUNT_MASK;
}

/* A period is one short of a power of two, so each overflow adds one event. */
static void count_across_overflows(int64_t period)
{
	struct perf_event event = { .period = period, .left = 3000000000 % period };
	uint64_t counted = 0, happened = 0, overflows = 0;

	model_start(&event);
	for (int64_t events = 0; events < 200000000; events = events * 21 / 20 + 1) {
		u32 before = lprof_pmu_read(&event);

		overflows += model_count(&event, events);
		happened += (uint64_t)events;
		counted += delta(before, lprof_pmu_read(&event));
	}
	assert_true(overflows > 0);
	assert_int_equal(counted, happened + overflows);
}

static void deltas_survive_a_31_bit_period(void **state)
{
	(void)state;
	count_across_overflows((1LL << 31) - 1);
}

static void deltas_survive_a_47_bit_period(void **state)
{
	(void)state;
	count_across_overflows((1LL << 47) - 1);
}

static void a_moved_counter_is_invalid_until_it_runs_again(void **state)
{
	struct perf_event event = { .period = INT32_MAX, .left = INT32_MAX };
	const int moves[] = { 3, INTEL_PMC_IDX_FIXED + 1, 0 };

	(void)state;
	model_start(&event);
	for (size_t i = 0; i < sizeof(moves) / sizeof(moves[0]); i++) {
		u32 before = lprof_pmu_read(&event);

		model_count(&event, 1000);
		model_assign(&event, moves[i]);
		assert_int_equal(lprof_pmu_read(&event), LPROF_COUNT_INVALID);
		model_start(&event);
		model_count(&event, 234);
		assert_int_equal(delta(before, lprof_pmu_read(&event)), 1234);
	}
}

static bool readable(const char *name, int index)
{
	const struct pmu pmu = { name };

	return lprof_pmu_readable(&(struct perf_event){ .pmu = &pmu, .hw.idx = index });
}

static void only_plain_core_counters_are_read(void **state)
{
	(void)state;
	assert_true(readable("cpu", 0));
	assert_true(readable("cpu_atom", INTEL_PMC_IDX_FIXED + 2));
	assert_false(readable("cpu", -1));
	assert_false(readable("cpu_core", 48)); /* a topdown metric */
	assert_false(readable("uncore_imc_0", 0));
	assert_false(readable("software", 0));
	assert_false(readable(NULL, 0)); /* the clocks, on 6.1 */
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(deltas_survive_a_31_bit_period),
		cmocka_unit_test(deltas_survive_a_47_bit_period),
		cmocka_unit_test(a_moved_counter_is_invalid_until_it_runs_again),
		cmocka_unit_test(only_plain_core_counters_are_read),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
