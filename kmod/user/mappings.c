// SPDX-License-Identifier: GPL-2.0-only
/* Keeps the lists in a pool that is allocated beforehand, as they change with interrupts off. */
#include <linux/mm.h>
#include <linux/sched/signal.h>

#include "error.h"
#include "memory.h"
#include "user/mappings.h"
#include "user/objects.h"

/* Nodes go by their index, and 0 ends a list. */
struct node {
	struct lprof_mapping mapping;
	u64 serial; /* 0 while it is free */
	u32 next;
	u32 references; /* from processes, and from the nodes in front */
	u32 execs; /* the process's self_exec_id, which tells a list of its last program */
};

struct mappings {
	u64 last_serial;
	u32 free, used;
	bool overflowed;
	u32 by_tgid[PID_MAX_LIMIT];
	struct node nodes[LPROF_MAX_MAPPINGS];
};

static struct mappings *mappings;
/* Held to change anything, and taken inside notes. The objects' lock nests in it. */
static arch_spinlock_t lock = __ARCH_SPIN_LOCK_UNLOCKED;

static unsigned long lock_mappings(void)
{
	unsigned long flags;

	raw_local_irq_save(flags);
	arch_spin_lock(&lock);
	return flags;
}

static void unlock_mappings(unsigned long flags)
{
	arch_spin_unlock(&lock);
	raw_local_irq_restore(flags);
}

int lprof_mappings_create(char *error)
{
	mappings = lprof_memory_alloc(sizeof(*mappings), NUMA_NO_NODE);
	return mappings ? 0 : lprof_no_memory(error, "the table of mappings");
}

static void put_list(u32 index)
{
	while (index && !--mappings->nodes[index].references) {
		struct node *node = &mappings->nodes[index];
		u32 next = node->next;

		WRITE_ONCE(node->serial, 0);
		/* Pairs with the barrier in is_current(): it is free before it changes. */
		smp_wmb();
		lprof_object_put(LPROF_FRAME_OBJECT(node->mapping.first));
		WRITE_ONCE(node->next, mappings->free);
		mappings->free = index;
		index = next;
	}
}

/* Takes over a reference to @list. */
static void set_list(pid_t tgid, u32 list)
{
	u32 old = mappings->by_tgid[tgid];

	/* Pairs with the acquire in lprof_space_of_current(): its nodes are whole. */
	smp_store_release(&mappings->by_tgid[tgid], list);
	put_list(old);
}

void lprof_mappings_destroy(void)
{
	u32 index;

	for (index = 1; mappings && index <= mappings->used; index++) {
		if (mappings->nodes[index].serial)
			lprof_object_put(LPROF_FRAME_OBJECT(mappings->nodes[index].mapping.first));
	}
	vfree(mappings);
	mappings = NULL;
}

static u32 get_list(u32 index)
{
	mappings->nodes[index].references++;
	return index;
}

/* A list of one node, or 0. */
static u32 new_node(const struct lprof_mapping *mapping, u32 execs)
{
	u32 index = mappings->free;

	if (index)
		mappings->free = mappings->nodes[index].next;
	else if (mappings->used < LPROF_MAX_MAPPINGS - 1)
		index = ++mappings->used;
	else
		return 0;
	mappings->nodes[index] = (struct node){
		.mapping = *mapping,
		.serial = ++mappings->last_serial,
		.references = 1,
		.execs = execs,
	};
	lprof_object_hold(LPROF_FRAME_OBJECT(mapping->first));
	return index;
}

static bool overlaps(const struct lprof_mapping *a, const struct lprof_mapping *b)
{
	return a->start < b->end && b->start < a->end;
}

static bool covers(const struct lprof_mapping *outer, const struct lprof_mapping *inner)
{
	return outer->start <= inner->start && inner->end <= outer->end;
}

#define for_each_mapping(node, list)                                 \
	for (node = &mappings->nodes[list]; node != mappings->nodes; \
	     node = &mappings->nodes[node->next])

/* Anonymous memory needs a node only to hide a file that was mapped there before. */
static bool is_news(u32 list, const struct lprof_mapping *mapping)
{
	const struct node *node;

	for_each_mapping(node, list)
	{
		const struct lprof_mapping *old = &node->mapping;

		if (overlaps(old, mapping))
			return !covers(old, mapping) ||
			       old->first + (mapping->start - old->start) != mapping->first;
	}
	return LPROF_FRAME_OBJECT(mapping->first);
}

/*
 * A new list: @mapping, and then all of @list that it does not cover. The nodes behind the last one
 * that goes are shared, and the others are copied. Returns 0 at a limit.
 */
static u32 prepend(u32 list, const struct lprof_mapping *mapping, u32 execs)
{
	u32 first = new_node(mapping, execs), shared = list, length = 1;
	struct node *last = &mappings->nodes[first], *node;

	if (!first)
		return 0;
	for_each_mapping(node, list)
	{
		if (covers(mapping, &node->mapping))
			shared = node->next;
		else
			length++;
	}
	for (node = &mappings->nodes[list]; node != &mappings->nodes[shared];
	     node = &mappings->nodes[node->next]) {
		if (covers(mapping, &node->mapping))
			continue;
		last->next = new_node(&node->mapping, execs);
		if (!last->next)
			goto over_limit;
		last = &mappings->nodes[last->next];
	}
	last->next = get_list(shared);
	if (length <= LPROF_MAX_PROCESS_MAPPINGS)
		return first;
over_limit:
	put_list(first);
	return 0;
}

static u32 list_of(const struct task_struct *task, u32 index)
{
	return mappings->nodes[index].execs == (u32)task->self_exec_id ? index : 0;
}

static bool is_vdso(struct vm_area_struct *vma)
{
	const char *name = vma->vm_ops && vma->vm_ops->name ? vma->vm_ops->name(vma) : NULL;

	return name && !strcmp(name, "[vdso]");
}

/* A mapping without an object has its addresses as offsets. */
static u32 get_object(struct task_struct *task, struct vm_area_struct *vma, u64 *offset)
{
	bool has_file = vma->vm_file && S_ISREG(file_inode(vma->vm_file)->i_mode) &&
			!(vma->vm_flags & (VM_SHARED | VM_WRITE));
	u32 object = is_vdso(vma) ? LPROF_OBJECT_VDSO : LPROF_OBJECT_NONE;

	if (has_file)
		object = lprof_object_get(vma->vm_file, task);
	else
		lprof_object_hold(object);
	if (has_file && !object)
		WRITE_ONCE(mappings->overflowed, true);
	*offset = !object ? vma->vm_start : has_file ? (u64)vma->vm_pgoff << PAGE_SHIFT : 0;
	return object;
}

void lprof_mappings_add(struct task_struct *task, struct vm_area_struct *vma, bool wanted)
{
	u64 offset;
	u32 object = get_object(task, vma, &offset), list;
	const struct lprof_mapping mapping = { vma->vm_start, vma->vm_end,
					       LPROF_FRAME(object, offset) };
	unsigned long flags = lock_mappings();

	list = list_of(task, mappings->by_tgid[task->tgid]);
	/* Nothing would remove the list of a process that has passed its exit. */
	if (atomic_read(&task->signal->live) && is_news(list, &mapping)) {
		list = prepend(list, &mapping, task->self_exec_id);
		if (!list)
			WRITE_ONCE(mappings->overflowed, true);
		/* With an empty list, stacks end at once. With the old one, they could be wrong. */
		set_list(task->tgid, list);
	}
	unlock_mappings(flags);
	if (wanted)
		lprof_object_want(object);
	lprof_object_put(object);
}

void lprof_mappings_fork(const struct task_struct *parent, const struct task_struct *child)
{
	unsigned long flags = lock_mappings();

	if (child->tgid != parent->tgid)
		set_list(child->tgid, get_list(mappings->by_tgid[parent->tgid]));
	unlock_mappings(flags);
}

void lprof_mappings_exit(const struct task_struct *task)
{
	unsigned long flags = lock_mappings();

	if (!atomic_read(&task->signal->live))
		set_list(task->tgid, 0);
	unlock_mappings(flags);
}

bool lprof_mappings_overflowed(void)
{
	return READ_ONCE(mappings->overflowed);
}

struct lprof_space lprof_space_of_current(void)
{
	const u32 *place = &mappings->by_tgid[current->tgid];
	struct lprof_space space;
	u32 first;

	/* The serial is this list's if the node was still in place after it was read. */
	do {
		/* Pairs with the release in set_list(). */
		first = smp_load_acquire(place);
		space.first = list_of(current, first);
		/* Keeps the load before the loop's test. */
		space.serial = smp_load_acquire(&mappings->nodes[space.first].serial);
	} while (unlikely(READ_ONCE(*place) != first));
	return space;
}

/* The first node holds all the others, so while it is in use, what was read of them is good. */
static bool is_current(struct lprof_space space)
{
	/* Pairs with the barrier in put_list(). */
	smp_rmb();
	return READ_ONCE(mappings->nodes[space.first].serial) == space.serial;
}

bool lprof_space_locate(struct lprof_space space, u64 address, u64 *frame)
{
	u32 index = space.first, left = LPROF_MAX_PROCESS_MAPPINGS;

	*frame = LPROF_FRAME(LPROF_OBJECT_NONE, address);
	for (; index && left--; index = READ_ONCE(mappings->nodes[index].next)) {
		const struct lprof_mapping *mapping = &mappings->nodes[index].mapping;

		if (address >= mapping->start && address < mapping->end) {
			*frame = LPROF_FRAME(LPROF_FRAME_OBJECT(mapping->first),
					     mapping->first + (address - mapping->start));
			break;
		}
	}
	return is_current(space);
}

u32 lprof_space_copy(struct lprof_space space, struct lprof_mapping *copies, u32 room)
{
	u32 index = space.first, count = 0, i;

	for (; index && count < room; index = READ_ONCE(mappings->nodes[index].next))
		copies[count++] = mappings->nodes[index].mapping;
	if (!is_current(space))
		return 0;
	for (i = 0; i < count; i++)
		lprof_object_want(LPROF_FRAME_OBJECT(copies[i].first));
	return count;
}
