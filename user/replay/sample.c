// SPDX-License-Identifier: GPL-2.0-only
/* A sample goes under the hooked calls that were open, or in a sampled replay, under its stack. */
#include "replay/sample.h"

#include <string.h>

#include "replay/account.h"
#include "replay/user_stack.h"

/* The functions with a hook site on a sample's stack, innermost first. */
struct stack {
	enum root root;
	uint32_t spot; /* that the sample fell on */
	const struct function *functions[SAMPLING_MOST_DEPTH];
	unsigned int depth;
};

/* Only the code that lprof puts in a hook's way is sure to be there because of lprof. */
static bool is_tracers(const struct engine *engine, uint32_t traits)
{
	return traits & TRAIT_TRACER || (traits & TRAIT_UPROBE && engine->sites.uses_probes) ||
	       (traits & TRAIT_HOOK_CODE && engine->config.info->flags & TRACE_CALLS);
}

/* NULL if the address is the tracer's. */
static const struct function *sampled_function(struct engine *engine, uint64_t address,
					       uint64_t time)
{
	const struct function *function = sites_find_known(&engine->sites, address, time);

	/*
	 * The trampoline that ftrace makes for the hooks is younger than the list of symbols. While
	 * nothing is hooked, code without a name is the kernel's own, such as a BPF program.
	 */
	if (!function && engine->config.info->flags & TRACE_CALLS &&
	    (!engine->config.info->budget || engine->period.listed.len))
		return NULL;
	if (!function)
		return function_root(engine->config.functions, ROOT_UNKNOWN);
	/* A stack tells who has read the clock. */
	if (engine->config.sampled && function->traits & TRAIT_CLOCK)
		return function;
	return is_tracers(engine, function->traits) ? NULL : function;
}

static uint32_t sampled_spot(struct engine *engine, const struct function *leaf, uint64_t address,
			     uint64_t time)
{
	if (!engine->config.sample_offsets || leaf->id < ROOTS || leaf->traits & TRAIT_USER)
		return leaf->id;
	return function_spot(engine->config.functions, leaf,
			     address - sites_find(&engine->sites, address, time)->symbol_address);
}

/* Adds the next caller. Returns false at the frame where an interrupt's own stack ends. */
static bool stack_add(struct stack *stack, const struct function *function)
{
	if (stack->root == ROOT_HARDIRQ && function->traits & TRAIT_IRQ_ENTRY)
		return false;
	if (stack->root == ROOT_SOFTIRQ && function->traits & TRAIT_RUNS_SOFTIRQS && stack->depth)
		return false;
	if (function->hookable && (!stack->depth || stack->functions[stack->depth - 1] != function))
		stack->functions[stack->depth++] = function;
	/* These two change the level in mid-call, and belong to the interrupt throughout. */
	if (stack->root != ROOT_SOFTIRQ && function->traits & (TRAIT_IRQ_ENTER | TRAIT_IRQ_EXIT)) {
		stack->root = ROOT_HARDIRQ;
		return false;
	}
	return true;
}

/* Returns false if the stack shows that the tracer was running. */
static bool stack_read(struct engine *engine, const struct cpu *cpu, struct stack *stack,
		       const struct function *leaf, struct cursor callers)
{
	bool more = stack_add(stack, leaf);

	for (unsigned int i = 0; more && i < LPROF_SAMPLE_MAX_CALLERS && callers.left >= 8; i++) {
		const struct function *function =
			sites_find_known(&engine->sites, cursor_u64(&callers), cpu->time);

		if (!function || function->traits & (TRAIT_CLOCK | TRAIT_HOOK_RETURN))
			continue;
		if (is_tracers(engine, function->traits))
			return false;
		more = stack_add(stack, function);
	}
	/* An idle CPU's waiting is in no function's row. */
	if (stack->root == ROOT_IDLE && stack->depth && stack->functions[0]->traits & TRAIT_WAITS)
		stack->depth = 0;
	return true;
}

/* A late sample stands for code that it could not see: the function's own, or any of its callees'. */
static void stack_mark_late(const struct engine *engine, struct stack *stack)
{
	const struct function **functions = stack->functions;

	if (stack->depth && !(functions[0]->traits & TRAIT_ENABLES_IRQS))
		memmove(functions + 1, functions, stack->depth++ * sizeof(*functions));
	if (stack->depth > 1)
		functions[0] = function_root(engine->config.functions, ROOT_IRQS_OFF);
	else
		stack->depth = 0;
}

/* Returns the sample's leaf. */
static struct path *stack_add_to(struct path_tree *tree, struct path *path,
				 const struct stack *stack, uint32_t weight)
{
	for (unsigned int depth = stack->depth; depth--;)
		path = path_child(tree, path, PATH_KEY(PATH_CALL, stack->functions[depth]->id));
	path = path_child(tree, path, PATH_KEY(PATH_SAMPLE, stack->spot));
	path->calls++;
	path->wall += weight;
	return path;
}

/* See task.narrowed. */
static void stack_narrow(const struct cpu *cpu, const struct stack *stack, uint32_t weight)
{
	struct kernel_sums *sums = &cpu->task->narrowed[stack->root != ROOT_ALL];
	bool inside = stack->root == ROOT_ALL && cpu->user_stack && cpu->user_stack->inside;

	for (unsigned int depth = 0; depth < stack->depth; depth++)
		inside |= stack->functions[depth]->selected;
	sums->sampled_self += stack->functions[0]->selected ? weight : 0;
	sums->sampled_total += inside ? weight : 0;
}

static void stack_file(struct engine *engine, const struct cpu *cpu, const struct stack *stack,
		       uint32_t weight)
{
	struct sampling *sampling = engine->tally->sampling;
	struct path_tree *tree = &sampling->stacks, *whole = &sampling->whole_stacks;
	const struct path *path = stack_add_to(tree, tree->roots[stack->root], stack, weight);
	struct task *task = cpu->task;

	if (engine->config.info->flags & TRACE_USER_STACKS && engine->config.backtraces) {
		const struct backtrace *user = stack->root == ROOT_ALL ? cpu->user_stack : NULL;

		stack_add_to(whole,
			     user ? path_of_user_stack(whole, user) : whole->roots[stack->root],
			     stack, weight);
		user_stack_count(engine, user);
	}
	if (task->works) {
		sampling->work_samples++;
		sampling->work_weight += weight;
	}
	if (stack->depth && (stack->root == ROOT_ALL || stack->root == ROOT_IDLE))
		task->sums.sampled += weight;
	if (stack->depth && task->narrowed)
		stack_narrow(cpu, stack, weight);
	if (engine->period.listed.len && !sampling_is_full(sampling) &&
	    !vec_add(&sampling->samples, ((struct period_sample){ path->id, weight })))
		engine_no_memory(engine);
}

/* Returns false if it is the tracer's. */
static bool file_by_stack(struct engine *engine, struct cpu *cpu, const struct function *leaf,
			  uint32_t spot, struct cursor data, bool selected)
{
	uint32_t weight = cursor_u32(&data), flags = cursor_u32(&data);
	struct stack stack = { .root = info_level(flags & ~LPROF_IN_NMI), .spot = spot };

	if (stack.root == ROOT_ALL && cpu->task->role != LPROF_ROLE_TRACED)
		return false;
	if (stack.root == ROOT_ALL && cpu->task->idle)
		stack.root = ROOT_IDLE;
	if (!stack_read(engine, cpu, &stack, leaf, data))
		return false;
	if (flags & LPROF_SAMPLE_LATE)
		stack_mark_late(engine, &stack);
	engine->tally->quality.cut_stacks += !!(flags & LPROF_SAMPLE_CUT);
	if (selected)
		stack_file(engine, cpu, &stack, weight);
	return true;
}

/* The way into the sample's interrupt and back lies in what it interrupted. */
static void subtract_cost(struct engine *engine, struct cpu *cpu, struct frame *interrupted)
{
	const struct sample_price *price = &engine->prices.sample;
	struct task *task = cpu->task;
	uint64_t before[OVERHEAD_MAX_COLUMNS] = { 0 };
	struct cost cost = { 0 };

	if (!engine->config.subtract || !price->count || interrupted->flags & FRAME_TRACER)
		return;
	for (unsigned int column = 0; column < engine->readings; column++) {
		cost.columns[column].overhead = overhead_to_fixed(price->outside[column]);
		/* The first hook of the interrupt has been paid for as any other. */
		if (price->hooked)
			cost.columns[column].overhead -=
				cpu->period->cost[OVERHEAD_OUTER_VMLINUX][column];
		before[column] = task->net[column];
	}
	account_segment(engine, cpu, interrupted, &cost);
	/* The interrupt's own frames began after it. */
	for (struct frame *frame = interrupted + 1; frame <= task->top; frame++) {
		for (unsigned int column = 0; column < engine->readings; column++)
			frame->net[column] += task->net[column] - before[column];
	}
}

/* If it has an interrupt's root, the rest is added when that is closed. */
static void measure_cost(struct engine *engine, struct cpu *cpu, struct frame *root)
{
	const struct lprof_slot *tail = record_note_tail(cpu->slot, engine->slot_bytes);
	struct sampling *sampling = engine->tally->sampling;

	engine->period.by_nmi |= !!(cpu->info & LPROF_IN_NMI);
	sampling->nmi_samples += !!(cpu->info & LPROF_IN_NMI);
	sampling->priced_samples++;
	sampling->sample_ticks += engine->prices.sample.outside[0];
	if (root)
		root->flags |= FRAME_SERVES_TRACER | FRAME_SAMPLE;
	else
		sampling->sample_ticks += (uint32_t)(tail->time - cpu->slot->time);
}

/* Outside any call, the bottom frame's path is still that of the task's last one. */
static void file_by_calls(struct engine *engine, const struct cpu *cpu, const struct frame *frame,
			  uint32_t spot)
{
	struct path_tree *tree = &engine->tally->tree;
	struct path *path = frame->path;

	if (frame == cpu->task->frames &&
	    (cpu->task->user_stack || (cpu->user_stack && engine_note(engine, cpu)->arg))) {
		path = path_of_user_stack(tree, cpu->user_stack);
		user_stack_count(engine, cpu->user_stack);
	}
	path_child(tree, path, PATH_KEY(PATH_SAMPLE, spot))->calls++;
}

void sample_replay(struct engine *engine, struct cpu *cpu)
{
	struct cursor data = cursor_over(record_note_data(cpu->slot, engine->slot_bytes),
					 LPROF_NOTE_DATA_BYTES(cpu->slot->what));
	const struct function *leaf = function_root(engine->config.functions, ROOT_USER);
	struct task *task = cpu->task;
	bool selected = task->selected && window_has(&engine->window, cpu->time), wanted;
	/* The sample's own interrupt is not what it interrupted. */
	struct frame *root = state_interrupt_of_note(cpu), *frame = root ? root - 1 : task->top;
	uint64_t address = cursor_u64(&data);
	uint32_t spot;

	if (data.failed) {
		engine->tally->quality.malformed++;
		return;
	}
	if (selected)
		subtract_cost(engine, cpu, frame);
	if (engine->config.sampled)
		measure_cost(engine, cpu, root);
	if (!engine_note(engine, cpu)->arg)
		leaf = sampled_function(engine, address, cpu->time);
	else if (cpu->user_stack)
		leaf = cpu->user_stack->function;

	spot = leaf ? sampled_spot(engine, leaf, address, cpu->time) : 0;
	wanted = leaf && !(frame->flags & FRAME_TRACER);
	if (wanted && engine->config.sampled)
		wanted = file_by_stack(engine, cpu, leaf, spot, data, selected);
	else if (wanted && account_owner_of(task, frame) == OWNER_TRACER)
		wanted = false;
	else if (wanted && selected)
		file_by_calls(engine, cpu, frame, spot);
	engine->tally->quality.samples++;
	engine->tally->quality.tracer_samples += !wanted;
	engine->tally->quality.nmi_samples += !!(cpu->info & LPROF_IN_NMI);
}
