// SPDX-License-Identifier: GPL-2.0-only
/*
 * pprof's format: a gzipped protocol buffer, with a sample for each call path.
 *
 * Messages that follow one another read as one, with their repeated fields joined. So the profile
 * is written as many small ones, and is never in memory as a whole.
 */
#include <inttypes.h>
#include <limits.h>
#include <string.h>
#define ZLIB_CONST
#include <zlib.h>

#include "base/map.h"
#include "export/tree.h"
#include "pprof.pb-c.h"
#include "trace/reader.h"

#define GZIP_WINDOW_BITS (16 + MAX_WBITS)
#define GZIP_MEMORY_LEVEL 8

enum pprof_mapping {
	MAPPING_KERNEL = 1,
	MAPPING_USER,
};

struct pprof {
	const struct export_tree *tree;
	FILE *stream;
	z_stream gzip;
	byte_vec packed;
	int64_t strings; /* written so far */
	struct strmap functions; /* a name and a file, to an id beyond those of the profile's own */
	bool out_of_memory;
};

static void pprof_deflate(struct pprof *out, const void *data, size_t bytes, int flush)
{
	unsigned char buffer[16384];

	out->gzip.next_in = data;
	out->gzip.avail_in = bytes;
	do {
		out->gzip.next_out = buffer;
		out->gzip.avail_out = sizeof(buffer);
		deflate(&out->gzip, flush);
		fwrite(buffer, 1, sizeof(buffer) - out->gzip.avail_out, out->stream);
	} while (!out->gzip.avail_out);
}

static void pprof_put(struct pprof *out, const Pprof__Profile *part)
{
	if (!vec_reserve(&out->packed, pprof__profile__get_packed_size(part))) {
		out->out_of_memory = true;
		return;
	}
	pprof_deflate(out, out->packed.data, pprof__profile__pack(part, out->packed.data),
		      Z_NO_FLUSH);
}

/* Returns the string's index. */
static int64_t pprof_put_string(struct pprof *out, const char *text)
{
	Pprof__Profile part = PPROF__PROFILE__INIT;

	part.n_strings = 1;
	part.strings = (char *[]){ (char *)text };
	pprof_put(out, &part);
	return out->strings++;
}

static const char *pprof_unit(const struct profile_metric *metric)
{
	if (metric->kind == PROFILE_METRIC_NS)
		return "nanoseconds";
	return metric->kind == PROFILE_METRIC_SUM && strstr(metric->name, "bytes") ? "bytes" :
										     "count";
}

static void pprof_put_metric(struct pprof *out, unsigned int index)
{
	const struct profile *profile = out->tree->profile;
	Pprof__Profile part = PPROF__PROFILE__INIT;
	Pprof__Metric metric = PPROF__METRIC__INIT;

	metric.name_text = pprof_put_string(out, profile->metrics[index].name);
	metric.unit_text = pprof_put_string(out, pprof_unit(&profile->metrics[index]));
	part.n_metrics = 1;
	part.metrics = (Pprof__Metric *[]){ &metric };
	if (index == profile->metric) {
		part.default_metric_text = metric.name_text;
		part.period_metric = &metric;
		part.period = 1;
	}
	pprof_put(out, &part);
}

static void pprof_put_mapping(struct pprof *out, enum pprof_mapping id, const char *file)
{
	Pprof__Profile part = PPROF__PROFILE__INIT;
	Pprof__Mapping mapping = PPROF__MAPPING__INIT;

	mapping.id = id;
	mapping.file_text = pprof_put_string(out, file);
	mapping.has_functions = true;
	mapping.has_files = mapping.has_lines = mapping.has_inlined = id == MAPPING_KERNEL &&
								      out->tree->has_lines;
	part.n_mappings = 1;
	part.mappings = (Pprof__Mapping *[]){ &mapping };
	pprof_put(out, &part);
}

static void pprof_put_header(struct pprof *out)
{
	const struct profile *profile = out->tree->profile;
	const struct trace_info *info = &profile->sources[0].trace->info;
	Pprof__Profile part = PPROF__PROFILE__INIT;
	char comment[80];

	pprof_put_string(out, "");
	for (unsigned int i = 0; i < profile->metric_count; i++)
		pprof_put_metric(out, i);

	pprof_put_mapping(out, MAPPING_KERNEL, "[kernel.kallsyms]");
	if (profile->has_user_stacks)
		pprof_put_mapping(out, MAPPING_USER, "[user]");

	snprintf(comment, sizeof(comment), "lprof: %s, %" PRIu64 " records lost",
		 profile->calibrated ? "calibrated" : "raw", profile->quality.lost_records);
	part.n_comment_text = 1;
	part.comment_text = (int64_t[]){ pprof_put_string(out, comment) };

	part.start_ns = (int64_t)(info->date * NS_PER_SECOND);
	for (size_t i = 0; i < profile->source_count; i++)
		part.duration_ns += profile->sources[i].duration_ns;
	pprof_put(out, &part);
}

static void pprof_put_name(struct pprof *out, uint64_t id, const char *name, const char *file,
			   unsigned int first_line)
{
	Pprof__Profile part = PPROF__PROFILE__INIT;
	Pprof__Function function = PPROF__FUNCTION__INIT;

	function.id = id;
	function.name_text = pprof_put_string(out, name);
	function.file_text = pprof_put_string(out, file);
	function.first_line = first_line;
	part.n_functions = 1;
	part.functions = (Pprof__Function *[]){ &function };
	pprof_put(out, &part);
}

/* A location has no address: that would give KASLR away. */
static void pprof_put_location(struct pprof *out, uint64_t id, enum pprof_mapping mapping,
			       Pprof__Line **lines, size_t count)
{
	Pprof__Profile part = PPROF__PROFILE__INIT;
	Pprof__Location location = PPROF__LOCATION__INIT;

	location.id = id;
	location.mapping_id = mapping;
	location.n_lines = count;
	location.lines = lines;
	part.n_locations = 1;
	part.locations = (Pprof__Location *[]){ &location };
	pprof_put(out, &part);
}

/* A function's first line is the location with its own id. */
static void pprof_put_function(struct pprof *out, const struct profile_function *function)
{
	const struct source_line *start = &out->tree->lines.starts[function->index];
	Pprof__Line line = PPROF__LINE__INIT;

	line.function_id = function->index + 1;
	line.line = start->line;
	pprof_put_name(out, line.function_id, out->tree->labels[function->index],
		       start->file ?: function->module, start->line);
	pprof_put_location(out, line.function_id,
			   profile_is_user(function) ? MAPPING_USER : MAPPING_KERNEL,
			   (Pprof__Line *[]){ &line }, 1);
}

/* A line has no file but its function's, so a name in another file is another function. */
static uint64_t pprof_function_in(struct pprof *out, const char *name, const char *file)
{
	char key[2 * PATH_MAX];
	union map_value *id;

	snprintf(key, sizeof(key), "%s\n%s", name, file);
	id = strmap_insert(&out->functions, key, NULL);
	out->out_of_memory |= !id;
	if (id && !id->number) {
		id->number = out->tree->profile->function_count + out->functions.map.len;
		pprof_put_name(out, id->number, name, file, 0);
	}
	return id ? id->number : 0;
}

static uint64_t pprof_hot_id(const struct pprof *out, const struct hot_line *hot)
{
	return out->tree->profile->function_count + 1 + hot->id;
}

static void pprof_put_hot_line(struct pprof *out, const struct hot_line *hot)
{
	uint32_t index = hot->function->index;
	Pprof__Line lines[MOST_INLINED], *list[MOST_INLINED];

	for (unsigned int i = 0; i < hot->depth; i++) {
		const struct source_line *line = &hot->lines[i];
		bool own = i + 1 == hot->depth;

		list[i] = &lines[i];
		pprof__line__init(list[i]);
		lines[i].line = line->line;
		if (own && line->file == out->tree->lines.starts[index].file)
			lines[i].function_id = index + 1;
		else
			lines[i].function_id = pprof_function_in(out,
								 own ? out->tree->labels[index] :
								 line->function ?:
										  "?",
								 line->file);
	}
	if (hot->depth)
		pprof_put_location(out, pprof_hot_id(out, hot), MAPPING_KERNEL, list, hot->depth);
}

static void pprof_put_sample(struct pprof *out, const struct profile_node *node, uint64_t location,
			     int64_t *values)
{
	Pprof__Profile part = PPROF__PROFILE__INIT;
	Pprof__Sample sample = PPROF__SAMPLE__INIT;
	uint64_t stack[PROFILE_MAX_DEPTH];
	bool costs = false;

	sample.values = values;
	sample.n_values = out->tree->profile->metric_count;
	for (size_t metric = 0; metric < sample.n_values; metric++)
		costs |= values[metric] > 0;
	if (!costs)
		return;

	sample.location_ids = stack;
	for (; node->parent; node = node->parent)
		stack[sample.n_location_ids++] = node->function->index + 1;
	stack[0] = location;

	part.n_samples = 1;
	part.samples = (Pprof__Sample *[]){ &sample };
	pprof_put(out, &part);
}

static void pprof_put_path(struct pprof *out, const struct profile_node *node)
{
	const struct export_tree *tree = out->tree;
	int64_t self[PROFILE_MAX_METRICS], part[PROFILE_MAX_METRICS], rest[PROFILE_MAX_METRICS];

	for (size_t metric = 0; metric < tree->profile->metric_count; metric++)
		self[metric] = rest[metric] = tree->costs[metric][node->index].self;
	for (const struct line_share *share = tree->lines.shares[node->index]; share;
	     share = share->next) {
		line_share_take(share, tree->profile, self, part, rest);
		pprof_put_sample(out, node, pprof_hot_id(out, share->line), part);
	}
	pprof_put_sample(out, node, node->function->index + 1, rest);
}

static int pprof_put_tree(struct export_tree *tree, FILE *stream, struct error *err)
{
	const struct profile *profile = tree->profile;
	struct pprof out = { .tree = tree, .stream = stream };

	if (deflateInit2(&out.gzip, Z_DEFAULT_COMPRESSION, Z_DEFLATED, GZIP_WINDOW_BITS,
			 GZIP_MEMORY_LEVEL, Z_DEFAULT_STRATEGY) != Z_OK)
		return error_no_memory(err);

	pprof_put_header(&out);
	for (size_t i = 0; i < profile->function_count; i++)
		pprof_put_function(&out, profile->functions[i]);
	vec_for_each(hot, &tree->lines.hot.lines)
		pprof_put_hot_line(&out, *hot);
	/* The root has no cost of its own, and readers draw theirs. */
	for (size_t i = 1; i < profile->node_count && !ferror(stream); i++)
		pprof_put_path(&out, &profile->nodes[i]);
	pprof_deflate(&out, NULL, 0, Z_FINISH);

	deflateEnd(&out.gzip);
	vec_free(&out.packed);
	strmap_free(&out.functions);
	return out.out_of_memory ? error_no_memory(err) : 0;
}

static int pprof_write(struct export_job *job, struct error *err)
{
	return export_tree_write_source(job, pprof_put_tree, err);
}

const struct export_format export_pprof = {
	.name = "pprof",
	.summary = "every metric, for pprof, Parca and Pyroscope",
	.binary = true,
	.has_source = true,
	.write = pprof_write,
};
