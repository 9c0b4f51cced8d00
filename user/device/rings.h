/* SPDX-License-Identifier: GPL-2.0-only */
/* The reader's end of the module's rings. <lprof/device.h> explains the protocol. */
#ifndef LPROF_DEVICE_RINGS_H
#define LPROF_DEVICE_RINGS_H

#include <stdint.h>

#include <lprof/device.h>
#include <lprof/side.h>

#include "base/vec.h"
#include "trace/info.h"
#include "trace/tap.h"

/* Past the side ring, which comes first. */
#define RING_OF_CPU(index) ((index) + 1)

struct ring {
	const unsigned char *data;
	uint64_t bytes;
	uint64_t head; /* as last loaded */
	uint64_t tail; /* written by the ring's one drainer, and read atomically by others */
	uint64_t caught_up_ns; /* when a load last found that the one before had been drained */
	uint64_t goal; /* the head as of rings_set_goals() */
};

/* All three arrays hold the side ring, then each CPU's. Tests fill them with ordinary memory. */
struct rings {
	uint32_t nr_cpus;
	struct ring *ring;
	const struct lprof_control *control;
	struct lprof_tail *tails;
	size_t control_bytes;
	size_t tails_bytes;
};

int rings_map(struct rings *rings, int fd, const struct lprof_setup *setup, struct error *err);
/* Also undoes a mapping that failed. */
void rings_unmap(struct rings *rings);

/* The bytes that wait in all rings together. */
uint64_t rings_pending(const struct rings *rings);
bool rings_side_is_pending(const struct rings *rings);
bool rings_any_is_filling(const struct rings *rings);

/* How much some CPUs' rings need their drainer. */
enum rings_urgency {
	RINGS_LIGHT, /* not worth waking a thread for */
	RINGS_HEAVY,
	RINGS_LAGGING, /* their records could take more than a second to reach the file */
	RINGS_FILLING, /* one is so full that the module wakes the reader */
	RINGS_OUTRUNNING, /* a CPU has been writing faster than its ring is drained */
};

/* Only their drainer may ask, if they have one. */
enum rings_urgency rings_urgency(const struct rings *rings, const u32_vec *indexes);

/*
 * A drain has three steps. In this order, the messages name all that is in the records. Threads
 * can share the first and the last, each with its own CPUs. The last gives each of @indexes one
 * turn, and returns 1 if any has more below its loaded head.
 */
bool rings_load_head(struct rings *rings, uint32_t index); /* false if there are no records */
void rings_load_heads(struct rings *rings);
int rings_drain_side(struct rings *rings, struct consumer *consumer, struct error *err);
int rings_drain_cpus(struct rings *rings, const u32_vec *indexes, struct consumer *consumer,
		     struct error *err);

/* Notes what is published now, and tells later whether all of that has been drained. */
void rings_set_goals(struct rings *rings);
bool rings_reached_goals(const struct rings *rings);

/* Shows the messages that wait, and leaves them there. */
int rings_peek_side(struct rings *rings, tap_fn *look, void *context, struct error *err);

/*
 * Lets the rest of a CPU's records be read alone. Gives @consumer a note with the task and the last
 * reading of what has been drained, so that no time falls between the two parts either.
 */
int rings_restate_cpu(const struct rings *rings, uint32_t index, const struct trace_info *info,
		      struct consumer *consumer, struct error *err);

#endif
