// SPDX-License-Identifier: GPL-2.0-only
/* Writes a table as CSV: a line of keys, then one line a row. */
#include <string.h>

#include "view/report/writer.h"

static void csv_words(struct table *table, const char *text)
{
	/* A spreadsheet would run these as formulas, even between quotes. */
	bool formula = text[strspn(text, " ")] && strchr("=+-@", text[strspn(text, " ")]);

	if (!formula && !strpbrk(text, "\",; ")) {
		table_append_string(table, text);
		return;
	}
	table_append_string(table, formula ? "\"'" : "\"");
	for (const char *quote; (quote = strchr(text, '"')); text = quote + 1) {
		table_append(table, text, quote + 1 - text);
		table_append(table, "\"", 1);
	}
	table_append_string(table, text);
	table_append(table, "\"", 1);
}

static void csv_cell(struct table *table, struct column *column, struct cell cell)
{
	if (column != table->columns.data)
		table_append(table, ",", 1);
	if (cell_is_words(cell) && !cell.missing)
		csv_words(table, report_words(table->report, cell));
	else
		table_append_string(table, cell_show_exact(cell).text);
}

/* The first row is waiting in the line, so the keys are gathered behind it and go out first. */
static void csv_heading(struct table *table)
{
	size_t row_bytes = table->line.len;

	vec_for_each(column, &table->columns) {
		const char *key = column->name;

		if (column->metric)
			key = arena_printf(&table->arena, "%s_%s", key, column->metric);
		table->report->out_of_memory |= !key;
		csv_cell(table, column, cell_text(key));
	}
	table_append(table, "\n", 1);
	if (!table->report->out_of_memory)
		fwrite(table->line.data + row_bytes, 1, table->line.len - row_bytes,
		       table->report->out);
	table->line.len = row_bytes;
}

static void csv_end_row(struct table *table)
{
	if (!table->rows)
		csv_heading(table);
	table_append(table, "\n", 1);
	table_flush_line(table);
}

const struct table_writer csv_writer = { .cell = csv_cell, .end_row = csv_end_row };
