/* SPDX-License-Identifier: GPL-2.0-only */
/* What the command line of lprof-post asks for. */
#ifndef LPROF_POST_OPTIONS_H
#define LPROF_POST_OPTIONS_H

#include "base/option.h"
#include "export/export.h"
#include "view/view.h"

typedef VEC(const char *) word_vec;

enum action {
	ACTION_REPORT,
	ACTION_HELP,
	ACTION_VERSION,
};

/* Its strings point into argv, or lie in its arena. */
struct request {
	enum action action;
	word_vec paths;
	size_t before_count; /* in a comparison, so many of the paths are the older side */
	const char *output; /* NULL: standard output */

	/* An export, or else a view in a format. */
	const struct export_format *export;
	const struct view *view;
	enum report_format format;
	struct view_options view_options;
	bool top_given, width_given;
	unsigned int width;

	struct profile_options replay;

	/* What the arrays of those options live in. */
	word_vec functions, comms, sums, debug_paths, cgroups;
	u32_vec pids, ns_pids, cpus;
	struct arena arena;

	/* For the checks that follow the parsing. */
	word_vec before, after;
	const char *sort;
	unsigned int given; /* VIEW_* of the options that only some views take */
	struct option_tagged tagged; /* those options */
};

/* The tags are VIEW_* flags, on the options that only some views take. */
extern const struct option_spec option_specs[];
/* The names of enum report_format. Ends with NULL. */
extern const char *const report_formats[];

int request_parse(struct request *request, int argc, char **argv, struct error *err);
void request_free(struct request *request);

void help_print(FILE *out);

#endif
