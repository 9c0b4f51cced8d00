/* SPDX-License-Identifier: GPL-2.0-only */
/* Writes profiles in the formats of other tools, and as a web page. See docs/exports.md. */
#ifndef LPROF_EXPORT_EXPORT_H
#define LPROF_EXPORT_EXPORT_H

#include <stdio.h>

#include "base/error.h"
#include "compare/comparison.h"
#include "debuginfo/debuginfo.h"

struct export_job {
	struct trace *const *traces;
	size_t trace_count;
	size_t before_count; /* if not 0, so many of them are compared with the rest */
	struct profile_options options; /* without an observer */
	struct debuginfo_options debuginfo_options;
	FILE *stream;

	/* The results, for the caller to warn about losses and to release, even after a failure. */
	struct profile *profile;
	struct profile *baseline; /* with before_count: the older side; profile is the newer */
	struct comparison *comparison; /* of those two */
	struct debuginfo *debuginfo; /* see export_find_source() */
};

struct export_format {
	const char *name; /* for --format */
	const char *summary; /* for --help */
	bool binary; /* it does not belong on a terminal */
	bool compares; /* it takes --before and --after */
	bool has_spans; /* it shows them, and takes --by for their names */
	bool has_source; /* it takes --vmlinux and the like */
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

/* For the formats: builds job->profile, and any comparison, from job->options. */
int export_replay(struct export_job *job, struct error *err);
/* After that: opens job->debuginfo, which may well have found no file. */
int export_find_source(struct export_job *job, struct error *err);
void export_job_release(struct export_job *job);

extern const struct export_format export_folded, export_pprof, export_callgrind, export_chrome,
	export_html;

#endif
