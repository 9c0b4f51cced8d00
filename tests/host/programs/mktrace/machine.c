// SPDX-License-Identifier: GPL-2.0-only
/* Turns what the imaginary machine does into records. */
#include "machine.h"

#include <err.h>
#include <string.h>

#include "base/text.h"

#define SYMBOL_BYTES 256U
#define HOOK_OFFSET 4U
#define DRAIN_BYTES 65536U

void machine_check(struct machine *machine, int status)
{
	if (status)
		errx(EXIT_FAILURE, "%s", machine->err.text);
}

void *must(void *pointer)
{
	if (!pointer)
		errx(EXIT_FAILURE, "out of memory");
	return pointer;
}

void machine_start(struct machine *machine, int fd)
{
	machine->info.cpus = machine->cpu_numbers;
	machine->writer = trace_writer_new(fd, &machine->info, &machine->err);
	machine_check(machine, !machine->writer);
	machine->cpu = machine->cpus;
	for (uint32_t i = 0; i < machine->info.nr_cpus; i++) {
		struct cpu *cpu = &machine->cpus[i];

		cpu->task = &cpu->idle;
		cpu->records.nr_counters = machine->info.nr_counters;
		cpu->records.time = MACHINE_START;
		machine_calibrate(machine, i, LPROF_PHASE_START);
		trace_builder_note(&cpu->records, LPROF_NOTE_START, 0, NULL, 0);
	}
}

static void machine_write(struct machine *machine, uint32_t index)
{
	machine_check(machine, trace_builder_write(&machine->cpus[index].records, machine->writer,
						   index, &machine->err));
}

void machine_stop(struct machine *machine)
{
	struct trace_summary summary = {
		.stop = LPROF_STOP_ASKED,
		.started = MACHINE_START,
		.cpus = machine->summaries,
	};

	for (uint32_t i = 0; i < machine->info.nr_cpus; i++) {
		struct trace_builder *records = &machine->cpus[i].records;

		trace_builder_note(records, LPROF_NOTE_STOP, 0, NULL, 0);
		machine_write(machine, i);
		machine_calibrate(machine, i, LPROF_PHASE_STOP);
		machine->summaries[i].records = trace_writer_cpu_records(machine->writer, i);
		summary.stopped = MAX(summary.stopped, records->time);
		trace_builder_free(records);
	}
	machine_check(machine, trace_writer_finish(machine->writer, &summary, &machine->err));
	trace_writer_free(machine->writer);
	strmap_free(&machine->addresses);
	strmap_free(&machine->event_ids);
	map_free(&machine->tasks);
	arena_free(&machine->arena);
}

void machine_drain(struct machine *machine)
{
	if (machine->cpu->records.records.len >= DRAIN_BYTES)
		machine_write(machine, machine->cpu - machine->cpus);
}

static void symbol_write(struct machine *machine, const char *spec, uint64_t address,
			 uint32_t flags)
{
	struct lprof_side_symbol symbol = { .address = address,
					    .size = SYMBOL_BYTES,
					    .flags = flags };
	char *names = must(arena_strdup(&machine->arena, spec));
	/* The first character is always the name's, so that a name can start with any of these. */
	char *module = strrchr(names + 1, '@');

	if (module)
		*module++ = '\0';
	names[1 + strcspn(names + 1, "#")] = '\0';
	while (names)
		machine_check(machine,
			      trace_writer_symbol(machine->writer, 0, &symbol, strsep(&names, "|"),
						  module ? module : "vmlinux", &machine->err));
}

uint64_t machine_address(struct machine *machine, const char *spec, uint32_t flags)
{
	bool added;
	union map_value *value = must(strmap_insert(&machine->addresses, spec, &added));

	if (added) {
		value->number = MACHINE_TEXT + machine->addresses.map.len * SYMBOL_BYTES;
		symbol_write(machine, spec, value->number, flags);
	}
	return value->number + (flags & LPROF_SYMBOL_TEXT ? HOOK_OFFSET : 0);
}

void machine_spend(struct trace_builder *records, const struct cost *cost)
{
	records->time += cost->of[0];
	for (uint32_t i = 0; i < records->nr_counters; i++)
		records->counters[i] = (records->counters[i] + cost->of[1 + i]) & LPROF_COUNT_MASK;
}

void machine_enter(struct machine *machine, struct trace_builder *records, uint64_t address)
{
	machine_spend(records, &machine->outer);
	trace_builder_entry(records, address);
}

void machine_leave(struct machine *machine, struct trace_builder *records, uint64_t address)
{
	machine_spend(records, &machine->inner);
	records->depth = MAX(records->depth, 1);
	trace_builder_exit(records, address);
}

struct task *machine_task(struct machine *machine, uint32_t pid, uint32_t tgid, const char *comm)
{
	struct lprof_side_task message = { .news = LPROF_TASK_SEEN, .pid = pid, .tgid = tgid };
	union map_value *value = must(map_insert(&machine->tasks, pid, NULL));
	struct task *task = value->pointer;

	if (task)
		return task;
	value->pointer = task = must(arena_alloc(&machine->arena, sizeof(*task)));
	task->pid = pid;
	text_copy(message.comm, sizeof(message.comm), comm);
	machine_check(machine,
		      trace_write_task(machine->writer, MACHINE_START, &message, &machine->err));
	return task;
}

void machine_switch(struct machine *machine, enum lprof_switch reason, struct task *next)
{
	struct cpu *cpu = machine->cpu;
	struct trace_builder *records = &cpu->records;

	trace_builder_note(records, LPROF_NOTE_SWITCH, reason, NULL, 0);
	cpu->task->stint++;
	cpu->task->depth = records->depth;
	cpu->task = next;
	records->pid = next->pid;
	records->stint = next->stint;
	records->depth = next->depth;
	trace_builder_note(records, LPROF_NOTE_SYNC, 0, NULL, 0);
}
