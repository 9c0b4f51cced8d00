/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Says how many words of stack arguments each of the kernel's functions takes. The trampoline calls
 * a function from a frame of its own and copies that many, so too low a count corrupts them.
 *
 * BTF answers for most functions, but it goes by name, and so may describe another function of the
 * same name, or one whose arguments the compiler has since changed. The function's own code is
 * therefore checked against it. Where BTF has no answer, as for a compiler's clone, the code alone
 * decides, and any doubt leaves the function out.
 */
#ifndef LPROF_BTF_CLASSIFIER_H
#define LPROF_BTF_CLASSIFIER_H

#include "base/error.h"
#include "base/vec.h"
#include "symbols/table.h"

enum obstacle {
	OBSTACLE_NONE,
	OBSTACLE_VARIADIC,
	OBSTACLE_TOO_MANY_WORDS,
	OBSTACLE_NO_MODULE_BTF,
	OBSTACLE_NO_CODE,
	OBSTACLE_ADDRESSED,
	OBSTACLE_TAIL_CALL,
	OBSTACLE_UNCLEAR_CODE,
};

struct function_class {
	uint8_t obstacle;
	uint8_t stack_words; /* if there is no obstacle */
	bool typed; /* BTF has its prototype, and its code agrees */
};

struct classifier;

/*
 * It reads sys/kernel/btf and proc/kcore below @root, which is "" except in tests, and fails if the
 * kernel has no BTF. @table must outlive it.
 */
struct classifier *classifier_new(const struct symtab *table, const char *root, struct error *err);
void classifier_free(struct classifier *classifier);

/* Why the kernel's code cannot be read, or NULL if it can. */
const char *classifier_blindness(const struct classifier *classifier);

/* @function is one of the table's. Each is worked out once, when it is first asked about. */
struct function_class classifier_ask(struct classifier *classifier, const struct symbol *function);
/* Completes "left out, because". */
const char *obstacle_text(enum obstacle obstacle);

/* Replaces @message with the function's LPROF_SIDE_PROTOTYPE, or empties it if it is not typed. */
int classifier_describe(struct classifier *classifier, const struct symbol *function,
			bool with_arguments, byte_vec *message, struct error *err);

#endif
