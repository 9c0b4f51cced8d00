/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The names of tasks over time, from LPROF_SIDE_TASK messages. Messages arrive ahead of the records,
 * so each task follows those of its PID with a cursor. What no task can need again is let go.
 */
#ifndef LPROF_REPLAY_NAMES_H
#define LPROF_REPLAY_NAMES_H

#include "base/cursor.h"
#include "base/error.h"
#include "base/vec.h"
#include "replay/key.h"

/* A message that no task has taken up, such as a fork on an untraced CPU, outlasts this many more. */
#define NAMES_MOST_UNUSED (1U << 16)

struct task_name {
	uint64_t time;
	uint32_t pid, tgid;
	uint32_t order; /* of arrival */
	bool forked; /* from now on the PID means a new task */
	bool held; /* a cursor is on it */
	bool spent; /* its task has moved past it, or has died */
	char comm[16]; /* not yet safe text */
	struct container container;
};

/* All zero is empty. */
struct names {
	VEC(struct task_name) sorted, arrived; /* the first by PID, time and order */
	uint32_t next_order;
	uint32_t generation; /* changes when messages move */
};

/* All zero follows nothing. */
struct name_cursor {
	uint32_t pid;
	bool found; /* the three below say on which message it is */
	uint64_t time;
	uint32_t order;
	size_t index;
	uint32_t generation; /* for which the index holds */
};

void names_release(struct names *names);

/* The path of the task's cgroup is kept in @cgroups, or ignored if that is NULL. */
int names_add(struct names *names, struct keys *cgroups, uint64_t time, struct cursor body,
	      struct error *err);
/* Lets cursors see what has been added. All notes before @replayed are done. False without memory. */
bool names_update(struct names *names, uint64_t replayed);

/* These two give the message that the cursor has moved to, or NULL if it has not moved. */
const struct task_name *names_follow(struct names *names, struct name_cursor *cursor, uint32_t pid,
				     uint64_t time);
const struct task_name *names_advance(struct names *names, struct name_cursor *cursor,
				      uint64_t time);
/* Whether the cursor's PID has been given to another task by @time. */
bool names_pid_is_reused(const struct names *names, struct name_cursor *cursor, uint64_t time);
/* Whether the cursor's task gets another name, as far as the messages so far tell. */
bool names_will_change(const struct names *names, struct name_cursor *cursor);
/* With @for_good, nothing will ask for this name again. */
void names_unfollow(struct names *names, struct name_cursor *cursor, bool for_good);

#endif
