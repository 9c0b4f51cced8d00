/* SPDX-License-Identifier: GPL-2.0-only */
/* A key is the text by which --by groups events, spans, tasks or calls, and --key selects them. */
#ifndef LPROF_REPLAY_KEY_H
#define LPROF_REPLAY_KEY_H

#include "base/error.h"
#include "base/map.h"
#include "replay/identity.h"

#define KEY_NAME_BYTES 256
#define KEY_TEXT_BYTES 4200 /* room for the longest string that a uprobe reads */
/* Beyond either limit, a table gives KEY_OTHERS. */
#define KEYS_MOST (1U << 18)
#define KEYS_MOST_BYTES (64U << 20)
#define KEY_OTHERS "[others]"

enum key_form {
	KEY_EXACT,
	KEY_LOG2, /* "NAME/log2": a number's range between two powers of two */
	KEY_SHAPE, /* "NAME/shape": text with a question mark for each number and quoted string */
};

struct key_rule {
	char name[KEY_NAME_BYTES]; /* of a field or an argument; "" for no rule */
	enum key_form form;
	const char *glob; /* of --key: what the key must match */
};

/* From "NAME[/FORM]", which goes on with "=GLOB" if it @selects. The glob stays in @text. */
int key_rule_parse(struct key_rule *rule, const char *text, bool selects, struct error *err);
bool key_matches(const struct key_rule *rule, const char *key);

/* These write to @text, which has room for KEY_TEXT_BYTES. */
void key_of_range(uint64_t number, bool is_signed, char *text);
void key_to_shape(char *text);

/* What every task has, and so every event and span. Ends with NULL. */
extern const char *const key_task_names[];
/* An index into those, or -1. */
int key_task_find(const char *name);
/* Empty if the trace does not say. */
void key_of_task(int index, const struct observed_task *task, char *text);

/* All zero is empty. */
struct keys {
	struct strmap texts;
	size_t bytes;
};

/* The one copy of @text's safe form. NULL when out of memory. */
const char *keys_intern(struct keys *keys, const char *text);

#endif
