// SPDX-License-Identifier: GPL-2.0-only
/* Loads the names in a trace: tasks, symbols, modules, marks and event formats. */
#include <string.h>

#include "trace/internal.h"
#include "trace/message.h"

/* What keeping a text costs beyond its bytes, so that many short ones meet the limit too. */
#define TEXT_OVERHEAD_BYTES 32

static int check_room(size_t count, uint32_t limit, const char *what, struct error *err)
{
	if (count >= limit)
		return error_set(err, "the trace goes beyond the limit of %u %s", limit, what);
	return 0;
}

static int trace_charge_text(struct trace *trace, const char *text, struct error *err)
{
	trace->file->text_bytes += strlen(text) + TEXT_OVERHEAD_BYTES;
	return check_room(trace->file->text_bytes, LPROF_FILE_MAX_TEXT_BYTES, "bytes of names",
			  err);
}

/* Equal texts are kept once: most tasks share a few names, and most symbols a module. */
int trace_keep_text(struct trace *trace, const char *text, const char **kept, struct error *err)
{
	union map_value *safe = strmap_insert(&trace->file->texts, text, NULL);

	if (!safe)
		return error_no_memory(err);
	if (!safe->pointer) {
		safe->pointer = text_sanitize_copy(&trace->file->arena, text);
		if (!safe->pointer)
			return error_no_memory(err);
		if (trace_charge_text(trace, safe->pointer, err))
			return -1;
	}
	*kept = safe->pointer;
	return 0;
}

static int load_task(struct trace *trace, uint64_t time, struct cursor body, struct error *err)
{
	struct lprof_side_task head;
	struct trace_task task = { .time = time };

	if (!cursor_copy(&body, &head, sizeof(head)))
		return error_set(err, "a task's message is too short");
	head.comm[sizeof(head.comm) - 1] = '\0';
	task.news = head.news;
	task.pid = head.pid;
	task.tgid = head.tgid;
	task.parent = head.parent;
	if (check_room(trace->tasks.len, LPROF_FILE_MAX_TASKS, "tasks", err) ||
	    trace_keep_text(trace, head.comm, &task.comm, err))
		return -1;
	return vec_add(&trace->tasks, task) ? 0 : error_no_memory(err);
}

static int load_symbol(struct trace *trace, const struct lprof_side *header, struct cursor body,
		       struct error *err)
{
	struct trace_symbol symbol;

	if (message_symbol(header, body, &symbol, err) ||
	    check_room(trace->symbols.len, LPROF_FILE_MAX_SYMBOLS, "symbols", err) ||
	    trace_keep_text(trace, symbol.name, &symbol.name, err) ||
	    trace_keep_text(trace, symbol.module, &symbol.module, err))
		return -1;
	return vec_add(&trace->symbols, symbol) ? 0 : error_no_memory(err);
}

static int load_module(struct trace *trace, uint64_t time, struct cursor body, struct error *err)
{
	struct lprof_side_module head;
	struct trace_module module = { .time = time };

	if (!cursor_copy(&body, &head, sizeof(head)))
		return error_set(err, "a module's message is too short");
	head.name[sizeof(head.name) - 1] = '\0';
	module.loaded = head.loaded;
	if (check_room(trace->modules.len, LPROF_FILE_MAX_MARKS, "module loads", err) ||
	    trace_keep_text(trace, head.name, &module.name, err))
		return -1;
	return vec_add(&trace->modules, module) ? 0 : error_no_memory(err);
}

static int load_mark(struct trace *trace, uint64_t time, struct cursor body, struct error *err)
{
	struct trace_mark mark = { .time = time, .text = cursor_string(&body) };

	if (body.failed)
		return error_set(err, "a mark's text has no end");
	if (check_room(trace->marks.len, LPROF_FILE_MAX_MARKS, "marks", err) ||
	    trace_keep_text(trace, mark.text, &mark.text, err))
		return -1;
	return vec_add(&trace->marks, mark) ? 0 : error_no_memory(err);
}

static int load_message(struct trace *trace, const struct lprof_side *header, struct cursor body,
			struct error *err)
{
	switch (header->type) {
	case LPROF_SIDE_TASK:
		return load_task(trace, header->time, body, err);
	case LPROF_SIDE_SYMBOL:
		return load_symbol(trace, header, body, err);
	case LPROF_SIDE_MODULE:
		return load_module(trace, header->time, body, err);
	case LPROF_SIDE_MARK:
		return load_mark(trace, header->time, body, err);
	default:
		return 0;
	}
}

int metadata_load_messages(struct trace *trace, struct cursor payload, struct error *err)
{
	struct lprof_side header;
	struct cursor body;
	int found;

	while ((found = message_next(&payload, &header, &body, err)) > 0) {
		if (load_message(trace, &header, body, err))
			return -1;
	}
	return found;
}

int metadata_load_format(struct trace *trace, struct cursor payload, struct error *err)
{
	struct trace_event_format format;

	format.id = cursor_u32(&payload);
	format.system = cursor_string(&payload);
	format.text = cursor_string(&payload);
	if (payload.failed)
		return error_set(err, "an event's format is too short");
	if (check_room(trace->formats.len, LPROF_FILE_MAX_MARKS, "event formats", err) ||
	    trace_keep_text(trace, format.system, &format.system, err) ||
	    trace_charge_text(trace, format.text, err))
		return -1;
	format.text = arena_strdup(&trace->file->arena, format.text);
	return format.text && vec_add(&trace->formats, format) ? 0 : error_no_memory(err);
}
