// SPDX-License-Identifier: GPL-2.0-only
/* Finds the owner of a cost, and adds it to all the sums that it belongs in. */
#include "replay/account.h"

#include <string.h>

#include "replay/frame.h"

#define TASKS_MOST_PROVISIONAL (1U << 20) /* further time stays outside hooked functions */

enum owner account_owner_of(const struct task *task, const struct frame *frame)
{
	static const enum owner interrupts[] = {
		[ROOT_SOFTIRQ] = OWNER_SOFTIRQ,
		[ROOT_HARDIRQ] = OWNER_HARDIRQ,
		[ROOT_NMI] = OWNER_NMI,
	};
	const struct frame *base = &task->frames[task->base];

	while (base > frame)
		base = &task->frames[base->outer_base];
	if (base > task->frames)
		return interrupts[base->level];
	if (frame > task->frames)
		return frame->flags & FRAME_WAITING ? OWNER_IDLE : OWNER_KERNEL;
	if (task->role == LPROF_ROLE_READER)
		return OWNER_TRACER;
	return task->idle ? OWNER_IDLE : OWNER_OUTSIDE;
}

/* Where the CPU's share is in the task's list, or belongs. */
static size_t provisional_find(const u32_vec *cpus, uint32_t index)
{
	size_t low = 0, high = cpus->len;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (cpus->data[middle] < index)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

static bool provisional_insert(struct engine *engine, const struct cpu *cpu, size_t place)
{
	struct provisional *list = &cpu->task->provisional;
	size_t room = list->cpus.cap, after = list->cpus.len - place, columns = engine->readings;
	struct amount *share;

	if (engine->tasks.provisional >= TASKS_MOST_PROVISIONAL)
		return false;
	if (!vec_extend(&list->amounts, columns) || !vec_push(&list->cpus)) {
		engine_no_memory(engine);
		return false;
	}
	engine->tasks.provisional += list->cpus.cap - room;
	memmove(&list->cpus.data[place + 1], &list->cpus.data[place], after * sizeof(cpu->index));
	list->cpus.data[place] = cpu->index;
	share = &list->amounts.data[place * columns];
	memmove(share + columns, share, after * columns * sizeof(*share));
	memset(share, 0, columns * sizeof(*share));
	return true;
}

static void provisional_add(struct engine *engine, struct cpu *cpu, const struct cost *cost)
{
	struct provisional *list = &cpu->task->provisional;
	size_t place = provisional_find(&list->cpus, cpu->index);
	bool found = place < list->cpus.len && list->cpus.data[place] == cpu->index;

	if (found || provisional_insert(engine, cpu, place))
		amounts_add(&list->amounts.data[place * engine->readings], cost->columns,
			    engine->readings);
}

void account_drop_provisional(struct engine *engine, struct task *task)
{
	engine->tasks.provisional -= task->provisional.cpus.cap;
	vec_free(&task->provisional.cpus);
	vec_free(&task->provisional.amounts);
}

static void amounts_move(struct amount *from, struct amount *to, const struct amount *amounts,
			 unsigned int columns)
{
	for (unsigned int column = 0; column < columns; column++)
		amount_subtract(&from[column], amounts[column]);
	if (to)
		amounts_add(to, amounts, columns);
}

void account_confirm_provisional(struct engine *engine, struct task *task, enum owner owner)
{
	enum owner before = task->idle ? OWNER_IDLE : OWNER_OUTSIDE;

	for (size_t i = 0; i < task->provisional.cpus.len; i++) {
		const struct amount *share = &task->provisional.amounts.data[i * engine->readings];
		struct tally_cpu *sums = engine->cpus[task->provisional.cpus.data[i]].sums;

		amounts_move(sums->owners[before], sums->owners[owner], share, engine->readings);
		amounts_move(task->sums.outside.columns,
			     owner == OWNER_KERNEL ? task->sums.kernel.columns : NULL, share,
			     engine->readings);
	}
	account_drop_provisional(engine, task);
}

static void account_narrowed(struct task *task, const struct frame *frame, const struct cost *cost,
			     unsigned int columns)
{
	struct kernel_sums *sums =
		&task->narrowed[task->base && frame >= task->frames + task->base];

	if (frame == task->frames)
		return;
	if (frame->path->inside)
		cost_add(&sums->total, cost, columns);
	if (frame->path->function && frame->path->function->selected)
		cost_add(&sums->self, cost, columns);
}

static inline void account_to_frame(struct task *task, struct frame *frame, const struct cost *cost,
				    unsigned int columns)
{
	for (unsigned int column = 0; column < columns; column++) {
		amount_add(&frame->path->self[column], cost->columns[column]);
		task->net[column] += amount_net(cost->columns[column]);
	}
	hooks_add(frame->path->hooks, cost->hooks);
	if (task->details)
		cost_add(&task->details[frame - task->frames].self, cost, columns);
	if (unlikely(task->narrowed))
		account_narrowed(task, frame, cost, columns);
}

void account_segment(struct engine *engine, struct cpu *cpu, struct frame *frame,
		     const struct cost *cost)
{
	struct task *task = cpu->task;
	enum owner owner = account_owner_of(task, frame);

	account_to_owner(cpu, owner, cost, engine->readings);
	/* Call paths hold neither idling nor time outside calls, unless that may yet get a name. */
	if (frame == task->frames) {
		if (!(frame->flags & FRAME_UNNAMED) || owner == OWNER_TRACER)
			return;
		provisional_add(engine, cpu, cost);
	} else if (owner == OWNER_IDLE) {
		return;
	}
	account_to_frame(task, frame, cost, engine->readings);
}

void account_fields(struct engine *engine, struct cpu *cpu, const uint64_t *values)
{
	struct task *task = cpu->task;
	struct frame *frame = frame_skip_tracer(task->top);
	struct cost cost = { 0 };

	for (unsigned int column = engine->readings; engine_sums_field(engine, column); column++) {
		cost.columns[column].raw = values[column - engine->readings];
		cpu->sums->elapsed[column] += cost.columns[column].raw;
	}
	account_to_owner(cpu, account_owner_of(task, frame), &cost, engine->columns);
	account_to_frame(task, frame, &cost, engine->columns);
}

static struct amount wait_amount(const struct engine *engine, const struct off_cpu *off)
{
	uint64_t ticks = off->sleeping + off->preempted;
	uint64_t overhead = engine->config.subtract ? off->reader << OVERHEAD_FRACTION_BITS : 0;

	if (engine->config.wait_column == WAIT_COLUMN_BLOCKED)
		return (struct amount){ ticks - off->runnable, 0 };
	return (struct amount){ engine_counts_latency(engine) ? ticks : off->runnable, overhead };
}

void account_wait(struct engine *engine, struct task *task, const struct off_cpu *off)
{
	struct frame *frame;
	struct cost cost;

	if (!engine->config.wait_column || task->idle)
		return;
	frame = frame_skip_tracer(task->top);
	cost = (struct cost){ 0 };
	cost.columns[engine->columns - 1] = wait_amount(engine, off);
	cost_add(frame > task->frames ? &task->sums.kernel : &task->sums.outside, &cost,
		 engine->columns);
	if (frame > task->frames || frame->flags & FRAME_UNNAMED)
		account_to_frame(task, frame, &cost, engine->columns);
}
