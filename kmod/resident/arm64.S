/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The trampolines for arm64. ftrace_caller branches to one with the real return address in x9,
 * and that of the function's body in x30. While the body runs, the stack holds:
 *
 *	stack arguments
 *	a frame record			with the real return address, signed
 *	x8 and the body's address
 *	copies of the stack arguments
 */
#include <linux/linkage.h>
#include <asm/assembler.h>
#include <asm/ftrace.h>

#include "resident/resident.h"

#if LPROF_HAVE_TRAMPOLINE

.macro sign_link
#ifdef CONFIG_ARM64_PTR_AUTH_KERNEL
	hint	#25 /* paciasp */
#endif
.endm

.macro pop_frame words
	ldp	x29, x30, [sp, #(\words + 2) * 8]
	add	sp, sp, #(\words + 4) * 8
#ifdef CONFIG_ARM64_PTR_AUTH_KERNEL
	hint	#29 /* autiasp */
#endif
.endm

.macro TRAMPOLINE words
SYM_FUNC_START(lprof_trampoline_\words)
	mov	x16, x30
	mov	x30, x9
	sign_link
	stp	x29, x30, [sp, #-16]!
	mov	x29, sp
	stp	x0, x1, [sp, #-80]!
	stp	x2, x3, [sp, #16]
	stp	x4, x5, [sp, #32]
	stp	x6, x7, [sp, #48]
	stp	x8, x16, [sp, #64]
	sub	x0, x16, #MCOUNT_INSN_SIZE
	mov	x1, sp
	ldr_l	x17, __SCK__lprof_resident_entry
	blr	x17
	mov	w17, w0
	ldp	x2, x3, [sp, #16]
	ldp	x4, x5, [sp, #32]
	ldp	x6, x7, [sp, #48]
	ldp	x8, x16, [sp, #64]
	ldp	x0, x1, [sp], #64
	cbz	w17, .Lunwanted\@

	.rept	\words / 2
	ldp	x9, x10, [sp, #(\words + 2) * 8]
	stp	x9, x10, [sp, #-16]!
	.endr
	adr	x30, .Llanding\@
	/* A return needs no bti where it goes, and this one is predicted. */
	ret	x16

.Llanding\@:
	stp	x0, x1, [sp, #-16]!
	mov	x1, x0
	ldr	x0, [x29, #-8]
	sub	x0, x0, #MCOUNT_INSN_SIZE
	ldr_l	x17, __SCK__lprof_resident_exit
	blr	x17
	ldp	x0, x1, [sp], #16

	/*
	 * The body's return has used up the prediction for ours. Without a call to make up for it,
	 * every return further out would be mispredicted too.
	 */
	bl	.Lleave\@
	brk	#0
.Lleave\@:
	pop_frame \words
	ret

.Lunwanted\@:
	pop_frame 0
	ret	x16
SYM_FUNC_END(lprof_trampoline_\words)
.endm

	.text
#define DEFINE_TRAMPOLINE(words) TRAMPOLINE words;
LPROF_EACH_STACK_CLASS(DEFINE_TRAMPOLINE)
	.globl lprof_trampolines_end
lprof_trampolines_end:

#endif
