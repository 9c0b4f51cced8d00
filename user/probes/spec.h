/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Takes an argument of -t apart. It is one of these, and may go on with " if FILTER":
 *
 *	[SYSTEM:]EVENT
 *	usdt:BINARY:PROVIDER:NAME[(argN=TYPE,...)]
 *	uprobe:BINARY:FUNCTION[(argN=TYPE,...)]
 *	uretprobe:BINARY:FUNCTION[(retval=TYPE)]
 */
#ifndef LPROF_PROBES_SPEC_H
#define LPROF_PROBES_SPEC_H

#include "base/arena.h"
#include "base/error.h"

#define SPEC_MOST_ARGUMENTS 12 /* as many as <sys/sdt.h> passes */
#define SPEC_RETVAL 0 /* in place of an argument's number */

enum spec_kind {
	SPEC_TRACEPOINT,
	SPEC_USDT,
	SPEC_UPROBE,
	SPEC_URETPROBE,
};

struct spec {
	enum spec_kind kind;
	const char *path; /* of a probe's program or library */
	const char *glob; /* for the names of events, of static probes or of functions */
	const char *filter; /* or NULL */
	bool has_types;
	const char *types[1 + SPEC_MOST_ARGUMENTS]; /* by number, as uprobes name them; or NULL */
};

/* Its strings go into @arena. */
int spec_parse(struct spec *spec, const char *text, struct arena *arena, struct error *err);

/* Whether the commas in @text are its own, as a path's or a filter's are, and so make no list. */
bool spec_is_whole(const char *text);

/* "usdt", "uprobe" or "uretprobe". */
const char *spec_kind_name(enum spec_kind kind);

#endif
