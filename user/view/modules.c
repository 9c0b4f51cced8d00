// SPDX-License-Identifier: GPL-2.0-only
/* The modules view: the kernel's cost by module. */
#include "view/columns.h"
#include "view/groups.h"
#include "view/rank.h"
#include "view/view.h"

enum modules_sort {
	BY_SELF,
	BY_TOTAL,
	BY_CALLS,
	BY_NAME
};

static const char *const modules_sorts[] = {
	[BY_SELF] = "self", [BY_TOTAL] = "total", [BY_CALLS] = "calls", [BY_NAME] = "name", NULL,
};

/* A module, or a root such as [hardirq]. */
struct module_sum {
	const char *name;
	bool is_root;
	bool is_user; /* a program or a library, which may well have a kernel module's name */
	bool uncounted; /* some of its functions have no count */
	uint32_t invalid;
	unsigned int open; /* while the tree is walked: how many ancestors are in it */
	uint64_t functions, calls;
	struct profile_cost cost[PROFILE_MAX_METRICS];
};

struct modules {
	const struct profile *profile;
	struct groups groups;
	struct module_sum **of; /* by function index */
};

/* Roots and the likes of [interrupts off] are in no module, and keep their names. */
static const char *module_name(const struct profile_function *function)
{
	if (function->kind != PROFILE_FUNCTION_ROOT && *function->module)
		return function->module;
	return *function->name == '[' ? function->name : "[unknown]";
}

static bool add_function(struct modules *modules, const struct profile_function *function)
{
	bool is_root = function->kind == PROFILE_FUNCTION_ROOT;
	const char *name = module_name(function);
	struct label key = { "" };
	struct module_sum *sum;

	TEXT_ADD(key.text, "%d%s", profile_is_user(function), name);
	sum = groups_named(&modules->groups, key.text, sizeof(*sum));
	if (!sum)
		return false;
	modules->of[function->index] = sum;
	sum->name = name;
	sum->is_root = is_root;
	sum->is_user = profile_is_user(function);
	sum->functions += !is_root;
	sum->calls += function->stats.calls;
	sum->uncounted |= !!(function->stats.basis & PROFILE_UNCOUNTED);
	sum->invalid |= function->stats.invalid;
	for (unsigned int m = 0; m < modules->profile->metric_count; m++)
		cost_add_self(&sum->cost[m], &function->stats.cost[m]);
	return true;
}

/* A module's total is that of the calls into it, unless those come from further inside it. */
static void add_totals(struct modules *modules, const struct profile_node *caller)
{
	for (const struct profile_node *node = caller->child; node; node = node->sibling) {
		struct module_sum *sum = modules->of[node->function->index];

		for (unsigned int m = 0; !sum->open && m < modules->profile->metric_count; m++)
			cost_add_total(&sum->cost[m], &node->stats.cost[m]);
		sum->open++;
		add_totals(modules, node);
		sum->open--;
	}
}

static void module_row(struct table *table, const struct profile *profile,
		       const struct module_sum *sum)
{
	struct cell calls = cell_if(!sum->uncounted, cell_tally(sum->calls));
	struct label name = { "" };

	table_data(table, sum->is_root ? "name" : "module", cell_text(sum->name));
	columns_user(table, profile, sum->is_user);
	table_show(table, "self%", NEED_ALWAYS, cell_share(profile, sum->cost, COST_SELF));
	columns_cost(table, profile, sum->cost, COST_SELF, NEED_ALWAYS);
	table_show(table, "total%", NEED_HIGH, cell_share(profile, sum->cost, COST_TOTAL));
	columns_cost(table, profile, sum->cost, COST_TOTAL, NEED_ALWAYS);
	table_data(table, "calls", calls);
	table_show(table, columns_title(profile, "est. calls"), NEED_HIGH | NEED_IF_ANY, calls);
	table_put(table, "functions", "functions", NEED_MEDIUM,
		  cell_blank_unless(!sum->is_root, cell_tally(sum->functions)));
	columns_costs(table, profile, sum->cost, sum->invalid);
	columns_counters(table, profile, sum->cost, COST_SELF);
	TEXT_ADD(name.text, "%s%s", sum->name, sum->is_user ? " (user)" : "");
	table_show(table, "module", NEED_ALWAYS, cell_text(name.text));
	table_end_row(table);
}

/* As in the flat view, only text has the roots in its main table. */
static int modules_table(struct view_job *job, const struct modules *modules, bool roots,
			 struct error *err)
{
	bool text = job->report->format == REPORT_TEXT;
	rank_vec ranks = { 0 };
	struct table table;

	map_for_each(entry, &modules->groups.by_name.map) {
		const struct module_sum *sum = entry->value.pointer;
		const struct profile_cost *cost = &sum->cost[job->profile->metric];
		const double keys[] = {
			[BY_SELF] = (double)cost->self,
			[BY_TOTAL] = (double)cost->total,
			[BY_CALLS] = (double)sum->calls,
			[BY_NAME] = 0,
		};

		if (text ? roots || (sum->is_root && !cost->self) : sum->is_root != roots)
			continue;
		if (rank_add(&ranks, sum, keys[job->options.sort], sum->name, err))
			return -1;
		vec_last(&ranks)->last = sum->is_user && job->options.sort == BY_SELF;
	}
	rank_sort(&ranks);
	table_begin(&table, job->report, roots ? "roots" : "modules",
		    roots ? TABLE_ASIDE : TABLE_NAMED);
	for (size_t i = 0; i < (roots ? ranks.len : view_limit(job, ranks.len)); i++)
		module_row(&table, job->profile, ranks.data[i].row);
	table_end(&table);
	view_remark_limit(job, ranks.len, "modules");
	vec_free(&ranks);
	return 0;
}

static int modules_print(struct view_job *job, struct error *err)
{
	const struct profile *profile = job->profile;
	struct modules modules = {
		.profile = profile,
		.of = calloc(profile->function_count + 1, sizeof(*modules.of)),
	};
	bool good = modules.of;
	int status;

	for (size_t i = 0; good && i < profile->function_count; i++)
		good = !profile->functions[i]->nodes ||
		       add_function(&modules, profile->functions[i]);
	if (good)
		add_totals(&modules, profile->root);
	status = good ? modules_table(job, &modules, false, err) : error_no_memory(err);
	if (!status)
		status = modules_table(job, &modules, true, err);
	report_remark(job->report, NULL,
		      "self is in a module's own functions; total adds all that they call.");
	groups_free(&modules.groups);
	free(modules.of);
	return status;
}

const struct view view_modules = {
	.name = "modules",
	.summary = "each module's own and total cost",
	.flags = VIEW_TOP | VIEW_FOCUSES | VIEW_SUMS_ONLY,
	.sorts = modules_sorts,
	.terminal_top = 30,
	.print = modules_print,
};
