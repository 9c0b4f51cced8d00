/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * An error is one line for the user. A function that can fail takes a struct error as its last
 * argument, and returns -1 (or NULL) after filling it in. Callers add context on the way up.
 */
#ifndef LPROF_BASE_ERROR_H
#define LPROF_BASE_ERROR_H

#include <stdbool.h>

#include "base/macros.h"

struct error {
	int code; /* an errno value, or 0 */
	bool usage; /* the command line is at fault, so the exit status is 2 */
	char text[1024]; /* safe to print: see text_sanitize() */
};

/* Each of these replaces the error. Arguments may point into the old text. */
void error_record(struct error *err, int code, bool usage, const char *format, ...)
	PRINTF_LIKE(4, 5);
void error_record_errno(struct error *err, int code, const char *format, ...) PRINTF_LIKE(3, 4);
void error_record_prefix(struct error *err, const char *format, ...) PRINTF_LIKE(2, 3);
void error_record_suffix(struct error *err, const char *format, ...) PRINTF_LIKE(2, 3);

static inline int error_failure(void)
{
	return -1;
}

/* These yield -1 where the compiler can see it, for "return error_set(err, ...)". */
#define error_set(err, ...) (error_record(err, 0, false, __VA_ARGS__), error_failure())
#define error_usage(err, ...) (error_record(err, 0, true, __VA_ARGS__), error_failure())
/* "TEXT: strerror(code)" */
#define error_errno(err, code, ...) (error_record_errno(err, code, __VA_ARGS__), error_failure())
#define error_no_memory(err) error_set(err, "out of memory")
/* "TEXT: the old text" */
#define error_prefix(err, ...) (error_record_prefix(err, __VA_ARGS__), error_failure())
/* "the old textTEXT", for advice */
#define error_append(err, ...) (error_record_suffix(err, __VA_ARGS__), error_failure())

#endif
