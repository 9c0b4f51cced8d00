// SPDX-License-Identifier: GPL-2.0-only
/* Weighs a tally's constants, and has its rows and its tree converted with them. */
#include "profile/convert.h"

#include "profile/rows.h"
#include "profile/sampled.h"
#include "profile/tree.h"

int convert_tally(struct builder *builder, uint32_t index, const struct tally *tally,
		  const struct event_table *events, struct error *err)
{
	struct source source;

	source_init(&source, builder, index);
	for (uint32_t cpu = 0; cpu < tally->cpu_count; cpu++)
		source_weigh(&source, &tally->cpus[cpu].model, tally->cpus[cpu].records);
	builder->sources[index].duration_ns = source_ns(&source, tally->end - tally->start);
	builder->sources[index].has_calibration = tally->has_calibration;
	quality_add(&builder->profile.quality, &tally->quality);
	if (!(tally->sampling ? sampled_add : tree_add)(&source, tally, events) ||
	    !rows_add(&source, tally))
		return error_no_memory(err);
	builder->sources[index].sampled = tally->sampling;
	builder->sources[index].weight_ns = source.sample_ticks * source.tick_ns;
	return 0;
}

/* Where a function's row keeps its histogram. NULL when out of memory. */
static struct histogram **histogram_of(struct builder *builder, size_t function_id)
{
	struct function_row *row =
		builder_function(builder, builder->functions->by_id.data[function_id]);

	return row ? &row->histogram : NULL;
}

int convert_copy_histograms(struct builder *builder, const struct tally *tally, struct error *err)
{
	for (size_t id = 0; !tally->sampling && id < tally->tree.histograms.len; id++) {
		const struct histogram *from = tally->tree.histograms.data[id];
		struct histogram **into;

		if (!from)
			continue;
		into = histogram_of(builder, id);
		if (into && !*into)
			*into = calloc(1, sizeof(**into));
		if (!into || !*into || !histogram_add(*into, from))
			return error_no_memory(err);
	}
	return 0;
}

int convert_move_histograms(struct builder *builder, struct tally *tally, struct error *err)
{
	for (size_t id = 0; !tally->sampling && id < tally->tree.histograms.len; id++) {
		struct histogram **from = &tally->tree.histograms.data[id], **into;

		if (!*from)
			continue;
		into = histogram_of(builder, id);
		if (!into)
			return error_no_memory(err);
		if (*into) {
			histogram_move(*into, *from);
		} else {
			*into = *from;
			*from = NULL;
		}
	}
	return 0;
}
