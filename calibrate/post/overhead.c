// SPDX-License-Identifier: GPL-2.0-only
/* The overhead model's names, number format and lifetime. */
#include "calibrate/post/overhead.h"

#include <math.h>
#include <stdlib.h>

/* No segment between two slots can be longer, so neither can a real constant. */
#define OVERHEAD_LIMIT 0x1p32

const char *overhead_kind_name(enum overhead_kind kind)
{
	static const char *const names[OVERHEAD_KINDS] = {
		[OVERHEAD_INNER] = "inner",
		[OVERHEAD_OUTER] = "outer",
		[OVERHEAD_OUTER_VMLINUX] = "outer_vmlinux",
		[OVERHEAD_REJECTED] = "rejected",
		[OVERHEAD_DETOUR] = "detour",
		[OVERHEAD_PROBE] = "probe",
		[OVERHEAD_BARE_PROBE] = "bare_probe",
		[OVERHEAD_LONE_PROBE] = "lone_probe",
		[OVERHEAD_EVENT] = "event",
		[OVERHEAD_ARGUMENTS] = "arguments",
		[OVERHEAD_USER_STACK] = "user_stack",
	};

	return names[kind];
}

int64_t overhead_to_fixed(double value)
{
	return llround(fmax(-OVERHEAD_LIMIT, fmin(value, OVERHEAD_LIMIT)) * OVERHEAD_ONE);
}

bool overhead_model_init(struct overhead_model *model, double inner, double outer)
{
	struct overhead_period *period = calloc(1, sizeof(*period));

	if (!period)
		return false;
	*model = (struct overhead_model){ .periods = period, .period_count = 1 };
	model->estimates[OVERHEAD_INNER][0].value = inner;
	model->estimates[OVERHEAD_OUTER][0].value = outer;
	period->until = UINT64_MAX;
	period->cost[OVERHEAD_INNER][0] = overhead_to_fixed(inner);
	period->cost[OVERHEAD_OUTER][0] = overhead_to_fixed(outer);
	period->cost[OVERHEAD_OUTER_VMLINUX][0] = overhead_to_fixed(outer);
	return true;
}

void overhead_model_release(struct overhead_model *model)
{
	free(model->periods);
	model->periods = NULL;
}
