/* SPDX-License-Identifier: GPL-2.0-only */
/* Names kernel addresses for the reader, whatever kptr_restrict says. */
#ifndef LPROF_SYMBOLS_H
#define LPROF_SYMBOLS_H

#include <linux/notifier.h>

#include <lprof/device.h>

#include "side.h"

/* The SYMBOLS ioctl. */
int lprof_symbols_dump(struct lprof_symbols *request);

/* Reports modules that come and go to a side ring. */
struct lprof_module_watch {
	struct notifier_block notifier;
	struct lprof_side_ring *side;
};

void lprof_modules_watch(struct lprof_module_watch *watch, struct lprof_side_ring *side);
void lprof_modules_unwatch(struct lprof_module_watch *watch);

#endif
