/* SPDX-License-Identifier: GPL-2.0-only WITH Linux-syscall-note */
/*
 * Messages of the side ring: what must outlive overflow and overwriting of the
 * records. Each is a multiple of 8 bytes long. Skip types that you do not know.
 */
#ifndef LPROF_SIDE_H
#define LPROF_SIDE_H

#include <linux/types.h>

#include <lprof/record.h>

enum lprof_side_type {
	LPROF_SIDE_PAD, /* fills the end of the ring; may stop short of "time" */
	LPROF_SIDE_TASK, /* struct lprof_side_task */
	LPROF_SIDE_SYMBOL, /* struct lprof_side_symbol */
	LPROF_SIDE_MODULE, /* struct lprof_side_module */
	LPROF_SIDE_MARK, /* NUL-terminated text */
	LPROF_SIDE_BATCH, /* struct lprof_side_batch */
	LPROF_SIDE_WARNING, /* struct lprof_side_warning */
	LPROF_SIDE_GONE, /* struct lprof_side_gone */
	LPROF_SIDE_SAMPLE_COST, /* struct lprof_side_sample_cost[] */
	/* The reader makes these two. */
	LPROF_SIDE_USER_FRAME, /* struct lprof_side_user_frame */
	LPROF_SIDE_PROTOTYPE, /* see <lprof/prototype.h> */
};

struct lprof_side {
	__u32 bytes; /* with this header and the padding */
	__u16 type;
	__u16 cpu;
	__u64 time; /* the records' clock */
};

enum lprof_task_news {
	LPROF_TASK_SEEN, /* first met in this recording */
	LPROF_TASK_FORKED, /* from now on the PID means this new task */
	LPROF_TASK_RENAMED, /* by exec or prctl */
	LPROF_TASK_MOVED, /* to another cgroup */
};

struct lprof_side_task {
	__u32 news;
	__u32 pid;
	__u32 tgid;
	__u32 parent; /* of a forked task */
	char comm[16]; /* NUL-terminated, otherwise any bytes */
};

#define LPROF_CGROUP_PATH_BYTES 512

/* Follows struct lprof_side_task, except in imports and in traces of release 0.1. */
struct lprof_side_container {
	__u32 pid; /* these two are in the task's own PID namespace */
	__u32 tgid;
	char cgroup[]; /* its path in cgroup v2; one that is too long has "..." for its start */
};

/*
 * No task has this PID any more, so a reader may let go of its name once it has the records up to
 * now. A later task message brings the PID back. A trace need not keep these.
 */
struct lprof_side_gone {
	__u32 pid;
	__u32 reserved;
};

#define LPROF_SYMBOL_TEXT (1U << 0)
#define LPROF_SYMBOL_HOOKABLE (1U << 1)
/* A kprobe, BPF program or live patch shares the hook site, which lengthens its path. */
#define LPROF_SYMBOL_SHARED (1U << 2)
/* The filter chose it, but the trampoline cannot tell that its stack arguments are safe. */
#define LPROF_SYMBOL_LEFT_OUT (1U << 3)

/*
 * A symbol holds from its message's time, which is 0 if it predates the recording,
 * until a later one covers its address. Aliases share an address, and the kernel's
 * own choice of name comes first.
 */
struct lprof_side_symbol {
	__u64 address;
	__u32 size; /* 0: up to the next symbol */
	__u32 flags;
	char names[]; /* "symbol\0module\0"; the kernel's module is "vmlinux" */
};

/* A module that is loaded in mid-recording follows this with its symbols. */
struct lprof_side_module {
	__u32 loaded; /* 0: unloaded */
	__u32 reserved;
	char name[64];
};

#define LPROF_FRAME_INCOMPLETE (1U << 0) /* it stands for unknown callers; its name says why */

/* User stacks share their outer frames, and so make a tree. A trace numbers its frames from 1. */
struct lprof_side_user_frame {
	__u32 id;
	__u32 caller; /* a lower id, or 0 */
	__u32 flags;
	__u32 reserved;
	char names[]; /* "function\0module\0"; the module is the name of its program or library */
};

#define LPROF_WARNING_LOSS (1U << 0) /* records are missing; otherwise some values are off */
#define LPROF_WARNING_FAILURE (1U << 1) /* the recording has not done what was asked */

/*
 * What a recording could not record or measure. It is said once, and holds to the recording's
 * end. The reader's summary and every report repeat it.
 */
struct lprof_side_warning {
	__u32 flags;
	__u32 reserved;
	char text[]; /* a NUL-terminated clause, in lower case and without a full stop */
};

/*
 * A calibration batch is one loop of "iterations" turns, recorded through the
 * real hooks between two LPROF_KIND_STAMP slots. The loops differ only in what
 * one turn does. A twin is the same code with a no-op for a hook site.
 */
enum lprof_batch {
	LPROF_BATCH_LOOP, /* nothing */
	LPROF_BATCH_TWIN, /* calls the empty function's twin */
	LPROF_BATCH_EMPTY, /* calls the empty function, which is in a module */
	LPROF_BATCH_NESTED_TWIN, /* calls a twin that calls the twin */
	LPROF_BATCH_NESTED, /* calls a function that calls the empty one */
	/* Only where hooks in vmlinux are cheaper to reach than those in modules. */
	LPROF_BATCH_VMLINUX_TWIN, /* calls the twin through a pointer */
	LPROF_BATCH_VMLINUX, /* calls an empty vmlinux function through a pointer */
	/* Only with -g or --depth. */
	LPROF_BATCH_REJECTED, /* as VMLINUX, or else as EMPTY, but the hook turns it away */
	/* Only in some rounds, at start and stop. */
	LPROF_BATCH_DETOUR, /* as EMPTY, with an LPROF_NOTE_SYNC before each entry */
	/* The kernel's helpers for these two may be hooked, and then surround the note. */
	LPROF_BATCH_PROBE, /* passes a tracepoint whose probe writes a note */
	LPROF_BATCH_EVENT, /* passes a trace event that is recorded as -t does; only with -t */
	/* Only at start and stop. They show how much of a hook can hide behind a slow instruction. */
	LPROF_BATCH_CHAIN_TWIN, /* calls the next one's twin */
	LPROF_BATCH_CHAIN, /* calls a function that is one long chain of dependent instructions */
	/* PROBE with no hooked helper, as when the kernel inlines it. Only if helpers are hooked. */
	LPROF_BATCH_BARE_PROBE,
	/* The same with one probe, which x86 calls directly. Only where wake-ups are recorded. */
	LPROF_BATCH_LONE_PROBE,
	LPROF_BATCH_ARGUMENTS, /* as EMPTY, with LPROF_NOTE_ARGUMENTS; only with --args */
	LPROF_BATCH_USER_STACK, /* writes an LPROF_NOTE_USER_STACK without frames; only with those */
	LPROF_BATCH_KINDS,
};

enum lprof_phase {
	LPROF_PHASE_START,
	LPROF_PHASE_PERIODIC,
	LPROF_PHASE_STOP,
};

struct lprof_side_batch {
	__u16 kind;
	__u16 phase;
	__u32 round; /* counts per CPU; the batches of a round ran back to back */
	__u32 iterations;
	__u32 record_bytes;
	__u32 records[]; /* an NMI adds its own records, which spoils the batch */
};

#define LPROF_SAMPLE_COST_HOOKED (1U << 0) /* the first record was an entry */

/*
 * What one sample took from a loop that only reads the clock and the counters. The records of a
 * sample's interrupt measure its middle, and "outside" is the rest: the way there and back.
 */
struct lprof_side_sample_cost {
	__u32 flags;
	__u32 whole; /* in ticks */
	__s32 outside[2 + LPROF_MAX_COUNTERS]; /* the clock, each counter, and zeroes */
};

#endif
