// SPDX-License-Identifier: GPL-2.0-only
/* Turns a task's or a CPU's sums into its row of the profile. */
#include "profile/rows.h"

#include "profile/selection.h"

static struct amount amount_part(struct amount whole, double part)
{
	part = part > 0 ? fmin(part, 1) : 0;
	return (struct amount){ (uint64_t)fmin(fmax(amount_calibrated(whole) * part, 0), 0x1p62),
				0 };
}

/* The samples say how much of a task's running was in the kernel. All of its waiting was. */
static struct amount sampled_self(const struct source *source, unsigned int m,
				  const struct task_sums *sums, const struct cost *all)
{
	double part =
		(double)sums->sampled * source->sample_ticks / amount_calibrated(all->columns[0]);
	struct amount self = all->columns[source->metrics[m].column];

	if (!source->builder->profile.metrics[m].wait)
		return amount_part(self, part);
	if (source->metrics[m].with_clock)
		amount_add(&self, amount_part(all->columns[0], part));
	return self;
}

static bool rows_add_task(struct source *source, const struct tally_task *task)
{
	const struct task_sums *sums = &task->sums;
	struct builder *builder = source->builder;
	struct profile_cost *costs =
		arena_alloc(&builder->arena, builder->profile.metric_count * sizeof(*costs));
	struct profile_task *row = costs ? vec_push(&builder->tasks) : NULL;
	struct cost all = sums->kernel;

	if (!row)
		return false;
	text_copy(row->comm, sizeof(row->comm), task->identity.comm);
	row->pid = task->identity.pid;
	row->tgid = task->identity.tgid;
	row->container = task->identity.container;
	row->trace = source->index;
	row->tasks = task->tasks;
	row->cost = costs;
	row->calls = sums->calls;
	row->incomplete = sums->incomplete;
	row->switches = sums->switches;
	row->migrations = sums->migrations;
	row->off = source_off_cpu(source, &sums->off);
	row->invalid = source_metric_mask(source, sums->invalid);
	cost_add(&all, &sums->outside, MAX_COLUMNS);
	for (unsigned int m = 0; m < builder->profile.metric_count; m++) {
		struct profile_cost *cost = &costs[m];
		struct amount self = source_amount(source, m, sums->kernel.columns);
		struct amount total = source_amount(source, m, all.columns);
		double scale = source->metrics[m].scale;

		if (source->sample_ticks)
			self = sampled_self(source, m, sums, &all);
		cost->self = builder_round(builder, amount_calibrated(self) * scale);
		cost->total = builder_round(builder, amount_calibrated(total) * scale);
		cost->raw_self = builder_round(builder, amount_raw(self) * scale);
		cost->raw_total = builder_round(builder, amount_raw(total) * scale);
		cost->self_uncertainty = builder_round(
			builder, uncertainty_value(source_uncertainty(source, m, sums->kernel.hooks,
								      sums->calls)));
		cost->total_uncertainty = builder_round(
			builder, uncertainty_value(source_uncertainty(source, m, all.hooks, 1)));
	}
	return true;
}

/*
 * Rounds the running sum of the owners and not each one, so that rounding cannot keep them from
 * adding up. The overheads cancel in whole numbers.
 */
static void cpu_row_set_owners(struct source *source, const struct tally_cpu *cpu, unsigned int m,
			       struct profile_cpu *row)
{
	unsigned int column = source->metrics[m].column;
	struct amount running = { 0 };
	uint64_t subtracted = 0;
	int64_t before = 0;

	for (enum owner owner = 0; owner < OWNERS; owner++)
		subtracted += cpu->owners[owner][column].overhead;
	for (enum owner owner = 0; owner < OWNERS; owner++) {
		int64_t after;

		amount_add(&running, cpu->owners[owner][column]);
		if (owner == OWNER_TRACER)
			running.overhead -= subtracted;
		after = builder_round(source->builder,
				      amount_calibrated(running) * source->metrics[m].scale);
		row->owners[owner][m] = after - before;
		before = after;
	}
}

static void cpu_row_set_constants(const struct source *source, const struct tally_cpu *cpu,
				  unsigned int m, struct profile_cpu *row)
{
	double scale = source->metrics[m].scale;

	for (enum overhead_kind kind = 0; kind < OVERHEAD_KINDS; kind++) {
		const struct overhead_estimate *estimate =
			&cpu->model.estimates[kind][source->metrics[m].column];

		row->constants[kind][m] = (struct profile_constant){
			.value = estimate->value * scale,
			.spread = estimate->spread * scale,
			.drift = estimate->drift * scale,
			.uncertainty = estimate->uncertainty * scale,
			.samples = estimate->samples,
			.rejected = estimate->rejected,
		};
	}
}

static bool rows_add_cpu(struct source *source, uint32_t number, const struct tally_cpu *cpu)
{
	struct profile_cpu *row = vec_push(&source->builder->cpus);

	if (!row)
		return false;
	row->trace = source->index;
	row->cpu = number;
	row->records = cpu->records;
	row->lost = cpu->lost;
	row->rounds = cpu->model.rounds;
	row->periods = cpu->model.rounds ? cpu->model.period_count : 0;
	row->borrowed = cpu->borrowed;
	for (unsigned int m = 0; m < source->builder->profile.metric_count; m++) {
		unsigned int column = source->metrics[m].column;
		int64_t elapsed = cpu->elapsed[column];

		row->elapsed[m] =
			builder_round(source->builder, elapsed * source->metrics[m].scale);
		cpu_row_set_owners(source, cpu, m, row);
		if (column >= source->readings)
			continue;
		row->invalid_ns[m] = source_ns(source, cpu->invalid_ticks[column]);
		cpu_row_set_constants(source, cpu, m, row);
	}
	return true;
}

bool rows_add(struct source *source, const struct tally *tally)
{
	struct filter filter = selection_filter(&source->builder->options->selection);

	vec_for_each(task, &tally->tasks) {
		if (!rows_add_task(source, *task))
			return false;
	}
	for (uint32_t index = 0; index < tally->cpu_count; index++) {
		uint32_t number = source->trace->info.cpus[index];

		if (filter_has_cpu(&filter, number) &&
		    !rows_add_cpu(source, number, &tally->cpus[index]))
			return false;
	}
	return true;
}
