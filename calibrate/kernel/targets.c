// SPDX-License-Identifier: GPL-2.0-only
/*
 * The empty functions, built with hook sites. So are the tracepoints' helpers, which are
 * then hooked whenever the kernel's own are.
 */
#include "calibrate/kernel/targets.h"

#define CREATE_TRACE_POINTS
#include "calibrate/kernel/tracepoints.h"

LPROF_OPAQUE int lprof_empty(void)
{
	return 0;
}

LPROF_OPAQUE int lprof_nested(void)
{
	lprof_empty();
	return 0;
}

notrace u32 lprof_calibration_event_id(void)
{
	return event_lprof_calibration_event.event.type;
}
