/* SPDX-License-Identifier: GPL-2.0-only */
/* Fits a text table into a width. */
#ifndef LPROF_VIEW_REPORT_LAYOUT_H
#define LPROF_VIEW_REPORT_LAYOUT_H

#include "view/report/table.h"

#define LAYOUT_GAP 2U /* between columns */

/* The terminal cells that safe text takes. */
unsigned int layout_width(const char *text);
/* The bytes of the longest start of it that takes at most @room. */
size_t layout_prefix(const char *text, unsigned int room);

/* Chooses the columns to show, given the widths of their cells, and adds those of the headings. */
void layout_columns(struct table *table);
/* It has something to say, and only the width keeps it out. */
bool layout_is_squeezed_out(const struct table *table, const struct column *column);

#endif
