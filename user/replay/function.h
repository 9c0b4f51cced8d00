/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The functions that a replay has met, and what their names tell it. Several recordings can share
 * one table, which then gives a function the same id in all their tallies.
 */
#ifndef LPROF_REPLAY_FUNCTION_H
#define LPROF_REPLAY_FUNCTION_H

#include "base/map.h"
#include "base/vec.h"
#include "replay/identity.h"
#include "symbols/table.h"

/* Further functions all become [unknown]. */
#define FUNCTIONS_MOST (1U << 17)

/* The ordinal of every user function, so that none is taken for one of the kernel's. */
#define FUNCTION_USER_ORDINAL UINT32_MAX

/* Rows that are no kernel functions. They come first, so each is its own id. */
enum root {
	ROOT_ALL,
	ROOT_SOFTIRQ, /* these three are also the levels of interrupts */
	ROOT_HARDIRQ,
	ROOT_NMI,
	ROOT_IDLE,
	ROOT_OUTSIDE,
	ROOT_PATHLESS,
	ROOT_USER,
	ROOT_UNKNOWN,
	ROOT_IRQS_OFF, /* the code that a sample had to wait for */
	ROOTS,
};

enum trait {
	TRAIT_TRACER = 1 << 0, /* runs only because of lprof */
	TRAIT_IRQ_ENTER = 1 << 1,
	TRAIT_IRQ_EXIT = 1 << 2,
	TRAIT_WAITS = 1 << 3, /* in the idle task, its own time is the CPU's idling */
	TRAIT_RUNS_SOFTIRQS = 1 << 4,
	TRAIT_HOOK_CODE = 1 << 5, /* part of the way from a hook site to the tracer */
	TRAIT_VMLINUX = 1 << 6,
	TRAIT_ITERATOR = 1 << 7, /* calls a tracepoint's probes */
	TRAIT_PERF = 1 << 8, /* delivers events and samples, which may be someone else's */
	TRAIT_CLOCK = 1 << 9, /* hook code that the kernel calls for itself too */
	TRAIT_HOOK_RETURN =
		1 << 10, /* hook code that stands in a stack for a hooked call's caller */
	TRAIT_IRQ_ENTRY = 1 << 11, /* the outermost frame of an interrupt */
	TRAIT_ENABLES_IRQS = 1 << 12, /* it is called with interrupts off, and turns them on */
	TRAIT_USER = 1 << 13, /* a frame of a user stack, whose module is its program or library */
	TRAIT_INCOMPLETE = 1 << 14, /* stands for the callers that a user stack lacks */
	/* These three matter only in a recording with probes. */
	TRAIT_UPROBE = 1 << 15, /* runs only for a uprobe */
	TRAIT_TRAP = 1 << 16, /* as a task's outermost call, it handles a breakpoint or a step */
	TRAIT_RESUMES = 1 << 17, /* part of every return to user space, as from such a trap */
};

#define TRAITS_OF_UPROBES (TRAIT_UPROBE | TRAIT_TRAP | TRAIT_RESUMES)

/* The traits that need more than a plain push and pop. */
#define TRAITS_SPECIAL (TRAIT_TRACER | TRAIT_IRQ_ENTER | TRAIT_IRQ_EXIT | TRAIT_WAITS)

/* Its strings belong to the table. */
struct function {
	const char *name, *module;
	const char *const *aliases; /* its other names */
	uint32_t alias_count;
	uint32_t id;
	uint32_t ordinal; /* tells apart statics that share name and module; from 0, by address */
	uint32_t traits;
	uint64_t address; /* in the first recording that has it */
	uint64_t latest_address; /* a module that is loaded again has another */
	bool hookable;
	bool unnamed; /* no symbol covers it: the name is its address */
	bool ambiguous; /* its module has another of this name */
	bool selected; /* it matches one of the table's globs, or there are none */
	bool shared; /* another tracer shares its hook site */
};

/* Further samples are placed in their functions only. */
#define SPOTS_MOST (1U << 20)

/* An instruction that a sample fell on. */
struct spot {
	uint32_t function; /* its id */
	uint32_t offset; /* into that, or SAMPLE_NO_OFFSET */
};

struct function_table {
	const char *const *globs;
	size_t glob_count;
	VEC(struct function *) by_id;
	struct strmap by_name, modules;
	VEC(struct spot) spots;
	struct map by_spot;
	struct arena arena;
};

/* These return false or NULL when out of memory. @globs must outlive the table. */
bool function_table_init(struct function_table *table, const char *const *globs, size_t glob_count);
void function_table_release(struct function_table *table);
/* @symbol is NULL if nothing covers @address. */
struct function *function_intern(struct function_table *table, const struct symbol *symbol,
				 uint64_t address);
/* Beyond half of the limit these are [unknown], so that there is room for the kernel's. */
struct function *function_intern_user(struct function_table *table, const char *name,
				      const char *module, bool incomplete);

struct function *function_find(const struct function_table *table, const char *name,
			       const char *module, uint32_t ordinal);
/* A glob also matches a clone's base name, and aliases. It may end in ":mod:MODULE". */
bool function_matches(const struct function *function, const char *glob);

/* The id of a spot. A function's own id is that of a spot without an offset. */
uint32_t function_spot(struct function_table *table, const struct function *function,
		       uint64_t offset);

static inline struct spot function_spot_at(const struct function_table *table, uint32_t id)
{
	return id < FUNCTIONS_MOST ? (struct spot){ id, SAMPLE_NO_OFFSET } :
				     table->spots.data[id - FUNCTIONS_MOST];
}

static inline struct function *function_root(const struct function_table *table, enum root root)
{
	return table->by_id.data[root];
}

const char *function_root_name(enum root root);

/* [unknown] and [interrupts off] are none: they stand for real functions. */
static inline bool function_is_root(const struct function *function)
{
	return function->id < ROOT_UNKNOWN;
}

#endif
