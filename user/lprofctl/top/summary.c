// SPDX-License-Identifier: GPL-2.0-only
/* Draws the summary of an interval, and its warnings. */
#include "lprofctl/top/summary.h"

#include "base/text.h"
#include "profile/caveats.h"
#include "trace/reader.h"
#include "view/columns.h"

/* Above the table, so that warnings cannot push it off a small screen. */
#define MOST_BRIEF_WARNINGS 3

struct warning_list {
	struct canvas *canvas;
	bool brief;
	size_t count;
};

static void add_labelled(struct canvas *canvas, enum style style, const char *label,
			 const char *text)
{
	canvas_add(canvas, style, "%-*s%s", CANVAS_LABEL_WIDTH, label, text);
}

static void add_warning(void *context, enum caveat_level level, const char *text)
{
	static const char *const labels[] = {
		[CAVEAT_LOSS] = "LOST",
		[CAVEAT_WARNING] = "Warning",
		[CAVEAT_NOTE] = "Note",
	};
	enum style style = level == CAVEAT_NOTE ? STYLE_PLAIN : STYLE_STRONG;
	struct warning_list *list = context;

	if (!list->brief)
		canvas_wrap(list->canvas, style, labels[level], text);
	else if (list->count < MOST_BRIEF_WARNINGS)
		add_labelled(list->canvas, style, labels[level], text);
	list->count++;
}

/* A loss is easily missed in the one interval that has it, so the later ones recall it. */
static void add_losses(struct warning_list *list, const struct interval *interval)
{
	struct phrase earlier = { "" };

	caveats_visit(interval->profile, CAVEAT_LOSS, add_warning, list);
	if (list->count)
		return;
	if (interval->lost_earlier)
		TEXT_ADD(earlier.text, " in this interval, but %s records before it",
			 human_count((int64_t)interval->lost_earlier).text);
	canvas_add(list->canvas, STYLE_PLAIN, "%-*snothing%s", CANVAS_LABEL_WIDTH, "Lost",
		   earlier.text);
}

static void add_warnings(struct warning_list *list, const struct browser *browser)
{
	struct phrase trouble = interval_trouble(browser->interval);

	add_losses(list, browser->interval);
	if (*trouble.text)
		add_warning(list, CAVEAT_WARNING, trouble.text);
	caveats_visit(browser->interval->profile, CAVEAT_WARNING, add_warning, list);
	if (browser->warning)
		add_warning(list, CAVEAT_WARNING, browser->warning);
}

static bool has_calls(const struct profile *profile)
{
	return profile->sources[0].trace->info.flags & TRACE_CALLS;
}

static struct phrase count_calls(const struct profile *profile)
{
	struct phrase text = { "" };
	uint64_t calls = 0;

	for (size_t i = 0; i < profile->function_count; i++) {
		if (profile->functions[i]->kind != PROFILE_FUNCTION_ROOT)
			calls += profile->functions[i]->stats.calls;
	}
	if (has_calls(profile) && !profile->sampling.used)
		TEXT_ADD(text.text, "%s calls in ", human_count((int64_t)calls).text);
	return text;
}

static void add_title(struct canvas *canvas, const struct browser *browser)
{
	const struct interval *interval = browser->interval;

	canvas_add(canvas, STYLE_STRONG, "%-*s%s%s %s: %s%s", CANVAS_LABEL_WIDTH, "lprof",
		   browser->paused ? "PAUSED at " : "",
		   browser->summed ? "sum of intervals 1 to" : "interval",
		   human_count((int64_t)interval->number).text, count_calls(interval->profile).text,
		   human_ns((double)interval->elapsed_ns).text);
}

static void add_metric(struct canvas *canvas, const struct profile *profile)
{
	unsigned int m = profile->metric;
	const struct profile_cost *cost = &profile->root->stats.cost[m];
	struct phrase line = { "" };

	TEXT_ADD(line.text, "%s: %s", m ? profile->metrics[m].name : "time",
		 cell_show(cell_metric(profile, m, cost->total)).text);
	if (profile->sampling.used)
		TEXT_ADD(line.text,
			 " +/- %s; all values are estimates from %s samples and %s periods",
			 cell_show(cell_metric(profile, m, cost->total_uncertainty)).text,
			 human_count((int64_t)profile->sampling.samples).text,
			 human_count((int64_t)profile->sampling.periods).text);
	else if (profile->calibrated)
		TEXT_ADD(line.text, " +/- %s, calibrated from %s raw",
			 cell_show(cell_metric(profile, m, cost->total_uncertainty)).text,
			 cell_show(cell_metric(profile, m, cost->raw_total)).text);
	else
		TEXT_ADD(line.text, ", not calibrated: the tracer's overhead is in it");
	add_labelled(canvas, STYLE_PLAIN, "Metric", line.text);
}

void summary_draw(struct canvas *canvas, const struct browser *browser)
{
	struct warning_list list = { .canvas = canvas, .brief = true };

	add_title(canvas, browser);
	if (browser->ending)
		add_labelled(canvas, STYLE_STRONG, "Ended", browser->ending);
	if (has_calls(&browser->rows.profile) || browser->rows.profile.sampling.used)
		add_metric(canvas, &browser->rows.profile);
	add_labelled(canvas, STYLE_PLAIN, "Cost", interval_cost(browser->interval).text);
	add_warnings(&list, browser);
	if (list.count > MOST_BRIEF_WARNINGS)
		canvas_add(canvas, STYLE_STRONG, "%*sand %zu more; w shows them all",
			   CANVAS_LABEL_WIDTH, "", list.count - MOST_BRIEF_WARNINGS);
}

void summary_draw_warnings(struct canvas *canvas, const struct browser *browser)
{
	const struct profile *profile = browser->interval->profile;
	struct warning_list list = { .canvas = canvas };

	add_title(canvas, browser);
	add_warnings(&list, browser);
	caveats_visit(profile, CAVEAT_NOTE, add_warning, &list);
	canvas_wrap(canvas, STYLE_PLAIN, "Recorded", profile->sources[0].trace->info.options);
}
