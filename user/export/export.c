// SPDX-License-Identifier: GPL-2.0-only
/* The table of exports, and the replay that they start from. */
#include <string.h>

#include "export/export.h"

const struct export_format *const export_formats[] = {
	&export_html, &export_folded, &export_pprof, &export_callgrind, &export_chrome, NULL,
};

const struct export_format *export_format_find(const char *name)
{
	for (size_t i = 0; export_formats[i]; i++)
		if (!strcmp(export_formats[i]->name, name))
			return export_formats[i];
	return NULL;
}

int export_replay(struct export_job *job, struct error *err)
{
	if (profile_build(&job->profile, job->traces, job->trace_count, &job->options, err))
		return -1;
	for (unsigned int i = 0; i < job->profile->metric_count; i++)
		if (job->profile->root->stats.cost[i].raw_total)
			return 0;
	return error_set(err, "there are no calls to export; %s",
			 job->profile->sample_count ? "see the samples with --view samples" :
						      "record for longer, or with a wider filter");
}
