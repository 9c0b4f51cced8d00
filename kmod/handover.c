// SPDX-License-Identifier: GPL-2.0-only
/* Queues callers, each of which holds its file only for as long as it sleeps here. */
#include <linux/file.h>
#include <linux/fs.h>

#include "handover.h"
#include "state.h"

struct caller {
	struct list_head link;
	struct file *file;
	int result; /* -EINTR while it is queued */
};

/* Protects the next two, and every caller's result. */
static DEFINE_MUTEX(lock);
static LIST_HEAD(callers);
static bool is_open;

static void dismiss(struct caller *caller, int result)
{
	lockdep_assert_held(&lock);
	list_del_init(&caller->link);
	WRITE_ONCE(caller->result, result);
	wake_up_interruptible(&lprof_waiters);
}

void lprof_handover_open(void)
{
	mutex_lock(&lock);
	is_open = true;
	mutex_unlock(&lock);
}

void lprof_handover_close(void)
{
	struct caller *caller, *next;

	mutex_lock(&lock);
	is_open = false;
	list_for_each_entry_safe(caller, next, &callers, link)
		dismiss(caller, -ESRCH);
	mutex_unlock(&lock);
}

int lprof_handover_call(unsigned int fd)
{
	struct caller caller = { .file = fget(fd), .result = -EINTR };

	if (!caller.file)
		return -EBADF;
	mutex_lock(&lock);
	list_add_tail(&caller.link, &callers);
	if (!is_open)
		dismiss(&caller, -ESRCH);
	mutex_unlock(&lock);

	wake_up_interruptible(&lprof_waiters);
	wait_event_interruptible(lprof_waiters, READ_ONCE(caller.result) != -EINTR);

	mutex_lock(&lock);
	list_del(&caller.link);
	mutex_unlock(&lock);
	fput(caller.file);
	return caller.result;
}

bool lprof_handover_pending(void)
{
	return !list_empty(&callers);
}

int lprof_handover_answer(void)
{
	struct caller *caller;
	int fd;

	mutex_lock(&lock);
	caller = list_first_entry_or_null(&callers, struct caller, link);
	fd = caller ? get_unused_fd_flags(O_CLOEXEC) : -EAGAIN;
	if (fd >= 0) {
		fd_install(fd, get_file(caller->file));
		dismiss(caller, 0);
	}
	mutex_unlock(&lock);
	return fd;
}
