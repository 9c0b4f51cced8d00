/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The hot path: records every call that it is given. A back end inlines it into callbacks of its
 * own, one pair for each number of counter columns.
 *
 * A hook calls nothing unless it must sync, and then only by a jump, so it needs no
 * stack frame. The detour jumps to record.c's copy of the hook when it has cleared the way.
 */
#ifndef LPROF_KMOD_RECORD_H
#define LPROF_KMOD_RECORD_H

#include "cpu.h"
#include "hook/hook.h"

#define LPROF_EACH_COLUMN_COUNT(each) each(0) each(1) each(2) each(3) each(4) each(5) each(6)

const struct lprof_hooks *lprof_record_hooks(unsigned int columns, bool retvals);

/* Writes a bare reading through the fast path. Preemption must be off. */
bool lprof_record_stamp(unsigned int columns);

/* These turn preemption back on. */
int lprof_entry_detour(unsigned long site, unsigned int columns, u32 depth);
void lprof_exit_detour(unsigned long site, unsigned int columns, u32 depth);
void lprof_retval_detour(unsigned long site, unsigned long value, u32 depth, unsigned int columns);

static __always_inline u32 lprof_call_info(enum lprof_kind kind, u32 depth)
{
	return lprof_context() | kind << LPROF_KIND_SHIFT | (u8)depth;
}

static __always_inline int lprof_record_entry(unsigned long site, u32 depth,
					      const unsigned int columns)
{
	struct lprof_writer *writer;
	unsigned long gate;
	u32 info;

	preempt_disable_notrace();
	writer = &lprof_this_cpu()->writer;
	gate = lprof_writer_gate(writer);
	info = lprof_call_info(LPROF_KIND_ENTRY, depth);
	if (unlikely(info < writer->floor) && lprof_gate_is_open(gate)) {
		lprof_writer_turn_away(writer, info);
		preempt_enable_notrace();
		return 0;
	}
	if (unlikely(!lprof_writer_append(writer, gate, site, info, NULL, columns)))
		return lprof_entry_detour(site, columns, depth);
	preempt_enable_notrace();
	return 1;
}

/* @value is a constant NULL unless return values are recorded. */
static __always_inline void lprof_record_exit(unsigned long site, const unsigned long *value,
					      u32 depth, const unsigned int columns)
{
	struct lprof_cpu *cpu;

	preempt_disable_notrace();
	cpu = lprof_this_cpu();
	if (likely(lprof_writer_append(&cpu->writer, cpu->writer.gate, site,
				       lprof_call_info(LPROF_KIND_EXIT, depth), value, columns))) {
		if (value)
			local_inc(&cpu->ring.retvals);
		preempt_enable_notrace();
	} else if (value) {
		lprof_retval_detour(site, *value, depth, columns);
	} else {
		lprof_exit_detour(site, columns, depth);
	}
}

#endif
