/* SPDX-License-Identifier: GPL-2.0-only */
/* Keeps the slowest calls of the selected functions, with all that happened inside them. */
#ifndef LPROF_VIEW_CAPTURE_H
#define LPROF_VIEW_CAPTURE_H

#include "view/view.h"
#include "view/waits/activity.h"

/* A call with more steps than this keeps its own numbers and the first of them. */
#define CAPTURE_MOST_STEPS 100000U

enum capture_key {
	CAPTURE_BY_LATENCY,
	CAPTURE_BY_TOTAL,
	CAPTURE_BY_WALL,
};

enum step_kind {
	STEP_CALL,
	STEP_INTERRUPT,
	STEP_EVENT,
	STEP_SWITCH,
};

/* Steps are in the order of their start, so a call precedes its callees. */
struct step {
	enum step_kind kind;
	const struct profile_function *function; /* of a call or an interrupt */
	size_t name, text; /* of an event or a switch: offsets in capture.texts */
	size_t parent; /* an index */
	uint32_t depth, cpu, invalid;
	int64_t start_ns, wall_ns;
	struct profile_off_cpu off;
	size_t words; /* from 1: where its values are in capture.words; or 0 */
};

struct capture {
	/* From the replay that finds the slowest calls. */
	uint64_t number; /* counts the candidates as they are entered, the same in each replay */
	double key;
	struct observed_task task;
	uint32_t trace;
	int64_t start_ns, wall_ns;
	bool waited;

	/* From the replay that looks inside them. */
	VEC(struct step) steps; /* the first is the call itself */
	VEC(struct profile_cost) costs; /* for each step, one for each metric */
	VEC(char) texts;
	byte_vec words; /* of call_words_pack() */
	const struct backtrace *user_stack;
	uint64_t dropped; /* steps for which there was no room */
	size_t innermost; /* the index of the innermost open step */
	unsigned int unkept; /* open calls inside that one */
};

struct captures {
	const struct view_job *job;
	VEC(struct capture) kept; /* slowest first, in the end */
	struct activity activity; /* of all tasks, while those that waited were open */
	uint64_t candidates, incomplete;

	/* While they are collected. */
	uint64_t entered; /* candidates so far */
	struct map numbers; /* a task's id to its open candidate's number; then that to an index */
	double floor; /* with "kept" full, a call must be slower than this */
};

/*
 * Of calls of the selected functions that lie inside one another, the outermost is taken. Free the
 * captures even after a failure.
 */
int captures_collect(struct captures *captures, struct view_job *job, struct error *err);
void captures_free(struct captures *captures);

#endif
