// SPDX-License-Identifier: GPL-2.0-only
/*
 * kmod/resident/x86.S for user space. Nothing here knows a function's class, so every call gets the
 * dearest, which copies ten words of stack arguments. Nearly all of a kernel's functions need none.
 */
#include "graph.h"

/* clang-format off */
__asm__(".text\n"
	".p2align 4\n"
	".globl trampoline_stub\n"
	"trampoline_stub:\n"
	"	.irp register, r9, r8, rcx, rdx, rsi, rdi, rax\n"
	"	push %\\register\n"
	"	.endr\n"
	"	mov 56(%rsp), %rdi\n"
	"	sub $5, %rdi\n"
	"	push %rdi\n" /* user space keeps its stack aligned to 16 bytes */
	"	call trampoline_on_entry\n"
	"	test %al, %al\n"
	"	.irp register, rdi, rax, rdi, rsi, rdx, rcx, r8, r9\n"
	"	pop %\\register\n"
	"	.endr\n"
	"	jz 1f\n"
	"	.rept 10\n"
	"	push 88(%rsp)\n"
	"	.endr\n"
	"	lea 2f(%rip), %r11\n"
	"	push %r11\n"
	"	push 88(%rsp)\n"
	"1:	ret\n"

	"2:	push %rdx\n"
	"	push %rax\n"
	"	mov 96(%rsp), %rdi\n"
	"	sub $5, %rdi\n"
	"	call trampoline_on_exit\n"
	"	pop %rax\n"
	"	pop %rdx\n"
	"	call 3f\n"
	"	int3\n"
	"3:	add $96, %rsp\n"
	"	ret\n");
/* clang-format on */
