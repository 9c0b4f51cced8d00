/* SPDX-License-Identifier: GPL-2.0-only */
/* What the calibration pass calls: functions with hook sites, and their twins. */
#ifndef LPROF_TARGETS_H
#define LPROF_TARGETS_H

#include <linux/fs.h>

/* Keeps the compiler from using what it knows of a function's body. */
#if __has_attribute(__noipa__)
#define LPROF_OPAQUE __attribute__((__noipa__))
#else
#define LPROF_OPAQUE noinline __attribute__((__weak__))
#endif

/*
 * Divisions that each wait for the last, for longer than an exit hook takes to reach its
 * reading. They are few, so the core has room to run the hook meanwhile, as it does after
 * a late cache miss.
 */
static __always_inline unsigned long lprof_chain_body(unsigned long value)
{
	unsigned int i;

#pragma GCC unroll 16
	for (i = 0; i < 16; i++) {
		OPTIMIZER_HIDE_VAR(value);
		value = ~0U / ((u32)value >> 30 | 2);
	}
	return value;
}

int lprof_empty(void);
int lprof_noted(void); /* the same, but under --args it gets a note */
int lprof_nested(void);
unsigned long lprof_chain(unsigned long value);

int lprof_empty_twin(void);
int lprof_nested_twin(void);
unsigned long lprof_chain_twin(unsigned long value);
/* The twin of noop_fsync(), the empty function that vmlinux exports. */
int lprof_vmlinux_twin(struct file *file, loff_t start, loff_t end, int datasync);

u32 lprof_calibration_event_id(void);

#endif
