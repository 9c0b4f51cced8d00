/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Parses the values of options. A failure is a usage error that quotes the text; callers prefix
 * the option's name.
 */
#ifndef LPROF_BASE_PARSE_H
#define LPROF_BASE_PARSE_H

#include <stdint.h>

#include "base/error.h"
#include "base/vec.h"

/* A decimal whole number from @least to @most. */
int parse_number(const char *text, uint64_t least, uint64_t most, uint64_t *value,
		 struct error *err);
/* A finite decimal number that is not negative, such as "2.5". */
int parse_real(const char *text, double *value, struct error *err);
/* The same with an optional "%". */
int parse_percent(const char *text, double *percent, struct error *err);
/* "4096", "64k", "1.5G", "16MiB", "2mb": powers of 1024, in either case. */
int parse_size(const char *text, uint64_t *bytes, struct error *err);
/*
 * "250ns", "10us", "1.5ms", "2s", "5m", "5min", "1h", in either case. A bare number is in units
 * of @bare_ns, or is refused if that is 0 (except "0").
 */
int parse_duration(const char *text, uint64_t bare_ns, uint64_t *ns, struct error *err);
/* Adds "0,2-5" to @cpus, which ends up sorted and without repeats. */
int parse_cpus(const char *text, u32_vec *cpus, struct error *err);

#endif
