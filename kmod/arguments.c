// SPDX-License-Identifier: GPL-2.0-only
/* Follows the entry of a chosen function with a note of its argument registers. */
#include "arguments.h"
#include "note.h"
#include "resident/resident.h"

static struct lprof_sites chosen __read_mostly;
static lprof_entry_hook *record_entry __read_mostly;

static int lprof_arguments_entry(unsigned long site, const unsigned long *registers, u32 depth)
{
	int recorded;

	preempt_disable_notrace();
	recorded = record_entry(site, registers, depth);
	if (recorded && lprof_sites_search(chosen.sites, chosen.count, site))
		lprof_note_write(LPROF_NOTE_ARGUMENTS, site, registers,
				 LPROF_ARGUMENT_REGISTERS * sizeof(*registers));
	preempt_enable_notrace();
	return recorded;
}

const struct lprof_hooks *lprof_arguments_hooks(const struct lprof_sites *sites,
						const struct lprof_hooks *record)
{
	static struct lprof_hooks hooks = { .entry = lprof_arguments_entry };

	chosen = *sites;
	record_entry = record->entry;
	hooks.exit = record->exit;
	return &hooks;
}
