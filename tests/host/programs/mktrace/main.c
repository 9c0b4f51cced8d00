// SPDX-License-Identifier: GPL-2.0-only
/*
 * mktrace <SCENARIO >TRACE: makes a trace whose true costs are known, for tests.
 *
 * A line is a command and its words, in which \xNN is any byte. Settings come first:
 *
 *	cpus N...			their numbers; the default is 0
 *	overhead INNER OUTER [JITTER]	ns that each call's hooks add; also makes a calibration pass
 *	counter NAME [INNER OUTER]
 *	filtered			as if recorded with -f
 *	builds MODULE=HEX...		build IDs
 *	wakeups				the trace has them, and all other hand-offs
 *	budget PERCENT			the trace is one of --budget, with stacks and periods
 *	containers			tasks have cgroups, at first the root
 *	user-stacks			as if recorded with that option
 *	retvals				likewise; a note of arguments costs INNER
 *
 * A COST is true nanoseconds, then an amount for each counter; what is left out is 0. A FUNCTION is
 * "name", "name#2" (another of that name), "name|alias" or "name@module".
 *
 *	cpu N				go on with this CPU, which has its own clock
 *	task PID COMM [TGID]		it runs from now; the one before goes to sleep
 *	yield PID COMM, rest PID COMM	the same, but the one before is preempted, or sleeps idly
 *	reader PID			that task is lprof's reader
 *	stints PID COMM N		that task has been switched out N times before
 *	enter FUNCTION [COST]		an entry, then the cost
 *	leave FUNCTION			an exit
 *	call FUNCTION [COST]		both
 *	run COST
 *	at NS				run until this long after the start
 *	sleep NS, preempt NS		the task is switched out for that long, and the CPU idles
 *	context task|softirq|irq|nmi
 *	event SYSTEM:NAME FIELD=N...	N may be &VARIABLE or 'TEXT; the first hit declares the fields
 *	probe SYSTEM:NAME FIELD=N...	the same for a uprobe
 *	print SYSTEM:NAME WORD...	before that: the event's "print fmt"
 *	move PID CGROUP [NS_PID]	the task, which has run or runs, is there from now on
 *	user [NAME@MODULE...]		the task's user stack, outermost first, for what follows
 *	prototype FUNCTION TYPE [NAME=TYPE...]	TYPE is one of those in values.c
 *	arguments N...			the registers of the next entry
 *	returns N			the value of the next exit, which is otherwise 0
 *	left-out FUNCTION		the trampoline could not hook it
 *	sample FUNCTION [OFFSET]	which need not be one that is hooked, or is [user]
 *	stack NS FUNCTION...		that long passes, and is sampled with this stack, outermost first
 *	period [FUNCTION...]		these are hooked from now on
 *	wake PID [early]		early: it is still on a CPU
 *	migrate PID CPU			it leaves that CPU's run queue
 *	queue N, work N FUNCTION, work	work item N is queued, starts, ends
 *	issue N [flush], complete N	block request N, a write unless told, on disk 8:16
 *	mark TEXT
 *	lose N				records
 *	repeat N ... end		in between, a word's first \i is the number of turns made so far
 */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include <lprof/version.h>

#include "base/digits.h"
#include "base/io.h"
#include "commands.h"

#define MOST_NESTING 16

typedef VEC(struct line) line_vec;

static char *unescape(char *word)
{
	char *to = word;

	for (const char *from = word; *from; to++) {
		if (from[0] == '\\' && from[1] == 'x' && from[2] && from[3]) {
			*to = (char)strtoul((char[]){ from[2], from[3], '\0' }, NULL, 16);
			from += 4;
		} else {
			*to = *from++;
		}
	}
	*to = '\0';
	return word;
}

static void scenario_parse(line_vec *lines, char *text)
{
	for (unsigned int number = 1; text; number++) {
		char *state, *word = strtok_r(strsep(&text, "\n"), " \t", &state);
		struct line line = { .number = number };

		if (!word || *word == '#')
			continue;
		line.command = command_find(word);
		while ((word = strtok_r(NULL, " \t", &state)) && line.count < MOST_WORDS)
			line.words[line.count++] = unescape(word);
		if (!line.command || word || line.count < line.command->least)
			refuse(&line, "no such command, or the wrong number of words");
		must(vec_append(lines, &line, 1));
	}
}

static void line_play(struct recording *recording, const struct line *line, uint64_t turns)
{
	static VEC(char) texts[MOST_WORDS];
	struct line numbered = *line;

	for (unsigned int i = 0; i < line->count; i++) {
		const char *word = line->words[i], *place = strstr(word, "\\i");

		if (!place)
			continue;
		recording_check(recording,
				!vec_reserve(&texts[i], strlen(word) + DIGITS_MOST_BYTES));
		sprintf(texts[i].data, "%.*s%" PRIu64 "%s", (int)(place - word), word, turns,
			place + 2);
		numbered.words[i] = texts[i].data;
	}
	line->command->run(recording, &numbered);
	recording_drain(recording);
}

static void scenario_play(struct recording *recording, const struct line *line,
			  const struct line *end)
{
	struct {
		const struct line *start;
		uint64_t made, turns;
	} loops[MOST_NESTING];
	unsigned int depth = 0;

	for (; line < end; line++) {
		if (line->command->setting) {
			refuse(line, "settings come first");
		} else if (line->command->run) {
			line_play(recording, line, depth ? loops[depth - 1].made : 0);
		} else if (!strcmp(line->command->name, "repeat")) {
			if (depth == MOST_NESTING || !number_at(line, 0))
				refuse(line, "repeat at least once, and not so deeply");
			loops[depth].start = line;
			loops[depth].made = 0;
			loops[depth++].turns = number_at(line, 0);
		} else if (!depth) {
			refuse(line, "there is no repeat to end");
		} else if (++loops[depth - 1].made < loops[depth - 1].turns) {
			line = loops[depth - 1].start;
		} else {
			depth--;
		}
	}
	if (depth)
		refuse(loops[depth - 1].start, "this repeat has no end");
}

int main(void)
{
	static struct recording recording = {
		.info = {
			.version = LPROF_VERSION,
			.origin = "lprof",
			.kernel = "0.0-synthetic",
			.arch = "x86_64",
			.options = "mktrace",
			.clock = "TSC",
			.cycles = "TSC cycles",
			.clock_hz = NS_PER_SECOND,
			.text_base = RECORDING_TEXT,
			.flags = TRACE_CALLS,
			.sample_hz = 1000,
			.cycles_column = TRACE_CYCLES_CLOCK,
			.nr_cpus = 1,
		},
	};
	char *text = io_read_file("/dev/stdin", &recording.err);
	line_vec lines = { 0 };
	size_t first = 0;

	recording_check(&recording, !text);
	scenario_parse(&lines, text);
	for (; first < lines.len && lines.data[first].command->setting; first++)
		lines.data[first].command->run(&recording, &lines.data[first]);
	recording_start(&recording, STDOUT_FILENO);
	if (first < lines.len)
		scenario_play(&recording, lines.data + first, lines.data + lines.len);
	recording_stop(&recording);
	vec_free(&lines);
	free(text);
	return 0;
}
