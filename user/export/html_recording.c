// SPDX-License-Identifier: GPL-2.0-only
/* The page's words about the recording: what it was, what it lost and how well it calibrates. */
#include <string.h>
#include <time.h>

#include <lprof/version.h>

#include "base/human.h"
#include "export/html.h"
#include "profile/basis.h"
#include "profile/caveats.h"
#include "profile/selection.h"
#include "trace/reader.h"

#define html_format(html, ...) arena_printf(&(html)->arena, __VA_ARGS__)

/* @text is NULL if there was no memory to format it. */
static void html_add_text(struct html *html, const char *key, const char *text)
{
	html->json->out->out_of_memory |= !text;
	json_string(html->json, key, text ?: "");
}

static const char *html_trace_name(struct html *html, const struct profile_source *source)
{
	return text_sanitize_copy(&html->arena, basename(source->trace->name)) ?: "trace";
}

static const char *html_title(struct html *html, const struct profile *profile, bool with_kernel)
{
	const char *name = html_trace_name(html, profile->sources);
	const char *kernel = profile->sources->trace->info.kernel;

	if (profile->source_count > 1)
		return html_format(html, "%s and %zu more", name, profile->source_count - 1) ?:
											       name;
	if (with_kernel && *kernel)
		return html_format(html, "%s \u00b7 Linux %s", name, kernel) ?: name;
	return name;
}

static void html_add_title(struct html *html)
{
	const struct profile *before = html->job->baseline, *after = html->profile;

	html_add_text(html, "title",
		      before ? html_format(html, "%s \u2192 %s", html_title(html, before, false),
					   html_title(html, after, false)) :
			       html_title(html, after, true));
}

static void html_add_fact(struct html *html, const char *term, const char *text)
{
	if (text && !*text)
		return;
	json_open(html->json, NULL, JSON_ARRAY);
	html_add_text(html, NULL, term);
	html_add_text(html, NULL, text);
	json_close(html->json);
}

/* A profile whose remarks are being added. A comparison has two. */
struct side {
	struct html *html;
	const struct profile *profile;
	const char *tag; /* tells them apart */
};

static void html_for_sides(struct html *html, void (*add)(struct side *side))
{
	const struct profile *baseline = html->job->baseline;

	if (baseline)
		add(&(struct side){ html, baseline, "before: " });
	add(&(struct side){ html, html->profile, baseline ? "after: " : "" });
}

static void side_add_fact(void *context, const char *term, const char *text)
{
	const struct side *side = context;

	html_add_fact(side->html, term,
		      text && *text ? html_format(side->html, "%s%s", side->tag, text) : text);
}

static void side_add_caveat(void *side, enum caveat_level level, const char *text)
{
	static const char *const labels[] = {
		[CAVEAT_LOSS] = "Lost",
		[CAVEAT_WARNING] = "Warning",
		[CAVEAT_NOTE] = "Note",
	};

	side_add_fact(side, labels[level], text);
}

static void side_add_warnings(struct side *side)
{
	caveats_visit(side->profile, CAVEAT_LOSS, side_add_caveat, side);
	caveats_visit(side->profile, CAVEAT_WARNING, side_add_caveat, side);
}

static void html_add_source_warning(void *context, enum caveat_level level, const char *text)
{
	struct html *html = context;

	(void)level;
	html_add_fact(html, "Warning", text_sanitize_copy(&html->arena, text));
}

static void html_add_warnings(struct html *html)
{
	json_open(html->json, "warnings", JSON_ARRAY);
	html_for_sides(html, side_add_warnings);
	if (html->job->comparison)
		html_add_fact(html, "Warning", comparison_mismatch(html->job->comparison) ?: "");
	debuginfo_caveats(html->job->debuginfo, html_add_source_warning, html);
	json_close(html->json);
}

static void side_add_basis(struct side *side)
{
	basis_visit(side->profile, side_add_fact, side);
}

/* What the numbers are of, where that is anything but every call, calibrated or raw. */
static void html_add_scope(struct html *html)
{
	const struct profile_options *options = &html->job->options;
	const struct profile *baseline = html->job->baseline;
	struct selection_words selection = selection_describe(&options->selection, true);

	json_open(html->json, "scope", JSON_ARRAY);
	html_add_fact(html, "Selected", text_sanitize_copy(&html->arena, selection.text));
	if (baseline && html->job->trace_count > 2)
		html_add_fact(html, "Runs",
			      html_format(html, "%zu before and %zu after; values are their means",
					  baseline->source_count, html->profile->source_count));
	if (options->overhead_given)
		html_add_fact(html, "Subtracted",
			      html_format(html, "%.1f inner + %.1f outer ns a call, %s",
					  options->inner_ns, options->outer_ns,
					  "as given with --overhead and not measured"));
	html_for_sides(html, side_add_basis);
	json_close(html->json);
	json_flag(html->json, "sampled",
		  html->profile->sampling.used || (baseline && baseline->sampling.used));
	json_string(html->json, "kind",
		    options->overhead_given   ? "adjusted" :
		    html->profile->calibrated ? "calibrated" :
						"raw");
}

static bool is_same_machine(const struct trace_info *a, const struct trace_info *b)
{
	return !strcmp(a->host, b->host) && !strcmp(a->kernel, b->kernel) &&
	       !strcmp(a->cpu_model, b->cpu_model) && !strcmp(a->clock, b->clock) &&
	       !strcmp(a->cycles, b->cycles);
}

static void side_add_trace_facts(struct side *side, const struct profile_source *source)
{
	const struct trace_info *info = &source->trace->info;
	struct html *html = side->html;
	time_t date = (time_t)info->date;
	char text[64] = "";
	struct tm parts;

	side_add_fact(side, "Trace",
		      html_format(html, "%s: %s on CPU %s", html_trace_name(html, source),
				  human_ns((double)source->duration_ns).text,
				  human_cpus(info->cpus, info->nr_cpus).text));
	if (date && gmtime_r(&date, &parts))
		strftime(text, sizeof(text), "%F %T UTC", &parts);
	html_add_fact(html, "Date", text);
	html_add_fact(html, "Command", info->options);
	html_add_fact(html, "Hooked by", info->hook);
	if (source > side->profile->sources && is_same_machine(info, &source[-1].trace->info))
		return;
	html_add_fact(html, "Host", info->host);
	html_add_fact(html, "Kernel", info->kernel);
	html_add_fact(html, "Processor", info->cpu_model);
	html_add_fact(html, "Clock", info->clock);
	html_add_fact(html, "Cycles are", info->cycles);
}

static void side_add_facts(struct side *side)
{
	const struct profile *profile = side->profile;
	const struct {
		const char *term;
		uint64_t count;
	} counts[] = {
		{ "Records", profile->quality.records },
		{ "Lost records", profile->quality.lost_records },
		{ "Gaps", profile->quality.gaps },
		{ "Call paths", profile->node_count - 1 },
	};

	for (size_t i = 0; i < profile->source_count; i++)
		side_add_trace_facts(side, &profile->sources[i]);
	for (size_t i = 0; i < ARRAY_SIZE(counts); i++)
		side_add_fact(side, counts[i].term, human_count(counts[i].count).text);
	caveats_visit(profile, CAVEAT_NOTE, side_add_caveat, side);
}

static void html_add_debug_files(struct html *html)
{
	const struct debuginfo *debuginfo = html->job->debuginfo;

	for (size_t i = 0; debuginfo && i < debuginfo->modules.len; i++) {
		const char *path = debuginfo->modules.data[i].path;

		if (path)
			html_add_fact(html, "Source", text_sanitize_copy(&html->arena, path));
	}
}

static void html_add_facts(struct html *html)
{
	json_open(html->json, "facts", JSON_ARRAY);
	html_for_sides(html, side_add_facts);
	html_add_debug_files(html);
	html_add_fact(html, "Report by", "lprof " LPROF_VERSION);
	json_close(html->json);
}

static void html_add_constants(struct html *html, const struct profile_cpu *cpu,
			       unsigned int metric)
{
	for (enum overhead_kind kind = 0; kind < OVERHEAD_KINDS; kind++) {
		const struct profile_constant *constant = &cpu->constants[kind][metric];
		const double figures[] = { constant->value, constant->uncertainty, constant->spread,
					   constant->drift };

		if (!constant->samples && constant->value == 0)
			continue;
		json_open(html->json, NULL, JSON_ARRAY);
		html_add_text(
			html, NULL,
			html->profile->source_count > 1 ?
				html_format(html, "%s %u",
					    html_trace_name(html,
							    &html->profile->sources[cpu->trace]),
					    cpu->cpu) :
				html_format(html, "%u", cpu->cpu));
		html_add_text(html, NULL, overhead_kind_name(kind));
		for (size_t i = 0; i < ARRAY_SIZE(figures); i++)
			html_add_text(html, NULL, html_format(html, "%.2f", figures[i]));
		html_add_text(html, NULL,
			      cpu->borrowed ? "another CPU's" :
					      html_format(html, "%u of %u", constant->samples,
							  constant->samples + constant->rejected));
		json_close(html->json);
	}
}

static void html_add_calibration(struct html *html)
{
	const struct profile *profile = html->profile;

	json_open(html->json, "constants", JSON_ARRAY);
	for (unsigned int metric = 0; metric < profile->metric_count; metric++) {
		json_open(html->json, NULL, JSON_ARRAY);
		for (size_t i = 0; i < profile->cpu_count && !html->job->options.overhead_given;
		     i++)
			html_add_constants(html, &profile->cpus[i], metric);
		json_close(html->json);
	}
	json_close(html->json);
}

void html_add_recording(struct html *html)
{
	html_add_title(html);
	html_add_warnings(html);
	html_add_scope(html);
	html_add_facts(html);
	html_add_calibration(html);
}
