/* SPDX-License-Identifier: GPL-2.0-only */
/* Parses one line of function_graph text. */
#ifndef LPROF_IMPORT_LINE_H
#define LPROF_IMPORT_LINE_H

#include "import/event.h"

enum line_result {
	LINE_EVENT,
	LINE_UNTIMED, /* a call, but the columns that would give its duration are missing */
	LINE_IGNORED, /* a header, a comment or an event of another kind */
	LINE_UNKNOWN,
};

/* The event's strings are cut out of @line. */
enum line_result line_parse(char *line, struct graph_event *event);

#endif
