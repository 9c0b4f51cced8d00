// SPDX-License-Identifier: GPL-2.0-only
/* The one export. It has a file to itself, as static calls make genksyms take gigabytes. */
#include <linux/export.h>

#include "resident/resident.h"

#if LPROF_HAVE_TRAMPOLINE

#define DECLARE_TRAMPOLINE(words) extern const char lprof_trampoline_##words[];
LPROF_EACH_STACK_CLASS(DECLARE_TRAMPOLINE)
extern const char lprof_trampolines_end[];

#define TRAMPOLINE(words) lprof_trampoline_##words,
const struct lprof_resident lprof_resident_v1 = {
	.trampolines = { LPROF_EACH_STACK_CLASS(TRAMPOLINE) },
	.end = lprof_trampolines_end,
	.connect = lprof_resident_connect,
};
EXPORT_SYMBOL_GPL(lprof_resident_v1);

#endif
