/* SPDX-License-Identifier: GPL-2.0-only */
/* What a back end gives to hook.c. hook.h explains the members. */
#ifndef LPROF_BACKEND_H
#define LPROF_BACKEND_H

#include "hook/hook.h"

struct lprof_backend {
	int (*attach)(const struct lprof_hooks *hooks, const struct lprof_hook_set *set,
		      char *error);
	void (*detach)(void);
	int (*update)(const struct lprof_hook_set *set);
	bool (*needs_update)(void); /* may be NULL */
	const char *(*rival)(void);
};

extern const struct lprof_backend lprof_fgraph, lprof_trampoline;

#endif
