// SPDX-License-Identifier: GPL-2.0-only
/* Functions that do nothing, built with hook sites. They differ, or they would be folded into one. */
#include <linux/compiler.h>

#include "hook/placeholders.h"

#define DEFINE_PLACEHOLDER(words)                            \
	static noinline void lprof_placeholder_##words(void) \
	{                                                    \
		asm volatile("" : : "i"(words));             \
	}
LPROF_EACH_STACK_CLASS(DEFINE_PLACEHOLDER)

#define PLACEHOLDER(words) lprof_placeholder_##words,
void (*const lprof_placeholders[LPROF_STACK_CLASSES])(void) = {
	LPROF_EACH_STACK_CLASS(PLACEHOLDER)
};
