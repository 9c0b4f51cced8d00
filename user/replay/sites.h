/* SPDX-License-Identifier: GPL-2.0-only */
/* Finds the function at each hook site, from symbols that may arrive at any time. */
#ifndef LPROF_REPLAY_SITES_H
#define LPROF_REPLAY_SITES_H

#include "base/cursor.h"
#include "replay/function.h"
#include "replay/prototypes.h"

struct site {
	const struct function *function;
	uint32_t traits; /* those of the function that apply in this recording */
	struct symbol_span span; /* when the site is this function's */
	uint64_t symbol_address; /* 0 if no symbol covers it */
	const struct trace_prototype *prototype; /* or NULL */
};

/* Set the first four, and leave the rest zero. */
struct sites {
	const struct trace_info *info;
	struct function_table *functions;
	bool uses_perf; /* the recording has events or samples */
	bool uses_probes; /* some of those events are probes */

	VEC(struct trace_symbol) symbols;
	struct prototypes prototypes;
	struct strmap modules;
	struct symtab *table; /* of the first "tabled" symbols */
	size_t tabled;
	struct map by_what; /* to a struct site in the arena */
	struct site spare; /* for those beyond the limit */
	struct arena arena;
	bool failed; /* memory ran out, and a site is [unknown] for that reason */
};

void sites_release(struct sites *sites);

int sites_add_symbol(struct sites *sites, const struct lprof_side *header, struct cursor body,
		     struct error *err);
/* Lets lookups see what has been added. 1 if that changes a site that was looked up, 0, or -1. */
int sites_update(struct sites *sites, struct error *err);

/* Never NULL. It lasts until the next call. */
const struct site *sites_find(struct sites *sites, uint32_t what, uint64_t time);
/* The function at any address of a stack, or NULL if no symbol covers it. */
const struct function *sites_find_known(struct sites *sites, uint64_t address, uint64_t time);

#endif
