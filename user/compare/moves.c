// SPDX-License-Identifier: GPL-2.0-only
/*
 * A callee was inlined if it is gone and its caller's self has grown to match. One was split off if
 * it is new and its caller's self has shrunk to match. No more is moved than both ends account
 * for, so a real change always stays with one of them.
 */
#include "compare/moves.h"

#include <math.h>

/* The part of a callee's cost that must turn up in its caller, unless its callees give it away. */
#define LEAST_MATCHED 0.5
/* A callee that runs in this part of its caller's calls is not missing from a side by chance. */
#define ROUTINE 0.5

/* The self of a path and of those under it, as far as the other side lacks their functions. */
static double unmatched_self(const struct level *level, int side, const struct profile_node *node)
{
	double self;

	if (level_pair(level, side, node)->match)
		return 0;
	self = fmax(level_cost(level, side, node, false), 0);
	for (const struct profile_node *child = node->child; child; child = child->sibling)
		self += unmatched_self(level, side, child);
	return self;
}

/* How much of a branch that only @side has could have moved, at the older side's rate of calls. */
static double movable(const struct level *level, const struct branch *branch, int side)
{
	const struct diff_node *node = branch->node, *caller = level->caller->node;
	double self = fmax(node->self[side], 0);

	if (node->present[!side] || !profile_is_kernels(pair_function(node->pair)))
		return 0;
	if (node->pair->match && !node->bypassed &&
	    !(node->counted[side] && node->calls[side] >= ROUTINE * caller->calls[side]))
		return 0;
	if (side == BEFORE) {
		vec_for_each(callee, &branch->callees)
			self += unmatched_self(level, BEFORE, *callee);
		return self;
	}
	for (const struct profile_node *child = branch->after->child; child; child = child->sibling)
		self += unmatched_self(level, AFTER, child);
	return self * level->scale;
}

static void credit(struct diff_node *node, double amount)
{
	node->self[BEFORE] += amount;
	node->moved += amount;
	node->pair->moved += amount;
}

/* @amount is positive for what @callee takes over. */
static void move(struct diff_node *caller, struct diff_node *callee, double amount)
{
	const struct diff_node *host = caller;

	credit(caller, -amount);
	credit(callee, amount);
	while (!host->present[BEFORE] || !host->present[AFTER])
		host = host->parent;
	if (fabs(amount) > callee->pair->hosted) {
		callee->pair->hosted = fabs(amount);
		callee->pair->host = host->pair;
	}
}

/* @room is how far the caller's self has changed in the direction that a move would explain. */
static void move_side(struct level *level, int side, double room)
{
	struct diff_node *caller = level->caller->node;
	/* A one-sided caller has taken over its callees' part too, and only passes that on. */
	bool passing_on = !caller->present[!side];

	vec_for_each(each, &level->branches) {
		struct diff_node *node = (*each)->node;
		double most = room > 0 ? movable(level, *each, side) : 0;
		double amount = fmin(most, room);

		if (amount <= 0 ||
		    !(node->bypassed || passing_on || amount >= LEAST_MATCHED * most))
			continue;
		move(caller, node, side == AFTER ? amount : -amount);
		room -= amount;
	}
}

static double growth(const struct level *level)
{
	const struct diff_node *caller = level->caller->node;

	return fmax(caller->self[AFTER], 0) * level->scale - caller->self[BEFORE];
}

void moves_find(struct level *level)
{
	const struct diff_node *caller = level->caller->node;
	bool one_sided = !caller->present[BEFORE] || !caller->present[AFTER];
	double wanted = 0;

	if (!profile_is_kernels(pair_function(caller->pair)) ||
	    (one_sided && !caller->moved && !caller->bypassed))
		return;
	/* Code that went from one callee to a new one passes through the caller. */
	vec_for_each(each, &level->branches) {
		if ((*each)->after && (*each)->node->bypassed)
			wanted += movable(level, *each, AFTER);
	}
	move_side(level, BEFORE, growth(level) + wanted);
	move_side(level, AFTER, -growth(level));
}
