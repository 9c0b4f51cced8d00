// SPDX-License-Identifier: GPL-2.0-only
/* Passes each request to the back end in use, and answers what is the same for both. */
#include "arch.h"
#include "hook/backend.h"
#include "hook/unexported.h"
#include "lock.h"

static const struct lprof_backend *backend;

int lprof_hook_attach(const struct lprof_hooks *hooks, const struct lprof_hook_set *set,
		      char *error)
{
	lockdep_assert_held(&lprof_lock);
	backend = set->callees ? &lprof_trampoline : &lprof_fgraph;
	return backend->attach(hooks, set, error);
}

void lprof_hook_detach(void)
{
	lockdep_assert_held(&lprof_lock);
	backend->detach();
}

int lprof_hook_update(const struct lprof_hook_set *set)
{
	might_sleep();
	return backend->update(set);
}

bool lprof_hook_needs_update(void)
{
	return backend->needs_update && backend->needs_update();
}

const char *lprof_hook_rival(void)
{
	return backend->rival();
}

bool lprof_hook_is_live(unsigned long site)
{
	u32 instruction;

	memcpy(&instruction, (const void *)site, sizeof(instruction));
	return lprof_site_is_live(instruction);
}

unsigned long lprof_hook_site(unsigned long address, unsigned long size)
{
	size = min_t(unsigned long, size, LPROF_SITE_WINDOW);
	return size ? lprof_unexported(ftrace_location_range)(address, address + size - 1) : 0;
}
