/* SPDX-License-Identifier: GPL-2.0-only */
/* The source lines that a profile's samples fell on. It needs profile_options.sample_offsets. */
#ifndef LPROF_DEBUGINFO_HOT_H
#define LPROF_DEBUGINFO_HOT_H

#include "debuginfo/debuginfo.h"

/* One line of one function, as reached through one chain of inlined calls. */
struct hot_line {
	const struct profile_function *function; /* whose code it is, with a hook or not */
	const struct source_line *lines; /* as from image_lines() */
	unsigned int depth; /* how many; 0 for all of a function's samples that have no line */
	uint32_t id; /* from 0 */
	uint64_t samples;
	double weight; /* in proportion to the time */
};

struct hot_lines {
	VEC(struct hot_line *) lines; /* by descending weight */
	const struct hot_line **of_sample; /* for each of profile.samples */
	double weight; /* of all but those in user space */
	struct arena arena;
};

/* Release them even if this returns false, for lack of memory. @debuginfo may be NULL. */
bool hot_lines_find(struct hot_lines *hot, const struct profile *profile,
		    struct debuginfo *debuginfo);
void hot_lines_release(struct hot_lines *hot);

/* Its samples did not fall in user space. */
bool hot_line_is_kernels(const struct hot_line *line);

#endif
