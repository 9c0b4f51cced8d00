/* SPDX-License-Identifier: GPL-2.0-only */
/* Adds pieces of JSON to a report's line. */
#ifndef LPROF_VIEW_REPORT_JSON_H
#define LPROF_VIEW_REPORT_JSON_H

#include "view/report/line.h"

/* Starts a member of the current object. */
void json_key(struct report *report, const char *key);
void json_value(struct report *report, struct cell cell);
void json_new_line(struct report *report, unsigned int nesting);

#endif
