/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Each process's executable mappings, in a form that an NMI can read.
 *
 * They are a list, newest first, and the first that has an address counts. A node never changes, so
 * a child shares its parent's list, and a new mapping goes in front of it:
 *
 *	parent --> libc --> ld.so --> vdso --> program
 *	            ^
 *	child ---> plugin
 *
 * An unmapped range stays in the list until another mapping covers it, as nothing runs there.
 */
#ifndef LPROF_USER_MAPPINGS_H
#define LPROF_USER_MAPPINGS_H

#include <linux/types.h>

#include <lprof/unwind.h>

struct task_struct;
struct vm_area_struct;

/* One state of a process's list. Another thread can replace it at any time. */
struct lprof_space {
	u32 first;
	u64 serial; /* no other list has ever had it; 0 if this one is empty */
};

/* Destroy them after a failure too. */
int lprof_mappings_create(char *error);
void lprof_mappings_destroy(void);

/* These three are not for hooks or NMIs. The first needs the mmap lock. */
void lprof_mappings_add(struct task_struct *task, struct vm_area_struct *vma, bool wanted);
void lprof_mappings_fork(const struct task_struct *parent, const struct task_struct *child);
void lprof_mappings_exit(const struct task_struct *task);

/* The rest is safe anywhere. This says whether a mapping has been left out at a limit. */
bool lprof_mappings_overflowed(void);

struct lprof_space lprof_space_of_current(void);
/* Makes a frame of @address. Returns false if the list has been replaced. */
bool lprof_space_locate(struct lprof_space space, u64 address, u64 *frame);
/* Copies up to @room mappings, and asks the reader for their objects. Returns how many. */
u32 lprof_space_copy(struct lprof_space space, struct lprof_mapping *copies, u32 room);

#endif
