/* SPDX-License-Identifier: GPL-2.0-only */
/* Reads an x86 performance counter from its register. Include it through counters.h. */
#ifndef LPROF_PMU_X86_H
#define LPROF_PMU_X86_H

/* The unit test supplies a model of the PMU. */
#ifndef lprof_rdpmc
static __always_inline u32 lprof_rdpmc(u32 index)
{
	u32 low;

	asm volatile("rdpmc" : "=a"(low) : "c"(index) : "rdx");
	return low;
}
#endif

/* perf moves pinned events, and changes the index before the new register has the count. */
static __always_inline u32 lprof_pmu_read(const struct perf_event *event)
{
	if (unlikely(READ_ONCE(event->hw.state) & PERF_HES_STOPPED))
		return LPROF_COUNT_INVALID;
	return lprof_rdpmc(READ_ONCE(event->hw.event_base_rdpmc)) & LPROF_COUNT_MASK;
}

/* Only a core's general and fixed counters count; BTS and the topdown metrics follow them. */
static inline bool lprof_pmu_readable(const struct perf_event *event)
{
	return event->pmu->name && !strncmp(event->pmu->name, "cpu", 3) && event->hw.idx >= 0 &&
	       event->hw.idx < INTEL_PMC_IDX_FIXED_BTS;
}

#endif
