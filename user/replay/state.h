/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What a replay remembers between two records: each CPU's last reading, and each task's one stack of
 * open calls. The sums are not here, but in the tally.
 */
#ifndef LPROF_REPLAY_STATE_H
#define LPROF_REPLAY_STATE_H

#include "replay/backtrace.h"
#include "replay/names.h"
#include "replay/observer.h"
#include "replay/tally.h"

#define STACK_MOST_FRAMES 512 /* deeper calls count for their callers */
#define TASK_MOST_WAITS 4

enum frame_flag {
	/* Not a call, but the bottom of the stack or the root of an interrupt. See base.h. */
	FRAME_BASE = 1 << 0,
	FRAME_UNNAMED = 1 << 1, /* a base that may stand for calls whose entries were not seen */
	FRAME_BRACKETED = 1 << 2, /* an interrupt that irq_enter_rcu began */
	FRAME_OVER_SOFTIRQ = 1 << 3, /* an interrupt that landed in a softirq */
	FRAME_TRACER = 1 << 4, /* a call that runs only because of lprof */
	FRAME_WAITING = 1 << 5, /* see TRAIT_WAITS */
	FRAME_ENDS_IRQ = 1 << 6, /* a call of irq_exit_rcu */
	FRAME_CUT = 1 << 7, /* some of it was not seen or is not selected */
	FRAME_ABSENT = 1 << 8, /* none of it has been selected so far */
	FRAME_ANNOUNCED = 1 << 9, /* to the observer */
	FRAME_UNSEEN = 1 << 10, /* its entry is missing, so it is never announced */
	FRAME_RESUMED = 1 << 11, /* its entry is in an earlier file of a rotation */
	FRAME_SERVES_TRACER = 1 << 12, /* an interrupt that lprof asked for */
	FRAME_SAMPLE = 1 << 13, /* one that took a sample */
	FRAME_UNTYPICAL = 1 << 14, /* it is counted, but not timed; see period.h */
	FRAME_CHOSEN =
		1 << 15, /* for its values; during the survey, it may yet be. See choice.h. */
};

/* A bit per column that was invalid during the call follows the flags. */
#define FRAME_INVALID_SHIFT 16

/* No entry has this as its context, so the fast loop leaves such a frame's callees alone. */
#define CONTEXT_NONE 1U

struct frame {
	struct path *path; /* a tracer's frame has its caller's, and leaves it alone */
	struct path **guess; /* where the fast loop looks first for the next callee */
	uint32_t what; /* the hook site */
	uint32_t context; /* the LPROF_IN_* bits of its entry */
	uint32_t flags; /* without any, the fast loop may close it */
	/* These three are a base's. */
	uint8_t level; /* enum root */
	uint8_t calls_named; /* how many unseen calls it has turned out to stand for */
	uint16_t outer_base; /* the index of the base below */
	uint64_t start;
	uint64_t net[MAX_COLUMNS]; /* the task's, at the start */
};

/* What only an observer of calls needs of an open one. */
struct frame_detail {
	struct cost self, callees;
	struct off_cpu off;
	uint32_t start_cpu;
};

struct frame_values {
	struct call_values values;
	uint64_t number; /* with FRAME_CHOSEN: among the candidates */
};

/* What an unnamed bottom frame has spent on each CPU. It is the kernel's if the frame gets a name. */
struct provisional {
	u32_vec cpus; /* their indexes, in rising order */
	VEC(struct amount) amounts; /* for each of them, the columns that slots hold */
};

struct lock_wait {
	uint64_t address, since;
	uint32_t flags;
};

struct open_span {
	const char *name, *key; /* of the event that began it; the key may be NULL */
	uint64_t start;
	bool will_end; /* as the survey has found */
	bool chosen; /* by its key */
	bool cut, absent; /* the filter has left out some of it, or all so far */
	bool in_interrupt, outside_calls; /* where it began */
	struct span_sums before; /* for an observer of spans: the task's, at the start */
};

struct task {
	struct frame *frames, *top;
	struct frame_detail *details; /* beside the frames, if calls are observed */
	struct frame_values *values; /* likewise, if engine.keeps_values */
	uint32_t capacity;
	uint32_t base; /* the index of the innermost one */
	/* For an observer of outermost calls: the index of the open one, or 0, and its answer. */
	uint32_t outermost;
	bool expanded;
	const struct backtrace *user_stack; /* beneath its calls, or NULL */
	uint32_t excess; /* open calls for which there was no room */
	/* Calibrated cost so far, less that of interrupts that are over. A call's total is its rise. */
	uint64_t net[MAX_COLUMNS];
	struct provisional provisional;
	struct lock_wait waits[TASK_MOST_WAITS];
	uint32_t wait_count;

	VEC(struct open_span) spans;
	VEC(uint64_t) surveyed_spans; /* in their place while the survey is taken: their numbers */
	uint32_t chosen_spans, chosen_calls;
	struct cost *interrupts; /* for an observer of spans: of all that have landed on it */
	/* Where --function narrows spans: the selected functions' sums, outside interrupts and in. */
	struct kernel_sums *narrowed;

	struct cpu *cpu, *last_cpu; /* cpu is NULL while it is switched out */
	uint32_t stint, overrun; /* as in its last note */
	uint32_t role; /* enum lprof_role */
	enum lprof_switch reason; /* why it last left, or is about to */
	uint32_t sleep_flags; /* LPROF_SLEEP_*, likewise */
	uint64_t arrived, left;
	bool admitted; /* it and its CPU pass the filter; to be selected, it may need a span or a call too */
	bool idle, selected, ever_selected;
	bool trapped; /* its last outermost call was for a uprobe */
	bool works; /* in a sampled replay: it is recorded, and is neither idle nor the reader */
	bool recorded; /* at some time, it was one of the tasks that the recording chose */
	bool controls; /* it is an lprofctl other than the reader, such as "lprofctl stop" */
	bool tallied; /* a tally has had a row for it */
	bool broken; /* it left by a gap, not by a switch */
	bool after_gap; /* an exit without an entry is not a stale one */

	struct name_cursor name;
	struct observed_task identity;
	struct task_sums sums; /* since its last row */
	struct task *next_ending;
};

struct reader_stint {
	uint64_t start, end;
	uint64_t earlier; /* the length of all before it */
};

/* The CPU's last hard interrupt, which may have been to wake the reader; see reader_wake.h. */
struct reader_wake {
	double work_before; /* the CPU's, in calibrated ticks */
	uint64_t interrupt_end;
	bool preempted; /* a task was, with no record in between */
};

struct cpu {
	uint32_t index, number;
	bool selected;
	struct tally_cpu *sums; /* its row of the present tally */

	/* The records that have not been replayed. */
	const struct lprof_slot *slot, *end;
	byte_vec copies; /* where those are, in a live replay */
	bool starved; /* it has run out of records, and may get more */
	bool ended; /* it will get no more */
	bool queued; /* it waits in the order, with the note at "slot" */
	uint32_t place; /* there */
	uint64_t next_time; /* of that note */

	/* The last reading. */
	uint64_t time;
	uint32_t info;
	uint32_t counters[LPROF_MAX_COUNTERS];
	uint32_t invalid; /* the columns that the last segment had no value for */

	struct task *task, *idle;
	const struct backtrace *user_stack; /* of its last note, for the sample or event after it */
	bool copies_stack; /* its last note was a piece of a user stack's copy */
	bool started, stopped;
	bool leaving; /* the task has written its LPROF_NOTE_SWITCH */
	VEC(struct reader_stint) reader_stints; /* see reader_time.h */
	struct reader_wake wake;

	const struct overhead_model *model;
	const struct overhead_period *period; /* all zero unless overhead is subtracted */

	uint64_t tally_start; /* its first reading in the present tally */
	uint64_t lost; /* records, by all its notes so far */
	struct trace_cpu_summary tallied; /* what earlier tallies have had */
};

static inline bool task_is_reader(const struct task *task)
{
	return task->role == LPROF_ROLE_READER || task->role == LPROF_ROLE_MUTED_READER;
}

/* Whether --function takes in a call that @caller makes: by its name, or by the user stack above. */
static inline bool task_call_is_candidate(const struct task *task, const struct frame *caller,
					  const struct function *function)
{
	return function->selected || (caller == task->frames && !function_is_root(function) &&
				      task->user_stack && task->user_stack->inside);
}

/* The level of a slot's context, which is also the root that it belongs under. */
static inline enum root info_level(uint32_t info)
{
	if (info & LPROF_IN_NMI)
		return ROOT_NMI;
	if (info & LPROF_IN_HARDIRQ)
		return ROOT_HARDIRQ;
	return info & LPROF_IN_SOFTIRQ ? ROOT_SOFTIRQ : ROOT_ALL;
}

/* The root of the interrupt in which the CPU's last reading was taken, if it has one. */
static inline struct frame *state_interrupt_of_note(const struct cpu *cpu)
{
	struct frame *root = &cpu->task->frames[cpu->task->base];

	return cpu->task->base && root->level == info_level(cpu->info) ? root : NULL;
}

static inline uint32_t info_rejected_since(uint32_t info, uint32_t before)
{
	return (LPROF_INFO_REJECTED(info) - LPROF_INFO_REJECTED(before)) & LPROF_REJECTED_MASK;
}

#endif
