// SPDX-License-Identifier: GPL-2.0-only
/* Checks who opens /dev/lprof, and carries ioctl arguments in and out. */
#include <linux/fs.h>
#include <linux/miscdevice.h>
#include <linux/module.h>
#include <linux/poll.h>
#include <linux/security.h>
#include <linux/slab.h>
#include <linux/uaccess.h>

#include "device.h"
#include "handover.h"
#include "recording.h"
#include "symbols.h"
#include "user/objects.h"

/* The reader's file holds its recording, from SETUP until release. Any other holds NULL. */
static struct lprof_recording *recording_of(struct file *file)
{
	/* Pairs with the release in do_setup(). */
	return smp_load_acquire(&file->private_data);
}

static int do_status(struct file *file, void *argument)
{
	return lprof_recording_status(argument);
}

static int do_setup(struct file *file, void *argument)
{
	struct lprof_recording *recording = lprof_recording_create(argument);

	if (IS_ERR(recording))
		return PTR_ERR(recording);
	smp_store_release(&file->private_data, recording);
	return 0;
}

static int do_symbols(struct file *file, void *argument)
{
	return lprof_symbols_dump(argument);
}

static int do_start(struct file *file, void *argument)
{
	struct lprof_recording *recording = recording_of(file);

	return recording ? lprof_recording_start(recording, argument) : -EBADFD;
}

static bool is_terminated(const struct lprof_text *text)
{
	return memchr(text->text, 0, sizeof(text->text));
}

static int do_mark(struct file *file, void *argument)
{
	const struct lprof_text *mark = argument;

	return is_terminated(mark) && !mark->status ? lprof_recording_mark(mark) : -EINVAL;
}

static int do_stop(struct file *file, void *argument)
{
	return lprof_recording_stop();
}

static int do_report(struct file *file, void *argument)
{
	if (!recording_of(file))
		return -EBADFD;
	return is_terminated(argument) ? lprof_recording_report(argument) : -EINVAL;
}

static int do_flush(struct file *file, void *argument)
{
	struct lprof_recording *recording = recording_of(file);

	return recording ? lprof_recording_flush(recording) : -EBADFD;
}

static int do_resume(struct file *file, void *argument)
{
	struct lprof_recording *recording = recording_of(file);

	return recording ? lprof_recording_resume(recording) : -EBADFD;
}

static int do_period(struct file *file, void *argument)
{
	struct lprof_recording *recording = recording_of(file);

	return recording ? lprof_recording_period(recording, argument) : -EBADFD;
}

static int do_object(struct file *file, void *argument)
{
	return recording_of(file) ? lprof_objects_hand_out(argument) : -EBADFD;
}

static int do_table(struct file *file, void *argument)
{
	return recording_of(file) ? lprof_objects_take_table(argument) : -EBADFD;
}

static int do_call(struct file *file, unsigned long fd)
{
	if (recording_of(file))
		return -EDEADLK;
	return fd > INT_MAX ? -EBADF : lprof_handover_call(fd);
}

static int do_answer(struct file *file, void *argument)
{
	return recording_of(file) ? lprof_handover_answer() : -EBADFD;
}

static int do_wait(struct file *file, void *argument)
{
	return recording_of(file) ? -EDEADLK : lprof_recording_wait();
}

static const struct command {
	unsigned int number;
	int (*run)(struct file *file, void *argument);
	u32 size;
	bool answers;
	u32 first_size; /* if the argument has grown since its first release */
} commands[] = {
	{ LPROF_IOC_STATUS, do_status, sizeof(struct lprof_status), true,
	  offsetof(struct lprof_status, trampoline) },
	{ LPROF_IOC_SETUP, do_setup, sizeof(struct lprof_setup), true },
	{ LPROF_IOC_SYMBOLS, do_symbols, sizeof(struct lprof_symbols), true },
	{ LPROF_IOC_START, do_start, sizeof(struct lprof_start), true,
	  offsetof(struct lprof_start, patterns) },
	{ LPROF_IOC_MARK, do_mark, sizeof(struct lprof_text) },
	{ LPROF_IOC_STOP, do_stop },
	{ LPROF_IOC_REPORT, do_report, sizeof(struct lprof_text) },
	{ LPROF_IOC_WAIT, do_wait },
	{ LPROF_IOC_FLUSH, do_flush },
	{ LPROF_IOC_RESUME, do_resume },
	{ LPROF_IOC_ANSWER, do_answer },
	{ LPROF_IOC_PERIOD, do_period, sizeof(struct lprof_period) },
	{ LPROF_IOC_OBJECT, do_object, sizeof(struct lprof_object), true },
	{ LPROF_IOC_TABLE, do_table, sizeof(struct lprof_table) },
};

static int run_with_argument(const struct command *command, struct file *file, void __user *user)
{
	void *argument;
	u32 size;
	int err;

	if (get_user(size, (u32 __user *)user))
		return -EFAULT;
	if (size < (command->first_size ?: command->size))
		return -EINVAL;
	if (size > PAGE_SIZE)
		return -E2BIG;

	argument = kmalloc(command->size, GFP_KERNEL);
	if (!argument)
		return -ENOMEM;
	err = copy_struct_from_user(argument, command->size, user, size);
	if (!err) {
		err = command->run(file, argument);
		/* After a failure too: it holds the reason. */
		if (command->answers && copy_to_user(user, argument, min(size, command->size)))
			err = -EFAULT;
	}
	kfree(argument);
	return err;
}

static long device_ioctl(struct file *file, unsigned int number, unsigned long argument)
{
	const struct command *command;

	if (number == LPROF_IOC_CALL)
		return do_call(file, argument);
	for (command = commands; command < commands + ARRAY_SIZE(commands); command++) {
		if (command->number != number)
			continue;
		if (command->size)
			return run_with_argument(command, file, (void __user *)argument);
		return argument ? -EINVAL : command->run(file, NULL);
	}
	return -ENOTTY;
}

static int device_mmap(struct file *file, struct vm_area_struct *vma)
{
	struct lprof_recording *recording = recording_of(file);

	return recording ? lprof_memory_map(&recording->memory, vma) : -EBADFD;
}

static __poll_t device_poll(struct file *file, poll_table *wait)
{
	struct lprof_recording *recording = recording_of(file);
	__poll_t events = 0;

	if (!recording)
		return EPOLLERR;
	poll_wait(file, &lprof_waiters, wait);
	/* Pairs with the release that ends a recording. */
	if (smp_load_acquire(&recording->state) == LPROF_STATE_STOPPED)
		return EPOLLHUP;
	/* Pairs with the release that completes a pause. */
	if (atomic_read_acquire(&recording->pause) == LPROF_PAUSE_COMPLETE)
		events |= EPOLLPRI;
	if (lprof_recording_wants_reader(recording))
		events |= EPOLLIN | EPOLLRDNORM;
	if (lprof_handover_pending())
		events |= EPOLLRDBAND;
	return events;
}

static int device_open(struct inode *inode, struct file *file)
{
	if (!capable(CAP_SYS_ADMIN))
		return -EPERM;
	/* Records show kernel addresses and data, just as tracefs does. */
	if (security_locked_down(LOCKDOWN_TRACEFS))
		return -EKEYREJECTED;
	file->private_data = NULL;
	return nonseekable_open(inode, file);
}

/* A mapping holds the file, so this comes after the last unmap. */
static int device_release(struct inode *inode, struct file *file)
{
	if (file->private_data)
		lprof_recording_destroy(file->private_data);
	return 0;
}

static const struct file_operations operations = {
	.owner = THIS_MODULE,
	.open = device_open,
	.release = device_release,
	.unlocked_ioctl = device_ioctl,
	.compat_ioctl = compat_ptr_ioctl,
	.mmap = device_mmap,
	.poll = device_poll,
};

static struct miscdevice device = {
	.minor = MISC_DYNAMIC_MINOR,
	.name = "lprof",
	.fops = &operations,
	.mode = 0600,
};

int __init lprof_device_init(void)
{
	return misc_register(&device);
}

void lprof_device_exit(void)
{
	misc_deregister(&device);
}
