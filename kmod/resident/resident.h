/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The interface of lprof_trampoline.ko.
 *
 * A trampoline calls the entry callback, then the hooked function's body, then the exit callback.
 * The real return address stays on the stack, and nothing is kept anywhere else. But a task can
 * sleep in the body for as long as it likes, and will come back through the trampoline, so that
 * has a module of its own, which is never unloaded.
 */
#ifndef LPROF_RESIDENT_H
#define LPROF_RESIDENT_H

#ifdef CONFIG_X86_64
/* The trampolines describe their frames to ORC, and make none that a frame pointer could follow. */
#define LPROF_HAVE_TRAMPOLINE IS_ENABLED(CONFIG_UNWINDER_ORC)
#define LPROF_TRAMPOLINE_NEEDS "a kernel with CONFIG_UNWINDER_ORC"
#define LPROF_ARGUMENT_REGISTERS 6
#else
#define LPROF_HAVE_TRAMPOLINE                                   \
	(IS_ENABLED(CONFIG_DYNAMIC_FTRACE_WITH_DIRECT_CALLS) && \
	 IS_ENABLED(CONFIG_DYNAMIC_FTRACE_WITH_CALL_OPS))
#define LPROF_TRAMPOLINE_NEEDS \
	"a kernel with CONFIG_DYNAMIC_FTRACE_WITH_DIRECT_CALLS, which Linux 6.1 lacks on arm64"
#define LPROF_ARGUMENT_REGISTERS 8
#endif

/*
 * There is one trampoline for each even number of words of stack arguments. A word too many is
 * always there to be read, as the caller's return address lies beyond them. More might be beyond
 * the top of an interrupt stack.
 */
#define LPROF_EACH_STACK_CLASS(each) each(0) each(2) each(4) each(6) each(8) each(10)
#define LPROF_STACK_CLASSES 6
#define LPROF_WORDS_A_CLASS 2

#ifndef __ASSEMBLER__

/* @entry returns whether it wants the exit. If not, the function runs as if it had no hook. */
struct lprof_callbacks {
	int (*entry)(unsigned long site, const unsigned long *registers);
	void (*exit)(unsigned long site, unsigned long value);
};

struct lprof_resident {
	const char *trampolines[LPROF_STACK_CLASSES]; /* in rising order, */
	const char *end; /* up to here */
	/* NULL disconnects. Running callbacks are over after both kinds of tasks RCU grace period. */
	void (*connect)(const struct lprof_callbacks *callbacks);
};

/* Raise the number with any change that the other module would notice. */
extern const struct lprof_resident lprof_resident_v1;

void lprof_resident_connect(const struct lprof_callbacks *callbacks);

#endif

#endif
