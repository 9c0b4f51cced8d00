// SPDX-License-Identifier: GPL-2.0-only
/*
 * The errors view: where each error began, and how far it was returned.
 *
 * A chain begins at a call that returns an error which none of its callees has returned, and goes on
 * for as long as the callers return the same. Of several callees with that error, the last counts.
 *
 *	sys_open		-ENOENT		the chain's end
 *	  lookup		-ENOENT
 *	    find		-ENOENT		its origin
 *	    check		-ECHILD		a chain of one call, which lookup has handled
 */
#include <inttypes.h>

#include "base/glob.h"
#include "view/columns.h"
#include "view/groups.h"
#include "view/rank.h"
#include "view/view.h"
#include "view/waits/naming.h"

#define MOST_ROWS (1U << 18) /* further chains have no paths */

struct chain {
	int error;
	const struct profile_function *origin; /* NULL as long as no call had a type */
	const struct backtrace *path; /* to the origin */
	/* A value without a type is no error, so such a function is only named beside the origin. */
	const struct profile_function *untyped;
	/* NULL as long as no signed type says that it is an error. */
	const struct profile_function *end;
	const char *syscall; /* that has returned it, or NULL */
	bool selected; /* a selected call has */
	uint32_t depth; /* of the last call that has */
	bool in_hand; /* as an ERR_PTR(), and no other call has returned since */
};

/* A task's chains that its open calls may yet continue, outermost first. */
typedef VEC(struct chain) chain_vec;

struct row {
	struct chain chain;
	uint64_t count;
};

struct errors {
	struct groups rows;
	bool out_of_memory;
};

static void errors_count(struct errors *errors, struct chain chain)
{
	struct row *row;
	char key[80];

	if (!chain.end || !chain.selected)
		return;
	snprintf(key, sizeof(key), "%d %" PRIu32 " %" PRIu32 " %" PRIu32 " %" PRIu32, chain.error,
		 chain.origin->id, chain.end->id, backtrace_id(chain.path),
		 chain.untyped ? chain.untyped->id : 0);
	if (chain.path && errors->rows.by_name.map.len >= MOST_ROWS &&
	    !strmap_find(&errors->rows.by_name, key)) {
		chain.path = NULL;
		errors_count(errors, chain);
		return;
	}
	row = groups_named(&errors->rows, key, sizeof(*row));
	if (row)
		*row = (struct row){ chain, row->count + 1 };
	errors->out_of_memory |= !row;
}

/* Ends the chains of a call's callees, but for one that the call continues, which it returns. */
static struct chain take_callees(struct errors *errors, chain_vec *open,
				 const struct observed_call *call)
{
	struct chain continued = { 0 };

	for (; open->len && vec_last(open)->depth > call->depth; open->len--) {
		if (!continued.error && call->values &&
		    values_could_pass(call->values, vec_last(open)->error))
			continued = *vec_last(open);
		else
			errors_count(errors, *vec_last(open));
	}
	return continued;
}

static unsigned int result_kind(const struct call_values *values)
{
	return values && values->prototype ? values->prototype->result.kind : LPROF_VALUE_UNTYPED;
}

/*
 * A call with no callees that returns the error of the ERR_PTR() just before it has been handed that
 * pointer, as link_path_walk() is. It continues that chain.
 */
static struct chain take_handed(chain_vec *open, const struct observed_call *call, int error)
{
	struct chain *last = open->len ? vec_last(open) : NULL;
	bool handed = last && last->in_hand && last->depth == call->depth && last->error == error &&
		      result_kind(call->values) == LPROF_VALUE_SIGNED;

	if (last)
		last->in_hand = false;
	return handed ? open->data[--open->len] : (struct chain){ 0 };
}

/* It takes the place of an earlier sibling's with the same error. */
static void keep_open(struct errors *errors, chain_vec *open, struct chain chain)
{
	for (size_t i = open->len; i-- && open->data[i].depth == chain.depth;) {
		if (open->data[i].error != chain.error)
			continue;
		if (chain.end || !open->data[i].end) {
			errors_count(errors, open->data[i]);
			open->data[i] = *vec_last(open);
			*vec_last(open) = chain;
		}
		return;
	}
	errors->out_of_memory |= !vec_add(open, chain);
}

static int errors_completed(void *context, const struct observed_call *call)
{
	const struct profile_function *function = call->function;
	int error = call->values ? values_possible_error(call->values) : 0;
	chain_vec *open = call->at.task->data;
	struct errors *errors = context;
	struct chain chain;

	if (!open && error)
		open = call->at.task->data = calloc(1, sizeof(*open));
	if (!open)
		return error ? VIEW_NO_MEMORY : 0;
	chain = take_handed(open, call, error);
	if (!chain.error)
		chain = take_callees(errors, open, call);
	if (!chain.error)
		chain.error = error;
	if (chain.error && !chain.origin && result_kind(call->values) != LPROF_VALUE_UNTYPED) {
		chain.origin = function;
		chain.path = call->backtrace;
	} else if (chain.error && !chain.origin && !chain.untyped) {
		chain.untyped = function;
	}
	if (chain.error && values_error(call->values)) {
		chain.end = function;
		chain.syscall = chain.syscall ?:
						function_syscall(function->name, function->aliases,
								 function->alias_count);
	}
	chain.selected |= call->selected;
	chain.depth = call->depth;
	chain.in_hand = error && result_kind(call->values) == LPROF_VALUE_POINTER;
	if (chain.error && call->depth)
		keep_open(errors, open, chain);
	else if (chain.error)
		errors_count(errors, chain);
	return errors->out_of_memory ? VIEW_NO_MEMORY : 0;
}

static void errors_task_ended(void *context, struct observed_task *task)
{
	chain_vec *open = task->data;

	if (!open)
		return;
	vec_for_each(chain, open)
		errors_count(context, *chain);
	vec_free(open);
	free(open);
}

static void errors_row(struct table *table, const struct row *row)
{
	const struct chain *chain = &row->chain;
	struct path_room room;

	table_put(table, "count", "times", NEED_ALWAYS, cell_tally(row->count));
	table_put(table, "error", "error", NEED_ALWAYS, cell_text(values_error_name(chain->error)));
	table_put(table, "syscall", "system call", NEED_ALWAYS | NEED_IF_ANY,
		  cell_text(chain->syscall));
	table_data(table, "origin", cell_text(chain->origin->name));
	table_data(table, "module", cell_text(chain->origin->module));
	table_data(table, "returned_by", cell_text(chain->end->name));
	table_show(table, "returned as far as", NEED_MEDIUM | NEED_IF_ANY,
		   cell_blank_unless(!chain->syscall, cell_text(chain->end->name)));
	table_put(table, "untyped_callee", "perhaps from", NEED_HIGH | NEED_IF_ANY,
		  cell_text(chain->untyped ? chain->untyped->name : NULL));
	table_put(table, "path", "origin and its callers", NEED_ALWAYS,
		  chain->path ? naming_path(&room, chain->path) :
				cell_list(CELL_PATH, &chain->origin->name, 1));
	table_end_row(table);
}

static int errors_table(struct view_job *job, const struct errors *errors, struct error *err)
{
	rank_vec ranks = { 0 };
	struct table table;

	map_for_each(entry, &errors->rows.by_name.map) {
		const struct row *row = entry->value.pointer;

		if (rank_add(&ranks, row, (double)row->count, entry->string, err))
			return -1;
		vec_last(&ranks)->last = !row->chain.syscall;
	}
	rank_sort(&ranks);
	table_begin(&table, job->report, "errors", TABLE_INDENTED);
	for (size_t i = 0; i < view_limit(job, ranks.len); i++)
		errors_row(&table, ranks.data[i].row);
	table_end(&table);
	report_remark(
		job->report, NULL, "%s",
		ranks.len ?
			"Errors that a system call returned come first. The rest were handled on the way, or are negative numbers that mean no error." :
			"No selected function with a known type returned an error.");
	view_remark_limit(job, ranks.len, "rows");
	vec_free(&ranks);
	return 0;
}

static int errors_print(struct view_job *job, struct error *err)
{
	struct errors errors = { 0 };
	const struct profile_observer observer = {
		.context = &errors,
		.paths = true,
		.completed = errors_completed,
		.task_ended = errors_task_ended,
	};
	int status = view_observe(job, &observer, false, err);

	if (!status)
		status = errors.out_of_memory ? error_no_memory(err) :
						errors_table(job, &errors, err);
	groups_free(&errors.rows);
	return status;
}

const struct view view_errors = {
	.name = "errors",
	.summary = "why calls failed: each error, where it began, and its path",
	.flags = VIEW_TOP | VIEW_HOOKED_CALLS | VIEW_SUMS_ONLY | VIEW_RETVALS,
	.terminal_top = 25,
	.print = errors_print,
};
