// SPDX-License-Identifier: GPL-2.0-only
/* Writes the trace around the simulated CPUs' records: calibration, symbols and tasks. */
#include "recording.h"

#include <err.h>
#include <string.h>

#include "base/text.h"

#define SYMBOL_BYTES 256U
#define DRAIN_BYTES 65536U
#define ROUNDS 9U

void recording_check(struct recording *recording, int status)
{
	if (status)
		errx(EXIT_FAILURE, "%s", recording->err.text);
}

void *must(void *pointer)
{
	if (!pointer)
		errx(EXIT_FAILURE, "out of memory");
	return pointer;
}

static struct machine machine_at(const struct recording *recording, uint64_t time)
{
	return (struct machine){
		.out.nr_counters = recording->info.nr_counters,
		.out.retvals = recording->info.flags & TRACE_RETVALS,
		.now = time,
		.costs = { recording->inner_ns, recording->outer_ns,
			   recording->outer_ns, [OVERHEAD_ARGUMENTS] = recording->inner_ns },
		.hook_counts = recording->hook_counts,
		.instant_notes = true,
	};
}

/* The batches of one CPU, at its present time. */
static void recording_calibrate(struct recording *recording, uint32_t index, enum lprof_phase phase)
{
	static const enum lprof_batch kinds[] = {
		LPROF_BATCH_LOOP,	 LPROF_BATCH_TWIN,	 LPROF_BATCH_EMPTY,
		LPROF_BATCH_NESTED_TWIN, LPROF_BATCH_NESTED,	 LPROF_BATCH_DETOUR,
		LPROF_BATCH_PROBE,	 LPROF_BATCH_EVENT,	 LPROF_BATCH_LONE_PROBE,
		LPROF_BATCH_ARGUMENTS,	 LPROF_BATCH_USER_STACK,
	};

	for (uint32_t n = 0; recording->calibrates && n < ROUNDS * ARRAY_SIZE(kinds); n++) {
		struct machine machine = machine_at(recording, recording->cpus[index].machine.now);
		uint32_t round = n / ARRAY_SIZE(kinds);
		struct lprof_side_batch batch = {
			.kind = kinds[n % ARRAY_SIZE(kinds)],
			.phase = phase,
			.round = round + (phase == LPROF_PHASE_STOP ? ROUNDS : 0),
			.iterations = MACHINE_TURNS,
		};

		if (batch.kind == LPROF_BATCH_LONE_PROBE &&
		    !(recording->info.flags & TRACE_WAKEUPS))
			continue;
		if (batch.kind == LPROF_BATCH_ARGUMENTS && !recording->info.hook)
			continue;
		if (batch.kind == LPROF_BATCH_USER_STACK &&
		    !(recording->info.flags & TRACE_USER_STACKS))
			continue;
		/* As many rounds are low as are high, so the truth stays in the middle. */
		machine.costs[OVERHEAD_INNER] +=
			recording->jitter * (round % 3) - recording->jitter;
		machine_batch(&machine, batch.kind);
		recording_check(recording,
				trace_builder_write_batch(&machine.out, recording->writer,
							  recording->cpu_numbers[index], batch,
							  &recording->err));
		trace_builder_free(&machine.out);
	}
}

void recording_start(struct recording *recording, int fd)
{
	recording->info.cpus = recording->cpu_numbers;
	recording->writer = trace_writer_new(fd, &recording->info, &recording->err);
	recording_check(recording, !recording->writer);
	recording->cpu = recording->cpus;
	for (uint32_t i = 0; i < recording->info.nr_cpus; i++) {
		struct cpu *cpu = &recording->cpus[i];

		cpu->task = &cpu->idle;
		cpu->machine = machine_at(recording, RECORDING_START);
		recording_calibrate(recording, i, LPROF_PHASE_START);
		machine_note(&cpu->machine, LPROF_NOTE_START, 0, NULL, 0);
	}
}

static void recording_write(struct recording *recording, uint32_t index)
{
	recording_check(recording, trace_builder_write(&recording->cpus[index].machine.out,
						       recording->writer, index, &recording->err));
}

void recording_stop(struct recording *recording)
{
	struct trace_summary summary = {
		.stop = LPROF_STOP_ASKED,
		.started = RECORDING_START,
		.cpus = recording->summaries,
	};

	for (uint32_t i = 0; i < recording->info.nr_cpus; i++) {
		struct machine *machine = &recording->cpus[i].machine;

		machine_note(machine, LPROF_NOTE_STOP, 0, NULL, 0);
		recording_write(recording, i);
		recording_calibrate(recording, i, LPROF_PHASE_STOP);
		recording->summaries[i].records = trace_writer_cpu_records(recording->writer, i);
		summary.stopped = MAX(summary.stopped, machine->now);
		trace_builder_free(&machine->out);
	}
	recording_check(recording,
			trace_writer_finish(recording->writer, &summary, &recording->err));
	trace_writer_free(recording->writer);
	strmap_free(&recording->addresses);
	strmap_free(&recording->event_ids);
	strmap_free(&recording->prints);
	strmap_free(&recording->user_frames);
	map_free(&recording->tasks);
	arena_free(&recording->arena);
}

void recording_drain(struct recording *recording)
{
	if (recording->cpu->machine.out.records.len >= DRAIN_BYTES)
		recording_write(recording, recording->cpu - recording->cpus);
}

static void symbol_write(struct recording *recording, const char *spec, uint64_t address,
			 uint32_t flags)
{
	struct lprof_side_symbol symbol = { .address = address,
					    .size = SYMBOL_BYTES,
					    .flags = flags };
	char *names = must(arena_strdup(&recording->arena, spec));
	/* The first character is always the name's, so that a name can start with any of these. */
	char *module = strrchr(names + 1, '@');

	if (module)
		*module++ = '\0';
	names[1 + strcspn(names + 1, "#")] = '\0';
	while (names)
		recording_check(recording,
				trace_writer_symbol(recording->writer, 0, &symbol,
						    strsep(&names, "|"),
						    module ? module : "vmlinux", &recording->err));
}

uint64_t recording_address(struct recording *recording, const char *spec, uint32_t flags)
{
	bool added;
	union map_value *value = must(strmap_insert(&recording->addresses, spec, &added));

	if (added) {
		value->number = RECORDING_TEXT + recording->addresses.map.len * SYMBOL_BYTES;
		symbol_write(recording, spec, value->number, flags);
	}
	return value->number + (flags & LPROF_SYMBOL_TEXT ? HOOK_OFFSET : 0);
}

void recording_place(struct recording *recording, const struct task *task, uint64_t time,
		     const char *cgroup)
{
	struct lprof_side header = { .type = LPROF_SIDE_TASK, .time = time };
	struct lprof_side_container container = { task->ns_pid, task->ns_pid };
	byte_vec body = { 0 };

	must(vec_append(&body, &task->message, sizeof(task->message)));
	must(vec_append(&body, &container, sizeof(container)));
	must(vec_append(&body, cgroup, strlen(cgroup) + 1));
	recording_check(recording, trace_writer_message(recording->writer, header, body.data,
							body.len, &recording->err));
	vec_free(&body);
}

struct task *recording_task(struct recording *recording, uint32_t pid, uint32_t tgid,
			    const char *comm)
{
	struct lprof_side_task message = { .news = LPROF_TASK_SEEN, .pid = pid, .tgid = tgid };
	union map_value *value = must(map_insert(&recording->tasks, pid, NULL));
	struct task *task = value->pointer;

	if (task)
		return task;
	value->pointer = task = must(arena_alloc(&recording->arena, sizeof(*task)));
	task->pid = pid;
	text_copy(message.comm, sizeof(message.comm), comm);
	task->message = message;
	task->ns_pid = pid;
	if (recording->containers)
		recording_place(recording, task, RECORDING_START, "/");
	else
		recording_check(recording, trace_write_task(recording->writer, RECORDING_START,
							    &message, &recording->err));
	return task;
}

void recording_switch(struct recording *recording, uint32_t reason, struct task *next)
{
	struct cpu *cpu = recording->cpu;
	struct trace_builder *records = &cpu->machine.out;

	machine_note(&cpu->machine, LPROF_NOTE_SWITCH, reason, NULL, 0);
	cpu->task->stint++;
	cpu->task->depth = records->depth;
	cpu->task = next;
	records->pid = next->pid;
	records->role = next->role;
	records->stint = next->stint;
	records->depth = next->depth;
	machine_note(&cpu->machine, LPROF_NOTE_SYNC, 0, NULL, 0);
}
