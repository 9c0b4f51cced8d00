/* SPDX-License-Identifier: GPL-2.0-only */
/* A view answers one question about a profile, as a report in any format. See docs/reports.md. */
#ifndef LPROF_VIEW_VIEW_H
#define LPROF_VIEW_VIEW_H

#include "compare/comparison.h"
#include "debuginfo/debuginfo.h"
#include "view/report/table.h"

struct view_options {
	unsigned int sort; /* an index into view.sorts */
	size_t top; /* 0: no limit */
	unsigned int depth; /* 0: no limit */
	double min_percent;
	double fail_above; /* negative: no gate */
	enum statistic statistic; /* that a comparison judges */
	bool by_runs; /* its sides were given with --before and --after */
	bool source; /* show where each function is */
	struct debuginfo_options debuginfo;
};

struct view_job {
	struct view_options options;
	struct trace *const *traces;
	size_t trace_count;
	size_t before_count; /* VIEW_COMPARES: so many of them are the older side */
	struct profile_options replay;
	struct report *report;
	bool watched; /* the report goes to a terminal */

	/* The results, which view_job_release() frees. */
	struct profile *profile;
	struct profile *baseline; /* VIEW_COMPARES: the older side; profile is the newer */
	struct comparison *comparison; /* of those two */
	struct debuginfo *debuginfo; /* with options.source */
	struct profile *observed; /* see view_observe() */
	bool regressed; /* the report is whole, but fails the gate, for this reason: */
	struct error regression;
};

/* The options that a view takes. */
#define VIEW_TOP (1U << 0)
#define VIEW_DEPTH (1U << 1)
#define VIEW_MIN_PERCENT (1U << 2)
#define VIEW_GATE (1U << 3)
#define VIEW_COMPARES (1U << 6) /* --before and --after, or else two traces */
#define VIEW_BY (1U << 11)
#define VIEW_SOURCE (1U << 16)
/* How it is run. */
#define VIEW_LINES (1U << 18) /* it needs the source lines of samples */
#define VIEW_FOCUSES (1U << 4) /* --function always means --focus */
#define VIEW_NEEDS_FUNCTION (1U << 5)
#define VIEW_CALIBRATES (1U << 7) /* with or without --calibrate */
#define VIEW_PER_CPU (1U << 8) /* it is not about functions, so --function changes nothing */
#define VIEW_WAITING (1U << 19) /* time off the CPU is part of its answer */
#define VIEW_RETVALS (1U << 12) /* it needs return values */
#define VIEW_SUMS_ONLY (1U << 9) /* it needs no histograms */
#define VIEW_HOOKED_CALLS \
	(1U << 10) /* a sampled profile gives it no estimates, only what was hooked */

struct view {
	const char *name; /* for --view */
	const char *summary; /* for --help */
	unsigned int flags;
	const char *const *sorts; /* for --sort: the default first, NULL last; may be NULL */
	enum profile_grouping groups; /* with VIEW_BY */
	size_t top; /* the default in every format */
	size_t terminal_top; /* the default for text on a terminal, if it differs */
	double min_percent; /* the default */
	double text_min_percent; /* the default for text, if it differs */
	void (*lead)(const struct view_job *job); /* opens the header; may be NULL */
	int (*print)(struct view_job *job, struct error *err);
};

/* The default is first, and NULL is last. */
extern const struct view *const views[];

extern const struct view view_flat, view_tree, view_callers, view_tasks, view_histogram, view_calls,
	view_slowest, view_diff, view_cpus, view_calibration, view_events, view_locks, view_waits,
	view_samples, view_tree_diff, view_modules, view_syscalls, view_lines, view_advice,
	view_spans, view_log, view_errors;
/* What the flat view becomes with --by. */
extern const struct view view_flat_keys;

/* NULL if no view has that name. */
const struct view *view_find(const char *name);

/* Replays the job's traces and writes the whole report. */
int view_run(const struct view *view, struct view_job *job, struct error *err);
void view_job_release(struct view_job *job);

#define VIEW_NO_EVENTS "There are no events here; lprofctl -t SYSTEM:EVENT records them."

/* What an observer's callback returns to end the replay. */
#define VIEW_ENOUGH 1
#define VIEW_NO_MEMORY 2

/*
 * For views of single calls: replays the traces once more, into job->observed. Observing the first
 * replay would be quicker, but the report must open with the losses, which only its end knows.
 * @streams says that the observer writes rows as it goes.
 */
int view_observe(struct view_job *job, const struct profile_observer *observer, bool streams,
		 struct error *err);

/* It is a real function that was called, and the selection wants a row for it. */
bool view_lists(const struct view_job *job, const struct profile_function *function);

/* The same, but a user function must have been asked for by --function. */
bool view_lists_unless_user(const struct view_job *job, const struct profile_function *function);

/* The same for [hardirq] and the like, which a list of all functions needs to add up. */
bool view_lists_root(const struct view_job *job, const struct profile_function *function);

/* It is in the profile only because interrupts are, whatever the filter. Such rows go last. */
bool view_sets_aside(const struct view_job *job, const struct profile_function *function);
void view_remark_set_aside(struct view_job *job);

/* For views of where samples fell: says so if they could not fall where interrupts are off. */
void view_remark_blind_samples(struct view_job *job);

/* How many of @count rows --top leaves. */
size_t view_limit(const struct view_job *job, size_t count);
/* Says how many @things it did not leave. */
void view_remark_limit(struct view_job *job, size_t count, const char *things);

#endif
