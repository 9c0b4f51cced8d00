/* SPDX-License-Identifier: GPL-2.0-only WITH Linux-syscall-note */
/*
 * The records that one CPU writes, in time order, into its ring and a trace.
 *
 * A stream is made of slots of little-endian 32-bit words. Each slot holds one
 * reading of the clock and of every counter:
 *
 *	+------+------+------+-----------+-----
 *	| what | time | info | counter 0 | ...
 *	+------+------+------+-----------+-----
 *
 *	info:	 31    30    29   28          10 9    8 7     0
 *		+-----+-----+-----+--------------+------+-------+
 *		| nmi | irq | soft|   rejected   | kind | depth |
 *		+-----+-----+-----+--------------+------+-------+
 *
 * time		The clock's low half. A record is less than 2^32 ticks after the
 *		reading before it, unless it is a note, which has the high half.
 *		A low half that falls by 2^31 or less is a clock that stepped back.
 * counter	The low 31 bits of the count, so deltas are taken modulo 2^31, or
 *		LPROF_COUNT_INVALID. A delta over LPROF_COUNT_TRUST_MS may have wrapped.
 * depth	Frames below this call on the kernel's shadow stack. Frames of other
 *		tracers and of earlier recordings count too, so it is only a hint.
 *		The trampoline keeps no such stack, and writes LPROF_DEPTH_UNKNOWN.
 * rejected	How many calls -g and --depth have turned away on this CPU, modulo
 *		2^19. It moves by less than that between two readings.
 * nmi/irq/soft	The context; the highest bit set is the level. Some functions
 *		(irq_enter_rcu, irq_exit_rcu) leave at another level than they enter.
 *
 * An entry or exit is one slot, and "what" is the low half of the address of its
 * hook site, which lies a few bytes into the function. Where return values are recorded,
 * each exit is followed by the return register, in LPROF_RETVAL_BYTES.
 *
 * Everything else is a note. The tracer's slow work happens between a note's two
 * readings, so that it measures itself, and only the constant cost of getting
 * there and back needs calibration:
 *
 *	+-----------+-------------------+------+---------+-----------+
 *	| head slot | struct lprof_note | data | padding | tail slot |
 *	+-----------+-------------------+------+---------+-----------+
 *
 * Every note names the running task, and a note precedes the first record of a
 * task that has just been switched in. The segment that ends at such a note is
 * the new task's. The entries and exits between LPROF_NOTE_SWITCH and that note
 * are still the old task's, because the tracepoint fires before the switch.
 */
#ifndef LPROF_RECORD_H
#define LPROF_RECORD_H

#include <linux/types.h>

#define LPROF_MAX_COUNTERS 6

struct lprof_slot {
	__u32 what;
	__u32 time;
	__u32 info;
	__u32 counters[];
};

#define LPROF_SLOT_BYTES(counters) (12U + 4U * (counters))
#define LPROF_RETVAL_BYTES 8U

enum lprof_kind {
	LPROF_KIND_ENTRY,
	LPROF_KIND_EXIT,
	LPROF_KIND_NOTE, /* the head of a note */
	/*
	 * A bare reading: a note's tail, or either end of a calibration batch.
	 * Where a record should start in a ring, it says that the block ends.
	 */
	LPROF_KIND_STAMP,
};

#define LPROF_KIND_SHIFT 8
#define LPROF_REJECTED_SHIFT 10
#define LPROF_REJECTED_MASK 0x7ffffU
#define LPROF_IN_SOFTIRQ (1U << 29)
#define LPROF_IN_HARDIRQ (1U << 30)
#define LPROF_IN_NMI (1U << 31)
#define LPROF_IN_INTERRUPT (LPROF_IN_SOFTIRQ | LPROF_IN_HARDIRQ | LPROF_IN_NMI)

#define LPROF_DEPTH_UNKNOWN 0xffU

#define LPROF_INFO_DEPTH(info) ((info)&0xffU)
#define LPROF_INFO_KIND(info) (((info) >> LPROF_KIND_SHIFT) & 3U)
#define LPROF_INFO_REJECTED(info) (((info) >> LPROF_REJECTED_SHIFT) & LPROF_REJECTED_MASK)

#define LPROF_COUNT_MASK 0x7fffffffU
#define LPROF_COUNT_INVALID 0x80000000U
#define LPROF_COUNT_TRUST_MS 100

/* All kernel and module text lies within 2 GiB of text_base, an address in the kernel's. */
static inline __u64 lprof_address(__u64 text_base, __u32 what)
{
	return text_base + (__u64)(__s64)(__s32)(what - (__u32)text_base);
}

/* The comments give each type's arg and data, and the batch that prices it. */
enum lprof_note_type {
	/* A hook's detour for a new task, block or clock epoch. BATCH_DETOUR. */
	LPROF_NOTE_SYNC,
	/* This CPU starts and stops recording. Between a stop and a start is a gap. */
	LPROF_NOTE_START,
	LPROF_NOTE_STOP,
	/* The periodic counter reading and calibration round, in an interrupt. */
	LPROF_NOTE_TICK,
	/*
	 * The task is about to leave the CPU. arg: see enum lprof_switch. data: none, or the next
	 * task's struct lprof_late_wakeup. BATCH_PROBE.
	 */
	LPROF_NOTE_SWITCH,
	/* arg: the child's PID. BATCH_PROBE, like the next three. */
	LPROF_NOTE_FORK,
	/* arg: the PID before the exec, which differs if a thread replaced its leader. */
	LPROF_NOTE_EXEC,
	/* arg: the PID of the task that was renamed, or moved to another cgroup. */
	LPROF_NOTE_RENAME,
	/* The task runs on until it is switched out dead. */
	LPROF_NOTE_EXIT,
	/* arg: the tracefs event id. data: the event in tracefs format. BATCH_EVENT. */
	LPROF_NOTE_EVENT,
	/* arg: 1 in user mode. data: struct lprof_sample. */
	LPROF_NOTE_SAMPLE,
	/* Follows the exit of the call that fired --trigger. BATCH_DETOUR. */
	LPROF_NOTE_TRIGGER,
	/* Each CPU's mark of a change of hooks. arg: a rising number. data: lprof_period_note. */
	LPROF_NOTE_PERIOD,
	/*
	 * The next seven are hand-offs, which are written whatever the task's role. data: as much of
	 * struct lprof_handoff as they use. BATCH_LONE_PROBE.
	 */
	LPROF_NOTE_WAKEUP, /* arg: see LPROF_WOKEN_PID(). detail: that task's count of switches. */
	LPROF_NOTE_MIGRATE, /* arg: a PID. detail: the CPU whose run queue it leaves. */
	LPROF_NOTE_WORK_QUEUE, /* object: the work item */
	LPROF_NOTE_WORK_START, /* the same, and its function */
	LPROF_NOTE_WORK_END,
	/* arg: the disk's major << 20 | minor. detail: enum lprof_request_kind. object: the request. */
	LPROF_NOTE_REQUEST_ISSUE,
	LPROF_NOTE_REQUEST_DONE, /* the same; it comes once for each part that completes */
	/*
	 * The task's user stack: before its outermost call, an event outside any call, or a sample.
	 * In a ring, data: struct lprof_user_stack. In a trace, arg: the id of its innermost
	 * LPROF_SIDE_USER_FRAME, or 0 if it has none. BATCH_USER_STACK, like the next.
	 */
	LPROF_NOTE_USER_STACK,
	/* A piece of a struct lprof_user_copy. arg: its offset. In a trace it has no data. */
	LPROF_NOTE_USER_COPY,
	/*
	 * Follows the entry of a function that --args chose. arg: that entry's "what". data: a __u64
	 * for each argument register, in the order of the calling convention: 6 on x86-64 and 8 on
	 * arm64. An interrupt's records may come between the two. BATCH_ARGUMENTS.
	 */
	LPROF_NOTE_ARGUMENTS,
};

/*
 * "handler" is the same throughout one run of an interrupt's handler, one of a softirq's, or one
 * stint of a kernel thread, and is 0 elsewhere. It ties a wake-up to the request whose completion
 * caused it. Addresses are used again, so an object is the latest one to have had its address.
 */
struct lprof_handoff {
	__u32 handler;
	__u32 detail;
	__u64 object;
	__u64 function;
};

/* A task that is woken while it is still on a CPU may not get as far as sleeping. */
#define LPROF_WOKEN_ON_CPU (1U << 31)
#define LPROF_WOKEN_PID(arg) ((arg) & ~LPROF_WOKEN_ON_CPU)
/* In place of a CPU: the task is on no run queue, and its wake-up is choosing one. */
#define LPROF_NOT_QUEUED (~0U)

enum lprof_request_kind {
	LPROF_REQUEST_OTHER,
	LPROF_REQUEST_READ,
	LPROF_REQUEST_WRITE,
	LPROF_REQUEST_FLUSH,
	LPROF_REQUEST_DISCARD,
};

/* A wake-up that got no note of its own, as on a CPU that is not recorded. It may be an old one. */
struct lprof_late_wakeup {
	__u64 time;
	__u32 woken; /* these two are the arg and the detail of an LPROF_NOTE_WAKEUP */
	__u32 stint;
	__u32 waker; /* the PID that was running */
	__u32 context; /* LPROF_IN_* */
	char comm[16]; /* the waker's */
};

#define LPROF_SAMPLE_MAX_CALLERS 192
#define LPROF_SAMPLE_CUT (1U << 0) /* the outermost callers did not fit */
#define LPROF_SAMPLE_LATE (1U << 1) /* it had to wait for interrupts to be turned on, just here */

/*
 * A sample may end after "address", and then has no stack. The callers are addresses inside
 * functions, innermost first. An unwinder misses some frames, so likely ones are filled in, and a
 * function may come twice in a row where it was called once.
 */
struct lprof_sample {
	__u64 address; /* where it interrupted; 0 in user mode */
	__u32 weight; /* how much of the sampled event it stands for */
	__u32 flags; /* and the LPROF_IN_* bits of what it interrupted */
	__u64 callers[];
};

#define LPROF_PERIOD_MAX_FUNCTIONS 256

/*
 * From here to the next period, every call of these functions is recorded. While hooks are being
 * moved, some calls of others are recorded too, so that time is a period that lists none.
 */
struct lprof_period_note {
	__u64 reader_ns; /* the CPU time that the reader has used since it last said so */
	__u32 anchors; /* the calls of the first so many are a measure of the work beneath them */
	__u32 reserved;
	__u64 functions[]; /* 0 for one that could not be hooked */
};

enum lprof_switch {
	LPROF_SWITCH_PREEMPTED,
	LPROF_SWITCH_SLEEPING,
	LPROF_SWITCH_DEAD,
};

/* Where wake-ups are recorded, LPROF_SWITCH_SLEEPING may come with one of these. */
#define LPROF_SLEEP_UNINTERRUPTIBLE (1U << 8)
#define LPROF_SLEEP_IDLE (1U << 9) /* TASK_IDLE, or a kernel thread's interruptible sleep */
#define LPROF_SWITCH_HOW(arg) ((arg)&0xffU)

/* What is recorded while a task runs. */
enum lprof_role {
	LPROF_ROLE_TRACED,
	LPROF_ROLE_MUTED, /* outside -p or the command: no entries */
	LPROF_ROLE_READER, /* lprofctl: only the interrupts that land on it */
	LPROF_ROLE_MUTED_READER, /* lprofctl outside -p; only where wake-ups are recorded */
};

/* The "what" of a note's head. Its tail's is zero. */
#define LPROF_NOTE_WHAT(type, role, data_bytes) ((type) | (role) << 8 | (data_bytes) << 16)
#define LPROF_NOTE_TYPE(what) ((what)&0xffU)
#define LPROF_NOTE_ROLE(what) (((what) >> 8) & 0xffU)
#define LPROF_NOTE_DATA_BYTES(what) ((what) >> 16)
#define LPROF_NOTE_MAX_DATA 8192U

struct lprof_note {
	__u32 time_high; /* of the head's reading */
	__u32 pid; /* 0 is this CPU's own idle task */
	__u32 stint; /* how often the task had been switched out when it came in */
	__u32 lost; /* records dropped just before this one; saturates */
	__u32 overrun; /* the task's calls past the kernel's depth limit, ever */
	__u32 arg;
};

/* The length of a whole note, head and tail included. */
static inline __u32 lprof_note_bytes(__u32 slot_bytes, __u32 data_bytes)
{
	__u32 body = (__u32)sizeof(struct lprof_note) + data_bytes;

	return (2 + (body + slot_bytes - 1) / slot_bytes) * slot_bytes;
}

#endif
