// SPDX-License-Identifier: GPL-2.0-only
/* Unwinds with the kernel's own unwinder, and fills in the frames that it is known to miss. */
#include <linux/mm.h>
#include <linux/uaccess.h>

#include "calibrate/kernel/pass.h"
#include "hook/trampoline.h"
#include "hook/unexported.h"
#include "note.h"
#include "sample.h"

/* Each can bring a guess with it. */
#define MOST_FRAMES (LPROF_SAMPLE_MAX_CALLERS / 2)

struct scratch {
	unsigned long frames[MOST_FRAMES];
	u64 sample[2 + LPROF_SAMPLE_MAX_CALLERS];
};

static_assert(sizeof(struct scratch) <= LPROF_SCRATCH_BYTES);

#ifdef CONFIG_X86_64

#include <asm/unwind.h>

#define CALL_OPCODE 0xe8
#define CALL_BYTES 5
#define MOV_OPCODE 0x89

static struct lprof_extent return_hook __ro_after_init;

void __init lprof_sample_init(void)
{
	return_hook = lprof_unexported_extent("return_to_handler");
}

/* ORC's entry is wrong for an instruction of fgraph's return path, and the unwinder then warns. */
static bool is_in_return_hook(unsigned long address)
{
	return address > return_hook.start && address < return_hook.start + return_hook.size;
}

static unsigned int save_frames(struct pt_regs *regs, unsigned long *frames)
{
	struct unwind_state state;
	unsigned int count = 1;

	frames[0] = instruction_pointer(regs);
	if (is_in_return_hook(frames[0]))
		return count;
	for (unwind_start(&state, current, regs, NULL); !unwind_done(&state) && count < MOST_FRAMES;
	     unwind_next_frame(&state)) {
		frames[count] = unwind_get_return_address(&state);
		if (lprof_trampoline_has(frames[count]))
			continue;
		if (!frames[count] || is_in_return_hook(frames[count++]))
			break;
	}
	return count;
}

static unsigned long guess_first_caller(struct pt_regs *regs)
{
	return 0;
}

/* A function that has ended in a tail call has no frame, but a direct call of it still names it. */
static unsigned long guess_callee(unsigned long return_address)
{
	const u8 *call = (const u8 *)return_address - CALL_BYTES;
	s32 distance;

	if (offset_in_page(return_address) < CALL_BYTES || *call != CALL_OPCODE)
		return 0;
	memcpy(&distance, call + 1, sizeof(distance));
	return return_address + distance;
}

/*
 * An interrupt comes one instruction after an sti. x86 code cannot be decoded backwards, so this
 * knows only the sti that has replaced a paravirtual call, and has a nop behind it.
 */
static bool follows_irq_enable(unsigned long address)
{
	static const u8 sti_nop[] = { 0xfb, 0x0f, 0x1f, 0x44, 0x00, 0x00 };
	u8 code[1 + sizeof(sti_nop)];

	if (copy_from_kernel_nofault(code, (void *)address - sizeof(code), sizeof(code)))
		return false;
	/* After a mov's opcode, the same byte names two registers. */
	return code[0] != MOV_OPCODE && !memcmp(code + 1, sti_nop, sizeof(sti_nop));
}

#else

void __init lprof_sample_init(void)
{
}

static unsigned int save_frames(struct pt_regs *regs, unsigned long *frames)
{
	return lprof_unexported(stack_trace_save_regs)(regs, frames, MOST_FRAMES, 0);
}

/*
 * In a leaf function, a prologue or an epilogue, only the link register has the caller. Elsewhere
 * it names the next frame or the function itself. It may be signed, or lead to a hook.
 */
static unsigned long guess_first_caller(struct pt_regs *regs)
{
	unsigned long link = procedure_link_pointer(regs);
	int index = 0;

	if (!(link & BIT(55)))
		return 0;
	link = lprof_address((unsigned long)schedule, link);
	if (lprof_trampoline_has(link))
		return 0;
	return lprof_unexported(ftrace_graph_ret_addr)(current, &index, link,
						       (void *)frame_pointer(regs)) -
	       1;
}

/* A kernel with frame pointers makes no tail calls. */
static unsigned long guess_callee(unsigned long return_address)
{
	return 0;
}

static bool follows_irq_enable(unsigned long address)
{
	u32 code;

	if (copy_from_kernel_nofault(&code, (void *)address - sizeof(code), sizeof(code)))
		return false;
	/* "msr daifclr, #any" and "msr daif, xN" */
	return (code & 0xfffff0ff) == 0xd50340ff || (code & 0xffffffe0) == 0xd51b4220;
}

#endif

/* An NMI counts as a hard interrupt too, so one of those is always the sample's own. */
static u32 interrupted_context(void)
{
	return (hardirq_count() > HARDIRQ_OFFSET ? LPROF_IN_HARDIRQ : 0) |
	       (lprof_context() & LPROF_IN_SOFTIRQ);
}

static unsigned int unwind(struct pt_regs *regs, struct lprof_sample *sample, unsigned long *frames)
{
	unsigned int count = 0, found, i;

	/* The first is the interrupted address itself. */
	found = save_frames(regs, frames);
	if (found == MOST_FRAMES)
		sample->flags |= LPROF_SAMPLE_CUT;
	if (!in_nmi() && follows_irq_enable(sample->address))
		sample->flags |= LPROF_SAMPLE_LATE;
	sample->callers[count] = guess_first_caller(regs);
	count += !!sample->callers[count];
	for (i = 1; i < found; i++) {
		if (lprof_trampoline_has(frames[i]))
			continue;
		sample->callers[count] = guess_callee(frames[i]);
		count += !!sample->callers[count];
		/* A call that never returns can be the last instruction of its function. */
		sample->callers[count++] = frames[i] - 1;
	}
	return count;
}

void lprof_sample_write(struct pt_regs *regs, u64 weight)
{
	struct lprof_sample *sample = NULL;
	struct lprof_draft draft;
	struct scratch *scratch;
	unsigned int count = 0;

	lprof_note_begin(&draft);
	if (draft.cpu) {
		draft.cpu->samples++;
		scratch = draft.cpu->scratch;
		sample = (struct lprof_sample *)scratch->sample;
		sample->address = user_mode(regs) ? 0 : instruction_pointer(regs);
		sample->weight = min_t(u64, weight, U32_MAX);
		sample->flags = interrupted_context();
		if (!user_mode(regs))
			count = unwind(regs, sample, scratch->frames);
	}
	lprof_note_end(&draft, LPROF_NOTE_SAMPLE, user_mode(regs), sample,
		       struct_size(sample, callers, count));
}
