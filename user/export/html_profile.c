// SPDX-License-Identifier: GPL-2.0-only
/* The page's numbers. They are the views' own, so that the page and the text give one answer. */
#include <math.h>

#include "export/html.h"
#include "export/html_column.h"
#include "profile/histogram.h"
#include "profile/label.h"

#define COST(member) offsetof(struct profile_cost, member)

static int64_t html_calls(const struct profile_stats *stats)
{
	return stats->basis & PROFILE_UNCOUNTED ? HTML_UNKNOWN : (int64_t)stats->calls;
}

static void html_add_time(struct json *json, const char *key, const struct profile_stats *stats,
			  int64_t ns)
{
	json_number(json, key, stats->basis & PROFILE_UNTIMED ? HTML_UNKNOWN : ns);
}

static void html_add_off_cpu(struct html *html, const struct profile_stats *stats)
{
	struct json *json = html->json;

	html_add_time(json, "offCpuNs", stats, off_cpu_total(&stats->off));
	if (stats->off.open_ns)
		json_number(json, "openNs", stats->off.open_ns);
	if (!html->profile->has_wakeups)
		return;
	html_add_time(json, "blockedNs", stats, off_cpu_blocked(&stats->off));
	html_add_time(json, "runnableNs", stats, stats->off.runnable_ns);
	if (stats->off.reader_ns)
		json_number(json, "readerNs", stats->off.reader_ns);
}

static void html_add_percentiles(struct json *json, const struct profile_function *function)
{
	const struct histogram *histogram = function->histogram;

	if (!histogram || !histogram->count || function->stats.basis & PROFILE_UNTIMED)
		return;
	json_open(json, "percentiles", JSON_ARRAY);
	json_number(json, NULL, histogram_percentile(histogram, 50));
	json_number(json, NULL, histogram_percentile(histogram, 99));
	json_number(json, NULL, histogram->max);
	json_close(json);
}

void html_open_function(struct html *html, const struct profile_function *function)
{
	json_open(html->json, NULL, JSON_OBJECT);
	json_string(html->json, "name", function_numbered_name(function).text);
	json_string(html->json, "module", function->module);
	json_flag(html->json, "root", function->kind == PROFILE_FUNCTION_ROOT);
	if (profile_is_user(function))
		json_flag(html->json, "user", true);
	if (html->profile->narrow && !html->job->options.selection.function_count &&
	    function->brackets_irq)
		json_flag(html->json, "last", true);
}

static void html_add_function(struct html *html, const struct profile_function *function)
{
	const struct profile_stats *stats = &function->stats;
	struct json *json = html->json;

	html_open_function(html, function);
	json_number(json, "calls", html_calls(stats));
	json_number(json, "callsError", function->calls_uncertainty);
	json_number(json, "incomplete", (int64_t)stats->incomplete);
	json_number(json, "resumed", (int64_t)stats->resumed);
	html_add_time(json, "wallNs", stats, stats->wall_ns);
	html_add_off_cpu(html, stats);
	html_add_percentiles(json, function);
	json_close(json);
}

static void html_add_paths(struct html *html)
{
	const struct profile_node *nodes = html->profile->nodes;
	size_t count = html->profile->node_count;
	struct json *json = html->json;

	json_open(json, "paths", JSON_OBJECT);
	json_number(json, "count", (int64_t)count);
	HTML_COLUMN(json, "parent", i, count, i ? nodes[i].parent->index : 0);
	HTML_COLUMN(json, "function", i, count, html_function_id(&nodes[i]));
	HTML_COLUMN(json, "calls", i, count, html_calls(&nodes[i].stats));
	HTML_COLUMN(json, "incomplete", i, count, nodes[i].stats.incomplete);
	HTML_COLUMN(json, "recursive", i, count, nodes[i].recursive);
	HTML_COLUMN(json, "repeatsEdge", i, count, profile_repeats_edge(&nodes[i]));
	json_close(json);
}

/* The member of struct profile_cost at @offset. */
static int64_t html_cost(const struct profile_stats *stats, unsigned int metric, size_t offset)
{
	return *(const int64_t *)((const char *)&stats->cost[metric] + offset);
}

static void html_add_path_costs(struct html *html, const char *key, unsigned int metric,
				size_t offset)
{
	const struct profile *profile = html->profile;

	HTML_COLUMN(html->json, key, i, profile->node_count,
		    html_cost(&profile->nodes[i].stats, metric, offset));
}

static void html_add_function_costs(struct html *html, const char *key, unsigned int metric,
				    size_t offset)
{
	const struct profile *profile = html->profile;

	HTML_COLUMN(html->json, key, id, profile->function_count + 1,
		    html_cost(&html_function(profile, id)->stats, metric, offset));
}

static void html_add_values(struct html *html, unsigned int metric)
{
	const struct profile *profile = html->profile;

	json_open(html->json, "values", JSON_OBJECT);
	html_add_path_costs(html, "pathSelf", metric, COST(self));
	html_add_path_costs(html, "pathSelfError", metric, COST(self_uncertainty));
	html_add_path_costs(html, "pathTotalError", metric, COST(total_uncertainty));
	html_add_function_costs(html, "self", metric, COST(self));
	html_add_function_costs(html, "total", metric, COST(total));
	html_add_function_costs(html, "selfError", metric, COST(self_uncertainty));
	html_add_function_costs(html, "totalError", metric, COST(total_uncertainty));
	HTML_COLUMN(html->json, "mean", id, profile->function_count + 1,
		    llround(html_function(profile, id)->mean[metric]));
	json_close(html->json);
}

static void html_add_raw_values(struct html *html, unsigned int metric)
{
	json_open(html->json, "raw", JSON_OBJECT);
	html_add_path_costs(html, "pathSelf", metric, COST(raw_self));
	html_add_function_costs(html, "self", metric, COST(raw_self));
	html_add_function_costs(html, "total", metric, COST(raw_total));
	json_close(html->json);
}

void html_open_metric(struct html *html, unsigned int metric)
{
	enum profile_metric_kind kind = html->profile->metrics[metric].kind;

	json_open(html->json, NULL, JSON_OBJECT);
	json_string(html->json, "name", html->profile->metrics[metric].name);
	json_flag(html->json, "time", kind == PROFILE_METRIC_NS);
	json_flag(html->json, "wait", html->profile->metrics[metric].wait);
	json_flag(html->json, "signed", kind == PROFILE_METRIC_SUM);
}

static void html_add_metric(struct html *html, unsigned int metric)
{
	const struct profile *profile = html->profile;

	html_open_metric(html, metric);
	html_add_values(html, metric);
	/* Samples share out the calibrated time, so they have no raw values to switch to. */
	if (profile->calibrated && !profile->sampling.used)
		html_add_raw_values(html, metric);
	json_close(html->json);
}

void html_add_profile(struct html *html)
{
	const struct profile *profile = html->profile;

	json_number(html->json, "metric", profile->metric);
	json_open(html->json, "metrics", JSON_ARRAY);
	for (unsigned int metric = 0; metric < profile->metric_count; metric++)
		html_add_metric(html, metric);
	json_close(html->json);
	json_open(html->json, "functions", JSON_ARRAY);
	for (size_t id = 0; id <= profile->function_count; id++)
		html_add_function(html, html_function(profile, id));
	json_close(html->json);
	html_add_paths(html);
}
