/* SPDX-License-Identifier: GPL-2.0-only */
/* The reader's end of the module's rings. <lprof/device.h> explains the protocol. */
#ifndef LPROF_DEVICE_RINGS_H
#define LPROF_DEVICE_RINGS_H

#include <stdint.h>

#include <lprof/device.h>
#include <lprof/side.h>

#include "base/error.h"
#include "symbols/emitter.h"

struct ring {
	const unsigned char *data;
	uint64_t bytes;
	uint64_t head; /* as last loaded */
	uint64_t tail;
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

typedef int rings_side_fn(void *context, const struct lprof_side *message, struct error *err);
/* The one that passes a message to an emitter. */
int rings_emit_side(void *emitter, const struct lprof_side *message, struct error *err);
/* Empties the side ring alone. Padding is left out. */
int rings_drain_side(struct rings *rings, rings_side_fn *take, void *context, struct error *err);
/* Passes on all that was published at the time of the call. */
int rings_drain(struct rings *rings, struct emitter *emitter, struct error *err);

#endif
