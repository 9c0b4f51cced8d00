// SPDX-License-Identifier: GPL-2.0-only
/* Keeps a copy of each prototype's message, which its parsed form points into. */
#include "replay/prototypes.h"

#include <string.h>

/* A module that is loaded more often than this at one address is untyped in its first lives. */
#define MOST_LIVES 1024

void prototypes_release(struct prototypes *prototypes)
{
	map_free(&prototypes->by_address);
	arena_free(&prototypes->arena);
}

int prototypes_add(struct prototypes *prototypes, const struct lprof_side *header,
		   struct cursor body, struct error *err)
{
	struct prototype *prototype;
	union map_value *latest;

	prototypes->bytes += sizeof(*prototype) + body.left;
	if (prototypes->bytes > PROTOTYPES_MOST_BYTES)
		return error_set(err, "the trace goes beyond the limit of %u MiB of prototypes",
				 PROTOTYPES_MOST_BYTES >> 20);
	prototype = arena_alloc(&prototypes->arena, sizeof(*prototype) + body.left);
	if (!prototype)
		return error_no_memory(err);
	body.next = memcpy(prototype + 1, body.next, body.left);
	if (prototype_parse(header, body, &prototype->parsed, err))
		return -1;
	latest = map_insert(&prototypes->by_address, prototype->parsed.address, NULL);
	if (!latest)
		return error_no_memory(err);
	prototype->earlier = latest->pointer;
	latest->pointer = prototype;
	return 0;
}

const struct trace_prototype *prototypes_find(const struct prototypes *prototypes, uint64_t address,
					      uint64_t time)
{
	const union map_value *latest = map_find(&prototypes->by_address, address);
	const struct prototype *prototype = latest ? latest->pointer : NULL;

	for (int lives = 0; prototype && lives < MOST_LIVES; lives++) {
		if (prototype->parsed.time == time)
			return &prototype->parsed;
		prototype = prototype->earlier;
	}
	return NULL;
}
