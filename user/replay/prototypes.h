/* SPDX-License-Identifier: GPL-2.0-only */
/* The prototypes of a recording's functions, from LPROF_SIDE_PROTOTYPE messages. */
#ifndef LPROF_REPLAY_PROTOTYPES_H
#define LPROF_REPLAY_PROTOTYPES_H

#include "base/map.h"
#include "trace/prototype.h"

#define PROTOTYPES_MOST_BYTES (256U << 20) /* a trace with more is refused */

struct prototype {
	struct trace_prototype parsed; /* its texts are not yet safe */
	const struct prototype *earlier; /* of another function that has had its address */
};

/* All zero is empty. */
struct prototypes {
	struct map by_address; /* to the one that came last */
	struct arena arena;
	size_t bytes;
};

void prototypes_release(struct prototypes *prototypes);
int prototypes_add(struct prototypes *prototypes, const struct lprof_side *header,
		   struct cursor body, struct error *err);

/* That of the symbol with this address and time, or NULL. */
const struct trace_prototype *prototypes_find(const struct prototypes *prototypes, uint64_t address,
					      uint64_t time);

#endif
