// SPDX-License-Identifier: GPL-2.0-only
/* What each line of a scenario does to the recording. */
#include "commands.h"

#include <err.h>
#include <string.h>

_Noreturn void refuse(const struct line *line, const char *why)
{
	errx(EXIT_FAILURE, "line %u: %s", line->number, why);
}

uint64_t number_in(const struct line *line, const char *word)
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

static void spend_from(struct recording *recording, const struct line *line, unsigned int first)
{
	uint32_t counts[LPROF_MAX_COUNTERS];

	for (unsigned int i = 0; i < LPROF_MAX_COUNTERS; i++)
		counts[i] = number_at(line, first + 1 + i);
	machine_spend(&recording->cpu->machine, number_at(line, first), counts);
}

static COMMAND(cpus)
{
	recording->info.nr_cpus = line->count;
	for (unsigned int i = 0; i < line->count; i++)
		recording->cpu_numbers[i] = number_at(line, i);
}

static COMMAND(overhead)
{
	recording->inner_ns = number_at(line, 0);
	recording->outer_ns = number_at(line, 1);
	recording->jitter = number_at(line, 2);
	recording->calibrates = true;
}

static COMMAND(counter)
{
	uint32_t column = recording->info.nr_counters++;

	if (column == LPROF_MAX_COUNTERS)
		refuse(line, "too many counters");
	recording->info.counters[column] = line->words[0];
	recording->hook_counts[OVERHEAD_INNER][column] = number_at(line, 1);
	recording->hook_counts[OVERHEAD_OUTER][column] = number_at(line, 2);
	recording->hook_counts[OVERHEAD_OUTER_VMLINUX][column] = number_at(line, 2);
	if (!strcmp(line->words[0], "cycles")) {
		recording->info.cycles_column = (int32_t)column;
		recording->info.cycles = "core cycles";
	}
}

static COMMAND(budget)
{
	recording->info.budget = (double)number_at(line, 0);
	recording->info.flags |= TRACE_STACKS;
	recording->info.sample_event = TRACE_TIMER;
}

static COMMAND(filtered)
{
	(void)line;
	recording->info.flags |= TRACE_FILTERED;
}

static COMMAND(builds)
{
	for (unsigned int i = 0; i < line->count; i++)
		recording->info.build_ids = must(arena_printf(&recording->arena, "%s%s%s",
							      i ? recording->info.build_ids : "",
							      i ? " " : "", line->words[i]));
}

static COMMAND(cpu)
{
	int index = trace_cpu_index(&recording->info, number_at(line, 0));

	if (index < 0)
		refuse(line, "no such CPU");
	recording->cpu = &recording->cpus[index];
}

static uint32_t switch_reason(const char *command)
{
	if (!strcmp(command, "yield"))
		return LPROF_SWITCH_PREEMPTED;
	return LPROF_SWITCH_SLEEPING | (strcmp(command, "rest") ? 0 : LPROF_SLEEP_IDLE);
}

static COMMAND(task)
{
	uint32_t pid = number_at(line, 0), tgid = line->count > 2 ? number_at(line, 2) : pid;

	recording_switch(recording, switch_reason(line->command->name),
			 pid ? recording_task(recording, pid, tgid, line->words[1]) :
			       &recording->cpu->idle);
}

static COMMAND(enter)
{
	struct cpu *cpu = recording->cpu;
	uint64_t address = recording_address(recording, line->words[0], FUNCTION);

	machine_entry(&cpu->machine, address, false);
	if (cpu->has_arguments)
		machine_note(&cpu->machine, LPROF_NOTE_ARGUMENTS, address, cpu->arguments,
			     sizeof(cpu->arguments));
	cpu->has_arguments = false;
	spend_from(recording, line, 1);
}

static COMMAND(leave)
{
	struct machine *machine = &recording->cpu->machine;

	machine->out.depth = MAX(machine->out.depth, 1);
	machine_exit(machine, recording_address(recording, line->words[0], FUNCTION));
	machine->out.retval = 0;
}

static COMMAND(call)
{
	do_enter(recording, line);
	do_leave(recording, line);
}

static COMMAND(run)
{
	spend_from(recording, line, 0);
}

static COMMAND(wait)
{
	bool sleeps = !strcmp(line->command->name, "sleep");
	struct task *task = recording->cpu->task;

	recording_switch(recording, sleeps ? LPROF_SWITCH_SLEEPING : LPROF_SWITCH_PREEMPTED,
			 &recording->cpu->idle);
	spend_from(recording, line, 0);
	recording_switch(recording, LPROF_SWITCH_PREEMPTED, task);
}

static COMMAND(context)
{
	static const char *const names[] = { "task", "softirq", "irq", "nmi" };
	static const uint32_t bits[] = { 0, LPROF_IN_SOFTIRQ, LPROF_IN_HARDIRQ, LPROF_IN_NMI };

	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		if (!strcmp(line->words[0], names[i])) {
			recording->cpu->machine.out.context = bits[i];
			recording->cpu->handler++;
			return;
		}
	}
	refuse(line, "no such context");
}

static COMMAND(sample)
{
	uint64_t address = recording_address(recording, line->words[0], LPROF_SYMBOL_TEXT);
	struct machine *machine = &recording->cpu->machine;

	if (line->count > 1)
		address += number_at(line, 1) - HOOK_OFFSET;
	machine->out.context |= LPROF_IN_NMI;
	machine_note(machine, LPROF_NOTE_SAMPLE, !strcmp(line->words[0], "[user]"), &address,
		     sizeof(address));
	machine->out.context &= ~LPROF_IN_NMI;
}

/* A struct lprof_sample, whose second word is the weight and the flags. */
static COMMAND(stack)
{
	struct machine *machine = &recording->cpu->machine;
	uint64_t data[MOST_WORDS] = { 0,
				      number_at(line, 0) | (uint64_t)machine->out.context << 32 };

	for (unsigned int up = 0; up < line->count - 1; up++)
		data[up ? up + 1 : 0] =
			recording_address(recording, line->words[line->count - 1 - up], FUNCTION);
	machine_work(machine, number_at(line, 0));
	machine_note(machine, LPROF_NOTE_SAMPLE, !strcmp(line->words[1], "[user]"), data,
		     line->count * sizeof(*data));
}

/* A struct lprof_period_note, without anchors. */
static COMMAND(period)
{
	uint64_t data[2 + MOST_WORDS] = { 0 };

	for (unsigned int i = 0; i < line->count; i++)
		data[2 + i] = recording_address(recording, line->words[i], FUNCTION);
	machine_note(&recording->cpu->machine, LPROF_NOTE_PERIOD, ++recording->periods, data,
		     (2 + line->count) * sizeof(*data));
}

static COMMAND(mark)
{
	recording_check(recording, trace_write_mark(recording->writer, recording->cpu->machine.now,
						    line->words[0], &recording->err));
}

static COMMAND(lose)
{
	recording->cpu->machine.out.lost = number_at(line, 0);
	recording->summaries[recording->cpu - recording->cpus].lost += number_at(line, 0);
	machine_note(&recording->cpu->machine, LPROF_NOTE_SYNC, 0, NULL, 0);
}

static COMMAND(wakeups)
{
	(void)line;
	recording->info.flags |= TRACE_WAKEUPS | TRACE_HANDOFFS | TRACE_ALL_CPUS;
}

static COMMAND(at)
{
	struct machine *machine = &recording->cpu->machine;

	if (RECORDING_START + number_at(line, 0) < machine->now)
		refuse(line, "this CPU is past that time");
	machine->now = RECORDING_START + number_at(line, 0);
}

static COMMAND(reader)
{
	recording_task(recording, number_at(line, 0), number_at(line, 0), "lprofctl")->role =
		LPROF_ROLE_READER;
}

static COMMAND(stints)
{
	recording_task(recording, number_at(line, 0), number_at(line, 0), line->words[1])->stint =
		number_at(line, 2);
}

static void hand_off(struct recording *recording, enum lprof_note_type type, uint32_t arg,
		     struct lprof_handoff data)
{
	data.handler = recording->cpu->machine.out.context ? recording->cpu->handler : 0;
	machine_note(&recording->cpu->machine, type, arg, &data, sizeof(data));
}

static COMMAND(wake)
{
	const union map_value *task = map_find(&recording->tasks, number_at(line, 0));

	hand_off(recording, LPROF_NOTE_WAKEUP,
		 number_at(line, 0) | (line->count > 1 ? LPROF_WOKEN_ON_CPU : 0),
		 (struct lprof_handoff){
			 .detail = task ? ((const struct task *)task->pointer)->stint : 0 });
}

static COMMAND(migrate)
{
	hand_off(recording, LPROF_NOTE_MIGRATE, number_at(line, 0),
		 (struct lprof_handoff){ .detail = number_at(line, 1) });
}

static COMMAND(queue)
{
	hand_off(recording, LPROF_NOTE_WORK_QUEUE, 0,
		 (struct lprof_handoff){ .object = number_at(line, 0) });
}

static COMMAND(work)
{
	struct lprof_handoff data = { .object = number_at(line, 0) };

	if (line->count > 1)
		data.function = recording_address(recording, line->words[1], FUNCTION);
	hand_off(recording, line->count ? LPROF_NOTE_WORK_START : LPROF_NOTE_WORK_END, 0, data);
}

static COMMAND(request)
{
	bool issues = !strcmp(line->command->name, "issue");

	hand_off(recording, issues ? LPROF_NOTE_REQUEST_ISSUE : LPROF_NOTE_REQUEST_DONE,
		 8 << 20 | 16,
		 (struct lprof_handoff){ .detail = line->count > 1 ? LPROF_REQUEST_FLUSH :
								     LPROF_REQUEST_WRITE,
					 .object = number_at(line, 0) });
}

static const struct command commands[] = {
	{ "cpus", 1, true, do_cpus },
	{ "overhead", 2, true, do_overhead },
	{ "counter", 1, true, do_counter },
	{ "cpu", 1, false, do_cpu },
	{ "task", 2, false, do_task },
	{ "enter", 1, false, do_enter },
	{ "leave", 1, false, do_leave },
	{ "call", 1, false, do_call },
	{ "run", 1, false, do_run },
	{ "sleep", 1, false, do_wait },
	{ "preempt", 1, false, do_wait },
	{ "context", 1, false, do_context },
	{ "event", 1, false, do_event },
	{ "probe", 1, false, do_event },
	{ "print", 2, false, do_print },
	{ "containers", 0, true, do_containers },
	{ "move", 2, false, do_move },
	{ "user-stacks", 0, true, do_user_stacks },
	{ "user", 0, false, do_user },
	{ "retvals", 0, true, do_retvals },
	{ "prototype", 2, false, do_prototype },
	{ "arguments", 1, false, do_arguments },
	{ "returns", 1, false, do_returns },
	{ "left-out", 1, false, do_left_out },
	{ "sample", 1, false, do_sample },
	{ "mark", 1, false, do_mark },
	{ "lose", 1, false, do_lose },
	{ "budget", 1, true, do_budget },
	{ "stack", 2, false, do_stack },
	{ "filtered", 0, true, do_filtered },
	{ "builds", 1, true, do_builds },
	{ "period", 0, false, do_period },
	{ "wakeups", 0, true, do_wakeups },
	{ "at", 1, false, do_at },
	{ "yield", 2, false, do_task },
	{ "rest", 2, false, do_task },
	{ "reader", 1, false, do_reader },
	{ "wake", 1, false, do_wake },
	{ "migrate", 2, false, do_migrate },
	{ "queue", 1, false, do_queue },
	{ "work", 0, false, do_work },
	{ "issue", 1, false, do_request },
	{ "complete", 1, false, do_request },
	{ "stints", 3, false, do_stints },
	{ "repeat", 1, false, NULL },
	{ "end", 0, false, NULL },
};

const struct command *command_find(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++)
		if (!strcmp(commands[i].name, name))
			return &commands[i];
	return NULL;
}
