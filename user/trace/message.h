/* SPDX-License-Identifier: GPL-2.0-only */
/* Walks side messages that may be malformed. */
#ifndef LPROF_TRACE_MESSAGE_H
#define LPROF_TRACE_MESSAGE_H

#include <lprof/side.h>

#include "base/cursor.h"
#include "base/error.h"
#include "trace/reader.h"

/* 1 with the next message other than padding, 0 at the end, or -1. */
int message_next(struct cursor *messages, struct lprof_side *header, struct cursor *body,
		 struct error *err);

/* The names are left in the message, and are not yet safe text. */
int message_symbol(const struct lprof_side *header, struct cursor body, struct trace_symbol *symbol,
		   struct error *err);

#endif
