/* SPDX-License-Identifier: GPL-2.0-only */
/* Gathers a report's output in pieces, so that stdio sees one write a row. */
#ifndef LPROF_VIEW_REPORT_LINE_H
#define LPROF_VIEW_REPORT_LINE_H

#include <string.h>

#include "view/report/report.h"

/* The place for so many more bytes, which is NULL if there are none or memory ran out. */
static inline char *line_extend(struct report *report, size_t bytes)
{
	size_t length = report->line.len + bytes;

	if (unlikely(length > report->line.cap) && !vec_reserve(&report->line, length)) {
		report->out_of_memory = true;
		return NULL;
	}
	report->line.len = length;
	return bytes ? report->line.data + length - bytes : NULL;
}

static inline void line_add(struct report *report, const char *text, size_t bytes)
{
	char *place = line_extend(report, bytes);

	if (place)
		memcpy(place, text, bytes);
}

static inline void line_add_string(struct report *report, const char *text)
{
	line_add(report, text, strlen(text));
}

static inline void line_pad(struct report *report, size_t spaces)
{
	char *place = line_extend(report, spaces);

	if (place)
		memset(place, ' ', spaces);
}

static inline void line_add_exact(struct report *report, struct cell cell)
{
	line_add_string(report, cell_show_exact(cell).text);
}

static inline void line_flush(struct report *report)
{
	if (report->line.len)
		fwrite(report->line.data, 1, report->line.len, report->out);
	report->line.len = 0;
}

#endif
