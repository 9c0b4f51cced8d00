// SPDX-License-Identifier: GPL-2.0-only
/* Turns the parts of a profile into cells. */
#include "view/columns.h"

#include <math.h>
#include <string.h>

static int64_t cost_value(const struct profile_cost *cost, enum cost_part part)
{
	return part == COST_SELF ? cost->self : cost->total;
}

void cost_add_self(struct profile_cost *sum, const struct profile_cost *cost)
{
	sum->self = sum_of(sum->self, cost->self);
	sum->raw_self = sum_of(sum->raw_self, cost->raw_self);
	sum->self_uncertainty = sum_of(sum->self_uncertainty, cost->self_uncertainty);
}

void cost_add_total(struct profile_cost *sum, const struct profile_cost *cost)
{
	sum->total = sum_of(sum->total, cost->total);
	sum->raw_total = sum_of(sum->raw_total, cost->raw_total);
	sum->total_uncertainty = sum_of(sum->total_uncertainty, cost->total_uncertainty);
}

static int64_t cost_uncertainty(const struct profile_cost *cost, enum cost_part part)
{
	return part == COST_SELF ? cost->self_uncertainty : cost->total_uncertainty;
}

static bool cost_is_unresolved(const struct profile_cost *cost, enum cost_part part)
{
	return profile_below_resolution(cost_value(cost, part), cost_uncertainty(cost, part));
}

struct cell cell_metric(const struct profile *profile, unsigned int metric, int64_t value)
{
	bool time = profile->metrics[metric].kind == PROFILE_METRIC_NS;

	return cell_number(time ? CELL_NS : CELL_AMOUNT, value);
}

/* The sum of an event's field has no overhead, and may well be negative. */
static struct cell cell_doubted(const struct profile *profile, unsigned int metric,
				struct cell cell, bool unresolved)
{
	cell.clamped = profile->metrics[metric].kind != PROFILE_METRIC_SUM;
	cell.unresolved = cell.clamped && unresolved;
	return cell;
}

struct cell cell_estimate(const struct profile *profile, unsigned int metric, double value,
			  double uncertainty)
{
	struct cell cell = cell_rounded(cell_metric(profile, metric, 0).kind, value);

	return cell_doubted(profile, metric, cell,
			    value < 0 || (uncertainty > 0 && value <= uncertainty));
}

static struct cell cell_cost(const struct profile *profile, unsigned int metric,
			     const struct profile_cost *costs, enum cost_part part)
{
	return cell_doubted(profile, metric,
			    cell_metric(profile, metric, cost_value(&costs[metric], part)),
			    cost_is_unresolved(&costs[metric], part));
}

struct cell cell_share(const struct profile *profile, const struct profile_cost *costs,
		       enum cost_part part)
{
	unsigned int m = profile->metric;
	struct cell cell = cell_percent((double)cost_value(&costs[m], part),
					(double)profile->root->stats.cost[m].total);

	return cell_doubted(profile, m, cell, false);
}

const char *columns_unit(const struct profile *profile)
{
	return profile->metric ? profile->metrics[profile->metric].name : NULL;
}

void columns_function(struct table *table, const struct profile_function *function)
{
	table_data(table, "name", cell_text(function->name));
	table_data(table, "module", cell_text(function->module));
	table_data(table, "ordinal", cell_id(function->ordinal));
}

void columns_user(struct table *table, const struct profile *profile, bool user)
{
	if (profile->has_user_stacks)
		table_data(table, "user", cell_flag(user));
}

#define COST_MEMBER(member) #member, offsetof(struct profile_cost, member)

void columns_costs(struct table *table, const struct profile *profile,
		   const struct profile_cost *costs, uint32_t invalid)
{
	static const struct {
		const char *key;
		size_t offset;
	} members[] = {
		{ COST_MEMBER(self) },
		{ COST_MEMBER(total) },
		{ COST_MEMBER(raw_self) },
		{ COST_MEMBER(raw_total) },
		{ COST_MEMBER(self_uncertainty) },
		{ COST_MEMBER(total_uncertainty) },
	};
	const char *partial[PROFILE_MAX_METRICS];
	unsigned int partial_count = 0;

	if (table_is_text(table))
		return;
	for (size_t i = 0; i < ARRAY_SIZE(members); i++) {
		for (unsigned int m = 0; m < profile->metric_count; m++) {
			const void *member = (const char *)&costs[m] + members[i].offset;

			table_data_of(table, members[i].key, profile->metrics[m].name,
				      cell_count(*(const int64_t *)member));
		}
	}
	table_data(table, "below_resolution",
		   cell_flag(cell_cost(profile, profile->metric, costs, COST_SELF).unresolved));
	for (unsigned int m = 0; m < profile->metric_count; m++)
		if (invalid & 1U << m)
			partial[partial_count++] = profile->metrics[m].name;
	table_data(table, "invalid", cell_list(CELL_LIST, partial, partial_count));
}

const char *columns_title(const struct profile *profile, const char *marked)
{
	return profile->sampling.used ? marked : strchr(marked, ' ') + 1;
}

static const char *cost_title(const struct profile *profile, enum cost_part part)
{
	return columns_title(profile, part == COST_SELF ? "est. self" : "est. total");
}

void columns_cost(struct table *table, const struct profile *profile,
		  const struct profile_cost *costs, enum cost_part part, unsigned int need)
{
	if (table_is_text(table))
		table_show_of(table, cost_title(profile, part), columns_unit(profile), need,
			      cell_cost(profile, profile->metric, costs, part));
}

struct cell cell_calls(const struct profile_stats *stats)
{
	return cell_if(!(stats->basis & PROFILE_UNCOUNTED), cell_tally(stats->calls));
}

struct cell cell_per_call(const struct profile *profile, const struct profile_function *function,
			  double value, bool from_histogram)
{
	const struct profile_stats *stats = &function->stats;
	double uncertainty = (double)stats->cost[profile->metric].total_uncertainty /
			     (double)MAX(stats->calls + stats->incomplete, 1);

	return cell_if(profile_timed_calls(stats) &&
			       !(from_histogram && stats->basis & PROFILE_UNTIMED),
		       cell_estimate(profile, profile->metric, value, uncertainty));
}

static struct cell cell_estimated(const struct profile *profile, const struct profile_stats *stats)
{
	static const char *const members[] = { "self",	     "total",	    "raw_self",
					       "raw_total",  "calls",	    "wall_ns",
					       "off_cpu_ns", "sleeping_ns", "preempted_ns",
					       "blocked_ns", "runnable_ns", "behind_reader_ns" };
	unsigned int count = !(stats->basis & PROFILE_SAMPLED) ? 0 :
			     stats->basis & PROFILE_UNCOUNTED  ? 4 :
			     stats->basis & PROFILE_UNTIMED    ? 5 :
			     !profile->has_wakeups	       ? 9 :
								 ARRAY_SIZE(members);

	return cell_list(CELL_LIST, members, count);
}

void columns_stats(struct table *table, const struct profile *profile,
		   const struct profile_stats *stats)
{
	bool timed = !(stats->basis & PROFILE_UNTIMED);

	table_data(table, "calls", cell_calls(stats));
	table_data(table, "incomplete", cell_tally(stats->incomplete));
	columns_costs(table, profile, stats->cost, stats->invalid);
	table_data(table, "wall_ns", cell_if(timed, cell_ns(stats->wall_ns)));
	columns_off_cpu_data(table, profile, &stats->off, timed);
	if (profile->sampling.used)
		table_data(table, "estimated", cell_estimated(profile, stats));
}

/* A ratio to a value that is below resolution would be noise, so there is none. */
static struct cell cell_rate(const struct profile_cost *dividend,
			     const struct profile_cost *divisor, enum cost_part part, double scale)
{
	struct cell cell = cell_ratio(scale * (double)cost_value(dividend, part),
				      (double)cost_value(divisor, part));

	cell.clamped = true;
	cell.unresolved = cost_is_unresolved(dividend, part);
	return cell_if(!cost_is_unresolved(divisor, part), cell);
}

static bool metric_counts_misses(const struct profile_metric *metric)
{
	return metric->kind == PROFILE_METRIC_COUNTER &&
	       (strcasestr(metric->name, "mis") || strcasestr(metric->name, "refill"));
}

struct rates rates_find(const struct profile *profile)
{
	struct rates rates = { .instructions = profile_metric_find(profile, "instructions"),
			       .cycles = profile_metric_find(profile, "cycles") };

	for (unsigned int m = 0; m < profile->metric_count; m++)
		rates.misses |= (uint32_t)metric_counts_misses(&profile->metrics[m]) << m;
	return rates;
}

static void columns_rates(struct table *table, const struct profile *profile,
			  const struct rates *rates, const struct profile_cost *costs,
			  enum cost_part part)
{
	const struct profile_cost *instructions = &costs[rates->instructions];

	if (rates->cycles >= 0)
		table_put(table, "ipc", "IPC", NEED_MEDIUM,
			  cell_rate(instructions, &costs[rates->cycles], part, 1));
	for (unsigned int m = 0; m < profile->metric_count; m++) {
		struct cell rate;

		if (!(rates->misses & 1U << m))
			continue;
		rate = cell_rate(&costs[m], instructions, part, 1000);
		table_data_of(table, "mpki", profile->metrics[m].name, rate);
		table_show_of(table, "MPKI", profile->metrics[m].name, NEED_MEDIUM, rate);
	}
}

void columns_counters_with(struct table *table, const struct profile *profile,
			   const struct rates *rates, const struct profile_cost *costs,
			   enum cost_part part)
{
	for (unsigned int m = 0; m < profile->metric_count && table_is_text(table); m++) {
		enum profile_metric_kind kind = profile->metrics[m].kind;
		/* The user asked for the counters, while the clock's ticks only repeat the time. */
		unsigned int need = kind == PROFILE_METRIC_TICKS ? NEED_LOW :
				    kind == PROFILE_METRIC_NS	 ? NEED_MEDIUM :
								   NEED_HIGH;

		if (m != profile->metric && !(kind == PROFILE_METRIC_TICKS && table->report->brief))
			table_show_of(table, cost_title(profile, part),
				      m ? profile->metrics[m].name : "time", need,
				      cell_cost(profile, m, costs, part));
	}
	if (rates->instructions >= 0)
		columns_rates(table, profile, rates, costs, part);
}

void columns_counters(struct table *table, const struct profile *profile,
		      const struct profile_cost *costs, enum cost_part part)
{
	const struct rates rates = rates_find(profile);

	columns_counters_with(table, profile, &rates, costs, part);
}

static void show_off_cpu(struct table *table, const char *title, unsigned int need, int64_t ns,
			 const char *sort)
{
	table_show(table, title, sort && !strcmp(sort, title) ? NEED_ALWAYS : need | NEED_IF_ANY,
		   cell_if(ns, cell_ns(ns)));
}

void columns_off_cpu(struct table *table, const struct profile *profile,
		     const struct profile_off_cpu *off, const char *sort)
{
	if (!table_is_text(table))
		return;
	if (!profile->has_wakeups || (sort && !strcmp(sort, "sleeping")))
		show_off_cpu(table, "sleeping", NEED_MEDIUM, off->sleeping_ns, sort);
	if (!profile->has_wakeups || (sort && !strcmp(sort, "preempted")))
		show_off_cpu(table, "preempted", NEED_LOW, off->preempted_ns, sort);
	if (profile->has_wakeups) {
		show_off_cpu(table, "blocked", NEED_MEDIUM, off_cpu_blocked(off), sort);
		show_off_cpu(table, "runnable", NEED_MEDIUM, off->runnable_ns, sort);
		show_off_cpu(table, "behind lprof", NEED_LEAST, off->reader_ns, NULL);
	}
	show_off_cpu(table, "open at stop", NEED_LOW, off->open_ns, NULL);
}

void columns_off_cpu_data(struct table *table, const struct profile *profile,
			  const struct profile_off_cpu *off, bool known)
{
	bool split = known && profile->has_wakeups;

	if (table_is_text(table))
		return;
	table_data(table, "off_cpu_ns", cell_if(known, cell_ns(off_cpu_total(off))));
	table_data(table, "sleeping_ns", cell_if(known, cell_ns(off->sleeping_ns)));
	table_data(table, "preempted_ns", cell_if(known, cell_ns(off->preempted_ns)));
	table_data(table, "blocked_ns", cell_if(split, cell_ns(off_cpu_blocked(off))));
	table_data(table, "runnable_ns", cell_if(split, cell_ns(off->runnable_ns)));
	table_data(table, "behind_reader_ns", cell_if(split, cell_ns(off->reader_ns)));
	table_data(table, "open_wait_ns", cell_if(known, cell_ns(off->open_ns)));
}

void columns_task(struct table *table, const char *comm, uint32_t pid, uint32_t tgid)
{
	table_data(table, "comm", cell_text(comm));
	table_data(table, "pid", cell_id(pid));
	table_data(table, "tgid", cell_id(tgid));
}

void columns_trace(struct table *table, const struct profile *profile, uint32_t trace)
{
	table_data(table, "trace", cell_id(trace));
	if (profile->source_count > 1)
		table_show(table, "trace", NEED_ALWAYS, cell_id(trace));
}

void columns_path(struct table *table, const struct profile_node *node, unsigned int dull)
{
	const char *names[PROFILE_MAX_DEPTH];
	unsigned int first = PROFILE_MAX_DEPTH;

	for (; table_is_text(table) && dull; dull--)
		node = node->parent;
	for (; node->parent && first; node = node->parent)
		names[--first] = node->function->name;
	table_put(table, "path", "call path", NEED_ALWAYS,
		  cell_list(CELL_PATH, names + first, PROFILE_MAX_DEPTH - first));
}
