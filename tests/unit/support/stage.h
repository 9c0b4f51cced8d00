/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Acts out a recording on CPUs 0, 3 and 4, and replays it. A script is a list of words:
 *
 *	cpu:3  at:500		carry on on this CPU; work until this time
 *	25			work for so many nanoseconds
 *	>f  <f			entry, exit. "f@mod" is in a module, and f@0x1000 at that offset.
 *	task soft hard nmi	the context; "hard+soft" is a hardirq on top of a softirq
 *	start:7  run:7		task 7 is running as recording starts, or is switched in
 *	sleep preempt die	the running task's switch note
 *	stop  tick  sync	other notes
 *	drop  resume		lose the records in between
 *	elsewhere:7		task 7 has a stint on a CPU that is not traced
 *	depth:2  reject:5  role:2  overrun:3  pid:8  exec:9  counter:0  counter:1
 *	wake:7  early:7		task 7 is woken, or is woken while it is still on a CPU
 *	handoff:15		a note of this type, about one and the same object
 *	name:sh  fork:8  mark:text		side messages
 *	alloc:64  lock:f  spin:f  locked:f  sample:f  sample:user
 *	user:2  returns:-2  arguments:f		in a detailed stage: user frame 2 of 0 to 3, the value of
 *					the next exit, a note of arguments
 *
 * Hooks cost nothing until stage_calibrate(), but a note spans MACHINE_NOTE_SPAN. PIDs 101 to 199
 * are threads of 100, and so on.
 */
#ifndef LPROF_SUPPORT_STAGE_H
#define LPROF_SUPPORT_STAGE_H

#include "base/map.h"
#include "profile/profile.h"
#include "tests/support/machine.h"
#include "tests/unit/support/scratch.h"

#define STAGE_CPUS 3
#define STAGE_START 1000000 /* when scripts begin, by the clock */

enum stage_metric {
	NS,
	CYCLES,
	COUNTS,
};

struct stage {
	struct machine cpus[STAGE_CPUS], *cpu;
	struct profile_options options;
	struct trace *trace;
	struct profile *profile;
	struct trace_writer *writer;
	uint32_t skipped_batches; /* a bit for each enum lprof_batch that calibration leaves out */

	int fd;
	struct trace_info info;
	struct strmap addresses;
	struct map stints, depths; /* by PID, or for an idle task by CPU */
	uint32_t rounds;
};

/* The clock runs at @hz, and a unit of work is a tick. The counters are counts, c1, c2, ... */
struct stage *stage_new(uint64_t hz, uint32_t nr_counters);
struct stage *stage_new_counting(uint64_t hz, const char *const *counters, uint32_t nr_counters);
/* Its trace has wake-ups, and no counters. */
struct stage *stage_new_waking(uint64_t hz);
/* Its trace has user stacks and return values. Each user frame is called by the one before. */
struct stage *stage_new_detailed(uint64_t hz, uint32_t nr_counters);
void stage_free(struct stage *stage);

/* For cmocka: *state is a stage at 1 GHz, with one counter. */
int stage_setup(void **state);
int stage_teardown(void **state);
#define STAGE_TEST(name)                            \
	static void name##_on(struct stage *stage); \
	static void name(void **state)              \
	{                                           \
		name##_on(*state);                  \
	}                                           \
	static void name##_on(struct stage *stage)
#define stage_test(name) cmocka_unit_test_setup_teardown(name, stage_setup, stage_teardown)

/* Gives each CPU's hooks their own costs, times @factor, and records rounds that show them. */
void stage_calibrate(struct stage *stage, enum lprof_phase phase, uint32_t factor);
void stage_play(struct stage *stage, const char *script, ...) PRINTF_LIKE(2, 3);
/* Calibrates, and plays words that @seed picks, which make no sense together. */
void stage_babble(struct stage *stage, unsigned int seed);
/* Where a function of a script is. Its symbol is written on first use. */
uint64_t stage_address(struct stage *stage, const char *name);

/* Ends the recording if that has not been done. */
struct trace *stage_trace(struct stage *stage);
/* Replays with stage.options, and checks what must hold of every profile. */
const struct profile *stage_replay(struct stage *stage);
/* The replay must fail with a message that holds @words. */
void stage_refuses(struct stage *stage, const char *words);

/* "a/b/c" from the root. These fail the test if there is none. */
const struct profile_stats *stage_path(const struct stage *stage, const char *path);
const struct profile_function *stage_function(const struct stage *stage, const char *name);
const struct profile_task *stage_task(const struct stage *stage, const char *comm);
const struct profile_node *stage_find_path(const struct profile *profile, const char *path);

#define assert_path(stage, path, complete, partial, self_ns, total_ns)    \
	do {                                                              \
		const struct profile_stats *is = stage_path(stage, path); \
		assert_int_equal(is->calls, complete);                    \
		assert_int_equal(is->incomplete, partial);                \
		assert_int_equal(is->cost[NS].self, self_ns);             \
		assert_int_equal(is->cost[NS].total, total_ns);           \
	} while (0)

#endif
