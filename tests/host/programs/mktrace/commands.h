/* SPDX-License-Identifier: GPL-2.0-only */
/* The lines of a scenario. main.c describes the language. */
#ifndef MKTRACE_COMMANDS_H
#define MKTRACE_COMMANDS_H

#include "recording.h"

#define FUNCTION (LPROF_SYMBOL_TEXT | LPROF_SYMBOL_HOOKABLE)
#define MOST_WORDS 48

struct line {
	const struct command *command;
	unsigned int number, count;
	char *words[MOST_WORDS]; /* after the command */
};

struct command {
	const char *name;
	unsigned int least; /* words */
	bool setting;
	void (*run)(struct recording *recording, const struct line *line);
};

/* NULL if there is none of that name. */
const struct command *command_find(const char *name);

_Noreturn void refuse(const struct line *line, const char *why);
uint64_t number_in(const struct line *line, const char *word);
/* The value of a word, or 0 if the line has none there. */
uint64_t number_at(const struct line *line, unsigned int index);

#define COMMAND(name) void do_##name(struct recording *recording, const struct line *line)

/* From events.c. */
COMMAND(event);
COMMAND(print);

/* From program.c. */
COMMAND(containers);
COMMAND(move);
COMMAND(user_stacks);
COMMAND(user);

/* From values.c. */
COMMAND(retvals);
COMMAND(prototype);
COMMAND(arguments);
COMMAND(returns);
COMMAND(left_out);

#endif
