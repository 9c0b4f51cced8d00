/* SPDX-License-Identifier: GPL-2.0-only */
/* Keeps a static function of a test module whole, and called as written, so that it has a hook. */
#ifndef OPAQUE_H
#define OPAQUE_H

#include <linux/compiler.h>

#if __has_attribute(__noipa__)
#define OPAQUE __attribute__((__noipa__))
#elif defined(CONFIG_X86_KERNEL_IBT)
/*
 * Under kCFI, __used would give it an endbr but no preamble. When the loader seals that endbr, it
 * writes to the preamble's place, which is then in another function or outside the module.
 */
#define OPAQUE noinline
#else
/* clang still drops calls to a function that does nothing, so give each a barrier() at least. */
#define OPAQUE noinline __used
#endif

#endif
