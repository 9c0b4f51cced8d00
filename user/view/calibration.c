// SPDX-License-Identifier: GPL-2.0-only
/* The calibration view: what each kind of hook run costs, and how well that is known. */
#include "view/columns.h"
#include "view/view.h"

static void calibration_row(struct table *table, const struct profile *profile,
			    const struct profile_cpu *cpu, unsigned int m, enum overhead_kind kind)
{
	const struct profile_constant *constant = &cpu->constants[kind][m];

	columns_trace(table, profile, cpu->trace);
	table_put(table, "cpu", "CPU", NEED_ALWAYS, cell_id(cpu->cpu));
	table_put(table, "metric", "metric", NEED_ALWAYS, cell_text(profile->metrics[m].name));
	table_put(table, "kind", "kind", NEED_ALWAYS, cell_text(overhead_kind_name(kind)));
	table_put(table, "value", "cost", NEED_ALWAYS, cell_real(constant->value));
	table_put(table, "uncertainty", "+/-", NEED_ALWAYS, cell_real(constant->uncertainty));
	table_put(table, "spread", "spread", NEED_HIGH, cell_real(constant->spread));
	table_put(table, "drift", "drift", NEED_MEDIUM, cell_real(constant->drift));
	table_put(table, "samples", "kept", NEED_HIGH, cell_count(constant->samples));
	table_put(table, "rejected", "rejected", NEED_HIGH, cell_count(constant->rejected));
	table_put(table, "rounds", "rounds", NEED_LOW, cell_count(cpu->rounds));
	table_put(table, "periods", "periods", NEED_LOW, cell_count(cpu->periods));
	table_put(table, "borrowed", "borrowed", NEED_MEDIUM | NEED_IF_ANY,
		  cell_flag(cpu->borrowed));
	table_end_row(table);
}

static void calibration_cpu(struct table *table, const struct profile *profile,
			    const struct profile_cpu *cpu)
{
	bool first = true;

	for (unsigned int m = 0; m < profile->metric_count; m++) {
		for (enum overhead_kind kind = 0; kind < OVERHEAD_KINDS; kind++) {
			const struct profile_constant *constant = &cpu->constants[kind][m];

			if (!constant->samples && !constant->rejected && constant->value == 0)
				continue;
			if (first && table->rows)
				table_blank_line(table);
			first = false;
			calibration_row(table, profile, cpu, m, kind);
		}
	}
}

static int calibration_print(struct view_job *job, struct error *err)
{
	const struct profile *profile = job->profile;
	struct table table;

	(void)err;
	table_begin(&table, job->report, "constants", 0);
	for (size_t i = 0; i < profile->cpu_count; i++)
		calibration_cpu(&table, profile, &profile->cpus[i]);
	table_end(&table);
	report_remark(
		job->report, NULL, "%s",
		table.rows ?
			"Costs are for one hook run. inner lies between a call's own readings, and outer lands in its caller. kept and rejected count batches." :
			"There is no calibration pass here; --overhead INNER,OUTER supplies one.");
	return 0;
}

const struct view view_calibration = {
	.name = "calibration",
	.summary = "the measured overhead, per CPU and metric",
	.flags = VIEW_PER_CPU,
	.print = calibration_print,
};
