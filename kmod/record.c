// SPDX-License-Identifier: GPL-2.0-only
/* The recording hooks as functions, for whoever stands in front of them, and their detours. */
#include "note.h"
#include "record.h"

#define DEFINE_HOOKS(columns)                                                                  \
	static int lprof_entry_##columns(unsigned long site, const unsigned long *registers,   \
					 u32 depth)                                            \
	{                                                                                      \
		return lprof_record_entry(site, depth, columns);                               \
	}                                                                                      \
	static void lprof_exit_##columns(unsigned long site, unsigned long value, u32 depth)   \
	{                                                                                      \
		lprof_record_exit(site, NULL, depth, columns);                                 \
	}                                                                                      \
	static void lprof_retval_##columns(unsigned long site, unsigned long value, u32 depth) \
	{                                                                                      \
		lprof_record_exit(site, &value, depth, columns);                               \
	}
LPROF_EACH_COLUMN_COUNT(DEFINE_HOOKS)

#define PLAIN_HOOKS(n) \
	{ .entry = lprof_entry_##n, .exit = lprof_exit_##n, .plain = true, .columns = n },
#define RETVAL_HOOKS(n) { .entry = lprof_entry_##n, .exit = lprof_retval_##n },

static const struct lprof_hooks plain_hooks[] = { LPROF_EACH_COLUMN_COUNT(PLAIN_HOOKS) };
static const struct lprof_hooks retval_hooks[] = { LPROF_EACH_COLUMN_COUNT(RETVAL_HOOKS) };

static_assert(ARRAY_SIZE(plain_hooks) == LPROF_MAX_COUNTERS + 1);

const struct lprof_hooks *lprof_record_hooks(unsigned int columns, bool retvals)
{
	return retvals ? &retval_hooks[columns] : &plain_hooks[columns];
}

/* A dropped entry still asks for its exit, which will name the frame after the gap. */
noinline int lprof_entry_detour(unsigned long site, unsigned int columns, u32 depth)
{
	u32 info = lprof_call_info(LPROF_KIND_ENTRY, 0);
	enum lprof_sync sync = lprof_note_sync(info);

	if (sync == LPROF_SYNC_UNWANTED)
		lprof_writer_turn_away(&lprof_this_cpu()->writer, info);
	preempt_enable_notrace();
	if (sync != LPROF_SYNC_DONE)
		return sync == LPROF_SYNC_FULL;
	return plain_hooks[columns].entry(site, NULL, depth);
}

static __always_inline bool sync_for_exit(void)
{
	enum lprof_sync sync = lprof_note_sync(lprof_call_info(LPROF_KIND_EXIT, 0));

	preempt_enable_notrace();
	return sync == LPROF_SYNC_DONE;
}

noinline void lprof_exit_detour(unsigned long site, unsigned int columns, u32 depth)
{
	if (sync_for_exit())
		plain_hooks[columns].exit(site, 0, depth);
}

noinline void lprof_retval_detour(unsigned long site, unsigned long value, u32 depth,
				  unsigned int columns)
{
	if (sync_for_exit())
		retval_hooks[columns].exit(site, value, depth);
}

bool lprof_record_stamp(unsigned int columns)
{
	struct lprof_writer *writer = &lprof_this_cpu()->writer;

	return lprof_writer_append(writer, writer->gate, 0, lprof_call_info(LPROF_KIND_STAMP, 0),
				   NULL, min_t(unsigned int, columns, LPROF_MAX_COUNTERS));
}
