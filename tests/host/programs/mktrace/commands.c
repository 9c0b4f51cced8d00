// SPDX-License-Identifier: GPL-2.0-only
/* What each line of a scenario does to the machine. */
#include "commands.h"

#include <err.h>
#include <string.h>

#define FUNCTION (LPROF_SYMBOL_TEXT | LPROF_SYMBOL_HOOKABLE)

_Noreturn void refuse(const struct line *line, const char *why)
{
	errx(EXIT_FAILURE, "line %u: %s", line->number, why);
}

static uint64_t number_in(const struct line *line, const char *word)
{
	char *end;
	uint64_t number = strtoull(word, &end, 0);

	if (*end || end == word)
		refuse(line, "a number is needed");
	return number;
}

uint64_t number_at(const struct line *line, unsigned int index)
{
	return index < line->count ? number_in(line, line->words[index]) : 0;
}

static void spend_from(struct machine *machine, const struct line *line, unsigned int first)
{
	struct cost cost;

	for (unsigned int i = 0; i < MACHINE_COLUMNS; i++)
		cost.of[i] = number_at(line, first + i);
	machine_spend(&machine->cpu->records, &cost);
}

#define COMMAND(name) static void do_##name(struct machine *machine, const struct line *line)

COMMAND(cpus)
{
	machine->info.nr_cpus = line->count;
	for (unsigned int i = 0; i < line->count; i++)
		machine->cpu_numbers[i] = number_at(line, i);
}

COMMAND(overhead)
{
	machine->inner.of[0] = number_at(line, 0);
	machine->outer.of[0] = number_at(line, 1);
	machine->jitter = number_at(line, 2);
	machine->calibrates = true;
}

COMMAND(counter)
{
	uint32_t column = machine->info.nr_counters++;

	if (column == LPROF_MAX_COUNTERS)
		refuse(line, "too many counters");
	machine->info.counters[column] = line->words[0];
	machine->inner.of[1 + column] = number_at(line, 1);
	machine->outer.of[1 + column] = number_at(line, 2);
	if (!strcmp(line->words[0], "cycles")) {
		machine->info.cycles_column = (int32_t)column;
		machine->info.cycles = "core cycles";
	}
}

COMMAND(cpu)
{
	int index = trace_cpu_index(&machine->info, number_at(line, 0));

	if (index < 0)
		refuse(line, "no such CPU");
	machine->cpu = &machine->cpus[index];
}

COMMAND(task)
{
	uint32_t pid = number_at(line, 0), tgid = line->count > 2 ? number_at(line, 2) : pid;

	machine_switch(machine, LPROF_SWITCH_SLEEPING,
		       pid ? machine_task(machine, pid, tgid, line->words[1]) :
			     &machine->cpu->idle);
}

COMMAND(enter)
{
	machine_enter(machine, &machine->cpu->records,
		      machine_address(machine, line->words[0], FUNCTION));
	spend_from(machine, line, 1);
}

COMMAND(leave)
{
	machine_leave(machine, &machine->cpu->records,
		      machine_address(machine, line->words[0], FUNCTION));
}

COMMAND(call)
{
	do_enter(machine, line);
	do_leave(machine, line);
}

COMMAND(run)
{
	spend_from(machine, line, 0);
}

COMMAND(wait)
{
	bool sleeps = !strcmp(line->command->name, "sleep");
	struct task *task = machine->cpu->task;

	machine_switch(machine, sleeps ? LPROF_SWITCH_SLEEPING : LPROF_SWITCH_PREEMPTED,
		       &machine->cpu->idle);
	spend_from(machine, line, 0);
	machine_switch(machine, LPROF_SWITCH_PREEMPTED, task);
}

COMMAND(context)
{
	static const char *const names[] = { "task", "softirq", "irq", "nmi" };
	static const uint32_t bits[] = { 0, LPROF_IN_SOFTIRQ, LPROF_IN_HARDIRQ, LPROF_IN_NMI };

	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		if (!strcmp(line->words[0], names[i])) {
			machine->cpu->records.context = bits[i];
			return;
		}
	}
	refuse(line, "no such context");
}

/* Every field is 8 bytes, after the 8 that all events start with. */
static void event_declare(struct machine *machine, const struct line *line, uint32_t id)
{
	const char *name = strchr(line->words[0], ':'), *fields = "", *shown = "", *values = "";
	struct trace_event_format format = { .id = id };
	struct arena *arena = &machine->arena;

	if (!name)
		refuse(line, "an event is SYSTEM:NAME");
	for (unsigned int i = 1; i < line->count; i++) {
		char *field =
			must(arena_strndup(arena, line->words[i], strcspn(line->words[i], "=")));

		fields = must(arena_printf(arena,
					   "%s\tfield:u64 %s;\toffset:%u;\tsize:8;\tsigned:0;\n",
					   fields, field, 8 * i));
		shown = must(arena_printf(arena, "%s%s%s=%%llu", shown, i > 1 ? " " : "", field));
		values = must(arena_printf(arena, "%s, REC->%s", values, field));
	}
	format.system = must(arena_strndup(arena, line->words[0], name - line->words[0]));
	format.text = must(arena_printf(
		arena,
		"name: %s\nID: %u\nformat:\n"
		"\tfield:unsigned short common_type;\toffset:0;\tsize:2;\tsigned:0;\n"
		"\tfield:int common_pid;\toffset:4;\tsize:4;\tsigned:1;\n\n%s\nprint fmt: \"%s\"%s\n",
		name + 1, id, fields, shown, values));
	machine_check(machine, trace_writer_event_format(machine->writer, &format, &machine->err));
}

COMMAND(event)
{
	union map_value *id = must(strmap_insert(&machine->event_ids, line->words[0], NULL));
	uint64_t data[MOST_WORDS];

	if (!id->number) {
		id->number = machine->event_ids.map.len;
		event_declare(machine, line, id->number);
	}
	data[0] = id->number | (uint64_t)machine->cpu->task->pid << 32;
	for (unsigned int i = 1; i < line->count; i++) {
		const char *value = strchr(line->words[i], '=');

		if (!value++)
			refuse(line, "a field is NAME=VALUE");
		data[i] = *value == '&' ? machine_address(machine, value + 1, 0) :
					  number_in(line, value);
	}
	trace_builder_note(&machine->cpu->records, LPROF_NOTE_EVENT, id->number, data,
			   line->count * sizeof(*data));
}

COMMAND(sample)
{
	uint64_t address = machine_address(machine, line->words[0], LPROF_SYMBOL_TEXT);
	struct trace_builder *records = &machine->cpu->records;

	records->context |= LPROF_IN_NMI;
	trace_builder_note(records, LPROF_NOTE_SAMPLE, 0, &address, sizeof(address));
	records->context &= ~LPROF_IN_NMI;
}

COMMAND(mark)
{
	machine_check(machine, trace_write_mark(machine->writer, machine->cpu->records.time,
						line->words[0], &machine->err));
}

COMMAND(lose)
{
	machine->cpu->records.lost = number_at(line, 0);
	machine->summaries[machine->cpu - machine->cpus].lost += number_at(line, 0);
	trace_builder_note(&machine->cpu->records, LPROF_NOTE_SYNC, 0, NULL, 0);
}

static const struct command commands[] = {
	{ "cpus", 1, true, do_cpus },	    { "overhead", 2, true, do_overhead },
	{ "counter", 1, true, do_counter }, { "cpu", 1, false, do_cpu },
	{ "task", 2, false, do_task },	    { "enter", 1, false, do_enter },
	{ "leave", 1, false, do_leave },    { "call", 1, false, do_call },
	{ "run", 1, false, do_run },	    { "sleep", 1, false, do_wait },
	{ "preempt", 1, false, do_wait },   { "context", 1, false, do_context },
	{ "event", 1, false, do_event },    { "sample", 1, false, do_sample },
	{ "mark", 1, false, do_mark },	    { "lose", 1, false, do_lose },
	{ "repeat", 1, false, NULL },	    { "end", 0, false, NULL },
};

const struct command *command_find(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++)
		if (!strcmp(commands[i].name, name))
			return &commands[i];
	return NULL;
}
