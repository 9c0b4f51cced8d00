// SPDX-License-Identifier: GPL-2.0-only
/* The functions that the pass calls, built with hook sites. */
#include "calibrate/kernel/targets.h"

LPROF_OPAQUE int lprof_empty(void)
{
	return 0;
}

LPROF_OPAQUE int lprof_noted(void)
{
	return 0;
}

LPROF_OPAQUE int lprof_nested(void)
{
	lprof_empty();
	return 0;
}

LPROF_OPAQUE unsigned long lprof_chain(unsigned long value)
{
	return lprof_chain_body(value);
}
