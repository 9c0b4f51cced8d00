/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Puts the values of enumerators into an event's "print fmt". The kernel does so itself only for
 * those that the event's author has declared to it, and leaves the others as names that mean
 * nothing outside its source.
 */
#ifndef LPROF_BTF_ENUMERATORS_H
#define LPROF_BTF_ENUMERATORS_H

#include "base/map.h"

/* All zero is ready. The BTF is read when the first name needs it. */
struct enumerators {
	const char *directory; /* NULL for /sys/kernel/btf */
	bool loaded;
	struct strmap values; /* to a number as text, or to NULL if enums disagree on it */
	struct arena arena;
};

/*
 * A copy of @format, for free(), or NULL when out of memory. A name stays as it is unless the BTF
 * of vmlinux gives it exactly one value.
 */
char *enumerators_resolve(struct enumerators *enumerators, const char *format);
void enumerators_free(struct enumerators *enumerators);

#endif
