// SPDX-License-Identifier: GPL-2.0-only
/*
 * Parses lines of the kernel, where every column but the last two is optional, and of trace-cmd:
 *
 *	384.905618 |  1)  ping-1556  |  d..2 | + 15.986 us  |    vfs_read();
 *	ping-1556  [001]  384.905618: funcgraph_entry:  + 15.986 us  |    vfs_read();
 */
#include "import/line.h"

#include <ctype.h>
#include <string.h>

#include "base/text.h"
#include "import/scan.h"

/* The widest that the kernel makes the column of tasks, with some to spare. */
#define TASK_COLUMN_BYTES 32
#define INDENT_BYTES 2
#define TASK_STATE_LETTERS 0xffU
#define TASK_STATE_DEAD 0x30U

enum lprof_switch graph_switch_reason(uint64_t state)
{
	if (state & TASK_STATE_DEAD)
		return LPROF_SWITCH_DEAD;
	return state & TASK_STATE_LETTERS ? LPROF_SWITCH_SLEEPING : LPROF_SWITCH_PREEMPTED;
}

static enum lprof_switch parse_state(char *at)
{
	uint64_t state;

	if (scan_number(&at, 10, &state))
		return graph_switch_reason(state);
	at = scan_spaces(at);
	if (*at == 'X' || *at == 'Z')
		return LPROF_SWITCH_DEAD;
	return *at == 'R' ? LPROF_SWITCH_PREEMPTED : LPROF_SWITCH_SLEEPING;
}

/* "prev_comm=a prev_pid=1 prev_prio=120 prev_state=S ==> next_comm=b next_pid=2 next_prio=120" */
static bool parse_switch_fields(char *at, struct graph_event *event)
{
	char *prev_end = strstr(at, " prev_pid="), *next_end = strstr(at, " next_pid=");
	char *state = strstr(at, " prev_state="), *next = strstr(at, " next_comm=");
	uint64_t prev_pid, next_pid;

	if (!prev_end || !state || !next || next_end < next ||
	    !scan_field(at, "prev_pid=", 10, &prev_pid) ||
	    !scan_field(at, "next_pid=", 10, &next_pid) || (prev_pid | next_pid) > INT32_MAX)
		return false;
	event->reason = parse_state(state + strlen(" prev_state="));
	event->task = (struct graph_task){ (int32_t)prev_pid, at };
	event->next = (struct graph_task){ (int32_t)next_pid, next + strlen(" next_comm=") };
	*prev_end = '\0';
	*next_end = '\0';
	return true;
}

/* "a:1 [120] S ==> b:2 [120]" */
static bool parse_switch_short(char *at, struct graph_event *event)
{
	char *arrow = strstr(at, " ==> "), *prev_end, *next_end, *state;

	if (!arrow)
		return false;
	*arrow = '\0';
	arrow += strlen(" ==> ");
	prev_end = strrchr(at, '[');
	next_end = strrchr(arrow, '[');
	state = strrchr(at, ']');
	if (!prev_end || !next_end || !state)
		return false;
	event->reason = parse_state(state + 1);
	return scan_task_before(at, prev_end, ':', &event->task) &&
	       scan_task_before(arrow, next_end, ':', &event->next);
}

static enum line_result parse_switch(char *at, struct graph_event *event)
{
	bool parsed = scan_word(&at, "prev_comm=") ? parse_switch_fields(at, event) :
						     parse_switch_short(at, event);

	event->kind = GRAPH_SWITCH;
	return parsed ? LINE_EVENT : LINE_UNKNOWN;
}

/* Cuts out "name" or "name [module]", and returns the character that followed. */
static char parse_name(char **at, struct graph_event *event)
{
	char *name = scan_spaces(*at), *name_end = name, *end, after;

	while (isalnum((unsigned char)*name_end) || (*name_end && strchr("_.$", *name_end)))
		name_end++;
	if (name_end == name)
		return '\0';
	end = name_end;
	if (text_starts_with(end, " [") && strchr(end, ']')) {
		event->module = end + 2;
		end = strchr(end, ']');
		*end++ = '\0';
	}
	after = *end;
	*name_end = '\0';
	event->function = name;
	*at = after ? end + 1 : end;
	return after;
}

/* What follows "}": nothing, or a comment with a name, a return value or both. */
static void parse_tail(char *at, struct graph_event *event)
{
	/* Without the space, the line was cut inside the name, or the word is "ret=". */
	if (!scan_word(&at, "/*") || parse_name(&at, event) != ' ' || !strstr(at, "*/"))
		event->function = event->module = NULL;
}

/* The last column. Arguments, return values and callers are passed over. */
static enum line_result parse_call(char *column, struct graph_event *event)
{
	char *at = scan_spaces(column), *end;

	event->depth = MAX(at - column, INDENT_BYTES) / INDENT_BYTES - 1;
	if (scan_word(&at, "/*"))
		return scan_word(&at, "sched_switch:") ? parse_switch(at, event) : LINE_IGNORED;
	if (scan_word(&at, "}")) {
		event->kind = GRAPH_EXIT;
		parse_tail(at, event);
		return event->timed ? LINE_EVENT : LINE_UNTIMED;
	}
	if (parse_name(&at, event) != '(')
		return LINE_UNKNOWN;
	for (end = strchr(at, ')'); end; end = strchr(end, ')')) {
		end++;
		if (scan_word(&end, "{")) {
			event->kind = GRAPH_ENTRY;
			return LINE_EVENT;
		}
		if (*end == ';') {
			event->kind = GRAPH_LEAF;
			return event->timed ? LINE_EVENT : LINE_UNTIMED;
		}
	}
	return LINE_UNKNOWN;
}

/* The duration, with the mark that the "overhead" option puts before it, and the call. */
static enum line_result parse_timed_call(char *column, struct graph_event *event)
{
	char *at = scan_spaces(column);
	enum line_result result;
	uint64_t step;

	if (scan_word(&at, "==========>") || scan_word(&at, "<=========="))
		return LINE_IGNORED;
	if (*at && strchr("+!#*@$", *at))
		at++;
	event->timed = scan_time(&at, SCAN_NS_PER_US, &event->duration, &step) &&
		       scan_word(&at, "us");
	if (scan_word(&at, "|"))
		return parse_call(at, event);
	event->timed = false;
	result = parse_call(column, event);
	return result == LINE_EVENT && event->kind == GRAPH_ENTRY ? LINE_UNTIMED : result;
}

/* Seconds with decimals. A clock that does not count time is printed without them. */
static bool parse_stamp(char **at, const char *ending, struct graph_event *event)
{
	char *next = *at;
	uint64_t step;

	if (scan_time(&next, NS_PER_SECOND, &event->stamp, &step) && step < NS_PER_SECOND) {
		if (!scan_word(&next, ending))
			return false;
		event->stamped = true;
		event->stamp_error = step > 1 ? step : 0;
	} else {
		next = *at;
		if (!scan_number(&next, 10, &step) || !scan_word(&next, ending))
			return false;
	}
	*at = next;
	return true;
}

/* "a-1 => b-2" */
static bool parse_banner(char *at, struct graph_event *event)
{
	char *arrow = strstr(at, " => ");

	if (!arrow || !scan_task_before(at, arrow, '-', NULL) ||
	    !scan_task_before(arrow + strlen(" => "), strchr(arrow, '\0'), '-', &event->next))
		return false;
	event->kind = GRAPH_BANNER;
	return scan_task_before(at, arrow, '-', &event->task);
}

static enum line_result parse_kernel_line(char *at, struct graph_event *event)
{
	char *next, *bar;
	uint32_t context;
	int32_t cpu;

	parse_stamp(&at, "|", event);
	next = at;
	if (scan_cpu(&next, &cpu) && *next == ')') {
		event->cpu = cpu;
		at = next + 1;
		if (!strstr(at, " | ") && parse_banner(at, event))
			return LINE_EVENT;
	}
	for (bar = strchr(at, '|'); bar && bar - at < TASK_COLUMN_BYTES;
	     bar = strchr(bar + 1, '|')) {
		if (scan_task_before(at, bar, '-', &event->task)) {
			at = bar + 1;
			break;
		}
	}
	next = at;
	if (scan_flags(&next, &context) && scan_word(&next, "|")) {
		event->context = context;
		at = next;
	}
	return parse_timed_call(at, event);
}

/* What "trace-cmd report -R" prints: "func=NAME depth=N", and an exit's times. */
static enum line_result parse_raw_call(char *at, bool exit, struct graph_event *event)
{
	uint64_t depth, called, returned;

	event->kind = exit ? GRAPH_EXIT : GRAPH_ENTRY;
	if (!parse_name(&at, event) || !scan_field(at, "depth=", 10, &depth))
		return LINE_UNKNOWN;
	event->depth = depth;
	if (exit && scan_field(at, "calltime=", 16, &called) &&
	    scan_field(at, "rettime=", 16, &returned) && returned - called < GRAPH_MOST_NS) {
		event->timed = true;
		event->duration = returned - called;
	}
	return LINE_EVENT;
}

/* What follows the task in trace-cmd's report: "[001] d..2. 1.5:" or, with -l, "1d..2. 1.5:". */
static bool parse_report_columns(char **at, struct graph_event *event)
{
	bool bracket = scan_word(at, "[");

	if (!scan_cpu(at, &event->cpu) || (bracket && !scan_word(at, "]")))
		return false;
	scan_flags(at, &event->context);
	if (!parse_stamp(at, ":", event))
		return false;
	if (scan_word(at, "(+"))
		*at += strspn(*at, "0123456789)");
	return true;
}

static enum line_result parse_report_event(char *at, struct graph_event *event)
{
	bool exit = scan_word(&at, "funcgraph_exit:");

	if (exit || scan_word(&at, "funcgraph_entry:"))
		return scan_word(&at, "func=") ? parse_raw_call(at, exit, event) :
						 parse_timed_call(at, event);
	return scan_word(&at, "sched_switch:") ? parse_switch(at, event) : LINE_IGNORED;
}

/* Returns what follows the columns, or NULL if this is no line of trace-cmd's. */
static char *parse_report_start(char *line, struct graph_event *event)
{
	char *stop = line + strcspn(line, "|");

	for (char *dash = strchr(line, '-');
	     dash && (dash < stop || dash - line < TASK_COLUMN_BYTES);
	     dash = strchr(dash + 1, '-')) {
		char *end = dash + 1 + strspn(dash + 1, "0123456789"), *at = end;
		struct graph_event tried = *event;

		if (*end == ' ' && parse_report_columns(&at, &tried) &&
		    scan_task_before(line, end, '-', &tried.task)) {
			*event = tried;
			return at;
		}
	}
	return NULL;
}

/* "CPU:1 [LOST 5 EVENTS]" or "CPU:1 [5 EVENTS DROPPED]", perhaps without the number. */
static bool parse_loss(char *at, struct graph_event *event)
{
	if (!scan_word(&at, "CPU:") || !scan_cpu(&at, &event->cpu) || !scan_word(&at, "["))
		return false;
	scan_word(&at, "LOST");
	scan_number(&at, 10, &event->lost);
	event->kind = GRAPH_LOSS;
	return scan_word(&at, "EVENTS");
}

static bool line_is_decoration(char *line)
{
	char *at = scan_spaces(line);
	uint64_t value;

	/* Without the CPU column, a long call's mark comes first and looks like a comment. */
	if (scan_word(&at, "#"))
		return !scan_time(&at, SCAN_NS_PER_US, &value, &value) || !scan_word(&at, "us");
	return !at[strspn(at, "- ")] || scan_word(&at, "(Overruns:") || scan_word(&at, "=> ");
}

enum line_result line_parse(char *line, struct graph_event *event)
{
	static const struct graph_event blank = { .cpu = GRAPH_UNKNOWN, .task.pid = GRAPH_UNKNOWN };
	char *rest;

	*event = blank;
	if (parse_loss(line, event))
		return LINE_EVENT;
	*event = blank;
	rest = parse_report_start(line, event);
	if (rest)
		return parse_report_event(rest, event);
	return line_is_decoration(line) ? LINE_IGNORED : parse_kernel_line(line, event);
}
