/* SPDX-License-Identifier: GPL-2.0-only */
/* Code that BTF does not describe, for tests/unit/test_classifier.c. */
	.text
never_returns:
	brk	#0x800

registers.isra.0:
	stp	x29, x30, [sp, #-32]!
	mov	x29, sp
	stp	x19, x20, [sp, #16]
	ldp	x29, x30, [sp], #32
	ret
	.balign	8
	.quad	0xffff8000f94003e0	/* ftrace's pointer for the next function; half of it is a load */
second.isra.0:
	sub	sp, sp, #1, lsl #12
	bl	six
	ldr	x0, [sp, #4096 + 8]
	add	sp, sp, #1, lsl #12
	ret
framed.isra.0:
	sub	sp, sp, #48
	stp	x29, x30, [sp, #32]
	add	x29, sp, #32
	sub	sp, sp, x0
	ldp	x0, x1, [x29, #24]
	sub	sp, x29, #32
	add	sp, sp, #48
	ret
far_pair.isra.0:
	sub	sp, sp, #640
	add	x9, sp, #512
	ldp	x0, x1, [x9, #128]
	add	sp, sp, #640
	ret
/* No jump leads to the second part, as behind a static key, and the call before it is deeper. */
hidden.isra.0:
1:	cbnz	x0, 2f
	ret
2:	sub	sp, sp, #64
	bl	never_returns
	ldr	x0, [sp]
	bl	six
	b	1b
with_cold.isra.0:
	str	x19, [sp, #-16]!
.Lrejoin:
	ldr	x19, [sp], #16
	ret
with_cold.isra.0.cold:
	ldr	w0, [sp, #24]
	b	.Lrejoin
passes_on.isra.0:
	tbnz	x0, #0, second.isra.0
	b	nine
indirect.isra.0:
	br	x16
to_variadic.isra.0:
	b	variadic
circle.isra.0:
	b	circle.isra.1
circle.isra.1:
	b	circle.isra.0
addressed.isra.0:
	stp	x29, x30, [sp, #-16]!
	add	x0, sp, #16
	bl	six
	ldp	x29, x30, [sp], #16
	ret
unbalanced.isra.0:
	sub	sp, sp, #16
	ret
probed.isra.0:
	nop
	brk	#4
	ret
runs_on.isra.0:
	nop
namesake:
	ret

	.globl	mistaken, declared
mistaken:
	str	x19, [sp, #-16]!
	ldr	x0, [sp, #40]
	ldr	x19, [sp], #16
	ret
/* A read of a per-CPU offset names the stack pointer, to order itself. */
declared:
	mov	x5, sp
	br	x16
the_end:
