/* SPDX-License-Identifier: GPL-2.0-only */
/* Writes profiles in the formats of other tools, and as a web page. See docs/exports.md. */
#ifndef LPROF_EXPORT_EXPORT_H
#define LPROF_EXPORT_EXPORT_H

#include <stdio.h>

#include "base/error.h"
#include "profile/profile.h"

struct export_job {
	struct trace *const *traces;
	size_t trace_count;
	struct profile_options options; /* without an observer */
	FILE *stream;

	/* The result, for the caller to warn about losses and to free, even after a failure. */
	struct profile *profile;
};

struct export_format {
	const char *name; /* for --format */
	const char *summary; /* for --help */
	bool binary; /* it does not belong on a terminal */
	/*
	 * Replays the traces and writes the export. A failure of the stream itself may be left in
	 * its error flag, for output_commit() to report.
	 */
	int (*write)(struct export_job *job, struct error *err);
};

/* Ends with NULL. */
extern const struct export_format *const export_formats[];

/* NULL if no export has that name. */
const struct export_format *export_format_find(const char *name);

/* For the formats: builds job->profile from job->options. */
int export_replay(struct export_job *job, struct error *err);

extern const struct export_format export_folded, export_pprof, export_callgrind, export_chrome,
	export_html;

#endif
