/* SPDX-License-Identifier: GPL-2.0-only */
/* Puts into words what a profile lacks, and what its reader should know before trusting it. */
#ifndef LPROF_PROFILE_CAVEATS_H
#define LPROF_PROFILE_CAVEATS_H

#include "profile/profile.h"

enum caveat_level {
	CAVEAT_LOSS, /* records are missing */
	CAVEAT_WARNING, /* some values are off */
	CAVEAT_NOTE, /* usual, and accounted for */
};

/* For what shows single calls or their sums, and is given a budgeted trace. */
#define CAVEAT_ONLY_PERIODS \
	"the calls here are only those that were hooked at the time: --budget hooks a few functions in each short period"

/* @text is one line of safe text, and lasts for the call. */
typedef void caveat_fn(void *context, enum caveat_level level, const char *text);

/* Visits the caveats of one level. */
void caveats_visit(const struct profile *profile, enum caveat_level level, caveat_fn *visit,
		   void *context);
/* The same, without the notes on waiting, for a reader who is shown time on the CPU. */
void caveats_visit_on_cpu(const struct profile *profile, enum caveat_level level, caveat_fn *visit,
			  void *context);

/* The counts of profile.quality by name, for machine-readable output. False past the last. */
bool caveats_count(const struct profile *profile, size_t index, const char **name, uint64_t *count);

#endif
