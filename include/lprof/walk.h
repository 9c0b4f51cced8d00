/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * One step up a user stack, by the rules of unwind.h. The module walks a task's memory with it, and
 * lprofctl walks copies. Neither the rule nor the stack need make sense.
 *
 * The file that includes this defines the two functions that are only declared here.
 */
#ifndef LPROF_WALK_H
#define LPROF_WALK_H

#include <lprof/unwind.h>

#define LPROF_WALK_INLINE static inline __attribute__((__always_inline__))

/* Both return 0 for success. The second gives a register of the innermost frame. */
LPROF_WALK_INLINE int lprof_walk_read(const void *source, __u64 address, __u64 *word);
LPROF_WALK_INLINE int lprof_walk_register(const void *source, __u16 number, __u64 *word);

/* The offsets are those of the interrupted registers in struct rt_sigframe, from a handler's CFA. */
#ifdef __aarch64__
#define LPROF_SIGNAL_FP 544
#define LPROF_SIGNAL_LINK 552
#define LPROF_SIGNAL_SP 560
#define LPROF_SIGNAL_IP 568
#define LPROF_LINK_REGISTER 30
/* The bits above hold a signature. */
#define LPROF_CODE_ADDRESS(word) LPROF_FRAME_OFFSET(word)
#else
#define LPROF_SIGNAL_FP 120
#define LPROF_SIGNAL_BX 128
#define LPROF_SIGNAL_SP 160
#define LPROF_SIGNAL_IP 168
#define LPROF_CODE_ADDRESS(word) (word)
#endif

#define LPROF_WALK_GO_ON (-1)
#define LPROF_NEAR_BYTES 8192ULL

/* A call that never returns can be the last instruction of its function. */
LPROF_WALK_INLINE __u64 lprof_walk_place(const struct lprof_walk *walk)
{
	return walk->ip - walk->called;
}

LPROF_WALK_INLINE int lprof_walk_restore(const void *source, __u64 *value, __u64 *at)
{
	int err = *at ? lprof_walk_read(source, *at, value) : 0;

	*at = 0;
	return err;
}

/* A handler may run on another stack, so the stack pointer can fall here. */
LPROF_WALK_INLINE int lprof_walk_signal(struct lprof_walk *walk, const void *source)
{
	__u64 frame = walk->sp;

	walk->called = 0;
	walk->signalled = 1;
	walk->rough = 0;
	walk->fp_at = frame + LPROF_SIGNAL_FP;
#ifdef __aarch64__
	if (lprof_walk_read(source, frame + LPROF_SIGNAL_LINK, &walk->link))
		return LPROF_STACK_UNREADABLE;
#else
	walk->bx_at = frame + LPROF_SIGNAL_BX;
#endif
	if (lprof_walk_read(source, frame + LPROF_SIGNAL_SP, &walk->sp) ||
	    lprof_walk_read(source, frame + LPROF_SIGNAL_IP, &walk->ip))
		return LPROF_STACK_UNREADABLE;
	return LPROF_WALK_GO_ON;
}

/*
 * Whether an interrupted function has made no frame record, as in arm64's vDSO, which has no rules.
 * If it has one, the link register is in it, or points just behind a call that the function made.
 */
LPROF_WALK_INLINE int lprof_walk_is_leaf(struct lprof_walk *walk, const void *source)
{
	__u64 link = LPROF_CODE_ADDRESS(walk->link), saved;

	return !walk->called && link && link - walk->ip + LPROF_NEAR_BYTES > 2 * LPROF_NEAR_BYTES &&
	       !lprof_walk_restore(source, &walk->fp, &walk->fp_at) &&
	       !lprof_walk_read(source, walk->fp + 8, &saved) && LPROF_CODE_ADDRESS(saved) != link;
}

/* On arm64 a frame record need not be at the top of its frame, so "sp" is then only a lower bound. */
LPROF_WALK_INLINE int lprof_walk_frame_pointer(struct lprof_walk *walk, const void *source)
{
	if (lprof_walk_is_leaf(walk, source)) {
		walk->ip = LPROF_CODE_ADDRESS(walk->link);
		walk->called = walk->rough = 1;
		return LPROF_WALK_GO_ON;
	}
	if (lprof_walk_restore(source, &walk->fp, &walk->fp_at) || walk->fp < walk->sp ||
	    walk->fp % 8 || lprof_walk_read(source, walk->fp + 8, &walk->ip) || !walk->ip)
		return LPROF_STACK_NO_RULE;
	walk->ip = LPROF_CODE_ADDRESS(walk->ip);
	walk->fp_at = walk->fp;
	walk->sp = walk->fp + 16;
	walk->rough = 1;
	walk->called = 1;
	return LPROF_WALK_GO_ON;
}

/* For any rule but LPROF_CFA_SP. */
LPROF_WALK_INLINE int lprof_walk_rare_cfa(struct lprof_walk *walk, const struct lprof_rule *rule,
					  const void *source, __u64 *cfa)
{
	int err;

	switch (rule->cfa) {
	case LPROF_CFA_FP:
		err = lprof_walk_restore(source, &walk->fp, &walk->fp_at);
		*cfa = walk->fp + rule->cfa_offset;
		break;
	case LPROF_CFA_BX:
		err = lprof_walk_restore(source, &walk->bx, &walk->bx_at);
		*cfa = walk->bx + rule->cfa_offset;
		break;
	case LPROF_CFA_REGISTER:
		if (walk->called || walk->signalled ||
		    lprof_walk_register(source, rule->cfa_register, cfa))
			return LPROF_STACK_NO_RULE;
		*cfa += rule->cfa_offset;
		return LPROF_WALK_GO_ON;
	case LPROF_CFA_AT_FP:
		err = lprof_walk_restore(source, &walk->fp, &walk->fp_at) ||
		      lprof_walk_read(source, walk->fp + rule->cfa_offset, cfa);
		walk->fp_at = walk->fp;
		break;
	case LPROF_CFA_PLT:
		*cfa = walk->sp + (walk->ip % 16 < 11 ? 8 : 16);
		return LPROF_WALK_GO_ON;
	default:
		return LPROF_STACK_NO_RULE;
	}
	return err ? LPROF_STACK_UNREADABLE : LPROF_WALK_GO_ON;
}

/* Only a function that was interrupted can still have its return address in a register. */
LPROF_WALK_INLINE int lprof_walk_unsaved_ra(struct lprof_walk *walk, const struct lprof_rule *rule,
					    const void *source)
{
	if (walk->called)
		return -1;
#ifdef __aarch64__
	if (rule->ra_register == LPROF_LINK_REGISTER) {
		walk->ip = walk->link;
		return 0;
	}
#endif
	return walk->signalled || lprof_walk_register(source, rule->ra_register, &walk->ip);
}

LPROF_WALK_INLINE void lprof_walk_note_saved(struct lprof_walk *walk, const struct lprof_rule *rule,
					     __u64 cfa)
{
	if (rule->fp_offset)
		walk->fp_at = cfa + rule->fp_offset;
#ifndef __aarch64__
	if (rule->bx_offset)
		walk->bx_at = cfa + rule->bx_offset;
#endif
}

/* Moves @walk to the caller. Returns LPROF_WALK_GO_ON, or an enum lprof_stack_end. */
LPROF_WALK_INLINE int lprof_walk_step(struct lprof_walk *walk, const struct lprof_rule *rule,
				      const void *source)
{
	__u64 cfa = walk->sp + rule->cfa_offset;

	if (__builtin_expect(rule->cfa != LPROF_CFA_SP, 0)) {
		int end;

		if (rule->cfa == LPROF_CFA_OUTERMOST)
			return LPROF_STACK_COMPLETE;
		if (rule->cfa == LPROF_CFA_SIGNAL)
			return lprof_walk_signal(walk, source);
		if (rule->cfa == LPROF_CFA_UNKNOWN)
			return lprof_walk_frame_pointer(walk, source);
		end = lprof_walk_rare_cfa(walk, rule, source, &cfa);
		if (end != LPROF_WALK_GO_ON)
			return end;
	}
#ifdef __aarch64__
	/* The frame pointer is exact, and the rule says where that lies in the frame. */
	if (__builtin_expect(walk->rough, 0)) {
		if (!rule->fp_offset || lprof_walk_restore(source, &walk->fp, &walk->fp_at))
			return LPROF_STACK_NO_RULE;
		cfa = walk->fp - rule->fp_offset;
		walk->rough = 0;
	}
#endif
	/* A function that has made a call has a frame. */
	if (__builtin_expect(cfa < walk->sp + walk->called, 0))
		return LPROF_STACK_LOOPS;
	if (__builtin_expect(!rule->ra_offset, 0)) {
		if (lprof_walk_unsaved_ra(walk, rule, source))
			return LPROF_STACK_NO_RULE;
	} else if (lprof_walk_read(source, cfa + rule->ra_offset, &walk->ip)) {
		return LPROF_STACK_UNREADABLE;
	}
	lprof_walk_note_saved(walk, rule, cfa);
	walk->ip = LPROF_CODE_ADDRESS(walk->ip);
	walk->sp = cfa;
	walk->called = 1;
	return LPROF_WALK_GO_ON;
}

#endif
