/* SPDX-License-Identifier: GPL-2.0-only */
/* Which calls are recorded: the sites to hook, and what -g, --depth and --trigger ask for. */
#ifndef LPROF_FILTER_H
#define LPROF_FILTER_H

#include <lprof/device.h>

#include "hook/hook.h"
#include "patterns.h"

#define LPROF_BRACKETS 2

struct lprof_stopwatch;

/* Sorted. Without -g it is empty, and every function is a root. */
struct lprof_roots {
	unsigned int count;
	unsigned long sites[];
};

/*
 * Functions appear in it as their hook sites. While hooked, only a new module changes it, under
 * the lock in modules.h, and hooks read "roots" and "triggers" with preemption off.
 */
struct lprof_filter {
	struct lprof_hook_set hooked;
	struct lprof_patterns patterns;
	const struct lprof_hooks *record;
	unsigned long brackets[LPROF_BRACKETS];
	unsigned long triggers[LPROF_MAX_TRIGGERS]; /* 0 in a place that is free */
	struct lprof_roots *roots;
	unsigned long canary; /* one of our own sites that every filter hooks */
	unsigned int depth;
	bool rejects;
	bool planned; /* each period of a budgeted recording says what to hook */
	bool left_module; /* the trampoline has left a module out, and a warning has said so */
	u64 trigger_ticks;
	struct lprof_stopwatch *stopwatches; /* only with triggers */
};

int lprof_filter_init(void);
/* Destroy it after a failure too. */
int lprof_filter_create(struct lprof_filter *filter, struct lprof_start *start,
			unsigned int columns);
void lprof_filter_destroy(struct lprof_filter *filter);

/* Whether the back end may hook @site. */
bool lprof_filter_can_hook(const struct lprof_filter *filter, unsigned long site);
/* Whether it records the arguments of any function. */
bool lprof_filter_has_arguments(const struct lprof_filter *filter);

/* Whether it takes every call of every module, so that a new one cannot change it. */
bool lprof_filter_is_trivial(const struct lprof_filter *filter);
/* Applies the patterns to @module. Returns 1 if the hooks need an update, 0, or an error. */
int lprof_filter_add_module(struct lprof_filter *filter, const struct module *module,
			    struct lprof_side_ring *side);

#endif
