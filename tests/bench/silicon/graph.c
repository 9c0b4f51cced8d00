// SPDX-License-Identifier: GPL-2.0-only
/*
 * What matters to a pipeline is kept: a site that is a no-op or a call, saved registers, a shadow
 * stack, the unfenced clock readings that Linux 6.12 takes for itself, and two returns a call that
 * the processor cannot predict.
 */
#include "graph.h"

#include <err.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include <x86intrin.h>

#define SITE_BYTES 5
#define OPCODE_CALL 0xe8
#define MOST_FRAMES 64

struct frame {
	uintptr_t back, *place; /* the real return address, and where on the stack it was */
	struct graph_call call;
};

static struct frame frames[MOST_FRAMES];
static volatile uint32_t depth, entering;

void graph_entry_stub(void);
void graph_exit_stub(void);

/* clang-format off */
__asm__(".text\n"
	".p2align 4\n"
	"graph_entry_stub:\n"
	"	sub $56, %rsp\n"
	"	mov %rax, 0(%rsp)\n"
	"	mov %rdi, 8(%rsp)\n"
	"	mov %rsi, 16(%rsp)\n"
	"	mov %rdx, 24(%rsp)\n"
	"	mov %rcx, 32(%rsp)\n"
	"	mov %r8, 40(%rsp)\n"
	"	mov %r9, 48(%rsp)\n"
	"	mov 56(%rsp), %rdi\n"
	"	lea 64(%rsp), %rsi\n"
	"	push %rdi\n"
	"	call graph_enter\n"
	"	pop %rdi\n"
	"	mov 48(%rsp), %r9\n"
	"	mov 40(%rsp), %r8\n"
	"	mov 32(%rsp), %rcx\n"
	"	mov 24(%rsp), %rdx\n"
	"	mov 16(%rsp), %rsi\n"
	"	mov 8(%rsp), %rdi\n"
	"	mov 0(%rsp), %rax\n"
	"	add $56, %rsp\n"
	"	ret\n"

	/* It leaves by a return, not a jump, which keeps the processor's return stack in step. */
	".p2align 4\n"
	"graph_exit_stub:\n"
	"	push %rax\n"
	"	push %rdx\n"
	"	call graph_leave\n"
	"	mov %rax, %rdi\n"
	"	pop %rdx\n"
	"	pop %rax\n"
	"	call 1f\n"
	"	int3\n"
	"1:	mov %rdi, (%rsp)\n"
	"	ret\n");
/* clang-format on */

static __attribute__((noinline)) uint64_t graph_clock(void)
{
	return (unsigned __int128)__rdtsc() * 0x68b6b1a3 >> 32;
}

static __attribute__((noinline)) bool graph_push(uintptr_t site, uintptr_t *back)
{
	struct frame *frame = &frames[depth];

	if (depth == MOST_FRAMES)
		return false;
	frame->call.entered = graph_clock();
	frame->call.depth = depth++;
	frame->call.site = site;
	frame->back = *back;
	frame->place = back;
	if (graph_on_entry(&frame->call))
		return true;
	depth--;
	return false;
}

static __attribute__((used)) void graph_enter(uintptr_t after_site, uintptr_t *back)
{
	if (entering)
		return;
	entering = true;
	if (graph_push(after_site - SITE_BYTES, back))
		*back = (uintptr_t)graph_exit_stub;
	entering = false;
}

static __attribute__((used)) uintptr_t graph_leave(void)
{
	struct frame *frame = &frames[depth - 1];

	frame->call.left = graph_clock();
	graph_on_exit(&frame->call);
	depth--;
	return frame->back;
}

void graph_unprotect(void *site)
{
	size_t offset = (uintptr_t)site % getpagesize();

	if (mprotect((char *)site - offset, offset + SITE_BYTES,
		     PROT_READ | PROT_WRITE | PROT_EXEC))
		err(EXIT_FAILURE, "cannot make the program's code writable");
}

static void (*stub)(void) = graph_entry_stub;

void graph_use_trampoline(bool used)
{
	stub = used ? trampoline_stub : graph_entry_stub;
}

void graph_patch(void *site, bool hooked)
{
	static const uint8_t no_op[SITE_BYTES] = GRAPH_NO_OP;
	int32_t distance = (int32_t)((uintptr_t)stub - (uintptr_t)site - SITE_BYTES);
	uint8_t call[SITE_BYTES] = { OPCODE_CALL };

	memcpy(call + 1, &distance, sizeof(distance));
	memcpy(site, hooked ? call : no_op, SITE_BYTES);
}

/* A frame that is being pushed or popped may have a stale place, which then holds no stub. */
uint64_t graph_show_callers(void)
{
	uint64_t shown = 0;

	for (uint32_t i = 0; i < depth; i++) {
		if (frames[i].place && *frames[i].place == (uintptr_t)graph_exit_stub) {
			*frames[i].place = frames[i].back;
			shown |= 1ULL << i;
		}
	}
	return shown;
}

void graph_hide_callers(uint64_t shown)
{
	for (; shown; shown &= shown - 1)
		*frames[__builtin_ctzll(shown)].place = (uintptr_t)graph_exit_stub;
}
