/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Prints events as the kernel does. A format's "print fmt" is a program, and libtraceevent runs it
 * on a record without checking either: it may divide by zero or read anywhere. So it is sandboxed.
 */
#ifndef LPROF_REPLAY_PRINTER_H
#define LPROF_REPLAY_PRINTER_H

#include "base/map.h"
#include "replay/field.h"
#include "replay/sandbox.h"
#include "symbols/table.h"

/* All zero is ready. What the printer is given must exist, and not change, from its first use on. */
struct event_printer {
	struct sandbox sandbox;
	const struct symtab *symbols; /* for %pS; may be NULL */

	/* The child's own. */
	struct strmap parsed; /* a format and a field's name, to a struct tep_event or NULL */
	uint64_t time;
};

struct print_job {
	const char *format; /* the text of the event's "format" file */
	const char *field; /* NULL for all of the event */
	struct event_data data;
	uint64_t time;
};

/* False if libtraceevent cannot print it, or would add nothing. @text is not yet safe. */
bool printer_print(struct event_printer *printer, const struct print_job *job, char *text,
		   size_t room);
void printer_release(struct event_printer *printer);

#endif
