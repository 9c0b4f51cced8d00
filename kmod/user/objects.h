/* SPDX-License-Identifier: GPL-2.0-only */
/* The files that processes have mapped as code, and their unwind tables. See <lprof/unwind.h>. */
#ifndef LPROF_USER_OBJECTS_H
#define LPROF_USER_OBJECTS_H

#include <linux/types.h>
#include <linux/wait.h>

#include <lprof/unwind.h>

struct file;
struct task_struct;

/* It has been checked as far as a lookup needs, and lasts as long as the objects. */
struct lprof_unwind_table {
	u32 nr_rows;
	const struct lprof_rule *rules;
	struct lprof_row rows[];
};

/* Destroy them after a failure too. They outlast the stop, as the reader may still need some. */
int lprof_objects_create(wait_queue_head_t *reader, char *error);
void lprof_objects_destroy(void);

/*
 * One reference for each mapping. While there is one, the object holds on to its file, unless the
 * reader has had it. A new object beyond the limit is LPROF_OBJECT_NONE. Not for hooks or NMIs.
 */
u32 lprof_object_get(struct file *file, const struct task_struct *mapper);
void lprof_object_hold(u32 id);
void lprof_object_put(u32 id);

/* These three are safe anywhere. The first asks the reader for an object that has a reference. */
void lprof_object_want(u32 id);
const struct lprof_unwind_table *lprof_object_table(u32 id);
bool lprof_objects_are_wanted(void);

/* The ioctls. */
int lprof_objects_hand_out(struct lprof_object *out);
int lprof_objects_take_table(const struct lprof_table *table);

#endif
