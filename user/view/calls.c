// SPDX-License-Identifier: GPL-2.0-only
/* The calls view: one row for each call, written as it returns. */
#include "profile/observer.h"
#include "view/columns.h"
#include "view/value_columns.h"
#include "view/view.h"
#include "view/waits/naming.h"

struct calls {
	const struct view_job *job;
	struct table table;
	struct rates rates;
	VEC(const char *) labels; /* two for each function id: incomplete, and complete */
	struct arena arena;
};

/* NULL when out of memory. */
static const char *calls_label(struct calls *calls, const struct observed_call *call)
{
	size_t index = 2 * (size_t)call->function->id + call->complete;
	const char **label;

	if (index >= calls->labels.len &&
	    !vec_extend(&calls->labels, index + 1 - calls->labels.len))
		return NULL;
	label = &calls->labels.data[index];
	if (!*label)
		*label = arena_printf(&calls->arena, "%s%s", function_label(call->function).text,
				      call->complete ? "" : " (incomplete)");
	return *label;
}

static void calls_values(struct table *table, const struct profile *profile,
			 const struct observed_call *call, const char *label)
{
	char line[4096];
	struct call_words words;

	call_words_spell(&words, call->values);
	columns_values(table, profile, &words);
	if (!table_is_text(table))
		return;
	text_copy(line, sizeof(line), label);
	if (words.argument_count || words.has_result)
		call_words_append(&words, line, sizeof(line));
	table_show(table, "function", NEED_ALWAYS, cell_text(line));
}

/* @label is for text only. */
static void calls_row(struct calls *calls, const struct observed_call *call, const char *label)
{
	const struct profile *profile = calls->job->profile;
	struct table *table = &calls->table;
	const struct observed_task *task = call->at.task;

	columns_function(table, call->function);
	columns_trace(table, profile, call->at.trace);
	table_put(table, "start_ns", "start", NEED_ALWAYS,
		  cell_number(CELL_INSTANT, call->start_ns));
	table_put(table, "cpu", "CPU", NEED_MEDIUM, cell_id(call->start_cpu));
	table_data(table, "end_cpu", cell_id(call->at.cpu));
	columns_task(table, task->comm, task->pid, task->tgid);
	table_show(table, "PID", NEED_HIGH, cell_id(task->pid));
	table_show(table, "task", NEED_LOW, cell_text(task->comm));
	table_put(table, "depth", "depth", NEED_LEAST, cell_id(call->depth));
	table_data(table, "complete", cell_flag(call->complete));
	columns_costs(table, profile, call->cost, call->invalid);
	columns_cost(table, profile, call->cost, COST_TOTAL, NEED_ALWAYS);
	columns_cost(table, profile, call->cost, COST_SELF, NEED_HIGH);
	table_put(table, "wall_ns", "wall", NEED_MEDIUM, cell_ns(call->wall_ns));
	columns_off_cpu_data(table, profile, &call->off, true);
	columns_off_cpu(table, profile, &call->off, NULL);
	columns_counters_with(table, profile, &calls->rates, call->cost, COST_TOTAL);
	if (profile->has_user_stacks) {
		columns_user_stack(table, profile, call->user_stack);
		table_show(table, "user function", NEED_HIGH | NEED_IF_ANY,
			   cell_text(naming_innermost(naming_user_site(call->user_stack))));
	}
	if (profile->has_values)
		calls_values(table, profile, call, label);
	else
		table_show(table, "function", NEED_ALWAYS, cell_text(label));
	table_end_row(table);
}

static int calls_completed(void *context, const struct observed_call *call)
{
	struct calls *calls = context;
	const struct view_job *job = calls->job;
	const char *label = "";

	if (call->function->kind == PROFILE_FUNCTION_ROOT ||
	    !(call->selected || (job->replay.selection.focus && call->inside)))
		return 0;
	if (table_is_text(&calls->table))
		label = calls_label(calls, call);
	if (!label)
		return VIEW_NO_MEMORY;
	calls_row(calls, call, label);
	return report_failed(job->report) || calls->table.rows == job->options.top ? VIEW_ENOUGH :
										     0;
}

static int calls_print(struct view_job *job, struct error *err)
{
	struct calls calls = { .job = job, .rates = rates_find(job->profile) };
	const struct profile_observer observer = { .context = &calls,
						   .completed = calls_completed };
	int status;

	table_begin(&calls.table, job->report, "calls",
		    TABLE_STREAMED | (job->profile->has_values ? TABLE_INDENTED : 0));
	status = view_observe(job, &observer, true, err);
	table_end(&calls.table);
	vec_free(&calls.labels);
	arena_free(&calls.arena);
	if (!status && !calls.table.rows)
		report_remark(job->report, NULL, "No calls were recorded.");
	return status;
}

const struct view view_calls = {
	.name = "calls",
	.summary = "every call, in the order of return",
	.flags = VIEW_WAITING | VIEW_HOOKED_CALLS | VIEW_TOP,
	.print = calls_print,
};
