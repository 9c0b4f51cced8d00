// SPDX-License-Identifier: GPL-2.0-only
/*
 * Writes a table as a JSON array with one object a line. It does without json-c, which takes
 * several times as long over the millions of rows of a stream: safe text has just two escapes.
 */
#include "view/report/json.h"

#include <string.h>

#include "view/report/writer.h"

static void json_string(struct report *report, const char *text)
{
	const char *safe = report_words(report, cell_text(text));

	line_add_string(report, "\"");
	for (const char *special; (special = strpbrk(safe, "\"\\")); safe = special + 1) {
		line_add(report, safe, special - safe);
		line_add_string(report, *special == '"' ? "\\\"" : "\\\\");
	}
	line_add_string(report, safe);
	line_add_string(report, "\"");
}

void json_value(struct report *report, struct cell cell)
{
	if (cell.missing) {
		line_add_string(report, "null");
	} else if (cell.kind == CELL_TEXT) {
		json_string(report, cell.text);
	} else if (cell_is_words(cell)) {
		line_add_string(report, "[");
		for (unsigned int i = 0; i < cell.list.count; i++) {
			line_add_string(report, i ? ", " : "");
			json_string(report, cell.list.items[i]);
		}
		line_add_string(report, "]");
	} else {
		line_add_exact(report, cell);
	}
}

void json_new_line(struct report *report, unsigned int nesting)
{
	line_add_string(report, "\n");
	line_pad(report, 2 * nesting);
}

void json_key(struct report *report, const char *key)
{
	line_add_string(report, report->needs_comma ? "," : "");
	json_new_line(report, report->nesting);
	json_string(report, key);
	line_add_string(report, ": ");
	report->needs_comma = true;
}

/* Neighbours with one key and different metrics share an object. */
static void json_lead(struct table *table, const struct column *column)
{
	bool first = !table->next;
	bool in_group = !first && column[-1].metric;
	bool same_group = in_group && column->metric && !strcmp(column[-1].name, column->name);
	struct report *report = table->report;

	line_add_string(report, first ? "{ " : in_group && !same_group ? " }, " : ", ");
	if (!same_group) {
		json_string(report, column->name);
		line_add_string(report, column->metric ? ": { " : ": ");
	}
	if (column->metric) {
		json_string(report, column->metric);
		line_add_string(report, ": ");
	}
}

static void json_cell(struct table *table, struct column *column, struct cell cell)
{
	struct report *report = table->report;
	size_t start;

	if (!table->next) {
		if (!table->rows)
			json_key(report, table->key);
		line_add_string(report, table->rows ? "," : "[");
		json_new_line(report, report->nesting + 1);
	}
	if (table->rows) {
		line_add_string(report, column->lead);
	} else {
		/* What precedes a value is the same in every row. */
		start = report->line.len;
		json_lead(table, column);
		column->lead = report->out_of_memory ?
				       NULL :
				       arena_strndup(&table->arena, report->line.data + start,
						     report->line.len - start);
		report->out_of_memory |= !column->lead;
	}
	json_value(report, cell);
}

static void json_end_row(struct table *table)
{
	line_add_string(table->report, vec_last(&table->columns)->metric ? " } }" : " }");
	line_flush(table->report);
}

static void json_end(struct table *table)
{
	struct report *report = table->report;

	if (table->rows)
		json_new_line(report, report->nesting);
	else
		json_key(report, table->key);
	line_add_string(report, table->rows ? "]" : "[]");
	line_flush(report);
}

const struct table_writer json_writer = {
	.cell = json_cell,
	.end_row = json_end_row,
	.end = json_end,
};
