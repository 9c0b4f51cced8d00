/* SPDX-License-Identifier: GPL-2.0-only */
/* Code that BTF does not describe, for tests/unit/test_classifier.c. */
	.text
__x86_return_thunk:
	ret
__x86_indirect_thunk_rax:
	call	1f
1:	mov	%rax, (%rsp)
	ret
never_returns:
	ud2

registers.isra.0:
	push	%rbx
	sub	$16, %rsp
	mov	%rdi, 8(%rsp)
	mov	24(%rsp), %rax		/* the return address */
	add	$16, %rsp
	pop	%rbx
	jmp	__x86_return_thunk
second.isra.0:
	push	%rbx
	call	six
	push	24(%rsp)
	call	seven
	add	$8, %rsp
	pop	%rbx
	ret
framed.isra.0:
	push	%rbp
	mov	%rsp, %rbp
	and	$-16, %rsp
	sub	$64, %rsp
	mov	%rdi, 56(%rsp)
	mov	32(%rbp), %rax
	leave
	ret
not_framed.isra.0:
	push	%rbp
	sub	$8, %rsp
	mov	%rsp, %rbp
	mov	%rdi, %rbp
	mov	64(%rbp), %rax
	pop	%rcx
	pop	%rbp
	ret
/* No jump leads to the second part, as behind a static key, and the call before it is deeper. */
hidden.isra.0:
1:	test	%rdi, %rdi
	jnz	2f
	ret
2:	sub	$64, %rsp
	call	never_returns
	mov	8(%rsp), %rdi
	call	six
	jmp	1b
with_cold.isra.0:
	push	%rbx
.Lrejoin:
	pop	%rbx
	ret
with_cold.isra.0.cold:
	mov	24(%rsp), %rdi
	jmp	.Lrejoin
passes_on.isra.0:
	test	%rdi, %rdi
	jnz	second.isra.0
	jmp	nine
indirect.isra.0:
	jmp	__x86_indirect_thunk_rax
to_variadic.isra.0:
	jmp	variadic
circle.isra.0:
	jmp	circle.isra.1
circle.isra.1:
	jmp	circle.isra.0
addressed.isra.0:
	lea	8(%rsp), %rdi
	call	six
	ret
unbalanced.isra.0:
	push	%rbx
	ret
probed.isra.0:
	nop
	int3
	nop
	ret
runs_on.isra.0:
	nop
namesake:
	ret

	.globl	mistaken, declared
mistaken:
	push	%rbx
	mov	40(%rsp), %rax
	pop	%rbx
	ret
/* It aligns its frame by way of the address of its arguments. */
declared:
	lea	8(%rsp), %r10
	and	$-16, %rsp
	lea	-8(%r10), %rsp
	jmp	*%rax
the_end:
