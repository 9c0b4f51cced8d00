/* SPDX-License-Identifier: GPL-2.0-only */
/* Names the frames of user stacks, and numbers them for one trace. */
#ifndef LPROF_UNWIND_FRAMES_H
#define LPROF_UNWIND_FRAMES_H

#include "trace/consumer.h"
#include "unwind/copy.h"
#include "unwind/jit.h"

/* Set "objects" and "next" in one that is all zero. */
struct frames {
	const struct objects *objects;
	struct consumer *next; /* gets an LPROF_SIDE_USER_FRAME for each new frame */
	struct jit_maps jit;

	struct strmap labels; /* "function\nmodule", to an index */
	VEC(const char *) by_index;
	struct map by_place; /* a frame in an object, to the index of its label */
	struct map ids; /* a caller's id and the index of a label, to an id */
	struct map by_stack; /* the hash of a stack, to an id */
};

/* Gives the id of the stack's innermost frame, or 0 for none. */
int frames_number(struct frames *frames, const struct user_stack *stack, uint32_t *id,
		  struct error *err);
/* The next frame gets the id 1 again. */
void frames_forget(struct frames *frames);
void frames_release(struct frames *frames);

#endif
