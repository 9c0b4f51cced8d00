// SPDX-License-Identifier: GPL-2.0-only
/* The tasks view: what each task spent in the kernel, or in the selected functions. */
#include <string.h>

#include "base/text.h"
#include "profile/observer.h"
#include "view/columns.h"
#include "view/groups.h"
#include "view/rank.h"
#include "view/view.h"

#define MOST_SHARES (1U << 20)

static const char *const tasks_sorts[] = { "self",     "total",	   "calls",	"blocked",
					   "runnable", "sleeping", "preempted", "switches",
					   "pid",      "name",	   NULL };

/* A task's calls of the selected functions, which the profile's own rows do not tell apart. */
struct share {
	struct profile_task task;
	struct share *next;
	struct profile_cost cost[]; /* by metric */
};

/* What is needed only while a task lives. */
struct progress {
	struct share *share;
	unsigned int open; /* selected calls */
	unsigned int interrupts; /* open ones, whose calls are not the task's */
};

struct shares {
	struct arena arena;
	struct share *first;
	size_t count;
	unsigned int metric_count;
	bool by_cgroup; /* a task that moves gets another share */
	struct error *err;
};

static struct share *share_new(struct shares *shares, const struct observed_place *at)
{
	struct share *share;

	if (++shares->count > MOST_SHARES) {
		error_set(
			shares->err,
			"--view tasks with --function has a limit of %u tasks; select fewer, or a shorter time range",
			MOST_SHARES);
		return NULL;
	}
	share = arena_alloc(&shares->arena,
			    sizeof(*share) + shares->metric_count * sizeof(*share->cost));
	if (!share) {
		error_no_memory(shares->err);
		return NULL;
	}
	share->task = (struct profile_task){ .trace = at->trace, .tasks = 1, .cost = share->cost };
	share->task.container = at->task->container;
	share->next = shares->first;
	shares->first = share;
	return share;
}

static struct progress *progress_of(struct shares *shares, const struct observed_place *at)
{
	struct progress *progress = at->task->data ?: calloc(1, sizeof(*progress));

	at->task->data = progress;
	if (!progress) {
		error_no_memory(shares->err);
		return NULL;
	}
	if (!progress->share || (shares->by_cgroup && progress->share->task.container.cgroup !=
							      at->task->container.cgroup))
		progress->share = share_new(shares, at);
	return progress->share ? progress : NULL;
}

static void progress_end(void *context, struct observed_task *task)
{
	(void)context;
	free(task->data);
}

static int share_entered(void *context, const struct observed_call *call)
{
	struct progress *progress = progress_of(context, &call->at);

	if (!progress)
		return -1;
	if (call->function->kind == PROFILE_FUNCTION_ROOT)
		progress->interrupts++;
	else if (call->selected && !progress->interrupts)
		progress->open++;
	return 0;
}

static void share_count(struct progress *progress, const struct observed_call *call)
{
	struct profile_task *task = &progress->share->task;

	task->pid = call->at.task->pid;
	task->tgid = call->at.task->tgid;
	task->container = call->at.task->container;
	memcpy(task->comm, call->at.task->comm, sizeof(task->comm));
	task->calls += call->complete;
	task->incomplete += !call->complete;
	if (call->announced && !--progress->open)
		profile_off_cpu_add(&task->off, &call->off);
}

static int share_completed(void *context, const struct observed_call *call)
{
	struct shares *shares = context;
	struct progress *progress = progress_of(shares, &call->at);
	bool selected = call->selected;

	if (!progress)
		return -1;
	if (call->function->kind == PROFILE_FUNCTION_ROOT) {
		progress->interrupts -= call->announced;
		return 0;
	}
	if (progress->interrupts || !(selected || progress->open))
		return 0;
	progress->share->task.invalid |= call->invalid;
	for (unsigned int m = 0; m < shares->metric_count; m++) {
		const struct profile_cost *cost = &call->cost[m];

		if (selected)
			cost_add_self(&progress->share->cost[m], cost);
		/* A total that is made of selves counts nested and recursive calls once. */
		cost_add_total(&progress->share->cost[m],
			       &(struct profile_cost){ .total = cost->self,
						       .raw_total = cost->raw_self,
						       .total_uncertainty =
							       cost->self_uncertainty });
	}
	if (selected)
		share_count(progress, call);
	return 0;
}

static int tasks_rank(rank_vec *ranks, const struct view_job *job, const struct profile_task *task,
		      const char *name, struct error *err)
{
	const struct profile_cost *cost = &task->cost[job->profile->metric];
	const double keys[] = {
		(double)cost->self,
		(double)cost->total,
		(double)task->calls,
		(double)off_cpu_blocked(&task->off),
		(double)task->off.runnable_ns,
		(double)task->off.sleeping_ns,
		(double)task->off.preempted_ns,
		(double)task->switches,
		-(double)task->pid,
		0,
	};

	return rank_add(ranks, task, keys[job->options.sort], name, err);
}

static int tasks_gather(rank_vec *ranks, struct view_job *job, struct shares *shares,
			struct error *err)
{
	const struct profile *profile = job->profile;
	const struct profile_observer observer = {
		.context = shares,
		.entered = share_entered,
		.completed = share_completed,
		.task_ended = progress_end,
	};

	if (!job->replay.selection.function_count) {
		for (size_t i = 0; i < profile->task_count; i++)
			if (tasks_rank(ranks, job, &profile->tasks[i], profile->tasks[i].comm, err))
				return -1;
		return 0;
	}
	if (view_observe(job, &observer, false, err))
		return -1;
	for (const struct share *share = shares->first; share; share = share->next)
		if ((share->task.calls || share->task.incomplete) &&
		    tasks_rank(ranks, job, &share->task, share->task.comm, err))
			return -1;
	return 0;
}

/* The tasks that have one key, as if they were one. */
struct group {
	struct profile_task task;
	struct profile_cost cost[PROFILE_MAX_METRICS];
};

static bool group_add(struct groups *groups, const struct view_job *job,
		      const struct profile_task *task)
{
	struct observed_task identity = { .pid = task->pid,
					  .tgid = task->tgid,
					  .container = task->container };
	char key[KEY_TEXT_BYTES];
	struct group *group;

	memcpy(identity.comm, task->comm, sizeof(identity.comm));
	key_of_task(key_task_find(job->replay.by.name), &identity, key);
	if (job->replay.by.form == KEY_SHAPE)
		key_to_shape(key);
	group = groups_named(groups, *key ? key : "[none]", sizeof(*group));
	if (!group)
		return false;
	group->task.cost = group->cost;
	group->task.invalid |= task->invalid;
	group->task.tasks += task->tasks;
	group->task.calls += task->calls;
	group->task.incomplete += task->incomplete;
	group->task.switches += task->switches;
	group->task.migrations += task->migrations;
	profile_off_cpu_add(&group->task.off, &task->off);
	for (unsigned int m = 0; m < job->profile->metric_count; m++) {
		cost_add_self(&group->cost[m], &task->cost[m]);
		cost_add_total(&group->cost[m], &task->cost[m]);
	}
	return true;
}

/* Replaces the ranks of tasks by those of their groups. */
static int tasks_group(rank_vec *ranks, const struct view_job *job, struct groups *groups,
		       struct error *err)
{
	vec_for_each(rank, ranks) {
		if (!group_add(groups, job, rank->row))
			return error_no_memory(err);
	}
	ranks->len = 0;
	map_for_each(entry, &groups->by_name.map) {
		if (tasks_rank(ranks, job, entry->value.pointer, entry->string, err))
			return -1;
	}
	return 0;
}

static void columns_sums(struct table *table, const struct view_job *job,
			 const struct profile_task *task)
{
	const struct profile *profile = job->profile;
	bool whole = !job->replay.selection.function_count;

	table_data(table, "tasks", cell_tally(task->tasks));
	table_show(table, "self%", NEED_HIGH, cell_share(profile, task->cost, COST_SELF));
	columns_cost(table, profile, task->cost, COST_SELF, NEED_ALWAYS);
	columns_cost(table, profile, task->cost, COST_TOTAL, NEED_ALWAYS);
	table_put(table, "calls", "calls", NEED_ALWAYS, cell_tally(task->calls));
	table_data(table, "incomplete", cell_tally(task->incomplete));
	columns_costs(table, profile, task->cost, task->invalid);
	columns_off_cpu_data(table, profile, &task->off, true);
	columns_off_cpu(table, profile, &task->off, tasks_sorts[job->options.sort]);
	table_put(table, "switches", "switches", NEED_LOW | NEED_IF_ANY,
		  cell_if(whole, cell_tally(task->switches)));
	table_put(table, "migrations", "migrations", NEED_LEAST | NEED_IF_ANY,
		  cell_if(whole, cell_tally(task->migrations)));
	columns_counters(table, profile, task->cost, COST_SELF);
}

/* Text has these only for the tasks that they tell something about. */
static void columns_container(struct table *table, const struct profile_task *task)
{
	const struct container *container = &task->container;
	bool known = container->cgroup;

	table_data(table, "cgroup", cell_text(container->cgroup));
	table_data(table, "ns_pid", cell_if(known, cell_id(container->pid)));
	table_data(table, "ns_tgid", cell_if(known, cell_id(container->tgid)));
	table_show(table, "cgroup", NEED_MEDIUM | NEED_IF_ANY,
		   cell_blank_unless(known && strcmp(container->cgroup, "/") != 0,
				     cell_text(container->cgroup)));
	table_show(table, "ns PID", NEED_MEDIUM | NEED_IF_ANY,
		   cell_blank_unless(known && container->pid != task->pid,
				     cell_id(container->pid)));
}

static void tasks_row(struct table *table, const struct view_job *job,
		      const struct profile_task *task)
{
	columns_task(table, task->comm, task->pid, task->tgid);
	columns_trace(table, job->profile, task->trace);
	columns_sums(table, job, task);
	columns_container(table, task);
	table_show(table, "process", NEED_LOW | NEED_IF_ANY,
		   cell_blank_unless(task->tgid != task->pid, cell_id(task->tgid)));
	table_show(table, "tasks", NEED_HIGH | NEED_IF_ANY,
		   cell_blank_unless(task->tasks > 1, cell_tally(task->tasks)));
	table_show(table, "PID", NEED_ALWAYS, cell_if(task->tasks <= 1, cell_id(task->pid)));
	table_show(table, "task", NEED_ALWAYS, cell_text(task->comm));
	table_end_row(table);
}

static void group_row(struct table *table, const struct view_job *job, const struct rank *rank)
{
	const struct profile_task *task = rank->row;

	table_data(table, "key", cell_text(rank->name));
	columns_sums(table, job, task);
	table_show(table, "tasks", NEED_HIGH, cell_tally(task->tasks));
	table_show(table, job->replay.by.name, NEED_ALWAYS, cell_text(rank->name));
	table_end_row(table);
}

static void tasks_table(struct view_job *job, rank_vec *ranks)
{
	bool grouped = job->replay.groups;
	struct table table;

	rank_sort(ranks);
	table_begin(&table, job->report, "tasks", grouped ? TABLE_NAMED : 0);
	for (size_t i = 0; i < view_limit(job, ranks->len); i++) {
		if (grouped)
			group_row(&table, job, &ranks->data[i]);
		else
			tasks_row(&table, job, ranks->data[i].row);
	}
	table_end(&table);
	report_remark(job->report, NULL, "%s",
		      job->replay.selection.function_count ?
			      "self is in the selected functions; total adds their callees." :
			      "self is in hooked functions; total adds user space and entry code.");
	view_remark_limit(job, ranks->len, grouped ? "keys" : "tasks");
}

static int tasks_print(struct view_job *job, struct error *err)
{
	struct shares shares = {
		.metric_count = job->profile->metric_count,
		.by_cgroup = !strcmp(job->replay.by.name, "cgroup"),
		.err = err,
	};
	struct groups groups = { 0 };
	rank_vec ranks = { 0 };
	int status = tasks_gather(&ranks, job, &shares, err);

	if (!status && job->replay.groups)
		status = tasks_group(&ranks, job, &groups, err);
	if (!status)
		tasks_table(job, &ranks);
	vec_free(&ranks);
	groups_free(&groups);
	arena_free(&shares.arena);
	return status;
}

const struct view view_tasks = {
	.name = "tasks",
	.summary = "each task's cost and time off the CPU; also --by cgroup",
	.flags = VIEW_WAITING | VIEW_HOOKED_CALLS | VIEW_TOP | VIEW_BY,
	.sorts = tasks_sorts,
	.groups = PROFILE_GROUPS_TASKS,
	.terminal_top = 30,
	.print = tasks_print,
};
