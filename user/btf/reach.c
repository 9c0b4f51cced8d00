// SPDX-License-Identifier: GPL-2.0-only
/*
 * Works out the depth of the stack before each instruction, and with that what each one refers to.
 *
 * Following branches from the entry is not enough in a kernel: the code behind a static key that is
 * off, or behind an exception table, has no visible jump to it. So each step from one instruction
 * to another is taken as an equation between two depths, which holds in both directions. The depth
 * is 0 at the entry, at a return and at a tail call. A union-find with offsets solves them.
 *
 * The step over a call or a trap is false if that never returns. Such steps come last, and one that
 * contradicts the others is dropped. Where that happens, the wrong one of several may have been
 * believed, so they are tried in the opposite order too, and the further reach counts.
 */
#include "btf/reach.h"

#include <string.h>

#include "base/macros.h"

#define WORD_BYTES 8

/* Its depth is that of its parent plus "above". */
struct node {
	size_t parent;
	int64_t above;
};

struct solver {
	const struct isa *isa;
	const struct instruction *code;
	size_t count; /* the node of this index stands for depth 0, and is always a root */
	struct node *nodes;
	VEC(size_t) part_ends; /* an index after each run of instructions without a gap */
	struct reach *reach;
};

static struct node node_resolve(struct solver *solver, size_t index)
{
	struct node found = { .parent = index };
	int64_t left;

	while (solver->nodes[found.parent].parent != found.parent) {
		found.above += solver->nodes[found.parent].above;
		found.parent = solver->nodes[found.parent].parent;
	}
	for (left = found.above; index != found.parent;) {
		struct node old = solver->nodes[index];

		solver->nodes[index] = (struct node){ found.parent, left };
		left -= old.above;
		index = old.parent;
	}
	return found;
}

/* Says that the depth at @to is that at @from plus @growth. False if it is known not to be. */
static bool equate(struct solver *solver, size_t from, size_t to, int64_t growth)
{
	struct node source = node_resolve(solver, from), sink = node_resolve(solver, to);
	int64_t apart = source.above + growth - sink.above;

	if (source.parent == sink.parent)
		return !apart;
	if (sink.parent == solver->count)
		solver->nodes[source.parent] = (struct node){ sink.parent, -apart };
	else
		solver->nodes[sink.parent] = (struct node){ source.parent, apart };
	return true;
}

static bool depth_at(struct solver *solver, size_t index, int64_t *depth)
{
	struct node node = node_resolve(solver, index);

	*depth = node.above;
	return node.parent == solver->count;
}

static bool has_next(const struct solver *solver, size_t index)
{
	const struct instruction *here = &solver->code[index];

	return index + 1 < solver->count && here[1].address == here->address + here->length;
}

static bool runs_on(const struct instruction *instruction)
{
	return instruction->flow == FLOW_NEXT || instruction->flow == FLOW_BRANCH;
}

static int compare_address(const void *address, const void *instruction)
{
	return COMPARE(*(const uint64_t *)address,
		       ((const struct instruction *)instruction)->address);
}

/* Gives solver->count if no instruction of the function starts there. */
static size_t index_of(const struct solver *solver, uint64_t address)
{
	const struct instruction *found = NULL;
	size_t first = 0;

	vec_for_each(end, &solver->part_ends) {
		found = found ?:
				bsearch(&address, solver->code + first, *end - first,
					sizeof(*found), compare_address);
		first = *end;
	}
	return found ? (size_t)(found - solver->code) : solver->count;
}

static bool equate_sure_steps(struct solver *solver)
{
	bool consistent = equate(solver, solver->count, 0, 0);
	int64_t depth;

	for (size_t i = 0; i < solver->count; i++) {
		const struct instruction *here = &solver->code[i];
		size_t target;

		if (runs_on(here) && has_next(solver, i) && !here->loses_stack)
			consistent &= equate(solver, i, i + 1, here->growth);
		if (here->flow == FLOW_RETURN)
			consistent &= equate(solver, i, solver->count, 0);
		if (here->flow != FLOW_BRANCH && here->flow != FLOW_JUMP)
			continue;
		target = index_of(solver, here->target);
		consistent &= equate(solver, i, target, 0);
		if (target == solver->count && !vec_add(&solver->reach->tail_calls, here->target))
			return false;
	}
	/* Assembly may run on into the next symbol. */
	for (size_t i = 0; i < solver->count; i++)
		consistent &= !runs_on(&solver->code[i]) || has_next(solver, i) ||
			      !depth_at(solver, i, &depth);
	solver->reach->incomplete |= !consistent;
	return true;
}

/* Takes the steps over calls or over traps. Returns false if one of them was dropped. */
static bool equate_doubtful_steps(struct solver *solver, enum flow flow, bool backwards)
{
	bool consistent = true;

	for (size_t turn = 0; turn < solver->count; turn++) {
		size_t i = backwards ? solver->count - 1 - turn : turn;

		if (solver->code[i].flow == flow && has_next(solver, i))
			consistent &= equate(solver, i, i + 1, 0);
	}
	return consistent;
}

/* The depth that the frame pointer points to. False if the function has none. */
static bool frame_depth(struct solver *solver, int64_t *depth)
{
	for (size_t i = 0; i < solver->count; i++) {
		if (!solver->code[i].sets_frame)
			continue;
		if (!depth_at(solver, i, depth)) {
			solver->reach->incomplete = true;
		} else if (!solver->isa->frame_is_optional || *depth == WORD_BYTES) {
			*depth -= solver->code[i].offset;
			return true;
		}
	}
	return false;
}

static uint32_t words_up_to(int64_t end)
{
	return end > 0 ? MIN((end + WORD_BYTES - 1) / WORD_BYTES, UINT32_MAX) : 0;
}

static void note_reference(const struct isa *isa, const struct instruction *instruction,
			   int64_t depth, struct reach *reach)
{
	int64_t start = instruction->offset - depth - isa->first_argument;

	if (instruction->bytes)
		reach->words = MAX(reach->words, words_up_to(start + instruction->bytes));
	if (instruction->takes_address)
		reach->addressed_words = MAX(reach->addressed_words, words_up_to(start + 1));
}

static void note_references(struct solver *solver)
{
	struct reach *reach = solver->reach;
	int64_t frame, depth;
	bool has_frame = frame_depth(solver, &frame);

	for (size_t i = 0; i < solver->count; i++) {
		const struct instruction *here = &solver->code[i];
		bool known = depth_at(solver, i, &depth);

		/* Within a frame, it is the jump of a switch statement. */
		if (here->flow == FLOW_INDIRECT && (!known || !depth))
			reach->indirect_tail_call = true;
		if (here->flow == FLOW_BREAKPOINT && known)
			reach->incomplete = true;
		if (here->base == BASE_FRAME_POINTER && has_frame)
			note_reference(solver->isa, here, frame, reach);
		else if (here->base == BASE_STACK_POINTER && known && depth >= 0)
			note_reference(solver->isa, here, depth, reach);
		else if (here->base == BASE_STACK_POINTER)
			reach->incomplete = true;
	}
}

/* Returns false if the code can be read in another way too. */
static bool read_one_way(struct solver *solver, bool backwards)
{
	struct reach *reach = solver->reach;
	bool consistent = equate_doubtful_steps(solver, FLOW_CALL, backwards);
	uint32_t before = reach->words;

	consistent &= equate_doubtful_steps(solver, FLOW_TRAP, backwards);
	reach->words = 0;
	note_references(solver);
	reach->sure_words = backwards ? MIN(before, reach->words) : reach->words;
	reach->words = MAX(before, reach->words);
	return consistent;
}

static bool solve(struct solver *solver)
{
	size_t bytes = (solver->count + 1) * sizeof(*solver->nodes);
	struct node *sure = solver->nodes + solver->count + 1;

	for (size_t i = 0; i <= solver->count; i++)
		solver->nodes[i] = (struct node){ .parent = i };
	if (!equate_sure_steps(solver))
		return false;
	memcpy(sure, solver->nodes, bytes);
	if (!read_one_way(solver, false)) {
		memcpy(solver->nodes, sure, bytes);
		read_one_way(solver, true);
	}
	return true;
}

bool reach_measure(const struct isa *isa, const instruction_vec *code, struct reach *reach)
{
	struct solver solver = {
		.isa = isa,
		.code = code->data,
		.count = code->len,
		.nodes = calloc(2 * (code->len + 1), sizeof(*solver.nodes)),
		.reach = reach,
	};
	bool ok = solver.nodes;

	*reach = (struct reach){ 0 };
	for (size_t i = 0; ok && i < code->len; i++)
		ok = has_next(&solver, i) || vec_add(&solver.part_ends, i + 1);
	ok = ok && solve(&solver);
	vec_free(&solver.part_ends);
	free(solver.nodes);
	return ok;
}

void reach_free(struct reach *reach)
{
	vec_free(&reach->tail_calls);
}

static bool ends_prologue(const struct isa *isa, const struct instruction *next, int64_t depth)
{
	return (!runs_on(next) && next->flow != FLOW_CALL) || next->loses_stack ||
	       next->growth < 0 ||
	       (next->sets_frame && isa->frame_is_optional && depth == WORD_BYTES);
}

bool reach_is_likely(const struct isa *isa, const uint8_t *code, size_t bytes)
{
	int64_t highest = isa->highest_offset(code, bytes), depth = 0;
	struct reach early = { 0 };

	if (highest == INT64_MAX)
		return true;
	for (size_t at = 0; at < bytes && highest >= depth + isa->first_argument;) {
		struct instruction next = { 0 };

		if (!isa->decode(code + at, bytes - at, &next) || ends_prologue(isa, &next, depth))
			return true;
		if (next.base == BASE_STACK_POINTER)
			note_reference(isa, &next, depth, &early);
		depth += next.growth;
		at += next.length;
	}
	return early.words || early.addressed_words || highest >= depth + isa->first_argument;
}
