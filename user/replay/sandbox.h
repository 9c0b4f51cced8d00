/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Runs code that cannot be trusted with its input in a child process, which can do nothing but
 * compute and answer. The child has a copy of this process's memory as it was at the first call.
 */
#ifndef LPROF_REPLAY_SANDBOX_H
#define LPROF_REPLAY_SANDBOX_H

#include <stdbool.h>
#include <sys/types.h>

#define SANDBOX_MESSAGE_BYTES (16U << 10) /* the most in a request, and in an answer */
#define SANDBOX_MOST_DEATHS 4 /* after so many crashes or hangs, no further child is started */

/* Runs in the child, and writes a string of at most SANDBOX_MESSAGE_BYTES. False if it has none. */
typedef bool sandbox_fn(void *context, const void *request, char *answer);

/* Set the first two, and leave the rest zero. */
struct sandbox {
	sandbox_fn *serve;
	void *context;

	pid_t child;
	int socket;
	unsigned int deaths;
};

/* False if there is no answer, for whatever reason. One that exceeds @room is cut. */
bool sandbox_ask(struct sandbox *sandbox, const void *request, size_t bytes, char *answer,
		 size_t room);
void sandbox_release(struct sandbox *sandbox);

#endif
