// SPDX-License-Identifier: GPL-2.0-only
/* The slowest view: the worst calls of a function, each drawn as function_graph would, and why they waited. */
#include "trace/reader.h"
#include "view/capture_choice.h"
#include "view/columns.h"
#include "view/value_columns.h"
#include "view/waits/critical_table.h"
#include "view/waits/naming.h"

static const char *const slowest_sorts[] = {
	[CAPTURE_BY_LATENCY] = "latency",
	[CAPTURE_BY_TOTAL] = "total",
	[CAPTURE_BY_WALL] = "wall",
	NULL,
};

static bool step_has_body(const struct capture *capture, size_t index)
{
	const struct step *step = &capture->steps.data[index];

	return index + 1 < capture->steps.len && step[1].depth > step->depth;
}

static void show_step(struct table *table, const struct capture *capture, size_t index,
		      const struct call_words *words)
{
	const struct step *step = &capture->steps.data[index];
	const char *ending = step_has_body(capture, index) ? " {" : ";";
	char line[4096];

	if (step->kind == STEP_CALL) {
		text_copy(line, sizeof(line), function_label(step->function).text);
		call_words_append(words, line, sizeof(line));
		TEXT_ADD(line, "%s", ending);
	} else if (step->kind == STEP_INTERRUPT) {
		snprintf(line, sizeof(line), "==> %s%s", step->function->name, ending);
	} else {
		snprintf(line, sizeof(line), "/* %.256s: %.3800s */",
			 capture->texts.data + step->name, capture->texts.data + step->text);
	}
	table_show(table, "calls", NEED_ALWAYS, cell_indented(line, step->depth));
}

static void data_step(struct table *table, const struct capture *capture, const struct step *step)
{
	static const char *const kinds[] = {
		[STEP_CALL] = "call",
		[STEP_INTERRUPT] = "interrupt",
		[STEP_EVENT] = "event",
		[STEP_SWITCH] = "switch",
	};
	const struct profile_function *function = step->function;

	table_data(table, "kind", cell_text(kinds[step->kind]));
	table_data(table, "depth", cell_id(step->depth));
	table_data(table, "name",
		   cell_text(function ? function->name : capture->texts.data + step->name));
	table_data(table, "module", cell_text(function ? function->module : NULL));
	table_data(table, "text", cell_text(function ? NULL : capture->texts.data + step->text));
	table_data(table, "trace", cell_id(capture->trace));
	columns_task(table, capture->task.comm, capture->task.pid, capture->task.tgid);
	table_data(table, "start_ns", cell_ns(step->start_ns));
}

static void show_time(struct table *table, const char *title, int64_t ns)
{
	table_show(table, title, NEED_ALWAYS | NEED_IF_ANY, cell_blank_unless(ns, cell_ns(ns)));
}

static void show_off_cpu(struct table *table, const struct profile *profile,
			 const struct profile_off_cpu *off)
{
	if (profile->has_wakeups) {
		show_time(table, "blocked", off_cpu_blocked(off));
		show_time(table, "runnable", off->runnable_ns);
	} else {
		show_time(table, "off-CPU", off_cpu_total(off));
	}
}

static void slowest_row(struct table *table, const struct view_job *job,
			const struct capture *capture, size_t rank, size_t index)
{
	const struct profile *profile = job->profile;
	const struct profile_cost *costs = &capture->costs.data[index * profile->metric_count];
	const struct step *step = &capture->steps.data[index];
	struct call_words words;

	if (step->words)
		call_words_unpack(&words, capture->words.data + step->words - 1);
	else
		call_words_spell(&words, NULL);
	table_data(table, "rank", cell_tally(rank));
	data_step(table, capture, step);
	columns_off_cpu_data(table, profile, &step->off, true);
	table_put(table, "cpu", "CPU", NEED_MEDIUM, cell_id(step->cpu));
	table_show(table, "at", NEED_MEDIUM,
		   cell_rounded(CELL_NS,
				(double)step->start_ns - (double)capture->steps.data->start_ns));
	table->blanking = !step->function;
	table_data(table, "latency_ns", cell_ns(capture_latency(profile, costs, &step->off)));
	table_put(table, "wall_ns", "wall",
		  job->options.sort == CAPTURE_BY_WALL ? NEED_ALWAYS : NEED_LOW,
		  cell_ns(step->wall_ns));
	columns_costs(table, profile, costs, step->invalid);
	columns_cost(table, profile, costs, COST_TOTAL, NEED_ALWAYS);
	columns_cost(table, profile, costs, COST_SELF, NEED_HIGH);
	show_off_cpu(table, profile, &step->off);
	columns_counters(table, profile, costs, COST_TOTAL);
	table->blanking = false;
	columns_values(table, profile, &words);
	columns_user_stack(table, profile, index ? NULL : capture->user_stack);
	show_step(table, capture, index, &words);
	table_end_row(table);
}

static void caption_user_stack(struct table *table, const struct backtrace *stack)
{
	char line[1024] = "";

	for (; stack; stack = stack->caller)
		TEXT_ADD(line, "%s%s", *line ? " < " : "", stack->function->name);
	table_caption(table, "from %s", line);
}

static void slowest_call(struct table *table, const struct view_job *job,
			 const struct capture *capture, size_t rank)
{
	const struct step *steps = capture->steps.data;
	unsigned int metric = job->options.sort == CAPTURE_BY_WALL ? 0 : job->profile->metric;
	const char *hung = steps->off.open_ns ? ", and still waiting at the stop" : "";

	if (rank > 1)
		table_blank_line(table);
	table_caption(table, "%zu. %s%s%s in %s-%u at %s s%s%s%s", rank,
		      cell_show(cell_estimate(job->profile, metric, capture->key, 0)).text,
		      metric ? " " : "", metric ? job->profile->metrics[metric].name : "",
		      capture->task.comm, capture->task.pid,
		      cell_show(cell_number(CELL_INSTANT, steps->start_ns)).text,
		      job->trace_count > 1 ? " of " : "",
		      job->trace_count > 1 ? job->traces[capture->trace]->name : "", hung);
	if (capture->user_stack)
		caption_user_stack(table, capture->user_stack);
	for (size_t i = 0; i < capture->steps.len; i++) {
		uint32_t next_depth = i + 1 < capture->steps.len ? steps[i + 1].depth : 0;

		slowest_row(table, job, capture, rank, i);
		for (uint32_t depth = steps[i].depth; depth > next_depth; depth--)
			table_filler(table, cell_indented("}", depth - 1));
	}
	if (capture->dropped)
		table_caption(table, "... and %s more steps; --depth shortens the tree",
			      cell_show(cell_tally(capture->dropped)).text);
}

/* Among all calls, the longest is usually some daemon's sleep. */
static void remark_sleepers(struct view_job *job, const struct captures *captures)
{
	const struct capture *first = captures->kept.data;

	if (captures->kept.len && !job->replay.selection.function_count &&
	    first->steps.data->off.sleeping_ns > first->wall_ns / 2)
		report_remark(job->report, NULL,
			      "Idle sleeps rank too; --function chooses the calls that matter.");
}

static int slowest_report(struct view_job *job, struct captures *captures, struct error *err)
{
	uint64_t dropped = 0;
	struct table table;
	bool hung = false;

	table_begin(&table, job->report, "steps", TABLE_STREAMED | TABLE_INDENTED);
	for (size_t i = 0; i < captures->kept.len && !report_failed(job->report); i++) {
		slowest_call(&table, job, &captures->kept.data[i], i + 1);
		dropped += captures->kept.data[i].dropped;
		hung |= captures->kept.data[i].steps.data->off.open_ns > 0;
	}
	table_end(&table);
	if (critical_table_print(job, captures, err))
		return -1;

	report_member(job->report, "candidates", cell_tally(captures->candidates));
	report_member(job->report, "dropped_steps", cell_tally(dropped));
	report_remark(job->report, NULL, "The slowest %zu of %s %scalls; --top N shows more.",
		      captures->kept.len, cell_show(cell_tally(captures->candidates)).text,
		      hung ? "" : "complete ");
	remark_sleepers(job, captures);
	if (captures->incomplete)
		report_remark(
			job->report, NULL,
			"Calls without an entry or an exit, which only --view calls lists: %s.",
			cell_show(cell_tally(captures->incomplete)).text);
	return 0;
}

static int slowest_print(struct view_job *job, struct error *err)
{
	struct captures captures;
	int status = captures_collect(&captures, job, err) ?: slowest_report(job, &captures, err);

	captures_free(&captures);
	return status;
}

const struct view view_slowest = {
	.name = "slowest",
	.summary = "the slowest calls, what happened inside, and their critical paths",
	.flags = VIEW_WAITING | VIEW_HOOKED_CALLS | VIEW_TOP | VIEW_DEPTH | VIEW_MIN_PERCENT |
		 VIEW_SUMS_ONLY,
	.sorts = slowest_sorts,
	.top = 3,
	.text_min_percent = 1,
	.print = slowest_print,
};
