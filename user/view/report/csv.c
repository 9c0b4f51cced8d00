// SPDX-License-Identifier: GPL-2.0-only
/* Writes a table as CSV: a line of keys, then one line a row. */
#include <string.h>

#include "view/report/writer.h"

static void csv_words(struct table *table, const char *text)
{
	/* A spreadsheet would run these as formulas, even between quotes. */
	bool formula = text[strspn(text, " ")] && strchr("=+-@", text[strspn(text, " ")]);

	if (!formula && !strpbrk(text, "\",; ")) {
		line_add_string(table->report, text);
		return;
	}
	line_add_string(table->report, formula ? "\"'" : "\"");
	for (const char *quote; (quote = strchr(text, '"')); text = quote + 1) {
		line_add(table->report, text, quote + 1 - text);
		line_add(table->report, "\"", 1);
	}
	line_add_string(table->report, text);
	line_add(table->report, "\"", 1);
}

static void csv_cell(struct table *table, struct column *column, struct cell cell)
{
	if (column != table->columns.data)
		line_add(table->report, ",", 1);
	if (cell_is_words(cell) && !cell.missing)
		csv_words(table, report_words(table->report, cell));
	else
		line_add_exact(table->report, cell);
}

/* The first row is waiting in the line, so the keys are gathered behind it and go out first. */
static void csv_heading(struct table *table)
{
	size_t row_bytes = table->report->line.len;

	vec_for_each(column, &table->columns) {
		const char *key = column->name;

		if (column->metric)
			key = arena_printf(&table->arena, "%s_%s", key, column->metric);
		table->report->out_of_memory |= !key;
		csv_cell(table, column, cell_text(key));
	}
	line_add(table->report, "\n", 1);
	if (!table->report->out_of_memory)
		fwrite(table->report->line.data + row_bytes, 1, table->report->line.len - row_bytes,
		       table->report->out);
	table->report->line.len = row_bytes;
}

static void csv_end_row(struct table *table)
{
	if (!table->rows)
		csv_heading(table);
	line_add(table->report, "\n", 1);
	line_flush(table->report);
}

const struct table_writer csv_writer = { .cell = csv_cell, .end_row = csv_end_row };
