// SPDX-License-Identifier: GPL-2.0-only
/* Budgeted traces of a simulated CPU, whose true costs are known, give those costs back. */
#include <unistd.h>

#include <lprof/file.h>

#include "profile/caveats.h"
#include "profile/histogram.h"
#include "tests/unit/support/stage.h"

#define INTERVAL 11237 /* between samples, which then fall evenly over a loop of 2,000 ns */
#define OUTSIDE 900 /* what a sample costs beyond its note */
#define HOOK 200 /* inner and outer alike */

enum {
	SYS,
	READ,
	COPY,
	MEMCPY,
	WRITE,
	SOFTIRQS,
	NET_RX,
	UNLOCK,
	IRQ_ENTER,
	IRQ_EXIT,
	FUNCTIONS,
	NAMELESS = 20,
};

static const char *const names[FUNCTIONS] = { "sys",	       "read",
					      "copy",	       "memcpy",
					      "write",	       "handle_softirqs",
					      "net_rx_action", "_raw_spin_unlock_irq",
					      "irq_enter_rcu", "irq_exit_rcu" };

struct rig {
	struct scratch file;
	struct machine cpu;
	uint64_t next_sample;
	uint32_t hooked; /* a bit for each function */
	uint32_t stack[8], depth, period;
	uint32_t overlap; /* what calibration finds of it */
	uint32_t sample_flags;
	struct trace *trace;
	struct profile *profile;
	char caveats[4096];
};

static uint64_t address_of(uint32_t function)
{
	return SCRATCH_TEXT_BASE + 0x1000 + 0x100 * (uint64_t)function;
}

static void calibrate(struct rig *rig)
{
	static const enum lprof_batch kinds[] = { LPROF_BATCH_LOOP, LPROF_BATCH_TWIN,
						  LPROF_BATCH_EMPTY, LPROF_BATCH_CHAIN_TWIN,
						  LPROF_BATCH_CHAIN };
	const struct lprof_side_sample_cost cost = { .whole = OUTSIDE, .outside = { OUTSIDE } };
	struct machine scratch = { .costs = { HOOK, HOOK, HOOK }, .overlap = rig->overlap };

	for (uint32_t n = 0; n < 4 * ARRAY_SIZE(kinds); n++) {
		struct lprof_side_batch batch = { .kind = kinds[n % ARRAY_SIZE(kinds)],
						  .round = n / ARRAY_SIZE(kinds),
						  .iterations = MACHINE_TURNS };

		machine_batch(&scratch, batch.kind);
		assert_works(
			trace_builder_write_batch(&scratch.out, rig->file.writer, 0, batch, &err));
	}
	trace_builder_free(&scratch.out);
	assert_works(trace_writer_message(rig->file.writer,
					  (struct lprof_side){ .type = LPROF_SIDE_SAMPLE_COST },
					  &cost, sizeof(cost), &err));
}

static int set_up(void **state)
{
	static const uint32_t cpu;
	struct rig *rig = *state = calloc(1, sizeof(*rig));
	struct error failure;

	rig->file.fd = scratch_file(NULL, 0);
	rig->file.info = (struct trace_info){ .clock_hz = NS_PER_SECOND,
					      .text_base = SCRATCH_TEXT_BASE,
					      .flags = TRACE_CALLS | TRACE_STACKS,
					      .budget = 12.5,
					      .sample_hz = 1,
					      .sample_event = TRACE_TIMER,
					      .cycles_column = TRACE_CYCLES_CLOCK,
					      .nr_cpus = 1,
					      .cpus = &cpu };
	rig->file.writer = trace_writer_new(rig->file.fd, &rig->file.info, &failure);
	for (uint32_t f = 0; f < FUNCTIONS; f++) {
		const struct lprof_side_symbol symbol = {
			address_of(f), 0x100,
			LPROF_SYMBOL_TEXT | (f == MEMCPY ? 0 : LPROF_SYMBOL_HOOKABLE)
		};

		assert_works(trace_writer_symbol(rig->file.writer, 0, &symbol, names[f], "vmlinux",
						 &err));
	}
	rig->cpu = (struct machine){ .out.pid = 7, .now = 1000, .costs = { HOOK, HOOK, HOOK } };
	machine_note(&rig->cpu, LPROF_NOTE_START, 0, NULL, 0);
	rig->next_sample = INTERVAL;
	return 0;
}

static int tear_down(void **state)
{
	struct rig *rig = *state;

	profile_free(rig->profile);
	trace_close(rig->trace);
	trace_builder_free(&rig->cpu.out);
	free(rig);
	return 0;
}

/* Each caller comes twice, as when an unwinder's guess was not needed. */
static void take_sample(struct rig *rig)
{
	uint64_t data[2 + 2 * ARRAY_SIZE(rig->stack)] = { 0, INTERVAL };
	uint32_t words = 2;

	for (uint32_t i = rig->depth; i--;) {
		data[i + 1 == rig->depth ? 0 : words++] = address_of(rig->stack[i]) + 8;
		data[words++] = address_of(rig->stack[i]) + 16;
	}
	data[1] |= (uint64_t)(rig->cpu.out.context | rig->sample_flags) << 32;
	machine_work(&rig->cpu, OUTSIDE);
	machine_note(&rig->cpu, LPROF_NOTE_SAMPLE, !rig->depth, data, words * sizeof(*data));
}

static void work(struct rig *rig, uint64_t ns)
{
	for (; ns >= rig->next_sample; rig->next_sample = INTERVAL) {
		machine_work(&rig->cpu, rig->next_sample);
		ns -= rig->next_sample;
		take_sample(rig);
	}
	machine_work(&rig->cpu, ns);
	rig->next_sample -= ns;
}

/* Returns whether its exit is to be recorded too. */
static bool enter(struct rig *rig, uint32_t function, uint64_t ns)
{
	bool hooked = rig->hooked >> function & 1;

	rig->stack[rig->depth++] = function;
	if (hooked)
		machine_entry(&rig->cpu, address_of(function), true);
	work(rig, ns);
	return hooked;
}

static void leave(struct rig *rig, bool hooked)
{
	rig->depth--;
	if (hooked)
		machine_exit(&rig->cpu, address_of(rig->stack[rig->depth]));
}

/* With @anchored, sys is hooked too, as the anchor. */
static void begin_period(struct rig *rig, uint32_t hooked, bool anchored)
{
	uint64_t data[2 + FUNCTIONS] = { 0, anchored };
	uint32_t words = 2;

	rig->hooked = hooked | anchored << SYS;
	for (uint32_t f = 0; f < FUNCTIONS; f++) {
		if (rig->hooked >> f & 1)
			data[words++] = address_of(f);
	}
	machine_note(&rig->cpu, LPROF_NOTE_PERIOD, ++rig->period, data, words * sizeof(*data));
}

/* 1,000 ns in user space, 100 in sys, 300 in read, and 3 copies of 50 and a memcpy of 150. */
static void reads(struct rig *rig, int turns, int slowness)
{
	while (turns--) {
		bool in_sys, in_read;

		work(rig, 1000ULL * slowness);
		in_sys = enter(rig, SYS, 100ULL * slowness);
		in_read = enter(rig, READ, 300ULL * slowness);
		for (int i = 0; i < 3; i++) {
			bool in_copy = enter(rig, COPY, 50ULL * slowness);

			leave(rig, enter(rig, MEMCPY, 150ULL * slowness));
			leave(rig, in_copy);
		}
		leave(rig, in_read);
		leave(rig, in_sys);
	}
}

static void writes(struct rig *rig, int turns)
{
	while (turns--)
		leave(rig, enter(rig, WRITE, 2000));
}

static void keep_caveat(void *context, enum caveat_level level, const char *text)
{
	struct rig *rig = context;

	(void)level;
	TEXT_ADD(rig->caveats, "%s\n", text);
}

static void report(struct rig *rig)
{
	static const struct profile_options raw;
	int64_t selves = 0;

	calibrate(rig);
	machine_note(&rig->cpu, LPROF_NOTE_STOP, 0, NULL, 0);
	assert_works(trace_builder_write(&rig->cpu.out, rig->file.writer, 0, &err));
	rig->trace = scratch_open(&rig->file);
	assert_works(profile_build(&rig->profile, &rig->trace, 1, &raw, &err));
	for (size_t i = 0; i < rig->profile->function_count; i++)
		selves += rig->profile->functions[i]->stats.cost->self;
	assert_int_equal(selves, rig->profile->root->stats.cost->total);
	for (enum caveat_level level = CAVEAT_LOSS; level <= CAVEAT_NOTE; level++)
		caveats_visit(rig->profile, level, keep_caveat, rig);
}

static const struct profile_function *row(const struct rig *rig, uint32_t function)
{
	return stage_function(&(struct stage){ .profile = rig->profile }, names[function]);
}

#define assert_near(actual, expected, share) \
	assert_in_range((uint64_t)(actual), (expected) * (1 - (share)), (expected) * (1 + (share)))

#define RIG_TEST(name)                          \
	static void name##_on(struct rig *rig); \
	static void name(void **state)          \
	{                                       \
		name##_on(*state);              \
	}                                       \
	static void name##_on(struct rig *rig)

RIG_TEST(periods_are_scaled_to_the_whole)
{
	for (int i = 0; i < 4; i++) {
		reads(rig, 4600, 1);
		begin_period(rig, 1 << READ, false);
		reads(rig, 200, 1);
		begin_period(rig, 1 << COPY, false);
		reads(rig, 200, 1);
		begin_period(rig, 0, false);
	}
	report(rig);
	assert_true(rig->profile->calibrated);
	assert_true(rig->profile->sampling.budget == 12.5);
	assert_int_equal(rig->profile->sampling.work_ns, 20000 * 2000);
	assert_near(row(rig, READ)->stats.calls, 20000, 0.005);
	assert_near(row(rig, COPY)->stats.calls, 60000, 0.005);
	assert_near(row(rig, READ)->stats.cost->total, 20000 * 900, 0.01);
	/* A sample that lands in a timed call leaves nothing of its cost there. */
	assert_int_equal(row(rig, READ)->histogram->max, 900);
	assert_near(row(rig, COPY)->stats.cost->self, 60000 * 200, 0.02);
	assert_non_null(stage_find_path(rig->profile, "sys/read/copy"));
	assert_null(stage_find_path(rig->profile, "sys/read/copy/memcpy"));
	assert_int_equal(row(rig, SYS)->stats.basis,
			 PROFILE_SAMPLED | PROFILE_UNCOUNTED | PROFILE_UNTIMED);
	assert_int_equal(rig->profile->sampling.wanted, 3);
	assert_int_equal(rig->profile->sampling.hooked, 2);
}

RIG_TEST(a_call_with_dear_hooks_beneath_it_is_counted_but_not_timed)
{
	rig->overlap = 100;
	reads(rig, 4500, 1);
	begin_period(rig, 1 << READ | 1 << COPY, false);
	reads(rig, 500, 1);
	report(rig);
	assert_near(row(rig, READ)->stats.calls, 5000, 0.005);
	assert_int_equal(row(rig, READ)->stats.basis, PROFILE_SAMPLED | PROFILE_UNTIMED);
	assert_null(row(rig, READ)->histogram);
	assert_int_equal(row(rig, COPY)->timed_calls, 1500);
}

RIG_TEST(a_processor_that_overlaps_nothing_times_every_call)
{
	reads(rig, 4500, 1);
	begin_period(rig, 1 << READ | 1 << COPY, false);
	reads(rig, 500, 1);
	report(rig);
	assert_int_equal(row(rig, READ)->timed_calls, 500);
	assert_int_equal(row(rig, READ)->histogram->max, 900);
}

RIG_TEST(time_with_interrupts_off_is_not_the_self_of_the_function_that_ends_it)
{
	const struct profile_cost *cost;

	enter(rig, SYS, 0);
	enter(rig, WRITE, 1000000);
	rig->sample_flags = LPROF_SAMPLE_LATE;
	work(rig, 2000000);
	enter(rig, UNLOCK, 4000000);
	report(rig);
	cost = row(rig, WRITE)->stats.cost;
	assert_near(cost->self, 1000000, 0.03);
	assert_near(cost->total, 7000000, 0.03);
	assert_true(cost->self_uncertainty >= 6000000 * 0.97);
	assert_near(stage_find_path(rig->profile, "sys/write/[interrupts off]")->stats.cost->self,
		    6000000, 0.03);
	assert_null(stage_find_path(rig->profile, "sys/write/_raw_spin_unlock_irq"));
}

/*
 * A write takes 100 ns when it is hooked. Else it takes 100 more, in which samples have these flags.
 * The periods are too short for their own samples to show that.
 */
static int64_t total_of_cheaper_timed_writes(struct rig *rig, uint32_t flags)
{
	for (int i = 0; i < 200000; i++) {
		bool in_sys, in_write;

		if (i % 50000 == 0 || i % 50000 == 200)
			begin_period(rig, i % 50000 ? 0 : 1 << WRITE, false);
		in_sys = enter(rig, SYS, 0);
		in_write = enter(rig, WRITE, 100);
		rig->sample_flags = flags;
		work(rig, in_write ? 0 : 100);
		leave(rig, in_write);
		rig->sample_flags = LPROF_SAMPLE_LATE;
		work(rig, in_write ? 300 : 200);
		rig->sample_flags = 0;
		leave(rig, in_sys);
	}
	report(rig);
	return row(rig, WRITE)->stats.cost->total;
}

RIG_TEST(timed_calls_do_not_overrule_samples_that_came_on_time)
{
	assert_near(total_of_cheaper_timed_writes(rig, 0), 200000 * 200, 0.03);
}

RIG_TEST(timed_calls_overrule_late_samples)
{
	assert_near(total_of_cheaper_timed_writes(rig, LPROF_SAMPLE_LATE), 200000 * 100, 0.03);
}

RIG_TEST(code_without_a_symbol_counts_for_its_caller)
{
	writes(rig, 1000);
	enter(rig, READ, 0);
	enter(rig, NAMELESS, 6000000);
	report(rig);
	assert_near(row(rig, READ)->stats.cost->self, 6000000, 0.02);
	assert_near(row(rig, WRITE)->stats.cost->self, 2000000, 0.02);
}

RIG_TEST(an_anchor_measures_the_work_of_a_slow_period)
{
	for (int i = 0; i < 40; i++) {
		begin_period(rig, i % 10 ? 0 : 1 << COPY, true);
		reads(rig, 100, i == 20 ? 2 : 1);
		begin_period(rig, 0, false);
		reads(rig, 400, 1);
	}
	report(rig);
	assert_near(row(rig, COPY)->stats.calls, 3 * row(rig, SYS)->stats.calls, 0.02);
	assert_near(row(rig, COPY)->stats.calls, 60000, 0.04);
}

RIG_TEST(a_function_in_step_with_an_anchor_has_a_multiple_of_its_count)
{
	reads(rig, 300, 1);
	begin_period(rig, 1 << READ | 1 << COPY, true);
	reads(rig, 200, 1);
	begin_period(rig, 0, false);
	reads(rig, 500, 1);
	report(rig);
	assert_near(row(rig, SYS)->stats.calls, 1000, 0.05);
	assert_int_equal(row(rig, READ)->stats.calls, row(rig, SYS)->stats.calls);
	assert_near(row(rig, COPY)->stats.calls, 3 * row(rig, SYS)->stats.calls, 0.001);
}

/* Each sys is followed by a write. The periods that count those have little else in them. */
RIG_TEST(samples_confirm_a_multiple_that_untypical_periods_contradict)
{
	for (int i = 0; i < 100000; i++) {
		int turn = i % 25000;

		if (turn == 0 || turn == 100 || turn == 5000)
			begin_period(rig, turn ? 0 : 1 << WRITE, turn < 5000);
		work(rig, turn < 100 ? 0 : 700);
		leave(rig, enter(rig, SYS, 250));
		leave(rig, enter(rig, WRITE, 50));
	}
	report(rig);
	assert_near(row(rig, WRITE)->stats.calls, 100000, 0.03);
}

/* A write is cheap or dear. One in eight is dear in the periods, and one in four overall. */
RIG_TEST(a_cheap_mix_of_timed_calls_is_not_made_up_for_by_more_calls)
{
	for (int i = 0; i < 200000; i++) {
		bool dear = i % (i % 100000 < 400 ? 8 : 4) == 0;

		if (i % 100000 == 0 || i % 100000 == 400)
			begin_period(rig, i % 100000 ? 0 : 1 << WRITE, false);
		leave(rig, enter(rig, WRITE, dear ? 90 : 10));
		work(rig, dear ? 10 : 90);
	}
	report(rig);
	assert_near(row(rig, WRITE)->stats.calls, 200000, 0.2);
	assert_near(row(rig, WRITE)->stats.cost->total, 200000 * 30, 0.1);
}

/* The speed differs from period to period, which the anchor shows and its callees do not. */
RIG_TEST(a_function_without_an_anchor_is_as_uncertain_as_an_anchor)
{
	for (int i = 0; i < 20; i++) {
		begin_period(rig, 1 << READ | 1 << COPY | (i == 1) << WRITE, true);
		for (int turn = 0; turn < 300; turn++) {
			reads(rig, 1, i % 2 ? 1 : 2);
			if (turn % 3)
				leave(rig, enter(rig, WRITE, 10));
		}
	}
	report(rig);
	assert_true(llabs((int64_t)row(rig, WRITE)->stats.calls - 20 * 200) <=
		    row(rig, WRITE)->calls_uncertainty);
}

/* Another task arrives, has the CPU for @ns, and sleeps. */
static void run_other(struct rig *rig, enum lprof_role role, uint64_t ns)
{
	struct trace_builder *out = &rig->cpu.out;

	out->pid = 8 + role;
	out->role = role;
	out->depth = 0;
	machine_note(&rig->cpu, LPROF_NOTE_SYNC, 0, NULL, 0);
	machine_work(&rig->cpu, ns);
	machine_note(&rig->cpu, LPROF_NOTE_SWITCH, LPROF_SWITCH_SLEEPING, NULL, 0);
}

static void resume(struct rig *rig, const struct trace_builder *self)
{
	struct trace_builder *out = &rig->cpu.out;

	out->pid = self->pid;
	out->role = self->role;
	out->depth = self->depth;
	out->stint++;
	machine_note(&rig->cpu, LPROF_NOTE_SYNC, 0, NULL, 0);
}

static void be_preempted(struct rig *rig, enum lprof_role role, uint64_t ns)
{
	const struct trace_builder self = rig->cpu.out;

	machine_note(&rig->cpu, LPROF_NOTE_SWITCH, LPROF_SWITCH_PREEMPTED, NULL, 0);
	run_other(rig, role, ns);
	resume(rig, &self);
}

RIG_TEST(a_short_call_that_the_reader_preempts_is_counted_but_not_timed)
{
	bool hooked;

	writes(rig, 4500);
	begin_period(rig, 1 << WRITE, false);
	writes(rig, 499);
	hooked = enter(rig, WRITE, 2000);
	be_preempted(rig, LPROF_ROLE_READER, 30000000);
	leave(rig, hooked);
	report(rig);
	assert_near(row(rig, WRITE)->stats.calls, 5000, 0.005);
	assert_int_equal(row(rig, WRITE)->timed_calls, 499);
	assert_int_equal(row(rig, WRITE)->stats.off.preempted_ns, 0);
}

/* As on PREEMPT_RT: an interrupt wakes a thread, and that the reader. Each step takes 2,000 ns. */
static void wake_reader(struct rig *rig)
{
	const struct trace_builder self = rig->cpu.out;

	machine_entry(&rig->cpu, address_of(IRQ_ENTER), true);
	rig->cpu.out.context = LPROF_IN_HARDIRQ;
	machine_exit(&rig->cpu, address_of(IRQ_ENTER));
	machine_work(&rig->cpu, 2000);
	machine_entry(&rig->cpu, address_of(IRQ_EXIT), true);
	rig->cpu.out.context = 0;
	machine_exit(&rig->cpu, address_of(IRQ_EXIT));
	machine_work(&rig->cpu, 2000);
	machine_note(&rig->cpu, LPROF_NOTE_SWITCH, LPROF_SWITCH_PREEMPTED, NULL, 0);
	run_other(rig, LPROF_ROLE_TRACED, 2000);
	run_other(rig, LPROF_ROLE_READER, 1000000);
	resume(rig, &self);
}

RIG_TEST(waking_the_reader_is_no_part_of_a_periods_work)
{
	writes(rig, 49500);
	begin_period(rig, 1 << WRITE, false);
	for (int i = 0; i < 20; i++) {
		bool hooked;

		writes(rig, 24);
		hooked = enter(rig, WRITE, 2000);
		wake_reader(rig);
		leave(rig, hooked);
	}
	report(rig);
	assert_near(row(rig, WRITE)->stats.calls, 50000, 0.005);
	assert_int_equal(row(rig, WRITE)->timed_calls, 480);
}

/* Until ftrace has finished, a trap adds 400 ns to a call. One that began before is timed. */
RIG_TEST(calls_that_begin_while_the_hooks_move_are_not_timed)
{
	bool hooked;

	writes(rig, 4000);
	begin_period(rig, 1 << WRITE, false);
	writes(rig, 499);
	hooked = enter(rig, WRITE, 2000);
	begin_period(rig, 0, false);
	leave(rig, hooked);
	rig->hooked = 1 << WRITE;
	for (int i = 0; i < 500; i++)
		leave(rig, enter(rig, WRITE, 2400));
	report(rig);
	assert_int_equal(row(rig, WRITE)->timed_calls, 500);
	assert_int_equal(row(rig, WRITE)->histogram->max, 2000);
}

/* Another task gets as much time as this one, whose hooks make it a fifth slower. */
RIG_TEST(hooks_do_not_add_to_the_time_preempted)
{
	for (int turn = 0; turn < 20; turn++) {
		uint64_t began = rig->cpu.now;
		bool hooked;

		begin_period(rig, turn == 10 ? 1 << WRITE : 0, false);
		writes(rig, 999);
		hooked = enter(rig, WRITE, 2000);
		be_preempted(rig, LPROF_ROLE_MUTED, rig->cpu.now - began);
		leave(rig, hooked);
	}
	report(rig);
	assert_int_equal(row(rig, WRITE)->timed_calls, 1000);
	assert_near(row(rig, WRITE)->stats.off.preempted_ns, 0.5 * rig->cpu.now, 0.01);
	assert_near(row(rig, WRITE)->stats.wall_ns, 0.5 * rig->cpu.now + 20000 * 2000, 0.01);
}

/* sys calls either read, which takes 500 ns, or write, which takes 5,000. Both call copy once. */
static void mixed_calls(struct rig *rig, int turns, int reads_each)
{
	for (int i = 0; i < turns * (reads_each + 1); i++) {
		bool is_read = i % (reads_each + 1);
		bool in_sys = enter(rig, SYS, 50);
		bool in_call = enter(rig, is_read ? READ : WRITE, is_read ? 400 : 1000);

		leave(rig, enter(rig, COPY, is_read ? 100 : 4000));
		leave(rig, in_call);
		leave(rig, in_sys);
	}
}

RIG_TEST(a_period_with_another_mix_of_calls_is_scaled_by_each_anchor)
{
	uint64_t data[] = {
		0, 2, address_of(READ), address_of(WRITE), address_of(COPY), address_of(SYS)
	};

	mixed_calls(rig, 10000, 1);
	rig->hooked = 1 << SYS | 1 << READ | 1 << WRITE | 1 << COPY;
	machine_note(&rig->cpu, LPROF_NOTE_PERIOD, ++rig->period, data, sizeof(data));
	mixed_calls(rig, 100, 9);
	begin_period(rig, 0, false);
	mixed_calls(rig, 10000, 1);
	report(rig);
	assert_near(row(rig, READ)->stats.calls, 20900, 0.05);
	assert_near(row(rig, WRITE)->stats.calls, 20100, 0.05);
	assert_near(row(rig, SYS)->stats.calls, 41000, 0.05);
	assert_near(row(rig, COPY)->stats.calls, 41000, 0.05);
}

/* In the second period there are only reads, so the planner has left out the other anchor. */
RIG_TEST(an_anchor_that_rests_adds_nothing_to_a_periods_work)
{
	uint64_t both[] = { 0, 2, address_of(READ), address_of(WRITE), address_of(COPY) };
	uint64_t one[] = { 0, 1, address_of(READ), address_of(COPY) };

	mixed_calls(rig, 10000, 1);
	rig->hooked = 1 << READ | 1 << WRITE | 1 << COPY;
	machine_note(&rig->cpu, LPROF_NOTE_PERIOD, ++rig->period, both, sizeof(both));
	mixed_calls(rig, 200, 1);
	rig->hooked = 1 << READ | 1 << COPY;
	machine_note(&rig->cpu, LPROF_NOTE_PERIOD, ++rig->period, one, sizeof(one));
	mixed_calls(rig, 1, 3999);
	begin_period(rig, 0, false);
	mixed_calls(rig, 10000, 1);
	report(rig);
	assert_near(row(rig, COPY)->stats.calls, 44400, 0.05);
}

/* One long period, which was not typical, and two that are too short to show that. */
RIG_TEST(one_period_that_outweighs_the_others_is_not_taken_for_three)
{
	const struct profile_function *sys;

	for (int i = 0; i < 3; i++) {
		reads(rig, 3000, 1);
		writes(rig, 750);
		begin_period(rig, 0, true);
		reads(rig, i == 1 ? 600 : 2, 1);
		begin_period(rig, 0, false);
	}
	report(rig);
	sys = row(rig, SYS);
	assert_near(sys->stats.calls, 9604, 0.05);
	assert_true(llabs((long long)sys->stats.calls - 9604) <= (long long)sys->calls_uncertainty);
}

RIG_TEST(a_function_that_was_hooked_in_its_own_phase_is_not_scaled_to_the_others)
{
	reads(rig, 2000, 1);
	begin_period(rig, 1 << READ, false);
	reads(rig, 3000, 1);
	begin_period(rig, 0, false);
	writes(rig, 15000);
	report(rig);
	assert_near(row(rig, READ)->stats.calls, 5000, 0.04);
}

RIG_TEST(a_call_that_outlasts_its_period_is_counted_there_and_timed_whole)
{
	bool hooked;

	begin_period(rig, 1 << WRITE, false);
	hooked = enter(rig, WRITE, 1000000);
	begin_period(rig, 0, false);
	work(rig, 3000000);
	leave(rig, hooked);
	report(rig);
	assert_int_equal(row(rig, WRITE)->timed_calls, 1);
	assert_int_equal(row(rig, WRITE)->histogram->max, 4000000);
	assert_in_range(row(rig, WRITE)->stats.calls, 1, 2);
	assert_near(row(rig, WRITE)->stats.cost->total, 4000000, 0.03);
}

RIG_TEST(a_softirq_has_a_tree_of_its_own)
{
	enter(rig, WRITE, 500000);
	enter(rig, SOFTIRQS, 0);
	rig->cpu.out.context = LPROF_IN_SOFTIRQ;
	enter(rig, NET_RX, 1500000);
	report(rig);
	assert_non_null(stage_find_path(rig->profile, "[softirq]/net_rx_action"));
	assert_near(row(rig, WRITE)->stats.cost->total, 500000, 0.03);
	assert_contains(rig->caveats, "no call was counted or timed");
	assert_contains(rig->caveats, "interrupts off is unseen");
}

RIG_TEST(the_first_release_is_kept_from_misreading_a_budgeted_trace)
{
	struct lprof_file_header header;

	assert_int_equal(pread(rig->file.fd, &header, sizeof(header), 0), sizeof(header));
	assert_int_equal(header.version, 2);
	report(rig);
	assert_contains(rig->caveats, "only 0 samples");
}

int main(void)
{
#define rig_test(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)
	const struct CMUnitTest tests[] = {
		rig_test(periods_are_scaled_to_the_whole),
		rig_test(a_call_with_dear_hooks_beneath_it_is_counted_but_not_timed),
		rig_test(a_processor_that_overlaps_nothing_times_every_call),
		rig_test(time_with_interrupts_off_is_not_the_self_of_the_function_that_ends_it),
		rig_test(timed_calls_do_not_overrule_samples_that_came_on_time),
		rig_test(timed_calls_overrule_late_samples),
		rig_test(code_without_a_symbol_counts_for_its_caller),
		rig_test(an_anchor_measures_the_work_of_a_slow_period),
		rig_test(a_function_in_step_with_an_anchor_has_a_multiple_of_its_count),
		rig_test(samples_confirm_a_multiple_that_untypical_periods_contradict),
		rig_test(a_cheap_mix_of_timed_calls_is_not_made_up_for_by_more_calls),
		rig_test(a_function_without_an_anchor_is_as_uncertain_as_an_anchor),
		rig_test(a_short_call_that_the_reader_preempts_is_counted_but_not_timed),
		rig_test(waking_the_reader_is_no_part_of_a_periods_work),
		rig_test(calls_that_begin_while_the_hooks_move_are_not_timed),
		rig_test(hooks_do_not_add_to_the_time_preempted),
		rig_test(a_period_with_another_mix_of_calls_is_scaled_by_each_anchor),
		rig_test(an_anchor_that_rests_adds_nothing_to_a_periods_work),
		rig_test(one_period_that_outweighs_the_others_is_not_taken_for_three),
		rig_test(a_function_that_was_hooked_in_its_own_phase_is_not_scaled_to_the_others),
		rig_test(a_call_that_outlasts_its_period_is_counted_there_and_timed_whole),
		rig_test(a_softirq_has_a_tree_of_its_own),
		rig_test(the_first_release_is_kept_from_misreading_a_budgeted_trace),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
