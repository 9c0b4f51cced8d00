// SPDX-License-Identifier: GPL-2.0-only
/* Everything here but the last two functions runs in the sandbox, which frees nothing. */
#include "replay/printer.h"

#include <event-parse.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "replay/print_format.h"
#include "trace/info.h"

#define NAME_BYTES 128
/* Several times the longest of the kernel's. The time that an event takes grows with it. */
#define MOST_PRINT_BYTES (128U << 10)

struct request {
	const char *format;
	uint64_t time;
	size_t length;
	char field[NAME_BYTES];
	unsigned char record[LPROF_NOTE_MAX_DATA];
};

_Static_assert(sizeof(struct request) <= SANDBOX_MESSAGE_BYTES, "a request must fit a message");

static char *find_symbol(void *context, unsigned long long *address, char **module)
{
	const struct event_printer *printer = context;
	const struct symbol *symbol =
		printer->symbols ? symtab_lookup(printer->symbols, *address, printer->time, NULL) :
				   NULL;

	if (!symbol)
		return NULL;
	*address = symbol->address;
	*module = NULL;
	return (char *)symbol->name;
}

/* Each has a handle of its own, since a handle tells its events apart only by a record's id. */
static struct tep_event *parse(struct event_printer *printer, const char *format, const char *field)
{
	const char *print = strstr(format, TRACE_PRINT_FORMAT_LABEL),
		   *fields = strchr(format, '\n');
	struct tep_event *event = NULL;
	struct tep_handle *tep;
	const char *program;
	char *text;

	if (!print || strlen(print) > MOST_PRINT_BYTES)
		return NULL;
	print += strlen(TRACE_PRINT_FORMAT_LABEL);
	program = *field ? print_format_of_field(print, field) : print;
	tep = program ? tep_alloc() : NULL;
	if (!tep ||
	    asprintf(&text, "name: event%.*s%s", (int)(print - fields), fields, program) < 0)
		return NULL;
	print_format_drop_unknown_flags(strstr(text, TRACE_PRINT_FORMAT_LABEL));
	tep_set_long_size(tep, sizeof(uint64_t));
	tep_set_function_resolver(tep, find_symbol, printer);
	return tep_parse_format(tep, &event, text, strlen(text), "lprof") ? NULL : event;
}

static struct tep_event *parse_once(struct event_printer *printer, const struct request *request)
{
	char key[2 * NAME_BYTES];
	union map_value *event;
	bool added;

	snprintf(key, sizeof(key), "%p %s", (const void *)request->format, request->field);
	event = strmap_insert(&printer->parsed, key, &added);
	if (event && added)
		event->pointer = parse(printer, request->format, request->field);
	return event ? event->pointer : NULL;
}

static bool serve(void *context, const void *message, char *answer)
{
	/* A dynamic field can name any offset and any length of 16 bits, and then finds zeroes. */
	static _Alignas(uint64_t) unsigned char padded[2 << 16];
	const struct request *request = message;
	struct event_printer *printer = context;
	struct tep_event *event = parse_once(printer, request);
	struct tep_record record = { .data = padded, .size = (int)request->length };
	struct trace_seq out;

	if (!event || event->flags & TEP_EVENT_FL_FAILED)
		return false;
	memcpy(padded, request->record, request->length);
	memcpy(padded, &(uint16_t){ event->id }, sizeof(uint16_t));
	printer->time = request->time;
	trace_seq_init(&out);
	tep_print_event(event->tep, &out, &record, "%s", TEP_PRINT_INFO);
	trace_seq_terminate(&out);
	text_copy(answer, SANDBOX_MESSAGE_BYTES, out.buffer);
	if (out.len > SANDBOX_MESSAGE_BYTES)
		event->flags |= TEP_EVENT_FL_FAILED;
	trace_seq_destroy(&out);
	memset(padded, 0, request->length);
	return !(event->flags & TEP_EVENT_FL_FAILED);
}

bool printer_print(struct event_printer *printer, const struct print_job *job, char *text,
		   size_t room)
{
	struct request request;

	printer->sandbox.serve = serve;
	printer->sandbox.context = printer;
	request.format = job->format;
	request.time = job->time;
	request.length = MIN(job->data.length, sizeof(request.record));
	memset(request.field, 0, sizeof(request.field));
	text_copy(request.field, sizeof(request.field), job->field ?: "");
	memcpy(request.record, job->data.bytes, request.length);
	return sandbox_ask(&printer->sandbox, &request,
			   offsetof(struct request, record) + request.length, text, room);
}

void printer_release(struct event_printer *printer)
{
	sandbox_release(&printer->sandbox);
}
