/* SPDX-License-Identifier: GPL-2.0-only */
/* The recording's lock, apart from the recording, so that any file can assert that it is held. */
#ifndef LPROF_LOCK_H
#define LPROF_LOCK_H

#include <linux/mutex.h>

/* Only recording.c takes it: before the lock in modules.h, the hotplug lock, ftrace's and perf's. */
extern struct mutex lprof_lock;

#endif
