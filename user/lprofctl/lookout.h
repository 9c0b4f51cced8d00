/* SPDX-License-Identifier: GPL-2.0-only */
/* A thread that unhooks the kernel when a signal comes, even if the reader is stuck in a write. */
#ifndef LPROF_LPROFCTL_LOOKOUT_H
#define LPROF_LPROFCTL_LOOKOUT_H

#include <pthread.h>
#include <stdbool.h>

#include "base/error.h"

struct lookout {
	bool posted;
	pthread_t thread;
	int device, signals;
	int dismissal; /* an eventfd */
};

/* @signals is a signalfd. The signal is left in it, for the reader. */
int lookout_post(struct lookout *lookout, int device, int signals, struct error *err);
/* Does nothing to one that is zeroed, or dismissed already. */
void lookout_dismiss(struct lookout *lookout);

#endif
