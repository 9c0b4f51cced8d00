// SPDX-License-Identifier: GPL-2.0-only
/* Decides how long each thread drains in a round, and how hard it compresses. */
#include "device/drain.h"

#include "base/pace.h"
#include "trace/packer.h"

/* How long a round that may leave work lasts. At each end, the threads wait for the slowest. */
#define ROUND_NS (400 * NS_PER_SECOND / 1000)

static int drain_all(struct rings *rings, const u32_vec *indexes, void *consumer, struct error *err)
{
	int more;

	while ((more = rings_drain_cpus(rings, indexes, consumer, err)) > 0)
		continue;
	return more;
}

struct awhile {
	struct consumer *consumer;
	uint64_t until_ns;
};

static int drain_awhile(struct rings *rings, const u32_vec *indexes, void *context,
			struct error *err)
{
	const struct awhile *awhile = context;
	int more;

	do {
		bool outrun = false;

		vec_for_each(index, indexes)
			outrun |= rings_cpu_outruns(rings, *index);
		packer_rush(outrun);
		more = rings_drain_cpus(rings, indexes, awhile->consumer, err);
	} while (more > 0 && pace_now_ns() < awhile->until_ns);
	packer_rush(false);
	return MIN(more, 0);
}

int drain_round(struct drainers *drainers, struct rings *rings, struct consumer *consumer,
		enum drain_extent extent, struct error *err)
{
	struct awhile awhile = { consumer, pace_now_ns() + ROUND_NS };

	if (extent == DRAIN_ALL)
		return drainers_run(drainers, rings, drain_all, consumer, err);
	return drainers_run(drainers, rings, drain_awhile, &awhile, err);
}
