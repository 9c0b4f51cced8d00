/* SPDX-License-Identifier: GPL-2.0-only */
/* Writes single JSON values. */
#ifndef LPROF_VIEW_REPORT_JSON_H
#define LPROF_VIEW_REPORT_JSON_H

#include "view/report/report.h"

void json_write_cell(struct report *report, struct cell cell);

#endif
