// SPDX-License-Identifier: GPL-2.0-only
/* The tracepoints' helpers, built with hook sites: they are hooked whenever the kernel's own are. */
#include "calibrate/kernel/targets.h"

#define CREATE_TRACE_POINTS
#include "calibrate/kernel/tracepoints.h"

notrace u32 lprof_calibration_event_id(void)
{
	return event_lprof_calibration_event.event.type;
}
