/* SPDX-License-Identifier: GPL-2.0-only */
/* Passes a selection on to the replay, and explains one that matches nothing. */
#ifndef LPROF_PROFILE_SELECTION_H
#define LPROF_PROFILE_SELECTION_H

#include "profile/builder.h"
#include "replay/filter.h"

struct filter selection_filter(const struct profile_selection *selection);
/* Checks before the replay that the selection can match, and after it that it did. */
int selection_check(const struct builder *builder, struct error *err);
int selection_verify(const struct builder *builder, struct error *err);

struct selection_words {
	char text[2048];
};

/*
 * Empty if the selection keeps everything, and not yet safe text. @by_function says that --function
 * narrows the report.
 */
struct selection_words selection_describe(const struct profile_selection *selection,
					  bool by_function);

static inline bool selection_needs_survey(const struct profile_selection *selection)
{
	return selection->span_begin || *selection->key.name || selection->failed;
}

/* Whether only the selected functions and their callees are kept. */
static inline bool selection_focuses(const struct profile_selection *selection)
{
	return selection->focus && selection->function_count;
}

#endif
