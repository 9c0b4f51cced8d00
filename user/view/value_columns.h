/* SPDX-License-Identifier: GPL-2.0-only */
/* A call's arguments, its return value and its user stack, as the views of single calls show them. */
#ifndef LPROF_VIEW_VALUE_COLUMNS_H
#define LPROF_VIEW_VALUE_COLUMNS_H

#include "profile/observer.h"
#include "view/report/table.h"

/* A call in words. */
struct call_words {
	char arguments[LPROF_MAX_ARGUMENT_REGISTERS][VALUE_TEXT_BYTES];
	unsigned int argument_count;
	bool has_result;
	struct value_text result;
	int error;
};

/* @values may be NULL. */
void call_words_spell(struct call_words *words, const struct call_values *values);
/* Appends "(name=value, ...)", and " = result" if it has one. */
void call_words_append(const struct call_words *words, char *text, size_t room);

/* Prototypes last only as long as their replay. These two keep the words, in far less room. */
bool call_words_pack(const struct call_words *words, byte_vec *bytes);
void call_words_unpack(struct call_words *words, const unsigned char *bytes);

/* In CSV and JSON, if the profile has values: arguments, retval and error. */
void columns_values(struct table *table, const struct profile *profile,
		    const struct call_words *words);
/* In CSV and JSON, if the profile has user stacks. */
void columns_user_stack(struct table *table, const struct profile *profile,
			const struct backtrace *stack);

#endif
