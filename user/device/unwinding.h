/* SPDX-License-Identifier: GPL-2.0-only */
/* The reader's part in --user-stacks: gives the module its tables. See <lprof/unwind.h>. */
#ifndef LPROF_DEVICE_UNWINDING_H
#define LPROF_DEVICE_UNWINDING_H

#include "device/request.h"
#include "trace/warnings.h"
#include "unwind/resolver.h"

/* All zero does nothing, and lets a consumer stand alone. */
struct unwinding {
	struct objects objects;
	struct resolver *resolver;
	bool over_limit;
};

/* Reads ahead the programs that are likely to be needed. Release it after a failure too. */
int unwinding_prepare(struct unwinding *unwinding, const struct request *request,
		      const struct trace_info *info, struct error *err);
void unwinding_release(struct unwinding *unwinding);

/* Answers for every object that the device at @fd needs. A warning goes to @consumer. */
int unwinding_serve(struct unwinding *unwinding, int fd, struct consumer *consumer,
		    struct error *err);

static inline struct consumer *unwinding_attach(struct unwinding *unwinding, struct consumer *next)
{
	return unwinding->resolver ? resolver_attach(unwinding->resolver, next) : next;
}

#endif
