/* SPDX-License-Identifier: GPL-2.0-only */
/* Finishes a stack that the module copied, because a table had not reached it. */
#ifndef LPROF_UNWIND_COPY_H
#define LPROF_UNWIND_COPY_H

#include "unwind/objects.h"

struct user_stack {
	uint32_t tgid;
	uint32_t end; /* enum lprof_stack_end */
	uint32_t depth;
	uint64_t frames[LPROF_MAX_USER_FRAMES]; /* innermost first */
};

/* Adds the frames in @copy, a struct lprof_user_copy and what follows it, and sets the end. */
void copy_walk(const struct objects *objects, const void *copy, size_t bytes,
	       struct user_stack *stack);

#endif
