/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Notes on which CPU each of the reader's threads works, and moves those that the scheduler has
 * placed badly. A move leaves a thread's affinity as it was, and stays within it.
 */
#ifndef LPROF_DEVICE_SEATS_H
#define LPROF_DEVICE_SEATS_H

#include <sys/types.h>

#include "device/placement.h"

struct seats;

/* One of the threads. Each function below takes that of its caller. */
struct sitter {
	pid_t tid;
	int cpu; /* where it works, or -1 */
};

/* Returns NULL if there is no memory. */
struct seats *seats_new(void);
void seats_free(struct seats *seats);

/* Notes where the caller works at @now. Returns another thread that works there too, or NULL. */
struct sitter *seats_take(struct seats *seats, struct sitter *self, uint64_t now);
/* Notes that the caller has finished its work. */
void seats_leave(struct seats *seats, struct sitter *self, uint64_t now);
/* Notes that the caller, which has no work, can run where it is, and so another thread could. */
void seats_offer(struct seats *seats, uint64_t now);

/* Moves @other to a CPU on which no thread works, but one has shortly before @now. */
void seats_send_away(struct seats *seats, struct sitter *other, uint64_t now);
/* Moves the caller to a CPU on which no thread works, but one has finished shortly before @now. */
void seats_follow(struct seats *seats, struct sitter *self, uint64_t now);

/* Sets the caller's affinity, where a move cannot undo that. */
void seats_confine(struct seats *seats, const struct cpu_mask *mask);

#endif
