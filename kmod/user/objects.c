// SPDX-License-Identifier: GPL-2.0-only
/* Numbers mapped files by their inodes, lends them to the reader, and keeps what it sends back. */
#include <linux/file.h>
#include <linux/fs.h>
#include <linux/irq_work.h>
#include <linux/jhash.h>
#include <linux/pid_namespace.h>
#include <linux/sched.h>
#include <linux/uaccess.h>

#include "compat/compat.h"
#include "error.h"
#include "memory.h"
#include "user/objects.h"

#define BUCKETS (2 * LPROF_MAX_OBJECTS)

/* An inode's number is used again, and a file can be rewritten in place. */
struct identity {
	u64 inode, size, changed;
	u32 device, generation;
};

struct object {
	struct identity identity;
	struct file *file;
	struct lprof_unwind_table *table;
	u32 references;
	pid_t mapper;
	bool handed_out;
	bool owns_table;
};

struct objects {
	u32 count;
	size_t table_bytes;
	struct irq_work wake;
	wait_queue_head_t *reader;
	DECLARE_BITMAP(wanted, LPROF_MAX_OBJECTS);
	u16 buckets[BUCKETS];
	struct object by_id[LPROF_MAX_OBJECTS];
};

static struct objects *objects;
static atomic_t unanswered; /* those that are wanted, and not yet handed out */
/* Protects all but the bitmap and the tables. Like the side ring's, it is taken inside notes. */
static arch_spinlock_t lock = __ARCH_SPIN_LOCK_UNLOCKED;
/* Protects "objects" from the ioctls, and the tables from each other. */
static DEFINE_MUTEX(ioctl_lock);

static unsigned long lock_objects(void)
{
	unsigned long flags;

	raw_local_irq_save(flags);
	arch_spin_lock(&lock);
	return flags;
}

static void unlock_objects(unsigned long flags)
{
	arch_spin_unlock(&lock);
	raw_local_irq_restore(flags);
}

static void wake_reader(struct irq_work *work)
{
	wake_up_interruptible(container_of(work, struct objects, wake)->reader);
}

int lprof_objects_create(wait_queue_head_t *reader, char *error)
{
	struct objects *new = lprof_memory_alloc(sizeof(*new), NUMA_NO_NODE);

	if (!new)
		return lprof_no_memory(error, "the table of mapped files");
	new->count = LPROF_OBJECT_VDSO + 1;
	new->reader = reader;
	init_irq_work(&new->wake, wake_reader);
	mutex_lock(&ioctl_lock);
	objects = new;
	mutex_unlock(&ioctl_lock);
	return 0;
}

void lprof_objects_destroy(void)
{
	struct object *object;

	mutex_lock(&ioctl_lock);
	if (objects) {
		irq_work_sync(&objects->wake);
		for (object = objects->by_id; object < objects->by_id + objects->count; object++) {
			if (object->file)
				fput(object->file);
			if (object->owns_table)
				vfree(object->table);
		}
	}
	vfree(objects);
	objects = NULL;
	atomic_set(&unanswered, 0);
	mutex_unlock(&ioctl_lock);
}

static u32 find_or_add(const struct inode *inode)
{
	const struct identity identity = {
		.inode = inode->i_ino,
		.size = i_size_read(inode),
		.changed = lprof_compat_mtime_ns(inode),
		.device = inode->i_sb->s_dev,
		.generation = inode->i_generation,
	};
	u32 bucket = jhash(&identity, sizeof(identity), 0), id;

	while ((id = objects->buckets[bucket % BUCKETS])) {
		if (!memcmp(&objects->by_id[id].identity, &identity, sizeof(identity)))
			return id;
		bucket++;
	}
	if (objects->count == LPROF_MAX_OBJECTS)
		return LPROF_OBJECT_NONE;
	id = objects->count++;
	objects->by_id[id].identity = identity;
	objects->buckets[bucket % BUCKETS] = id;
	return id;
}

u32 lprof_object_get(struct file *file, const struct task_struct *mapper)
{
	unsigned long flags = lock_objects();
	u32 id = find_or_add(file_inode(file));
	struct object *object = &objects->by_id[id];

	object->references++;
	object->mapper = mapper->tgid;
	if (id && !object->file && !object->handed_out)
		object->file = get_file(file);
	unlock_objects(flags);
	return id;
}

void lprof_object_hold(u32 id)
{
	unsigned long flags = lock_objects();

	objects->by_id[id].references++;
	unlock_objects(flags);
}

/* An open file keeps its file system mounted, so it must not outlast its use. */
void lprof_object_put(u32 id)
{
	struct object *object = &objects->by_id[id];
	unsigned long flags = lock_objects();
	struct file *file = NULL;

	if (!--object->references && !test_bit(id, objects->wanted))
		swap(file, object->file);
	unlock_objects(flags);
	if (file)
		fput(file);
}

void lprof_object_want(u32 id)
{
	if (!id || test_bit(id, objects->wanted) || test_and_set_bit(id, objects->wanted))
		return;
	atomic_inc(&unanswered);
	irq_work_queue(&objects->wake);
}

const struct lprof_unwind_table *lprof_object_table(u32 id)
{
	/* Pairs with the release in install(). */
	return smp_load_acquire(&objects->by_id[id].table);
}

bool lprof_objects_are_wanted(void)
{
	return atomic_read(&unanswered) > 0;
}

static pid_t pid_for_caller(pid_t pid)
{
	rcu_read_lock();
	pid = pid_vnr(find_pid_ns(pid, &init_pid_ns));
	rcu_read_unlock();
	return pid;
}

static u32 first_unanswered(void)
{
	u32 id;

	for_each_set_bit(id, objects->wanted, READ_ONCE(objects->count)) {
		if (!objects->by_id[id].handed_out)
			return id;
	}
	return LPROF_OBJECT_NONE;
}

static int hand_out(struct lprof_object *out)
{
	u32 id = first_unanswered();
	struct object *object = &objects->by_id[id];
	struct file *file = NULL;
	unsigned long flags;
	int fd;

	if (!id)
		return -EAGAIN;
	fd = get_unused_fd_flags(O_CLOEXEC);
	if (fd < 0)
		return fd;

	flags = lock_objects();
	swap(file, object->file);
	object->handed_out = true;
	unlock_objects(flags);
	atomic_dec(&unanswered);

	out->id = id;
	out->pid = pid_for_caller(READ_ONCE(object->mapper));
	out->fd = file ? fd : -1;
	if (file)
		fd_install(fd, file);
	else
		put_unused_fd(fd);
	return 0;
}

int lprof_objects_hand_out(struct lprof_object *out)
{
	int err = mutex_lock_killable(&ioctl_lock);

	if (err)
		return err;
	err = objects ? hand_out(out) : -ESRCH;
	mutex_unlock(&ioctl_lock);
	return err;
}

static size_t table_bytes(const struct lprof_table *from)
{
	return sizeof(struct lprof_unwind_table) + from->nr_rows * sizeof(struct lprof_row) +
	       from->nr_rules * sizeof(struct lprof_rule);
}

/* A rule can say anything, since a walk checks each step. Only the indexes must be right. */
static int copy_table(struct lprof_unwind_table *table, const struct lprof_table *from)
{
	struct lprof_rule *rules = (struct lprof_rule *)&table->rows[from->nr_rows];
	const struct lprof_row *row;

	if (copy_from_user(table->rows, u64_to_user_ptr(from->rows),
			   from->nr_rows * sizeof(*row)) ||
	    copy_from_user(rules, u64_to_user_ptr(from->rules), from->nr_rules * sizeof(*rules)))
		return -EFAULT;
	table->nr_rows = from->nr_rows;
	table->rules = rules;
	for (row = table->rows; row < table->rows + table->nr_rows; row++) {
		if (row->rule >= from->nr_rules ||
		    (row > table->rows && row->offset <= row[-1].offset))
			return -EINVAL;
	}
	return 0;
}

static struct lprof_unwind_table *new_table(const struct lprof_table *from)
{
	struct lprof_unwind_table *table;
	size_t bytes = table_bytes(from);
	int err;

	if (objects->table_bytes + PAGE_ALIGN(bytes) > LPROF_MAX_TABLE_BYTES)
		return ERR_PTR(-ENOSPC);
	table = lprof_memory_alloc(bytes, NUMA_NO_NODE);
	if (!table)
		return ERR_PTR(-ENOMEM);
	err = copy_table(table, from);
	if (err) {
		vfree(table);
		return ERR_PTR(err);
	}
	objects->table_bytes += PAGE_ALIGN(bytes);
	return table;
}

static int install(const struct lprof_table *from)
{
	static struct lprof_unwind_table empty;
	struct lprof_unwind_table *table = &empty;
	struct object *object;

	if (from->reserved || from->object >= LPROF_MAX_OBJECTS ||
	    from->same_as >= LPROF_MAX_OBJECTS)
		return -EINVAL;
	object = &objects->by_id[from->object];
	if (!object->handed_out || object->table)
		return -EINVAL;

	if (from->same_as)
		table = objects->by_id[from->same_as].table ?: ERR_PTR(-EINVAL);
	else if (from->nr_rows)
		table = new_table(from);
	if (IS_ERR(table))
		return PTR_ERR(table);
	object->owns_table = !from->same_as && from->nr_rows;
	/* Pairs with the acquire in lprof_object_table(): the table is whole. */
	smp_store_release(&object->table, table);
	return 0;
}

int lprof_objects_take_table(const struct lprof_table *table)
{
	int err = mutex_lock_killable(&ioctl_lock);

	if (err)
		return err;
	err = objects ? install(table) : -ESRCH;
	mutex_unlock(&ioctl_lock);
	return err;
}
