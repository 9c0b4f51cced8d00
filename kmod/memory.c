// SPDX-License-Identifier: GPL-2.0-only
/* Allocates the rings, and maps them for the reader. */
#include <linux/sched/signal.h>
#include <linux/sizes.h>
#include <linux/slab.h>

#include "calibrate/kernel/pass.h"
#include "compat/compat.h"
#include "error.h"
#include "memory.h"
#include "tasks.h"
#include "wakeups.h"

#define DEFAULT_BUFFER_BYTES SZ_64M
/* What the default size leaves to the reader, for its symbols and its chunks. */
#define READER_BYTES (48 * SZ_1M)

/* The calibration at start and at stop fits in this many slots, with room to spare. */
#define SIDE_SLOTS_PER_CPU (48 * SZ_1K)
/* For task names, and the symbols of a large module. */
#define SIDE_BASE_BYTES SZ_2M

/* vzalloc_node() takes no flags, and would rather kill a process than fail. */
void *lprof_memory_alloc(size_t bytes, int node)
{
	const gfp_t gfp = GFP_KERNEL | __GFP_ZERO | __GFP_RETRY_MAYFAIL | __GFP_NOWARN;
	unsigned int count = DIV_ROUND_UP(bytes, PAGE_SIZE), got;
	struct page **pages = kvmalloc_array(count, sizeof(*pages), GFP_KERNEL | __GFP_NOWARN);
	void *data = NULL;

	if (!pages)
		return NULL;
	for (got = 0; got < count; got++) {
		pages[got] = alloc_pages_node(node, gfp, 0);
		if (!pages[got])
			break;
		cond_resched();
	}
	/* The mapping takes over the pages and their array. */
	if (got == count)
		data = vmap(pages, count, VM_MAP | VM_MAP_PUT_PAGES, PAGE_KERNEL);
	if (data)
		return data;

	while (got)
		__free_page(pages[--got]);
	kvfree(pages);
	return NULL;
}

static size_t control_bytes(const struct lprof_memory *memory)
{
	return PAGE_ALIGN(memory->nr_rings * sizeof(*memory->control));
}

static size_t tails_bytes(const struct lprof_memory *memory)
{
	return PAGE_ALIGN(memory->nr_rings * sizeof(*memory->tails));
}

/* The default takes a quarter of what the rest of the recording leaves. */
static int choose_size(struct lprof_setup *setup, unsigned int cpus)
{
	u64 fixed = setup->side_bytes + (u64)cpus * LPROF_SCRATCH_BYTES + lprof_tasks_bytes() +
		    lprof_wakeups_bytes();
	u64 available = (u64)si_mem_available() << PAGE_SHIFT;
	u64 spare = available - min(available, fixed + READER_BYTES);
	u64 bytes = setup->buffer_bytes;

	if (!bytes)
		bytes = clamp_t(u64, spare / 4 / cpus, LPROF_MIN_BUFFER_BYTES,
				DEFAULT_BUFFER_BYTES);
	if (bytes < LPROF_MIN_BUFFER_BYTES || bytes > LPROF_MAX_BUFFER_BYTES)
		return lprof_error(setup->error, -EINVAL,
				   "a buffer must have between %llu KiB and %llu GiB",
				   LPROF_MIN_BUFFER_BYTES >> 10, LPROF_MAX_BUFFER_BYTES >> 30);

	bytes = round_down(bytes, max_t(u64, LPROF_BLOCK_BYTES, PAGE_SIZE));
	if (bytes * cpus + fixed > available / 8 * 7)
		return lprof_error(setup->error, -ENOMEM,
				   "%u x %llu %s of buffers and %llu MiB of tables would not leave "
				   "enough of the %llu MiB that are available",
				   cpus, bytes >> (bytes < SZ_1M ? 10 : 20),
				   bytes < SZ_1M ? "KiB" : "MiB", fixed >> 20, available >> 20);
	setup->buffer_bytes = bytes;
	return 0;
}

static bool alloc_ring(struct lprof_area *ring, size_t bytes, int node)
{
	ring->bytes = bytes;
	ring->data = lprof_memory_alloc(bytes, node);
	return ring->data;
}

int lprof_memory_create(struct lprof_memory *memory, const struct cpumask *cpus, u32 slot_bytes,
			struct lprof_setup *setup)
{
	unsigned int count = cpumask_weight(cpus), index = LPROF_SIDE_RING, cpu;
	int err;

	setup->side_bytes =
		PAGE_ALIGN(SIDE_BASE_BYTES + (u64)count * SIDE_SLOTS_PER_CPU * slot_bytes);
	err = choose_size(setup, count);
	if (err)
		return err;

	memory->rings = kvcalloc(count + 1, sizeof(*memory->rings), GFP_KERNEL);
	if (!memory->rings)
		return lprof_no_memory(setup->error, "the rings");
	memory->nr_rings = count + 1;

	setup->nr_cpus = count;
	setup->control_bytes = control_bytes(memory);
	setup->tails_bytes = tails_bytes(memory);
	memory->control = lprof_memory_alloc(setup->control_bytes, NUMA_NO_NODE);
	memory->tails = lprof_memory_alloc(setup->tails_bytes, NUMA_NO_NODE);
	if (!memory->control || !memory->tails ||
	    !alloc_ring(&memory->rings[index], setup->side_bytes, NUMA_NO_NODE))
		return lprof_no_memory(setup->error, "the buffer for names and marks");

	for_each_cpu(cpu, cpus) {
		if (fatal_signal_pending(current))
			return -EINTR;
		if (!alloc_ring(&memory->rings[++index], setup->buffer_bytes, cpu_to_node(cpu)))
			return lprof_error(setup->error, -ENOMEM,
					   "no memory for CPU %u's buffer of %llu KiB", cpu,
					   setup->buffer_bytes >> 10);
	}
	return 0;
}

void lprof_memory_destroy(struct lprof_memory *memory)
{
	unsigned int i;

	for (i = 0; i < memory->nr_rings; i++)
		vfree(memory->rings[i].data);
	kvfree(memory->rings);
	vfree(memory->control);
	vfree(memory->tails);
}

static struct lprof_area area_at(const struct lprof_memory *memory, u64 offset)
{
	u64 index = (offset - LPROF_MAP_RING(0)) >> LPROF_MAP_SHIFT;

	if (offset == LPROF_MAP_CONTROL)
		return (struct lprof_area){ memory->control, control_bytes(memory) };
	if (offset == LPROF_MAP_TAILS)
		return (struct lprof_area){ memory->tails, tails_bytes(memory) };
	if (index < memory->nr_rings && offset == LPROF_MAP_RING(index))
		return memory->rings[index];
	return (struct lprof_area){};
}

int lprof_memory_map(const struct lprof_memory *memory, struct vm_area_struct *vma)
{
	struct lprof_area area = area_at(memory, (u64)vma->vm_pgoff << PAGE_SHIFT);
	unsigned long bytes = vma->vm_end - vma->vm_start, done;
	bool writable = area.data == memory->tails;
	int err;

	if (bytes > area.bytes || !(vma->vm_flags & VM_MAYSHARE))
		return -EINVAL;
	if (vma->vm_flags & (writable ? VM_EXEC : VM_EXEC | VM_WRITE))
		return -EPERM;

	vm_flags_mod(vma, VM_DONTCOPY | VM_DONTEXPAND | VM_DONTDUMP,
		     writable ? VM_MAYEXEC : VM_MAYEXEC | VM_MAYWRITE);
	for (done = 0; done < bytes; done += PAGE_SIZE) {
		err = vm_insert_page(vma, vma->vm_start + done, vmalloc_to_page(area.data + done));
		if (err)
			return err;
		cond_resched();
	}
	return 0;
}

/*
 * A CPU's records come in bursts, for which it keeps more room than the messages need. The tail is
 * untrusted, but a wrong one only wakes its own author.
 */
bool lprof_memory_needs_drain(const struct lprof_memory *memory, unsigned int index)
{
	return READ_ONCE(memory->control[index].head) - READ_ONCE(memory->tails[index].tail) >=
	       memory->rings[index].bytes / (index == LPROF_SIDE_RING ? 2 : 4);
}
