// SPDX-License-Identifier: GPL-2.0-only
/* Acts out the words of a script. stage.h lists them. */
#include <ctype.h>
#include <stdio.h>

#include "tests/unit/support/stage.h"

#define FUNCTION_BYTES 0x100
#define HOOK_SITE 4
#define LOCK_SPIN 1
#define LOCK_MUTEX 32

enum {
	EVENT_ALLOC = 300,
	EVENT_LOCK_BEGIN,
	EVENT_LOCK_END
};

struct event_record {
	uint64_t common, value;
	uint32_t flags, padding;
};

#define FORMAT(name, id, value)                                                  \
	"name: " name "\nID: " #id "\nformat:\n"                                 \
	"\tfield:unsigned short common_type;\toffset:0;\tsize:2;\tsigned:0;\n\n" \
	"\tfield:" value ";\toffset:8;\tsize:8;\tsigned:0;\n"                    \
	"\tfield:unsigned int flags;\toffset:16;\tsize:4;\tsigned:0;\n\n"        \
	"print fmt: \"%d\", 1 / 0\n"

static const struct trace_event_format formats[] = {
	{ EVENT_ALLOC, "kmem", FORMAT("kmalloc", 300, "size_t bytes_alloc") },
	{ EVENT_LOCK_BEGIN, "lock", FORMAT("contention_begin", 301, "void * lock_addr") },
	{ EVENT_LOCK_END, "lock", FORMAT("contention_end", 302, "void * lock_addr") },
};

uint64_t stage_address(struct stage *stage, const char *name)
{
	const char *module = strchr(name, '@');
	union map_value *address;
	char bare[128];
	bool added;

	if (module && isdigit(module[1]))
		return SCRATCH_TEXT_BASE + strtoull(module + 1, NULL, 0);
	address = strmap_insert(&stage->addresses, name, &added);
	if (!added)
		return address->number;
	address->number = SCRATCH_TEXT_BASE + 0x100000 + stage->addresses.map.len * FUNCTION_BYTES;
	snprintf(bare, sizeof(bare), "%.*s", (int)strcspn(name, "@"), name);
	assert_works(trace_write_function(stage->writer, 0, address->number, FUNCTION_BYTES, bare,
					  module ? module + 1 : "vmlinux", &err));
	return address->number;
}

static void play_event(struct stage *stage, uint32_t id, uint64_t value, uint32_t flags)
{
	struct event_record record = { .value = value, .flags = flags };
	bool first;

	strmap_insert(&stage->addresses, " formats", &first);
	for (size_t i = 0; first && i < ARRAY_SIZE(formats); i++)
		assert_works(trace_writer_event_format(stage->writer, &formats[i], &err));
	machine_note(stage->cpu, LPROF_NOTE_EVENT, id, &record, sizeof(record));
}

static uint64_t *task_value(struct stage *stage, struct map *map, uint32_t pid)
{
	return &map_insert(map, pid ?: UINT64_MAX - (stage->cpu - stage->cpus), NULL)->number;
}

static void play_run(struct stage *stage, uint32_t pid, enum lprof_note_type type)
{
	struct trace_builder *out = &stage->cpu->out;

	out->pid = pid;
	out->stint = (*task_value(stage, &stage->stints, pid))++;
	out->depth = *task_value(stage, &stage->depths, pid);
	machine_note(stage->cpu, type, 0, NULL, 0);
}

static void play_news(struct stage *stage, enum lprof_task_news news, uint32_t pid,
		      const char *comm)
{
	struct lprof_side_task task = { .news = news,
					.pid = pid,
					.tgid = pid < 100 ? pid : pid - pid % 100 };

	text_copy(task.comm, sizeof(task.comm), comm);
	assert_works(trace_write_task(stage->writer, stage->cpu->now, &task, &err));
	if (news == LPROF_TASK_FORKED)
		*task_value(stage, &stage->stints, pid) = *task_value(stage, &stage->depths, pid) =
			0;
}

static bool play_plain(struct machine *cpu, const char *word)
{
	static const struct {
		const char *word;
		uint32_t context;
	} contexts[] = {
		{ "task", 0 },
		{ "soft", LPROF_IN_SOFTIRQ },
		{ "hard", LPROF_IN_HARDIRQ },
		{ "hard+soft", LPROF_IN_HARDIRQ | LPROF_IN_SOFTIRQ },
		{ "nmi", LPROF_IN_NMI | LPROF_IN_HARDIRQ },
	};
	static const struct {
		const char *word;
		uint32_t type, arg;
	} notes[] = {
		{ "sleep", LPROF_NOTE_SWITCH, LPROF_SWITCH_SLEEPING },
		{ "preempt", LPROF_NOTE_SWITCH, LPROF_SWITCH_PREEMPTED },
		{ "die", LPROF_NOTE_SWITCH, LPROF_SWITCH_DEAD },
		{ "stop", LPROF_NOTE_STOP, 0 },
		{ "tick", LPROF_NOTE_TICK, 0 },
		{ "sync", LPROF_NOTE_SYNC, 0 },
		{ "resume", LPROF_NOTE_SYNC, 0 },
	};

	if (!strcmp(word, "drop") || !strcmp(word, "resume"))
		cpu->dropping = *word == 'd';
	for (size_t i = 0; i < ARRAY_SIZE(contexts); i++) {
		if (!strcmp(word, contexts[i].word)) {
			cpu->out.context = contexts[i].context;
			return true;
		}
	}
	for (size_t i = 0; i < ARRAY_SIZE(notes); i++) {
		if (!strcmp(word, notes[i].word)) {
			machine_note(cpu, notes[i].type, notes[i].arg, NULL, 0);
			return true;
		}
	}
	return !strcmp(word, "drop");
}

static void play_handoff(struct stage *stage, enum lprof_note_type type, uint32_t arg,
			 uint32_t detail)
{
	const struct lprof_handoff data = { .handler = 1, .detail = detail, .object = 1 };

	machine_note(stage->cpu, type, arg, &data, sizeof(data));
}

static void play_verb(struct stage *stage, const char *verb, const char *text)
{
	uint64_t number = strtoull(text, NULL, 0), address;
	struct machine *cpu = stage->cpu;

	if (!strcmp(verb, "cpu")) {
		stage->cpu = &stage->cpus[trace_cpu_index(&stage->info, number)];
	} else if (!strcmp(verb, "at")) {
		assert_true(STAGE_START + number >= cpu->now);
		machine_work(cpu, STAGE_START + number - cpu->now);
	} else if (!strcmp(verb, "start") || !strcmp(verb, "run")) {
		play_run(stage, number, *verb == 's' ? LPROF_NOTE_START : LPROF_NOTE_SYNC);
	} else if (!strcmp(verb, "elsewhere")) {
		++*task_value(stage, &stage->stints, number);
	} else if (!strcmp(verb, "depth")) {
		cpu->out.depth = number;
	} else if (!strcmp(verb, "reject")) {
		machine_reject(cpu, number);
	} else if (!strcmp(verb, "role")) {
		cpu->out.role = number;
	} else if (!strcmp(verb, "overrun")) {
		cpu->out.overrun = number;
	} else if (!strcmp(verb, "pid")) {
		cpu->out.pid = number;
	} else if (!strcmp(verb, "exec")) {
		machine_note(cpu, LPROF_NOTE_EXEC, number, NULL, 0);
	} else if (!strcmp(verb, "wake") || !strcmp(verb, "early")) {
		play_handoff(stage, LPROF_NOTE_WAKEUP,
			     number | (*verb == 'e' ? LPROF_WOKEN_ON_CPU : 0),
			     *task_value(stage, &stage->stints, number));
	} else if (!strcmp(verb, "handoff")) {
		play_handoff(stage, number, 1, 0);
	} else if (!strcmp(verb, "counter")) {
		cpu->counter_lost = !number;
	} else if (!strcmp(verb, "name")) {
		play_news(stage, LPROF_TASK_RENAMED, cpu->out.pid, text);
	} else if (!strcmp(verb, "fork")) {
		play_news(stage, LPROF_TASK_FORKED, number, "child");
	} else if (!strcmp(verb, "mark")) {
		assert_works(trace_write_mark(stage->writer, cpu->now, text, &err));
	} else if (!strcmp(verb, "alloc")) {
		play_event(stage, EVENT_ALLOC, number, 0);
	} else if (!strcmp(verb, "lock") || !strcmp(verb, "spin")) {
		play_event(stage, EVENT_LOCK_BEGIN, stage_address(stage, text),
			   *verb == 'l' ? LOCK_MUTEX : LOCK_SPIN);
	} else if (!strcmp(verb, "locked")) {
		play_event(stage, EVENT_LOCK_END, stage_address(stage, text), 0);
	} else if (!strcmp(verb, "sample")) {
		address = strcmp(text, "user") != 0 ? stage_address(stage, text) + 16 : 0;
		machine_note(cpu, LPROF_NOTE_SAMPLE, !address, &address, sizeof(address));
	} else if (!strcmp(verb, "user")) {
		machine_note(cpu, LPROF_NOTE_USER_STACK, number, NULL, 0);
	} else if (!strcmp(verb, "returns")) {
		cpu->out.retval = number;
	} else if (!strcmp(verb, "arguments")) {
		machine_note(cpu, LPROF_NOTE_ARGUMENTS, stage_address(stage, text) + HOOK_SITE,
			     (const uint64_t[6]){ 1, 2, 3 }, 6 * sizeof(uint64_t));
	} else {
		fail_msg("no such verb: %s", verb);
	}
}

static void play_word(struct stage *stage, char *word)
{
	char *colon = strchr(word, ':');

	if (isdigit(*word)) {
		machine_work(stage->cpu, strtoull(word, NULL, 10));
	} else if (*word == '>') {
		machine_entry(stage->cpu, stage_address(stage, word + 1) + HOOK_SITE,
			      !strchr(word, '@'));
	} else if (*word == '<') {
		machine_exit(stage->cpu, stage_address(stage, word + 1) + HOOK_SITE);
	} else if (colon) {
		*colon = '\0';
		play_verb(stage, word, colon + 1);
	} else if (!play_plain(stage->cpu, word)) {
		fail_msg("no such word: %s", word);
	}
	if (*word == '>' || *word == '<')
		*task_value(stage, &stage->depths, stage->cpu->out.pid) = stage->cpu->out.depth;
}

void stage_play(struct stage *stage, const char *script, ...)
{
	char text[1024], *rest;
	va_list args;

	va_start(args, script);
	assert_in_range(vsnprintf(text, sizeof(text), script, args), 0, sizeof(text) - 1);
	va_end(args);
	for (char *word = strtok_r(text, " ", &rest); word; word = strtok_r(NULL, " ", &rest))
		play_word(stage, word);
}
