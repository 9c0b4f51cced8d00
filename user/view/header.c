// SPDX-License-Identifier: GPL-2.0-only
/* The remarks that every text report starts with. */
#include "view/header.h"

#include <string.h>

#include "base/text.h"
#include "profile/basis.h"
#include "profile/selection.h"
#include "replay/replay.h"
#include "trace/reader.h"
#include "view/columns.h"
#include "view/source.h"

/* A merge of more traces than this lists only the first of them. */
#define MOST_TRACES 8U

/* A remark that is put together from parts, and cut off if they are absurdly long. */
struct sentence {
	char text[2048];
};

static void sentence_add_known(struct sentence *sentence, const char *before, const char *text)
{
	if (text && *text)
		TEXT_ADD(sentence->text, "%s%s", before, text);
}

/* One of the one or two profiles of a report. */
struct side {
	const struct view *view;
	const struct view_job *job;
	const struct profile *profile;
	const char *tag; /* tells them apart */
	size_t caveats;
};

static void remark_caveat(void *context, enum caveat_level level, const char *text)
{
	static const char *const labels[] = {
		[CAVEAT_LOSS] = "LOST",
		[CAVEAT_WARNING] = "Warning",
		[CAVEAT_NOTE] = "Note",
	};
	struct side *side = context;

	report_remark(side->job->report, labels[level], "%s%s", side->tag, text);
	side->caveats++;
}

void header_caveats(const struct view *view, const struct profile *profile, enum caveat_level level,
		    caveat_fn *visit, void *context)
{
	if (level == CAVEAT_WARNING && view->flags & VIEW_HOOKED_CALLS && profile->sampling.budget)
		visit(context, level, CAVEAT_ONLY_PERIODS);
	caveats_visit(profile, level, visit, context);
}

static void remark_losses(struct side *side)
{
	caveats_visit(side->profile, CAVEAT_LOSS, remark_caveat, side);
}

static bool asks_about_waiting(const struct side *side)
{
	static const char *const keys[] = {
		"wall", "off-cpu", "blocked", "runnable", "sleeping", "preempted",
	};
	const struct view *view = side->view;

	for (size_t i = 0; view->sorts && i < ARRAY_SIZE(keys); i++)
		if (!strcmp(view->sorts[side->job->options.sort], keys[i]))
			return true;
	return view->flags & VIEW_WAITING || side->profile->metrics[side->profile->metric].wait;
}

static void remark_doubts(struct side *side)
{
	header_caveats(side->view, side->profile, CAVEAT_WARNING, remark_caveat, side);
	if (side->job->report->brief && !asks_about_waiting(side))
		caveats_visit_on_cpu(side->profile, CAVEAT_NOTE, remark_caveat, side);
	else
		caveats_visit(side->profile, CAVEAT_NOTE, remark_caveat, side);
}

static void remark_basis(void *context, const char *label, const char *text)
{
	const struct side *side = context;

	report_remark(side->job->report, label, "%s%s", side->tag, text);
}

static void remark_trace(const struct side *side, const struct profile_source *source)
{
	const struct trace *trace = source->trace;
	const struct trace_info *info = &trace->info;
	struct sentence line = { "" };

	TEXT_ADD(line.text, "%s: %s records in %s on %u CPU%s", trace->name,
		 cell_show(cell_tally(trace->records)).text,
		 human_ns((double)source->duration_ns).text, info->nr_cpus,
		 info->nr_cpus == 1 ? "" : "s");
	if (info->flags & TRACE_IMPORTED)
		sentence_add_known(&line, ", imported from ", info->origin);
	if (info->flags & TRACE_CALLS)
		sentence_add_known(&line, ", hooked by ", info->hook);
	report_remark(side->job->report, "Trace", "%s%s", side->tag, line.text);

	line.text[0] = '\0';
	if (strcmp(info->host, "(none)") != 0)
		sentence_add_known(&line, ", ", info->host);
	sentence_add_known(&line, ", Linux ", info->kernel);
	sentence_add_known(&line, ", ", info->arch);
	sentence_add_known(&line, ", ", info->cpu_model);
	if (line.text[0])
		report_remark(side->job->report, "Machine", "%s", line.text + 2);
	if (*info->options)
		report_remark(side->job->report, "Recorded", "%s", info->options);
}

/* All of a side's traces in one remark. The command line is kept only if it left something out. */
static void remark_traces_briefly(const struct side *side)
{
	const struct profile *profile = side->profile;
	const struct trace *first = profile->sources[0].trace;
	struct sentence line = { "" };
	double duration_ns = 0;

	for (size_t i = 0; i < profile->source_count; i++)
		duration_ns += (double)profile->sources[i].duration_ns;
	TEXT_ADD(line.text, "%s", basename(first->name));
	if (profile->source_count > 1)
		TEXT_ADD(line.text, " and %zu more", profile->source_count - 1);
	TEXT_ADD(line.text, ": %s", human_ns(duration_ns).text);
	sentence_add_known(&line, " of Linux ", first->info.kernel);
	if (first->info.flags & TRACE_IMPORTED)
		sentence_add_known(&line, ", imported from ", first->info.origin);
	else if (replay_may_have_values(&first->info))
		sentence_add_known(&line, ", hooked by ", first->info.hook);
	report_remark(side->job->report, "Trace", "%s%s", side->tag, line.text);
	if (first->info.flags & (TRACE_FILTERED | TRACE_PRUNED) && *first->info.options)
		report_remark(side->job->report, "Recorded", "%s", first->info.options);
}

static void remark_traces(struct side *side)
{
	const struct profile *profile = side->profile;

	if (side->job->report->brief || (side->job->baseline && profile->source_count > 1)) {
		remark_traces_briefly(side);
		return;
	}
	for (size_t i = 0; i < MIN(profile->source_count, MOST_TRACES); i++)
		remark_trace(side, &profile->sources[i]);
	if (profile->source_count > MOST_TRACES)
		report_remark(side->job->report, "Trace", "and %zu more, with %s records in all",
			      profile->source_count - MOST_TRACES,
			      cell_show(cell_tally(profile->quality.records)).text);
}

const char *header_cycles_source(const struct profile *profile)
{
	const char *first = profile->sources[0].trace->info.cycles;

	for (size_t i = 1; i < profile->source_count; i++)
		if (strcmp(first, profile->sources[i].trace->info.cycles) != 0)
			return "mixed: these traces count different kinds of cycles";
	return first;
}

static void remark_metrics(struct side *side)
{
	const struct profile *profile = side->profile;
	struct sentence line = { "" };
	bool plain = !profile->metric;

	for (unsigned int m = 0; m < profile->metric_count; m++) {
		const char *name = profile->metrics[m].name;

		plain &= profile->metrics[m].kind != PROFILE_METRIC_COUNTER;
		TEXT_ADD(line.text, "%s%s", m ? ", " : "", name);
		if (!strcmp(name, "cycles") && *header_cycles_source(profile))
			TEXT_ADD(line.text, " (%s)", header_cycles_source(profile));
	}
	if (profile->metric)
		TEXT_ADD(line.text, "; showing %s", profile->metrics[profile->metric].name);
	if (!plain || !side->job->report->brief)
		report_remark(side->job->report, "Metrics", "%s%s", side->tag, line.text);
}

/* The mean of the CPUs' constants, each weighted by how much it recorded. */
static double typical_overhead(const struct profile *profile, enum overhead_kind kind,
			       unsigned int metric)
{
	double sum = 0, weight = 0;

	for (size_t i = 0; i < profile->cpu_count; i++) {
		const struct profile_cpu *cpu = &profile->cpus[i];
		const struct profile_constant *vmlinux =
			&cpu->constants[OVERHEAD_OUTER_VMLINUX][metric];
		/* Most calls are of functions in vmlinux. */
		bool shorter = kind == OVERHEAD_OUTER && vmlinux->samples;

		sum += (shorter ? vmlinux : &cpu->constants[kind][metric])->value *
		       (double)cpu->records;
		weight += (double)cpu->records;
	}
	return weight > 0 ? sum / weight : 0;
}

static bool can_calibrate(const struct profile *profile)
{
	for (size_t i = 0; i < profile->source_count; i++)
		if (!profile->sources[i].has_calibration)
			return false;
	return true;
}

static void remark_overhead(struct side *side)
{
	const struct profile *profile = side->profile;
	const struct profile_options *replay = &side->job->replay;
	bool given = replay->overhead_given;
	unsigned int m = profile->metric;
	const struct profile_cost *cost;

	basis_visit(profile, remark_basis, side);
	if (profile->sampling.used && profile->calibrated)
		return;
	if (!profile->calibrated) {
		report_remark(side->job->report, "Subtracted", "%snothing: %s; %s takes it out",
			      side->tag,
			      side->job->report->brief ?
				      "values have the overhead in them" :
				      "these are raw values, with the tracer's overhead in them",
			      can_calibrate(profile) ? "--calibrate" : "--overhead INNER,OUTER");
		return;
	}
	if (given || profile->metrics[m].kind == PROFILE_METRIC_SUM || profile->metrics[m].wait)
		m = 0;
	cost = &profile->root->stats.cost[m];
	if (side->job->report->brief) {
		report_remark(side->job->report, "Subtracted", "%s%s: %s raw leaves %s +/- %s",
			      side->tag, given ? "as given" : "as calibrated",
			      cell_show(cell_metric(profile, m, cost->raw_total)).text,
			      cell_show(cell_metric(profile, m, cost->total)).text,
			      cell_show(cell_metric(profile, m, cost->total_uncertainty)).text);
		return;
	}
	report_remark(side->job->report, "Subtracted",
		      "%s%.1f inner + %.1f outer %s a call, %s: %s raw leaves %s +/- %s", side->tag,
		      given ? replay->inner_ns : typical_overhead(profile, OVERHEAD_INNER, m),
		      given ? replay->outer_ns : typical_overhead(profile, OVERHEAD_OUTER, m),
		      profile->metrics[m].name, given ? "as given" : "as calibrated",
		      cell_show(cell_metric(profile, m, cost->raw_total)).text,
		      cell_show(cell_metric(profile, m, cost->total)).text,
		      cell_show(cell_metric(profile, m, cost->total_uncertainty)).text);
}

static void remark_selection(const struct view *view, const struct view_job *job)
{
	struct selection_words words =
		selection_describe(&job->replay.selection, !(view->flags & VIEW_PER_CPU));

	if (words.text[0])
		report_remark(job->report, "Selected", "%s", words.text);
}

static void for_both(struct side sides[2], void (*remark)(struct side *side))
{
	if (sides[0].profile)
		remark(&sides[0]);
	remark(&sides[1]);
}

/* Both sides of a comparison were read with the same options, which a screen need not see twice. */
static void for_either(struct side sides[2], void (*remark)(struct side *side))
{
	if (sides[1].job->report->brief && sides[0].profile && !sides[0].profile->sampling.used &&
	    !sides[1].profile->sampling.used)
		remark(&sides[1]);
	else
		for_both(sides, remark);
}

static void header_remarks(const struct view *view, const struct view_job *job)
{
	struct side sides[] = {
		{ .view = view, .job = job, .profile = job->baseline, .tag = "before: " },
		{ .view = view,
		  .job = job,
		  .profile = job->profile,
		  .tag = job->baseline ? "after: " : "" },
	};

	for_both(sides, remark_losses);
	if (view->lead)
		view->lead(job);
	if (!sides[0].caveats && !sides[1].caveats)
		report_remark(job->report, "Lost", "nothing");
	for_both(sides, remark_traces);
	for_either(sides, remark_metrics);
	remark_selection(view, job);
	for_either(sides, remark_overhead);
	for_both(sides, remark_doubts);
}

void header_print(const struct view *view, const struct view_job *job)
{
	if (job->report->format == REPORT_TEXT)
		header_remarks(view, job);
	else if (job->report->format == REPORT_JSON)
		header_members(view, job);
	source_print_header(job);
}
