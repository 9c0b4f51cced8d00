/* SPDX-License-Identifier: GPL-2.0-only */
/* Cells and runs of columns that several views have, so that they are the same in each. */
#ifndef LPROF_VIEW_COLUMNS_H
#define LPROF_VIEW_COLUMNS_H

#include "profile/label.h"
#include "view/report/table.h"

enum cost_part {
	COST_SELF,
	COST_TOTAL,
};

/* A damaged trace can hold any times, so sums of them wrap instead of overflowing. */
static inline int64_t sum_of(int64_t a, int64_t b)
{
	return (int64_t)((uint64_t)a + (uint64_t)b);
}

/* These add a value with its raw form and its uncertainty. */
void cost_add_self(struct profile_cost *sum, const struct profile_cost *cost);
void cost_add_total(struct profile_cost *sum, const struct profile_cost *cost);

/* A value of a metric, which text gives that metric's unit. */
struct cell cell_metric(const struct profile *profile, unsigned int metric, int64_t value);
/* The same for a calibrated value, which text clamps, and marks if it is below resolution. */
struct cell cell_estimate(const struct profile *profile, unsigned int metric, double value,
			  double uncertainty);
/* The self or total in @costs of the chosen metric, as a percentage of the whole profile. */
struct cell cell_share(const struct profile *profile, const struct profile_cost *costs,
		       enum cost_part part);

/* The metrics that IPC and the miss rates are made of. */
struct rates {
	int instructions, cycles; /* or -1 */
	uint32_t misses; /* bit m: metric m counts some */
};

struct rates rates_find(const struct profile *profile);

/* The second heading of a column in the chosen metric: NULL for time, whose unit speaks for it. */
const char *columns_unit(const struct profile *profile);

/* In CSV and JSON: name, module and ordinal. */
void columns_function(struct table *table, const struct profile_function *function);
/* In CSV and JSON, if the profile has user stacks: whether the row is of user space. */
void columns_user(struct table *table, const struct profile *profile, bool user);
/* In CSV and JSON: self and total of each metric, calibrated, raw and their uncertainty. */
void columns_costs(struct table *table, const struct profile *profile,
		   const struct profile_cost *costs, uint32_t invalid);
/* In text: one part of the chosen metric. */
void columns_cost(struct table *table, const struct profile *profile,
		  const struct profile_cost *costs, enum cost_part part, unsigned int need);
/* In CSV and JSON: the counts, the costs, and the time on and off the CPU. */
void columns_stats(struct table *table, const struct profile *profile,
		   const struct profile_stats *stats);
/* In text: one part of the metrics that were not chosen. Everywhere: IPC and miss rates. */
void columns_counters(struct table *table, const struct profile *profile,
		      const struct profile_cost *costs, enum cost_part part);
/* The same for a stream of rows, which looks the rates up once. */
void columns_counters_with(struct table *table, const struct profile *profile,
			   const struct rates *rates, const struct profile_cost *costs,
			   enum cost_part part);
/* In text: time off the CPU, if there is any. The column that @sort names, if any, always stays. */
void columns_off_cpu(struct table *table, const struct profile *profile,
		     const struct profile_off_cpu *off, const char *sort);
/* In CSV and JSON: that time and all its parts, which are missing unless it is @known. */
void columns_off_cpu_data(struct table *table, const struct profile *profile,
			  const struct profile_off_cpu *off, bool known);
/* In CSV and JSON: a task's name and numbers. */
void columns_task(struct table *table, const char *comm, uint32_t pid, uint32_t tgid);
/* Which trace of a merge. Text has it only if there are several. */
void columns_trace(struct table *table, const struct profile *profile, uint32_t trace);
/* The call path that ends at @node. Text leaves out the @dull innermost calls. */
void columns_path(struct table *table, const struct profile_node *node, unsigned int dull);

/* Missing if they are unknown. */
struct cell cell_calls(const struct profile_stats *stats);
/* The mean of one call's total, or a value @from_histogram. Missing if it is unknown. */
struct cell cell_per_call(const struct profile *profile, const struct profile_function *function,
			  double value, bool from_histogram);
/* @marked starts with "est. ", which only a column of estimates keeps. */
const char *columns_title(const struct profile *profile, const char *marked);

#endif
