/* SPDX-License-Identifier: GPL-2.0-only WITH Linux-syscall-note */
/*
 * The interface of /dev/lprof.
 *
 * Opening it takes CAP_SYS_ADMIN in the initial user namespace (EPERM) and a kernel
 * that is not locked down for confidentiality (EKEYREJECTED). There is one recording
 * at a time, and its reader goes through these steps on one open file:
 *
 *	SETUP	allocates buffers and counters, and makes this process the reader
 *	mmap	maps them
 *	SYMBOLS	names the kernel's addresses; later modules come by the side ring
 *	START	hooks the kernel, calibrates and starts recording
 *	poll	POLLIN: the side ring is half full, or in stream mode a CPU's is a quarter full.
 *		POLLHUP: stopped, and all is published.
 *		POLLPRI: a trigger has paused the recording, and all is published.
 *		POLLRDBAND: another process waits in CALL.
 *	FLUSH	interrupts each CPU to publish all that it has recorded so far. A
 *		nohz_full CPU is spared if it has been quiet since the last one, so
 *		the few records from just after that can come late.
 *	RESUME	goes on after a pause, with the trigger armed again
 *	PERIOD	in a budgeted recording, hooks other functions for a limited time
 *	OBJECT	and TABLE give the module what it needs for user stacks; see unwind.h
 *	REPORT	leaves the outcome for "lprofctl stop" and "status"
 *	close	with the last mapping gone, unhooks and frees everything
 *
 * STATUS, SYMBOLS, MARK, STOP and WAIT work on any open file. So does CALL, which
 * sleeps until the reader has taken a copy of the given descriptor with ANSWER. By
 * that, whoever may open the device can reach the reader from any namespace.
 *
 * Each argument starts with its own size, so that it can grow. Zero means the
 * default, and unknown flags or non-zero unknown members are refused. Pointers
 * travel as __u64. When SETUP or START fails, "error" has a sentence that says why;
 * nothing is hooked, and the step can be tried again.
 */
#ifndef LPROF_DEVICE_H
#define LPROF_DEVICE_H

#include <linux/ioctl.h>
#include <linux/types.h>

#define LPROF_DEVICE "/dev/lprof"
#define LPROF_ABI 1

#define LPROF_IOC_STATUS _IO(0xb9, 0x40) /* struct lprof_status */
#define LPROF_IOC_SETUP _IO(0xb9, 0x41) /* struct lprof_setup; EBUSY: has a reader */
#define LPROF_IOC_SYMBOLS _IO(0xb9, 0x42) /* struct lprof_symbols */
#define LPROF_IOC_START _IO(0xb9, 0x43) /* struct lprof_start */
#define LPROF_IOC_MARK _IO(0xb9, 0x44) /* struct lprof_text; ESRCH: not recording */
#define LPROF_IOC_STOP _IO(0xb9, 0x45) /* 0; returns unhooked; ESRCH: never started */
#define LPROF_IOC_REPORT _IO(0xb9, 0x46) /* struct lprof_text */
#define LPROF_IOC_WAIT _IO(0xb9, 0x47) /* 0; returns when the present reader has gone */
#define LPROF_IOC_FLUSH _IO(0xb9, 0x48) /* 0; does nothing unless recording */
#define LPROF_IOC_RESUME _IO(0xb9, 0x49) /* 0; ESRCH: not paused */
#define LPROF_IOC_CALL _IO(0xb9, 0x4a) /* a descriptor; ESRCH: not recording */
#define LPROF_IOC_ANSWER _IO(0xb9, 0x4b) /* 0; returns a descriptor; EAGAIN: nobody calls */
#define LPROF_IOC_PERIOD _IO(0xb9, 0x4c) /* struct lprof_period; ESRCH: not recording */

#define LPROF_ERROR_BYTES 256
#define LPROF_TEXT_BYTES 1024
#define LPROF_MAX_CPUS 8192
#define LPROF_MAX_TRIGGERS 4
#define LPROF_MAX_EVENTS 4096
#define LPROF_MAX_PIDS 4096
#define LPROF_MAX_FUNCTIONS (1U << 20)
#define LPROF_MAX_PATTERN_BYTES (64U << 20)
#define LPROF_MAX_DEPTH 255
#define LPROF_MAX_SAMPLE_HZ 100000

struct lprof_text {
	__u32 size;
	__u32 status; /* REPORT: the reader's exit status. MARK: 0. */
	char text[LPROF_TEXT_BYTES]; /* NUL-terminated */
};

enum lprof_state {
	LPROF_STATE_IDLE, /* no reader */
	LPROF_STATE_READY, /* set up, not started */
	LPROF_STATE_RECORDING,
	LPROF_STATE_STOPPED, /* unhooked, and the reader is still there */
};

enum lprof_stop {
	LPROF_STOP_NONE,
	LPROF_STOP_ASKED,
	LPROF_STOP_READER_GONE,
	LPROF_STOP_FULL, /* LPROF_MODE_FILL */
	LPROF_STOP_TRIGGER,
	LPROF_STOP_DURATION,
	LPROF_STOP_STARVED, /* hooked interrupts left a CPU no time for anything else */
	LPROF_STOP_BAD_TAIL, /* the reader wrote a tail that cannot be */
	LPROF_STOP_UNHOOKED, /* ftrace took the hooks away, as with kernel.ftrace_enabled=0 */
};

enum lprof_mode {
	LPROF_MODE_STREAM, /* a full ring drops new records */
	LPROF_MODE_FILL, /* a full ring stops the recording */
	LPROF_MODE_RING, /* a full ring drops its oldest block */
};

/* Whether LPROF_START_TRAMPOLINE can work. A module that is older than the flag leaves this 0. */
enum lprof_trampoline_state {
	LPROF_TRAMPOLINE_UNKNOWN,
	LPROF_TRAMPOLINE_READY,
	LPROF_TRAMPOLINE_NOT_LOADED, /* load LPROF_TRAMPOLINE_MODULE first */
	LPROF_TRAMPOLINE_UNSUPPORTED, /* by this kernel; START's error says what it lacks */
};

#define LPROF_TRAMPOLINE_MODULE "lprof_trampoline"

/* From "stop" on, this describes the last recording when there is none now. */
struct lprof_status {
	__u32 size;
	__u32 abi;
	char version[16];
	__u64 clock_hz; /* the TSC, or the arm64 counter that the kernel reads */
	__u64 clock; /* its value now */
	__u64 text_base; /* for lprof_address() */
	__u32 state;
	__u32 stop;
	__u32 reader; /* its PID in the caller's namespace */
	__u32 mode;
	__u32 cpus;
	__u32 counters;
	__u64 buffer_bytes;
	__u64 started; /* by the clock */
	__u64 stopped;
	__u64 records; /* written to the rings; a note is one record */
	__u64 lost;
	__u64 skipped; /* calls and samples of NMIs that arrived inside a note */
	__u64 side_lost; /* messages that found the side ring full */
	struct lprof_text report; /* size is 0 until the reader has sent it */
	/* The first release's struct ends here. */
	__u32 trampoline; /* enum lprof_trampoline_state; it is about the kernel, not a recording */
	__u32 start_flags; /* the LPROF_START_* of the present or the last recording */
	/* Calls that the trampoline did not record. Warnings in the side ring repeat these. */
	__u64 shared_calls; /* another tracer had the same hook site */
	__u64 deep_calls; /* too little of the stack was left */
};

enum lprof_source {
	LPROF_SOURCE_PMU, /* a perf event that is read from its register */
	LPROF_SOURCE_PAGE_FAULTS,
	LPROF_SOURCE_CONTEXT_SWITCHES,
};

/*
 * What one counter column counts on a range of CPUs. A hybrid machine has several
 * of these for a column. Each column must cover every traced CPU once.
 */
struct lprof_counter {
	__u32 column;
	__u32 source;
	__u32 first_cpu;
	__u32 last_cpu; /* inclusive; may lie beyond the machine's last */
	__u32 type; /* this and the configs are as in struct perf_event_attr */
	__u32 reserved;
	__u64 config;
	__u64 config1;
	__u64 config2;
};

#define LPROF_BLOCK_BYTES 16384U
#define LPROF_MIN_BUFFER_BYTES (4ULL * LPROF_BLOCK_BYTES)
#define LPROF_MAX_BUFFER_BYTES (64ULL << 30)

/*
 * Counters fail with ENODEV (no PMU, or not this event), ENOSPC (none free; see
 * "failed_column") or ETIME (reads are so slow that a hypervisor must trap them).
 */
struct lprof_setup {
	__u32 size;
	__u32 abi;
	__u32 mode;
	__u32 nr_cpus; /* in: 0 for all that are online. out: how many rings. */
	__u64 cpus; /* __u32[nr_cpus] */
	__u64 buffer_bytes; /* per CPU. out: what was taken, in whole blocks. */
	__u64 counters; /* struct lprof_counter[nr_counters] */
	__u32 nr_counters;
	__u32 failed_column; /* out; the columns before it did fit */
	__u64 control_bytes; /* out: the lengths of the mappings */
	__u64 tails_bytes;
	__u64 side_bytes;
	char error[LPROF_ERROR_BYTES];
};

/* Fills the buffer with LPROF_SIDE_SYMBOL messages, or fails with ENOSPC. */
struct lprof_symbols {
	__u32 size;
	__u32 reserved;
	__u64 buffer;
	__u64 bytes; /* in: room. out: used, or needed after ENOSPC. */
};

#define LPROF_START_NO_CALLS (1U << 0) /* hook no function */
#define LPROF_START_EXCLUDE (1U << 1) /* "functions" are the ones to leave out */
#define LPROF_START_ON_EXEC (1U << 2) /* "pids" are traced from their next exec */
#define LPROF_START_PAUSE (1U << 3) /* a trigger pauses the recording instead of stopping it */
/*
 * PERIOD says what to hook, and "functions" must be empty. Samples come at a fixed period of their
 * event, at first 10^9 / sample_hz.
 */
#define LPROF_START_BUDGET (1U << 4)
#define LPROF_START_WAKEUPS (1U << 5) /* write LPROF_NOTE_WAKEUP */
#define LPROF_START_HANDOFFS (1U << 6) /* and the notes of migrations, work items and requests */
#define LPROF_START_USER_STACKS (1U << 7) /* see <lprof/unwind.h> */
#define LPROF_START_CGROUP (1U << 8) /* only the tasks in "cgroup_fd" and below; "pids" is empty */
#define LPROF_START_TRAMPOLINE (1U << 9) /* hook with it, not fgraph; see struct lprof_callee */
#define LPROF_START_RETVALS (1U << 10) /* exits carry the return register; needs the trampoline */

#define LPROF_FAILED_SAMPLING (~0ULL)

/* The list of struct lprof_start to which a pattern's functions belong. */
enum lprof_use {
	LPROF_USE_ONLY, /* "functions", which then limits the hooks even while it is empty */
	LPROF_USE_EXCEPT, /* "functions" with LPROF_START_EXCLUDE; otherwise it overrules ONLY */
	LPROF_USE_ROOT,
	LPROF_USE_TRIGGER,
	LPROF_USES,
};

/* It has matched nothing yet. If it never does, the recording ends with a warning. */
#define LPROF_PATTERN_AWAITED (1U << 0)

/*
 * Addresses cannot name the functions of a module that is loaded after SETUP. Patterns choose
 * among those, before the module's init function runs. The globs are those of the kernel's
 * glob_match(). A compiler's clone, such as "f.isra.0", also goes by the names "f.isra" and "f".
 */
struct lprof_pattern {
	__u8 use;
	__u8 flags;
	char globs[]; /* "function\0module\0"; the next pattern follows at once */
};

#define LPROF_MAX_STACK_WORDS 10
#define LPROF_CALLEE_ARGUMENTS (1U << 0) /* LPROF_NOTE_ARGUMENTS follows each recorded entry */

/*
 * The trampoline calls a function from a frame of its own, and so has to copy the arguments that
 * are on the stack. Too low a count here corrupts them, and the module cannot check it.
 *
 * Of the functions that the filter or a PERIOD chooses, only those with such an entry are hooked.
 * A root or a trigger without one is refused. The module knows its calibration targets and the
 * interrupt brackets itself. A kernel module that comes after SETUP is never hooked, and gets a
 * warning if the filter would have chosen any of its functions.
 */
struct lprof_callee {
	__u64 address; /* of a hookable symbol; any order, and an alias may repeat it */
	__u32 stack_words; /* 8-byte words of stack arguments, at most LPROF_MAX_STACK_WORDS */
	__u32 flags;
};

/*
 * Functions are given by the addresses of hookable symbols. The module sees to it
 * that its calibration targets, the interrupt brackets, the roots and the triggers
 * are hooked whatever "functions" says.
 */
struct lprof_start {
	__u32 size;
	__u32 flags;
	__u64 functions; /* __u64[]: hook only these; none for the whole kernel */
	__u64 roots; /* __u64[]: record only these and their callees */
	__u64 pids; /* __u32[]: only these processes and the children they fork */
	__u64 events; /* __u32[]: tracefs event ids */
	__u32 nr_functions;
	__u32 nr_roots;
	__u32 nr_pids;
	__u32 nr_events;
	__u32 depth; /* record calls this many deep */
	__u32 sample_hz;
	__u32 sample_type; /* the perf event that drives the samples, */
	__u32 nr_triggers;
	__u64 sample_config; /* such as PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_CLOCK */
	__u64 triggers[LPROF_MAX_TRIGGERS]; /* stop after a call of one of these */
	__u64 trigger_ns; /* that lasts this long */
	__u64 duration_ns; /* stop after this long */
	__u64 failed_event; /* out: the id that perf refused, LPROF_FAILED_SAMPLING, or 0 */
	char error[LPROF_ERROR_BYTES];
	/* The first release's struct ends here. */
	__u64 patterns; /* struct lprof_pattern, one after another */
	__u64 pattern_bytes;
	__u64 event_filters; /* 0, or a __u64 for each event: 0, or its filter as tracefs takes it */
	__s32 cgroup_fd; /* a directory of cgroup v2 */
	__u32 nr_callees; /* at most LPROF_MAX_FUNCTIONS; 0 without LPROF_START_TRAMPOLINE */
	__u64 callees; /* struct lprof_callee[] */
};

#define LPROF_MAX_LEASE_NS 10000000000ULL

/*
 * Begins the next period of a budgeted recording, in which just these functions are hooked. Those
 * whose module has gone are listed as 0. If the lease runs out before the next call, the module
 * begins a period without any, so a reader that stalls leaves no hooks behind.
 */
struct lprof_period {
	__u32 size;
	__u32 nr_functions; /* at most LPROF_PERIOD_MAX_FUNCTIONS */
	__u64 functions; /* __u64[] */
	__u64 lease_ns; /* from when they are hooked */
	__u64 sample_period; /* in the sampled event's units; 0 keeps it */
	__u64 reader_ns; /* for the trace; see struct lprof_period_note */
	__u32 nr_anchors; /* likewise */
	__u32 reserved;
};

/*
 * Mappings are MAP_SHARED, and are not inherited by a child. Only the tails can be
 * mapped writable. Control and tails are arrays: first the side ring, then one
 * element for each CPU's ring. LPROF_MAP_RING() takes the same index.
 */
#define LPROF_MAP_SHIFT 36
#define LPROF_MAP_CONTROL (0ULL << LPROF_MAP_SHIFT) /* struct lprof_control[] */
#define LPROF_MAP_TAILS (1ULL << LPROF_MAP_SHIFT) /* struct lprof_tail[] */
#define LPROF_MAP_RING(index) ((2ULL + (index)) << LPROF_MAP_SHIFT)
#define LPROF_SIDE_RING 0

/*
 * Positions count bytes since the start, and lie at their value modulo the ring's
 * size. The reader loads "head" with acquire, reads up to it, and stores its tail
 * with release. Load the CPUs' heads before the side ring's, and the side ring has
 * every name that those records need.
 *
 * A CPU's ring is made of blocks. A block starts with a note, so it can be read
 * alone, and ends at an LPROF_KIND_STAMP slot or where no further slot fits. "head"
 * is always between records, but may be inside a block. Nothing wraps around the
 * end of a ring.
 *
 * In LPROF_MODE_RING, "first" moves past a block before that block is overwritten.
 * To read a running recording, copy a block, pass a read barrier, and load "first"
 * again: the copy is good unless "first" is now beyond the block's start.
 */
struct lprof_control {
	__u64 head;
	__u64 first; /* LPROF_MODE_RING: the oldest block that is still there */
	__u64 records; /* written, overwritten ones included */
	__u64 lost;
	__u64 skipped;
	__u32 cpu;
	__u32 reserved[5];
};

struct lprof_tail {
	__u64 tail;
	__u64 reserved[7];
};

#endif
