// SPDX-License-Identifier: GPL-2.0-only
/*
 * Walks a user stack with page faults off, through a cache of rules by address. Where a table has
 * not arrived yet, the rest of the stack is copied for the reader to walk.
 */
#include <linux/hash.h>
#include <linux/sched/task_stack.h>
#include <linux/uprobes.h>

#include <asm/syscall.h>

#include <lprof/walk.h>

#include "error.h"
#include "note.h"
#include "user/arch.h"
#include "user/mappings.h"
#include "user/objects.h"
#include "user/unwind.h"

#define CACHE_BITS 12
/* Four fit in a block. */
#define PIECE_BYTES 3968U

struct cached_rule {
	u64 address;
	u64 serial; /* of the list of mappings, so that forked processes share it */
	u64 plain_serial; /* the same for a rule that walk_plain() can follow, or else 0 */
	u64 frame;
	struct lprof_rule rule;
} __aligned(64);

struct unwinder {
	struct cached_rule cache[1 << CACHE_BITS];
	struct cached_rule uncached;
	bool copying; /* an NMI must leave the rest alone */
	union {
		struct lprof_user_stack stack;
		u64 stack_room[1 + LPROF_MAX_USER_FRAMES];
	};
	struct lprof_user_copy copy;
	u8 copy_room[LPROF_COPY_MAX_MAPPINGS * sizeof(struct lprof_mapping) +
		     LPROF_COPY_MAX_STACK_BYTES];
};

static const struct lprof_rule unknown_rule = { .cfa = LPROF_CFA_UNKNOWN };

/* Used only inside a note, or while "copying". */
static DEFINE_PER_CPU(struct unwinder *, unwinders);

int lprof_unwinders_create(const struct cpumask *cpus, char *error)
{
	unsigned int cpu;

	for_each_cpu(cpu, cpus) {
		per_cpu(unwinders, cpu) =
			lprof_memory_alloc(sizeof(struct unwinder), cpu_to_node(cpu));
		if (!per_cpu(unwinders, cpu))
			return lprof_no_memory(error, "the unwinder");
	}
	return 0;
}

void lprof_unwinders_destroy(void)
{
	unsigned int cpu;

	for_each_possible_cpu(cpu) {
		vfree(per_cpu(unwinders, cpu));
		per_cpu(unwinders, cpu) = NULL;
	}
}

LPROF_WALK_INLINE int lprof_walk_read(const void *regs, u64 address, u64 *word)
{
	return get_user(*word, (const u64 __user *)address);
}

LPROF_WALK_INLINE int lprof_walk_register(const void *regs, u16 number, u64 *word)
{
	return lprof_arch_dwarf_register(regs, number, word);
}

/* A return probe has replaced the return address of the call whose CFA is @sp, and kept it. */
static u64 probed_return_address(u64 sp)
{
#ifdef CONFIG_UPROBES
	const struct return_instance *call = current->utask ? current->utask->return_instances :
							      NULL;

	for (; call; call = call->next) {
		if (call->stack + LPROF_CALL_BYTES == sp)
			return LPROF_CODE_ADDRESS(call->orig_ret_vaddr);
	}
#endif
	return 0;
}

/*
 * After a miss. The address in the result is another than @address behind a return probe. Returns
 * NULL if the object's table has not arrived.
 */
static noinline const struct cached_rule *look_up(struct unwinder *unwinder,
						  struct cached_rule *entry,
						  struct lprof_space space, u64 address, u64 sp)
{
	const struct lprof_unwind_table *table;
	const struct lprof_row *row = NULL;
	u64 frame, original;

	if (!lprof_space_locate(space, address, &frame))
		return NULL;
	if (!LPROF_FRAME_OBJECT(frame) && PAGE_ALIGNED(address + 1)) {
		entry = &unwinder->uncached;
		original = probed_return_address(sp);
		address = original ? original - 1 : address;
		if (!lprof_space_locate(space, address, &frame))
			return NULL;
	}
	table = lprof_object_table(LPROF_FRAME_OBJECT(frame));
	if (table)
		row = lprof_row_find(table->rows, table->nr_rows, LPROF_FRAME_OFFSET(frame));
	else if (LPROF_FRAME_OBJECT(frame))
		return NULL;
	*entry = (struct cached_rule){
		.address = address,
		.serial = space.serial,
		.frame = frame,
		.rule = row ? table->rules[row->rule] : unknown_rule,
	};
	if (entry->rule.cfa == LPROF_CFA_SP && entry->rule.cfa_offset > 0 && entry->rule.ra_offset)
		entry->plain_serial = space.serial;
	return entry;
}

static __always_inline struct cached_rule *cache_place(struct unwinder *unwinder, u64 serial,
						       u64 address)
{
	return &unwinder->cache[hash_32(address ^ serial, CACHE_BITS)];
}

/*
 * lprof_walk_step() for nearly all frames: a caller whose rule is cached, and has a fixed size.
 * Returns where the next frame goes, with @walk at the first one that is not so.
 */
static noinline u64 *walk_plain(struct unwinder *unwinder, u64 serial, struct lprof_walk *walk,
				u64 *frame)
{
	const u64 *end = unwinder->stack.frames + LPROF_MAX_USER_FRAMES;
	u64 address = walk->ip - 1, sp = walk->sp;

	for (; frame < end; frame++) {
		const struct cached_rule *entry = cache_place(unwinder, serial, address);
		u64 cfa = sp + entry->rule.cfa_offset, ip;

		if (entry->address != address || entry->plain_serial != serial ||
		    lprof_walk_read(NULL, cfa + entry->rule.ra_offset, &ip))
			break;
		*frame = entry->frame;
		lprof_walk_note_saved(walk, &entry->rule, cfa);
		address = LPROF_CODE_ADDRESS(ip) - 1;
		sp = cfa;
	}
	walk->ip = address + 1;
	walk->sp = sp;
	return frame;
}

/* Returns the number of frames. After LPROF_STACK_NO_TABLE, the copy's walk is where it stopped. */
static u32 walk_stack(struct unwinder *unwinder, struct lprof_space space, struct pt_regs *regs)
{
	u64 *const first = unwinder->stack.frames, *frame = first;
	struct lprof_walk walk = lprof_arch_first_frame(regs);
	int end;

	/* The signal trampoline ends with its system call, and another function may follow. */
	walk.ip -= syscall_get_nr(current, regs) == __NR_rt_sigreturn;
	do {
		u64 address = lprof_walk_place(&walk);
		struct cached_rule *place = cache_place(unwinder, space.serial, address);
		const struct cached_rule *entry = place;

		if (unlikely(entry->address != address || entry->serial != space.serial)) {
			entry = look_up(unwinder, place, space, address, walk.sp);
			if (!entry) {
				unwinder->copy.walk = walk;
				end = LPROF_STACK_NO_TABLE;
				break;
			}
		}
		if (unlikely(frame == first + LPROF_MAX_USER_FRAMES)) {
			end = LPROF_STACK_TOO_DEEP;
			break;
		}
		*frame++ = entry->frame;
		end = lprof_walk_step(&walk, &entry->rule, regs);
		if (likely(end == LPROF_WALK_GO_ON && walk.called && space.serial &&
			   !(IS_ENABLED(CONFIG_ARM64) && walk.rough)))
			frame = walk_plain(unwinder, space.serial, &walk, frame);
	} while (likely(end == LPROF_WALK_GO_ON));
	unwinder->stack.end = end;
	return frame - first;
}

/* Copies must not crowd out the records, however long the reader takes over a table. */
static bool has_room_for_copy(const struct lprof_ring *ring)
{
	return ring->mode == LPROF_MODE_RING ||
	       ring->position - ring->consumed + sizeof_field(struct unwinder, copy_room) <
		       ring->bytes / 2;
}

/* Returns the length of the copy, or 0 without one. */
static u32 copy_stack(struct unwinder *unwinder, const struct lprof_ring *ring,
		      struct lprof_space space)
{
	struct lprof_mapping *mappings = (struct lprof_mapping *)unwinder->copy_room;
	struct lprof_user_copy *copy = &unwinder->copy;
	u64 start = copy->walk.sp - LPROF_RED_ZONE_BYTES, top = current->mm->start_stack;
	const void __user *from;
	u32 bytes, number;

	/* This also asks the reader for the tables. */
	copy->nr_mappings = lprof_space_copy(space, mappings, LPROF_COPY_MAX_MAPPINGS);
	if (!has_room_for_copy(ring))
		return 0;
	for (number = 0; number < ARRAY_SIZE(copy->registers); number++)
		lprof_arch_dwarf_register(task_pt_regs(current), number, &copy->registers[number]);
	/* What lies below the stack pointer may be on a page that was never touched. */
	copy->stack_start = start = max_t(u64, start, copy->walk.sp & PAGE_MASK);
	if (lprof_walk_restore(NULL, &copy->walk.fp, &copy->walk.fp_at) ||
	    lprof_walk_restore(NULL, &copy->walk.bx, &copy->walk.bx_at))
		return 0;

	/* Only the first thread's stack has a known top. */
	bytes = min_t(u64, top - start, LPROF_COPY_MAX_STACK_BYTES);
	from = (const void __user *)start;
	if (!access_ok(from, bytes))
		return 0;
	/* A buffer that is large and unused leaves a hole, with more frames above it. */
	for (copy->stack_bytes = 0; copy->stack_bytes < bytes;) {
		u8 *to = (u8 *)&mappings[copy->nr_mappings] + copy->stack_bytes;
		u32 length =
			min_t(u32, bytes - copy->stack_bytes, PAGE_SIZE - offset_in_page(from));

		if (__copy_from_user_inatomic(to, from, length))
			memset(to, 0, length);
		from += length;
		copy->stack_bytes += length;
	}
	return sizeof(*copy) + copy->nr_mappings * sizeof(*mappings) + copy->stack_bytes;
}

/* Ends the open note with the first piece, and leaves another open. */
static void write_copy(struct unwinder *unwinder, struct lprof_draft *draft, u32 bytes)
{
	u32 at;

	static_assert(offsetof(struct unwinder, copy_room) == offsetofend(struct unwinder, copy));
	unwinder->copying = true;
	for (at = 0; at < bytes; at += PIECE_BYTES) {
		lprof_note_end(draft, LPROF_NOTE_USER_COPY, at,
			       (u8 *)unwinder + offsetof(struct unwinder, copy) + at,
			       min(bytes - at, PIECE_BYTES));
		lprof_note_begin(draft);
	}
	unwinder->copying = false;
	unwinder->stack.end = LPROF_STACK_COPIED;
}

/* Returns the number of frames. */
static u32 unwind(struct unwinder *unwinder, struct lprof_draft *draft)
{
	struct pt_regs *regs = task_pt_regs(current);
	struct lprof_space space = lprof_space_of_current();
	u32 frames, bytes = 0;

	unwinder->stack.tgid = current->tgid;
	unwinder->stack.end = LPROF_STACK_ABSENT;
	/* An exec sets start_code last, just before the new program's registers. */
	if (!current->mm || !current->mm->start_code || !user_mode(regs) ||
	    !lprof_arch_has_own_memory())
		return 0;
	unwinder->stack.end = LPROF_STACK_COMPAT;
	if (lprof_arch_is_compat(regs))
		return 0;

	pagefault_disable();
	frames = walk_stack(unwinder, space, regs);
	if (unwinder->stack.end == LPROF_STACK_NO_TABLE)
		bytes = copy_stack(unwinder, &draft->cpu->ring, space);
	pagefault_enable();
	if (bytes)
		write_copy(unwinder, draft, bytes);
	return frames;
}

void lprof_unwind_note(void)
{
	static const struct lprof_user_stack busy = { .end = LPROF_STACK_NO_TABLE };
	const struct lprof_user_stack *stack = &busy;
	struct unwinder *unwinder;
	struct lprof_draft draft;
	unsigned long flags;
	u32 frames = 0;

	/* The calibration pass prices the way here and back, in whatever task it has landed. */
	if (unlikely(current->flags & (PF_KTHREAD | PF_IO_WORKER | PF_IDLE)) &&
	    !lprof_this_cpu()->calibrating)
		return;
	/* Across all the notes of a copy. */
	raw_local_irq_save(flags);
	lprof_note_begin(&draft);
	unwinder = raw_cpu_read(unwinders);
	if (draft.cpu && !draft.cpu->calibrating && !unwinder->copying) {
		frames = unwind(unwinder, &draft);
		stack = &unwinder->stack;
	}
	lprof_note_end(&draft, LPROF_NOTE_USER_STACK, 0, stack, struct_size(stack, frames, frames));
	raw_local_irq_restore(flags);
}
