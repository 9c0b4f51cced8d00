// SPDX-License-Identifier: GPL-2.0-only
/* Writes a table as a JSON array with one object a line. Only the current row is in memory. */
#include "view/report/json.h"

#include <json.h>

#include "view/report/writer.h"

#define STYLE (JSON_C_TO_STRING_SPACED | JSON_C_TO_STRING_NOSLASHESCAPE)

static struct json_object *checked(struct report *report, struct json_object *object)
{
	report->out_of_memory |= !object;
	return object;
}

static struct json_object *json_of_text(struct report *report, const char *text)
{
	return checked(report, json_object_new_string(report_words(report, cell_text(text))));
}

static struct json_object *json_of_list(struct report *report, struct cell cell)
{
	struct json_object *array = checked(report, json_object_new_array());

	for (unsigned int i = 0; array && i < cell.list.count; i++) {
		struct json_object *item = json_of_text(report, cell.list.items[i]);

		if (json_object_array_add(array, item)) {
			json_object_put(item);
			report->out_of_memory = true;
		}
	}
	return array;
}

/* NULL is JSON's null. */
static struct json_object *json_of_cell(struct report *report, struct cell cell)
{
	if (cell.missing)
		return NULL;
	switch (cell.kind) {
	case CELL_TEXT:
		return json_of_text(report, cell.text);
	case CELL_LIST:
	case CELL_PATH:
		return json_of_list(report, cell);
	case CELL_FLAG:
		return checked(report, json_object_new_boolean(cell.number != 0));
	case CELL_REAL:
	case CELL_PERCENT:
		return checked(report,
			       json_object_new_double_s(cell.real, cell_show_exact(cell).text));
	default:
		return checked(report, json_object_new_int64(cell.number));
	}
}

/* Writes and frees it. */
static void json_write(struct report *report, struct json_object *object)
{
	const char *text = json_object_to_json_string_ext(object, STYLE);

	if (text)
		fputs(text, report->out);
	report->out_of_memory |= !text;
	json_object_put(object);
}

void json_write_cell(struct report *report, struct cell cell)
{
	json_write(report, json_of_cell(report, cell));
}

/* Takes over @value. Returns false if it could not be added. */
static bool json_add(struct report *report, struct json_object *object, const char *key,
		     struct json_object *value)
{
	if (object && !json_object_object_add_ex(object, key, value, JSON_C_OBJECT_KEY_IS_CONSTANT))
		return true;
	json_object_put(value);
	report->out_of_memory = true;
	return false;
}

static struct json_object *json_group(struct table *table, const char *key)
{
	struct json_object *group;

	if (json_object_object_get_ex(table->object, key, &group))
		return group;
	group = json_object_new_object();
	return json_add(table->report, table->object, key, group) ? group : NULL;
}

static void json_cell(struct table *table, struct column *column, struct cell cell)
{
	struct json_object *value = json_of_cell(table->report, cell);

	if (!table->object)
		table->object = json_object_new_object();
	if (column->metric)
		json_add(table->report, json_group(table, column->name), column->metric, value);
	else
		json_add(table->report, table->object, column->name, value);
}

static void json_end_row(struct table *table)
{
	struct report *report = table->report;

	if (!table->rows)
		report_key(report, table->key);
	fprintf(report->out, "%c\n%*s", table->rows ? ',' : '[', 2 * (int)report->nesting + 2, "");
	json_write(report, table->object);
	table->object = NULL;
}

static void json_end(struct table *table)
{
	struct report *report = table->report;

	if (table->rows) {
		fprintf(report->out, "\n%*s]", 2 * (int)report->nesting, "");
	} else {
		report_key(report, table->key);
		fputs("[]", report->out);
	}
}

const struct table_writer json_writer = {
	.cell = json_cell,
	.end_row = json_end_row,
	.end = json_end,
};
