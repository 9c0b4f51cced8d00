/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The trampolines for x86-64. A hook site calls one, and the body of the function is what follows
 * that call. While the body runs, the stack holds:
 *
 *	stack arguments
 *	the real return address
 *	the body's address		pushed by the site
 *	copies of the stack arguments
 *	the landing address		to which the body returns
 */
#include <linux/linkage.h>
#include <linux/objtool.h>
#include <asm/ftrace.h>
#include <asm/nospec-branch.h>
#include <asm/unwind_hints.h>

#include "resident/resident.h"

#if LPROF_HAVE_TRAMPOLINE

/* objtool makes the static calls direct only if it finds their keys in the same file. */
	.globl __SCK__lprof_resident_entry, __SCK__lprof_resident_exit

.macro TRAMPOLINE words
SYM_START(lprof_trampoline_\words, SYM_L_GLOBAL, .balign 16)
	ANNOTATE_NOENDBR
	push	%r9
	push	%r8
	push	%rcx
	push	%rdx
	push	%rsi
	push	%rdi
	mov	6*8(%rsp), %rdi
	sub	$MCOUNT_INSN_SIZE, %rdi
	mov	%rsp, %rsi
	call	__SCT__lprof_resident_entry
	pop	%rdi
	pop	%rsi
	pop	%rdx
	pop	%rcx
	pop	%r8
	pop	%r9
	test	%eax, %eax
	jz	.Lenter\@

	.rept	\words
	push	(\words + 1)*8(%rsp)
	.endr
	push	$.Llanding\@
	push	(\words + 1)*8(%rsp)
.Lenter\@:
	/* A return needs no endbr where it goes, and this one is predicted. */
	UNWIND_HINT_FUNC
	RET

	/*
	 * From here on the unwinder steps over the body's address, so that the function shows once.
	 * It looks a return address up by the byte before it.
	 */
	UNWIND_HINT sp_reg=ORC_REG_SP sp_offset=(\words+2)*8 type=UNWIND_HINT_TYPE_CALL
	nop
.Llanding\@:
	ANNOTATE_NOENDBR
	push	%rdx
	push	%rax
	mov	(\words + 2)*8(%rsp), %rdi
	sub	$MCOUNT_INSN_SIZE, %rdi
	mov	%rax, %rsi
	call	__SCT__lprof_resident_exit
	pop	%rax
	pop	%rdx

	/*
	 * The body's return has used up the prediction for ours. Without a call to make up for it,
	 * every return further out would be mispredicted too.
	 */
	ANNOTATE_INTRA_FUNCTION_CALL
	call	.Lleave\@
	int3
.Lleave\@:
	add	$(\words + 2)*8, %rsp
	UNWIND_HINT_FUNC
	RET
SYM_END(lprof_trampoline_\words, SYM_T_FUNC)
.endm

	.text
#define DEFINE_TRAMPOLINE(words) TRAMPOLINE words;
LPROF_EACH_STACK_CLASS(DEFINE_TRAMPOLINE)
	.globl lprof_trampolines_end
lprof_trampolines_end:

#endif
