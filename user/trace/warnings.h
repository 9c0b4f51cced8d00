/* SPDX-License-Identifier: GPL-2.0-only */
/* Keeps LPROF_SIDE_WARNING messages, for a summary and for the files that are still to come. */
#ifndef LPROF_TRACE_WARNINGS_H
#define LPROF_TRACE_WARNINGS_H

#include "base/vec.h"
#include "trace/consumer.h"
#include "trace/reader.h"

struct warning {
	uint32_t flags; /* LPROF_WARNING_* */
	char text[TRACE_MOST_NOTICE_BYTES];
};

/* Each text once, and about as many as a report lists. */
typedef VEC(struct warning) warning_vec;

int warnings_add(warning_vec *warnings, const struct warning *warning, struct error *err);
/* A tap_fn, whose context is a warning_vec. */
int warnings_take(void *warnings, const struct lprof_side *message, struct error *err);

/* Gives it to @consumer as a message. */
int warning_send(const struct warning *warning, struct consumer *consumer, struct error *err);
int warnings_send(const warning_vec *warnings, struct consumer *consumer, struct error *err);

#endif
