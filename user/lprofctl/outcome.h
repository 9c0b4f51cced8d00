/* SPDX-License-Identifier: GPL-2.0-only */
/* Words the line that ends a recording. Both fill session->outcome, and return an exit status. */
#ifndef LPROF_LPROFCTL_OUTCOME_H
#define LPROF_LPROFCTL_OUTCOME_H

#include "lprofctl/session.h"

int outcome_success(struct session *session);
/* For a trace that could not be completed. */
int outcome_failure(struct session *session, const struct error *cause);

#endif
