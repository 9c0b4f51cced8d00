// SPDX-License-Identifier: GPL-2.0-only
/* Adds rows up by function, as "From records to calls" in docs/format.md says. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "native.h"

#define MOST_TASKS 64
#define MOST_FRAMES 64

struct frame {
	struct symbol *function; /* NULL for the start of an interrupt */
	uint64_t entered;
	bool tracers;
	bool bracketed;
	unsigned int level;
};

/* frames[0] is the task itself, outside any call. */
static struct task {
	uint32_t pid;
	size_t top;
	struct frame frames[MOST_FRAMES];
} tasks[MOST_TASKS], *task;

static size_t task_count;
static struct row previous;
static uint64_t now;

static struct task *task_of(uint32_t pid)
{
	for (size_t i = 0; i < task_count; i++) {
		if (tasks[i].pid == pid)
			return &tasks[i];
	}
	expect(task_count < MOST_TASKS, "fewer tasks");
	tasks[task_count].pid = pid;
	return &tasks[task_count++];
}

struct symbol *function_of(uint32_t what)
{
	uint64_t address = recording.text_base + (int32_t)(what - (uint32_t)recording.text_base);
	struct symbol *best = NULL;

	for (size_t i = 0; i < recording.symbol_count; i++) {
		struct symbol *symbol = &recording.symbols[i];

		if (address - symbol->address < symbol->size && symbol->time <= now &&
		    (!best || symbol->time > best->time))
			best = symbol;
	}
	expect(best, "a symbol, with its size, for each call");
	return best;
}

static bool is_tracers(const struct symbol *function)
{
	return !strcmp(function->module, "lprof") || !strncmp(function->name, "__traceiter_", 12);
}

static unsigned int level_of(const struct row *row)
{
	return row->info >> 31 ? 3 : row->info >> 30 ? 2 : row->info >> 29;
}

static struct frame *top(void)
{
	return &task->frames[task->top];
}

static void push(struct frame frame)
{
	expect(++task->top < MOST_FRAMES, "shallower calls");
	*top() = frame;
}

/* Whether the frame's function is open further out as well, in the same interrupt or none. */
static bool is_recursive(const struct frame *frame)
{
	for (const struct frame *outer = frame - 1; outer->function; outer--) {
		if (outer->function == frame->function)
			return true;
	}
	return false;
}

static void charge(const struct row *row)
{
	if (!top()->function || top()->tracers)
		return;
	for (size_t r = 0; r < recording.readings; r++) {
		uint32_t delta = row->readings[r] - previous.readings[r];

		if (r) {
			expect(!((row->readings[r] | previous.readings[r]) >> 31), "valid counts");
			delta &= INT32_MAX;
		}
		top()->function->self[r] += delta;
		for (const struct frame *frame = top(); frame->function; frame--)
			frame->function->total[r] += is_recursive(frame) ? 0 : delta;
	}
}

static void enter(const struct row *row)
{
	struct symbol *function = function_of(row->what);
	bool bracket = !strcmp(function->name, "irq_enter_rcu");

	if (bracket || level_of(row) > top()->level)
		push((struct frame){ .level = bracket ? 2 : level_of(row), .bracketed = bracket });
	push((struct frame){ .function = function,
			     .entered = now,
			     .tracers = top()->tracers || is_tracers(function),
			     .level = top()->level });
}

static void leave(const struct row *row)
{
	struct symbol *function = function_of(row->what);

	expect(top()->function == function, "an entry for each exit");
	if (!top()->tracers) {
		function->calls++;
		function->wall += is_recursive(top()) ? 0 : now - top()->entered;
	}
	task->top--;
	if (top()->bracketed && !strcmp(function->name, "irq_exit_rcu"))
		task->top--;
}

void calls_add_row(const struct row *row)
{
	if (row_kind(row) == HEAD) {
		expect(!row->lost, "no loss");
		now = (uint64_t)row->time_high << 32 | row->readings[0];
		task = task_of(row->pid);
	} else {
		expect(task, "a note first");
		now += (uint32_t)(row->readings[0] - previous.readings[0]);
	}
	while (!top()->function && !top()->bracketed && level_of(row) < top()->level)
		task->top--;
	if (row_kind(row) != STAMP)
		charge(row);
	if (row_kind(row) == ENTRY)
		enter(row);
	else if (row_kind(row) == EXIT)
		leave(row);
	previous = *row;
}

static uint64_t ns_of(uint64_t ticks)
{
	return ((unsigned __int128)ticks * 1000000000 + recording.clock_hz / 2) /
	       recording.clock_hz;
}

static void print_metrics(const char *key, const uint64_t *sums)
{
	printf(",\"%s\":{\"ns\":%" PRIu64, key, ns_of(sums[0]));
	if (recording.cycles_column >= -1)
		printf(",\"cycles\":%" PRIu64, sums[1 + recording.cycles_column]);
	for (int32_t counter = 0; counter < (int32_t)recording.readings - 1; counter++) {
		if (counter != recording.cycles_column)
			printf(",\"%s\":%" PRIu64, recording.counters[counter], sums[1 + counter]);
	}
	printf("}");
}

void calls_print(void)
{
	for (size_t i = 0; i < task_count; i++)
		expect(!tasks[i].top, "an exit for each entry");
	for (size_t i = 0; i < recording.symbol_count; i++) {
		const struct symbol *function = &recording.symbols[i];

		if (!function->calls)
			continue;
		printf("{\"name\":\"%s\",\"calls\":%" PRIu64 ",\"wall_ns\":%" PRIu64,
		       function->name, function->calls, ns_of(function->wall));
		print_metrics("raw_self", function->self);
		print_metrics("raw_total", function->total);
		printf("}\n");
	}
}
