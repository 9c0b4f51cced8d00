// SPDX-License-Identifier: GPL-2.0-only
/* Connects the trampolines to lprof.ko and parts them again. With no exit function, it stays. */
#include <linux/module.h>
#include <linux/static_call.h>

#include <lprof/version.h>

#include "resident/resident.h"

static int lprof_no_entry(unsigned long site, const unsigned long *registers)
{
	return 0;
}

static void lprof_no_exit(unsigned long site, unsigned long value)
{
}

/* arm64.S calls through the pointer at the start of each key. */
DEFINE_STATIC_CALL(lprof_resident_entry, lprof_no_entry);
DEFINE_STATIC_CALL(lprof_resident_exit, lprof_no_exit);

void lprof_resident_connect(const struct lprof_callbacks *callbacks)
{
	static_call_update(lprof_resident_exit, callbacks ? callbacks->exit : lprof_no_exit);
	static_call_update(lprof_resident_entry, callbacks ? callbacks->entry : lprof_no_entry);
}

static int __init lprof_resident_init(void)
{
	if (LPROF_HAVE_TRAMPOLINE)
		return 0;
	pr_err("lprof: the trampoline needs " LPROF_TRAMPOLINE_NEEDS "\n");
	return -EOPNOTSUPP;
}
module_init(lprof_resident_init);

MODULE_DESCRIPTION("Trampolines for lprof, which stay loaded for the tasks that sleep in them");
MODULE_LICENSE("GPL");
MODULE_VERSION(LPROF_VERSION);
