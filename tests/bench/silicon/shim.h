/* SPDX-License-Identifier: GPL-2.0-only */
/* As much of the kernel as the module's record path needs to build for user space. */
#ifndef LPROF_SILICON_SHIM_H
#define LPROF_SILICON_SHIM_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <sys/types.h>

#include "base/macros.h"

typedef uint8_t u8;
typedef uint16_t u16;
typedef uint32_t u32;
typedef uint64_t u64;

#define CONFIG_X86_64
#define IS_ENABLED(option) 0

#define noinline __attribute__((noinline))
#define __maybe_unused __attribute__((unused))
#define barrier() __asm__ volatile("" : : : "memory")
#define READ_ONCE(x) (*(const volatile typeof(x) *)&(x))
#define WRITE_ONCE(x, value) (*(volatile typeof(x) *)&(x) = (value))
#define OPTIMIZER_HIDE_VAR(x) __asm__("" : "+r"(x))
#define BUILD_BUG_ON(condition) _Static_assert(!(condition), #condition)

#define U64_MAX UINT64_MAX
#define NSEC_PER_SEC NS_PER_SECOND
#define min_t(type, a, b) MIN((type)(a), (type)(b))
#define mul_u64_u64_div_u64(a, b, c) ((u64)((unsigned __int128)(a) * (b) / (c)))
extern unsigned int tsc_khz;

#define SOFTIRQ_SHIFT 8
#define HARDIRQ_SHIFT 16
#define NMI_SHIFT 20
#define SOFTIRQ_OFFSET (1U << SOFTIRQ_SHIFT)
#define HARDIRQ_OFFSET (1U << HARDIRQ_SHIFT)
#define NMI_OFFSET (1U << NMI_SHIFT)

/* Thread-local storage is reached through a segment register, as per-CPU data is. */
extern __thread volatile u32 shim_preempt_count;
extern __thread void *current;
#define preempt_count() shim_preempt_count
#define softirq_count() 0
#define preempt_disable_notrace() (shim_preempt_count++)
#define preempt_enable_notrace() (shim_preempt_count--)

/* No counter is read here. */
#define PERF_HES_STOPPED 1
#define INTEL_PMC_IDX_FIXED_BTS 0
struct perf_event {
	struct {
		int state, idx, event_base_rdpmc;
	} hw;
	const struct {
		const char *name;
	} * pmu;
};

struct file;

#endif
