/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A replay must know, as a span begins, whether its end will come, and as a call is entered, whether
 * it will fail. So a first replay surveys the trace. Both meet these in the same order, and number
 * them as they come.
 */
#ifndef LPROF_REPLAY_SURVEY_H
#define LPROF_REPLAY_SURVEY_H

#include <stdint.h>

#include "base/vec.h"

typedef VEC(uint64_t) bit_set;

struct survey {
	bool taking; /* this is the first replay, which fills it in */
	bit_set ended_spans;
	bit_set chosen_calls;
};

/* False when out of memory. */
static inline bool bit_set_add(bit_set *set, uint64_t number)
{
	if (number / 64 >= set->len && !vec_extend(set, number / 64 + 1 - set->len))
		return false;
	set->data[number / 64] |= 1ULL << number % 64;
	return true;
}

static inline bool bit_set_has(const bit_set *set, uint64_t number)
{
	return number / 64 < set->len && set->data[number / 64] >> number % 64 & 1;
}

static inline void survey_release(struct survey *survey)
{
	vec_free(&survey->ended_spans);
	vec_free(&survey->chosen_calls);
}

#endif
