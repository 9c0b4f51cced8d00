// SPDX-License-Identifier: GPL-2.0-only
/* Makes the trace that fuzzing starts from. */
#include <errno.h>

#include "tests/fuzz/support/fuzz.h"
#include "trace/builder.h"
#include "trace/prototype.h"

#define TEXT 0xffffffff81000000ULL
#define FUNCTION(number) (TEXT + 0x100ULL * (number))
#define ITERATIONS 2

static void seed_step(struct trace_builder *cpu)
{
	cpu->time += 50;
	cpu->counters[0] += 20;
}

static void seed_call(struct trace_builder *cpu, unsigned int function)
{
	seed_step(cpu);
	trace_builder_entry(cpu, FUNCTION(function));
	seed_step(cpu);
	cpu->retval = -ENOENT;
	trace_builder_exit(cpu, FUNCTION(function));
}

static void seed_names(struct trace_writer *writer, struct error *err)
{
	static const char *const names[] = { "vfs_read", "schedule", "irq_enter_rcu",
					     "__traceiter_kmalloc" };
	struct lprof_side_task task = { LPROF_TASK_SEEN, 7, 7, 0, "sh" };

	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		fuzz_require(!trace_write_function(writer, 0, FUNCTION(i), 0x100, names[i],
						   "vmlinux", err));
	fuzz_require(!trace_write_function(writer, 3000, FUNCTION(1), 0, "late", "ext4", err));
	fuzz_require(!trace_write_module(writer, 3000, "ext4", true, err));
	fuzz_require(!trace_write_task(writer, 0, &task, err));
	task = (struct lprof_side_task){ LPROF_TASK_FORKED, 8, 8, 7, "child" };
	fuzz_require(!trace_write_task(writer, 1500, &task, err));
	fuzz_require(!trace_write_mark(writer, 2000, "mark", err));
}

static void seed_message(struct trace_writer *writer, uint16_t type, const void *body, size_t bytes,
			 struct error *err)
{
	fuzz_require(!trace_writer_message(writer, (struct lprof_side){ .type = type }, body, bytes,
					   err));
}

static void seed_user_side(struct trace_writer *writer, struct error *err)
{
	const struct {
		struct lprof_side_task task;
		uint32_t pid, tgid;
		char cgroup[8];
	} moved = { { LPROF_TASK_MOVED, 7, 7, 0, "sh" }, 1, 1, "/web" };
	const struct {
		uint32_t id, caller, flags, reserved;
		char names[16];
	} frames[] = { { 1, 0, .names = "main\0sh" }, { 2, 1, .names = "read\0libc" } };

	seed_message(writer, LPROF_SIDE_TASK, &moved, sizeof(moved), err);
	for (size_t i = 0; i < ARRAY_SIZE(frames); i++)
		seed_message(writer, LPROF_SIDE_USER_FRAME, &frames[i], sizeof(frames[i]), err);
}

static void seed_types(struct trace_writer *writer, struct error *err)
{
	const struct lprof_side_symbol left_out = { FUNCTION(9), 0x100, LPROF_SYMBOL_LEFT_OUT };
	struct trace_prototype prototype = {
		.address = FUNCTION(0),
		.result = { "", "int", LPROF_VALUE_SIGNED, .bytes = 4 },
		.nr_arguments = 2,
		.arguments = { { "count", "enum e", LPROF_VALUE_ENUM, 4, .nr_enumerators = 1 },
			       { "both", "struct pair", LPROF_VALUE_UNTYPED, 16,
				 .first_register = 1 } },
	};
	byte_vec enumerators = { 0 }, message = { 0 };

	fuzz_require(prototype_add_enumerator(&enumerators, 1, "ONE"));
	prototype.arguments[0].enumerators = cursor_over(enumerators.data, enumerators.len);
	fuzz_require(!prototype_store(&prototype, &message, err) &&
		     !trace_writer_side(writer, (void *)message.data, err) &&
		     !trace_writer_symbol(writer, 0, &left_out, "_printk", "vmlinux", err));
	vec_free(&enumerators);
	vec_free(&message);
}

static void seed_batches(struct trace_writer *writer, struct trace_builder blank, struct error *err)
{
	for (int kind = LPROF_BATCH_LOOP; kind <= LPROF_BATCH_NESTED; kind++) {
		struct lprof_side_batch batch = { .kind = kind, .iterations = ITERATIONS };
		struct trace_builder cpu = blank;

		trace_builder_stamp(&cpu);
		for (int i = 0; i < ITERATIONS; i++) {
			seed_step(&cpu);
			if (kind == LPROF_BATCH_NESTED)
				trace_builder_entry(&cpu, FUNCTION(1));
			if (kind == LPROF_BATCH_NESTED || kind == LPROF_BATCH_EMPTY)
				seed_call(&cpu, 0);
			if (kind == LPROF_BATCH_NESTED)
				trace_builder_exit(&cpu, FUNCTION(1));
		}
		trace_builder_stamp(&cpu);
		fuzz_require(!trace_builder_write_batch(&cpu, writer, 0, batch, err));
		trace_builder_free(&cpu);
	}
}

static void seed_period(struct trace_builder *cpu)
{
	const struct {
		uint64_t reader_ns;
		uint32_t anchors, reserved;
		uint64_t functions[2];
	} period = { 10, 1, .functions = { FUNCTION(0), FUNCTION(1) } };
	const struct {
		uint64_t address;
		uint32_t weight, flags;
		uint64_t callers[2];
	} sample = { FUNCTION(1) + 8, 100, .callers = { FUNCTION(0) + 8, FUNCTION(0) + 16 } };

	trace_builder_note(cpu, LPROF_NOTE_PERIOD, 1, &period, sizeof(period));
	seed_step(cpu);
	trace_builder_note(cpu, LPROF_NOTE_SAMPLE, 0, &sample, sizeof(sample));
}

static void seed_handoffs(struct trace_builder *cpu)
{
	const struct lprof_handoff handoff = { 1, 0, 0x1000, FUNCTION(0) };

	for (uint32_t type = LPROF_NOTE_WAKEUP; type <= LPROF_NOTE_REQUEST_DONE; type++) {
		seed_step(cpu);
		trace_builder_note(cpu, type, 7, &handoff, sizeof(handoff));
	}
}

/* The task goes to sleep on the first CPU and wakes up on the second. */
static void seed_records(struct trace_writer *writer, struct trace_builder blank, uint32_t index,
			 struct error *err)
{
	uint64_t data = FUNCTION(0), registers[6] = { 1, 2, 3 };
	struct trace_builder cpu = blank;

	cpu.time = 1000 + 2000 * index;
	cpu.pid = 7;
	cpu.stint = index;
	trace_builder_note(&cpu, LPROF_NOTE_START, 0, NULL, 0);
	seed_period(&cpu);
	if (index)
		trace_builder_exit(&cpu, FUNCTION(1));
	trace_builder_note(&cpu, LPROF_NOTE_USER_COPY, 0, NULL, 0);
	trace_builder_note(&cpu, LPROF_NOTE_USER_STACK, 2 - index, NULL, 0);
	trace_builder_entry(&cpu, FUNCTION(0));
	trace_builder_note(&cpu, LPROF_NOTE_ARGUMENTS, (uint32_t)FUNCTION(0), registers,
			   sizeof(registers));
	seed_call(&cpu, 0);
	seed_call(&cpu, 3);
	cpu.context = LPROF_IN_HARDIRQ;
	seed_call(&cpu, 2);
	trace_builder_note(&cpu, LPROF_NOTE_TICK, 0, NULL, 0);
	cpu.context = 0;
	for (uint32_t type = LPROF_NOTE_FORK; !index && type <= LPROF_NOTE_TRIGGER; type++) {
		seed_step(&cpu);
		trace_builder_note(&cpu, type, 8, &data, sizeof(data));
	}
	trace_builder_entry(&cpu, FUNCTION(1));
	trace_builder_note(&cpu, LPROF_NOTE_SWITCH, LPROF_SWITCH_SLEEPING, NULL, 0);
	cpu.pid = 0;
	cpu.lost = index;
	seed_handoffs(&cpu);
	seed_call(&cpu, 0);
	trace_builder_note(&cpu, LPROF_NOTE_STOP, 0, NULL, 0);
	fuzz_require(!trace_builder_write(&cpu, writer, index, err));
	trace_builder_free(&cpu);
}

void fuzz_seed_trace(int fd, uint32_t nr_counters, bool retvals, bool budgeted)
{
	const struct trace_builder blank = { .nr_counters = nr_counters, .retvals = retvals };
	static const uint32_t cpus[] = { 0, 3 };
	struct trace_info info = {
		.clock_hz = NS_PER_SECOND,
		.text_base = TEXT,
		.flags = TRACE_CALLS | TRACE_WAKEUPS | TRACE_ALL_CPUS | TRACE_USER_STACKS |
			 TRACE_HANDOFFS | TRACE_STACKS | (retvals ? TRACE_RETVALS : 0),
		.hook = "trampoline",
		.budget = budgeted ? 10 : 0,
		.sample_hz = 1000,
		.cycles_column = TRACE_CYCLES_CLOCK,
		.nr_counters = nr_counters,
		.counters = { "instructions", "cache-misses" },
		.nr_cpus = ARRAY_SIZE(cpus),
		.cpus = cpus,
	};
	struct trace_event_format format = {
		8, "lock",
		"name: contention_begin\nID: 8\nformat:\n"
		"\tfield:void * lock_addr;\toffset:0;\tsize:8;\tsigned:0;\n\n\n"
		"print fmt: \"%p\", REC->lock_addr\n"
	};
	struct error err;
	struct trace_writer *writer = trace_writer_new(fd, &info, &err);

	fuzz_require(writer && !trace_writer_event_format(writer, &format, &err));
	seed_names(writer, &err);
	seed_user_side(writer, &err);
	seed_types(writer, &err);
	seed_batches(writer, blank, &err);
	for (uint32_t index = 0; index < ARRAY_SIZE(cpus); index++)
		seed_records(writer, blank, index, &err);
	fuzz_require(!trace_writer_finish(
		writer, &(struct trace_summary){ .started = 1000, .stopped = 5000 }, &err));
	trace_writer_free(writer);
}
