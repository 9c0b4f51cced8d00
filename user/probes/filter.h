/* SPDX-License-Identifier: GPL-2.0-only */
/* Checks an event's filter. The kernel refuses a wrong one without saying why. */
#ifndef LPROF_PROBES_FILTER_H
#define LPROF_PROBES_FILTER_H

#include "base/error.h"

/* Fails if @filter tests a field that is not in @format, the text of an event's "format" file. */
int filter_check_fields(const char *filter, const char *format, struct error *err);

#endif
