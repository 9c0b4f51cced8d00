// SPDX-License-Identifier: GPL-2.0-only
/*
 * Applies -g, --depth, --trigger and --user-stacks to each call, in front of the recording hooks.
 *
 * Depth is counted here for each task. The kernel's own count includes the frames of
 * other tracers, and frames from earlier recordings that may never return.
 */
#include "choose.h"
#include "note.h"
#include "state.h"
#include "trigger.h"
#include "user/unwind.h"

#define ONE_REJECTED (1UL << LPROF_REJECTED_SHIFT)
#define ALL_REJECTED (LPROF_REJECTED_MASK * ONE_REJECTED)

static struct lprof_recording *recording __read_mostly;

/* No early way out, so that every call takes as long. */
static __always_inline bool is_among(unsigned long site, const unsigned long *sites,
				     const unsigned int count)
{
	bool found = false;
	unsigned int i;

#pragma GCC unroll 4
	for (i = 0; i < count; i++)
		found |= site == sites[i];
	return found;
}

static __always_inline bool is_trigger(const struct lprof_filter *filter, unsigned long site)
{
	return filter->stopwatches && is_among(site, filter->triggers, LPROF_MAX_TRIGGERS);
}

static __always_inline void count_rejected(struct lprof_writer *writer)
{
	unsigned long old, next;

	do {
		old = READ_ONCE(writer->rejected);
		next = (old + ONE_REJECTED) & ALL_REJECTED;
	} while (unlikely(!lprof_local_cas(&writer->rejected, old, next)));

	/* Write the count down twice before it comes round again. */
	if (unlikely(!(next & ALL_REJECTED >> 1)))
		lprof_note_write(LPROF_NOTE_SYNC, 0, NULL, 0);
}

static __always_inline bool is_root(const struct lprof_filter *filter, unsigned long site)
{
	const struct lprof_roots *roots = READ_ONCE(filter->roots);

	return !roots->count || lprof_sites_search(roots->sites, roots->count, site);
}

/* One way for every reason to turn a call away, since calibration prices only one. */
static __always_inline bool is_wanted(const struct lprof_cpu *cpu, unsigned long site, u8 depth)
{
	unsigned int inside = depth | is_root(&recording->filter, site);
	unsigned int shallow = depth < cpu->max_depth;

	OPTIMIZER_HIDE_VAR(inside);
	OPTIMIZER_HIDE_VAR(shallow);
	return inside & -shallow;
}

static __always_inline int choose_entry(unsigned long site, const unsigned long *registers,
					u32 depth, const bool user_stacks)
{
	const struct lprof_filter *filter = &recording->filter;
	bool bracket = is_among(site, filter->brackets, LPROF_BRACKETS);
	struct lprof_task *task;
	struct lprof_cpu *cpu;
	int recorded;
	u32 context;

	preempt_disable_notrace();
	cpu = lprof_this_cpu();
	task = lprof_task_of(&recording->tasks, current);
	context = lprof_context();
	if (unlikely(!lprof_writer_is_open(&cpu->writer)) &&
	    lprof_note_sync(context) == LPROF_SYNC_UNWANTED)
		goto unwanted;
	if (unlikely(context < cpu->writer.floor))
		goto unwanted;

	if (!bracket && !is_wanted(cpu, site, task->depth)) {
		count_rejected(&cpu->writer);
		goto unwanted;
	}
	if (user_stacks && unlikely(!(task->depth | context | bracket)))
		lprof_unwind_note();
	if (unlikely(is_trigger(filter, site)))
		lprof_stopwatch_start(filter->stopwatches, task->depth);
	recorded = filter->record->entry(site, registers, depth);
	task->depth += recorded && !bracket;
	preempt_enable_notrace();
	return recorded;

unwanted:
	lprof_writer_turn_away(&cpu->writer, context);
	preempt_enable_notrace();
	return 0;
}

static int lprof_choose_entry(unsigned long site, const unsigned long *registers, u32 depth)
{
	return choose_entry(site, registers, depth, false);
}

static int lprof_choose_user_entry(unsigned long site, const unsigned long *registers, u32 depth)
{
	return choose_entry(site, registers, depth, true);
}

static void lprof_choose_exit(unsigned long site, unsigned long value, u32 depth)
{
	const struct lprof_filter *filter = &recording->filter;
	struct lprof_task *task;

	preempt_disable_notrace();
	task = lprof_task_of(&recording->tasks, current);
	/* Exits left over from an earlier recording come at depth 0. */
	task->depth -= min_t(u8, task->depth, !is_among(site, filter->brackets, LPROF_BRACKETS));
	filter->record->exit(site, value, depth);

	if (unlikely(is_trigger(filter, site)) &&
	    lprof_stopwatch_stop(filter->stopwatches, task->depth) > filter->trigger_ticks &&
	    !atomic_read(&recording->pause)) {
		lprof_note_write(LPROF_NOTE_TRIGGER, 0, NULL, 0);
		lprof_recording_fire_trigger(recording);
		lprof_note_write(LPROF_NOTE_STOP, 0, NULL, 0);
	}
	preempt_enable_notrace();
}

const struct lprof_hooks *lprof_choose_hooks(struct lprof_recording *new)
{
	static const struct lprof_hooks hooks = { .entry = lprof_choose_entry,
						  .exit = lprof_choose_exit };
	static const struct lprof_hooks user_hooks = { .entry = lprof_choose_user_entry,
						       .exit = lprof_choose_exit };

	recording = new;
	/* Under a budget, the call paths are those of the samples. */
	if (new->user_stacks && !new->filter.planned)
		return &user_hooks;
	return new->filter.rejects || new->filter.stopwatches ? &hooks : new->filter.record;
}
