// SPDX-License-Identifier: GPL-2.0-only
/* Looks each sampled address up once, and adds up those that share a line. */
#include "debuginfo/hot.h"

#include <string.h>

#include "base/map.h"
#include "replay/function.h"

struct finder {
	struct hot_lines *hot;
	struct debuginfo *debuginfo;
	struct map by_address;
	struct strmap by_lines;
};

static struct hot_line *line_new(struct hot_lines *hot, const struct profile_function *function,
				 const struct source_line *lines, unsigned int depth)
{
	struct hot_line *line = arena_alloc(&hot->arena, sizeof(*line) + depth * sizeof(*lines));

	if (!line || !vec_add(&hot->lines, line))
		return NULL;
	line->function = function;
	line->lines = memcpy(line + 1, lines, depth * sizeof(*lines));
	line->depth = depth;
	line->id = hot->lines.len - 1;
	return line;
}

static struct hot_line *line_at(struct finder *finder, const struct profile_sample *sample)
{
	struct source_line lines[MOST_INLINED];
	char key[(MOST_INLINED + 1) * 64] = "";
	union map_value *value;
	unsigned int depth = 0;

	if (sample->offset != SAMPLE_NO_OFFSET)
		depth = debuginfo_lines(finder->debuginfo, sample->function, sample->offset, lines);
	/* An image keeps each text once, so the pointers stand for them. */
	TEXT_ADD(key, "%u", sample->function->id);
	for (unsigned int i = 0; i < depth; i++)
		TEXT_ADD(key, " %p %p %u", lines[i].function, lines[i].file, lines[i].line);
	value = strmap_insert(&finder->by_lines, key, NULL);
	if (value && !value->pointer)
		value->pointer = line_new(finder->hot, sample->function, lines, depth);
	return value ? value->pointer : NULL;
}

bool hot_line_is_kernels(const struct hot_line *line)
{
	return line->function->id != ROOT_USER && !profile_is_user(line->function);
}

static const struct hot_line *add_sample(struct finder *finder, const struct profile_sample *sample)
{
	union map_value *value = map_insert(
		&finder->by_address, (uint64_t)sample->function->id << 32 | sample->offset, NULL);
	struct hot_line *line;

	if (value && !value->pointer)
		value->pointer = line_at(finder, sample);
	line = value ? value->pointer : NULL;
	if (line) {
		line->samples += sample->count;
		line->weight += sample->weight;
		if (hot_line_is_kernels(line))
			finder->hot->weight += sample->weight;
	}
	return line;
}

static int compare_weights(const void *left, const void *right)
{
	const struct hot_line *a = *(void *const *)left, *b = *(void *const *)right;

	return COMPARE(b->weight, a->weight) ?: COMPARE(a->id, b->id);
}

bool hot_lines_find(struct hot_lines *hot, const struct profile *profile,
		    struct debuginfo *debuginfo)
{
	struct finder finder = { .hot = hot, .debuginfo = debuginfo };
	bool good;

	*hot = (struct hot_lines){ 0 };
	hot->of_sample = calloc(profile->sample_count + 1, sizeof(*hot->of_sample));
	good = hot->of_sample;
	for (size_t i = 0; good && i < profile->sample_count; i++) {
		hot->of_sample[i] = add_sample(&finder, &profile->samples[i]);
		good = hot->of_sample[i];
	}
	vec_sort(&hot->lines, compare_weights);
	map_free(&finder.by_address);
	strmap_free(&finder.by_lines);
	return good;
}

void hot_lines_release(struct hot_lines *hot)
{
	vec_free(&hot->lines);
	free(hot->of_sample);
	arena_free(&hot->arena);
}
