/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The module's writer and calibration loops, behind the hooks of graph.h. One file of a program
 * includes this, so that they are inlined as in the module.
 */
#ifndef LPROF_SILICON_HOOKS_H
#define LPROF_SILICON_HOOKS_H

#include <err.h>
#include <stdlib.h>

#include "graph.h"
#include "shim.h"

#include "calibrate/kernel/pass.h"
#include "writer.h"

#define HOOKS_BATCH_BYTES \
	(sizeof(struct lprof_side_batch) + (4 * LPROF_BATCH_TURNS + 2) * LPROF_SLOT_BYTES(0))

__thread volatile u32 shim_preempt_count;
__thread void *current;

static struct lprof_writer writer;

/* The module would write a note. Here a block is ample, so only the clock's epoch can be stale. */
static noinline void append_again(u32 what, u32 info)
{
	do {
		if (writer.head >= writer.limit)
			errx(EXIT_FAILURE, "a block is too small");
		writer.epoch = lprof_clock_read().high;
	} while (!lprof_writer_append(&writer, writer.gate, what, info, NULL, 0));
}

static __always_inline bool record(enum lprof_kind kind, u32 what, u32 depth)
{
	u32 info;

	preempt_disable_notrace();
	info = lprof_context() | kind << LPROF_KIND_SHIFT | (u8)depth;
	if (kind == LPROF_KIND_ENTRY && unlikely(info < writer.floor)) {
		preempt_enable_notrace();
		return false;
	}
	if (unlikely(!lprof_writer_append(&writer, writer.gate, what, info, NULL, 0)))
		append_again(what, info);
	preempt_enable_notrace();
	return true;
}

bool graph_on_entry(const struct graph_call *call)
{
	return record(LPROF_KIND_ENTRY, call->site, call->depth);
}

void graph_on_exit(const struct graph_call *call)
{
	record(LPROF_KIND_EXIT, call->site, call->depth);
}

bool trampoline_on_entry(uintptr_t site)
{
	return record(LPROF_KIND_ENTRY, site, LPROF_DEPTH_UNKNOWN);
}

void trampoline_on_exit(uintptr_t site)
{
	record(LPROF_KIND_EXIT, site, LPROF_DEPTH_UNKNOWN);
}

static noinline bool lprof_record_stamp(unsigned int columns)
{
	return record(LPROF_KIND_STAMP, 0, 0);
}

#include "calibrate/kernel/loops.h"

static lprof_loop *const loops[LPROF_BATCH_KINDS] = {
	[LPROF_BATCH_LOOP] = loop_bare,	    [LPROF_BATCH_TWIN] = loop_twin,
	[LPROF_BATCH_EMPTY] = loop_empty,   [LPROF_BATCH_NESTED_TWIN] = loop_nested_twin,
	[LPROF_BATCH_NESTED] = loop_nested, [LPROF_BATCH_CHAIN_TWIN] = loop_chain_twin,
	[LPROF_BATCH_CHAIN] = loop_chain,
};

static void hooks_open_block(const void *block, size_t bytes)
{
	writer = (struct lprof_writer){
		.head = (unsigned long)block,
		.limit = (unsigned long)block + bytes - LPROF_SLOT_BYTES(0),
		.gate = (unsigned long)current,
		.epoch = lprof_clock_read().high,
	};
}

/* As in the module, calibration writes to memory that is in the cache, and a run does not. */
static void hooks_run_batch(struct lprof_side_batch *batch, enum lprof_batch kind,
			    enum lprof_phase phase, u32 round)
{
	static char scratch[HOOKS_BATCH_BYTES];
	const struct lprof_writer before = writer;
	unsigned long elsewhere;

	hooks_open_block(scratch, sizeof(scratch));
	loops[kind](&elsewhere, 0);
	*batch = (struct lprof_side_batch){
		.kind = kind,
		.phase = phase,
		.round = round,
		.iterations = LPROF_BATCH_TURNS,
		.record_bytes = writer.head - (unsigned long)scratch,
	};
	memcpy(batch->records, scratch, batch->record_bytes);
	writer = before;
}

#endif
