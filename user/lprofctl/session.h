/* SPDX-License-Identifier: GPL-2.0-only */
/* The reader's life, which "start", "record" and "check" share: open, commit, run, close. */
#ifndef LPROF_LPROFCTL_SESSION_H
#define LPROF_LPROFCTL_SESSION_H

#include <sys/signalfd.h>

#include "lprofctl/destination.h"
#include "lprofctl/keeper.h"
#include "lprofctl/lookout.h"
#include "lprofctl/saver.h"

/* Added to the status in a report if the recording ended with nobody there to be told. */
#define REPORT_UNSEEN 0x100U

struct session {
	const struct options *options;
	bool started;
	struct recording recording;
	struct saver saver;

	/* The present file. With --repeat, there is one only while a firing is being saved. */
	struct destination destination;
	struct outfile file;
	struct series_file numbered;

	struct series series;
	struct keeper keeper;
	uint64_t files; /* those that are finished, and what is in them */
	struct trace_writer_totals written;
	warning_vec warnings;

	uint64_t next_flush_ns, next_file_ns;
	bool stopped_in_pause; /* after its firing had been saved */
	int signals; /* a signalfd for those that end a recording */
	struct lookout lookout; /* for them, from the start to the stop */
	struct signalfd_siginfo interruption; /* ssi_signo is 0 without one */
	char reason[128]; /* why the reader chose to stop, completing "stopped because", or "" */
	/* After the run: the summary, and a line for each warning. */
	char outcome[(TRACE_MOST_NOTICES + 8) * LPROF_TEXT_BYTES];
};

/* Returns with the kernel hooked, and prints warnings about -t. Abandon it after a failure. */
int session_open(struct session *session, const struct options *options, struct error *err);
/* Releases the device. The signals stay blocked, and session->signals stays open. */
void session_close(struct session *session);
/* Closes one that will not be run, prints why, and returns an exit status. */
int session_abandon(struct session *session, const struct error *cause);

/* Where the trace goes: a path, or a pattern for numbered files. */
struct series_path session_target(const struct session *session);

/*
 * Reads until the recording stops, a signal comes, or there are @ends and all are readable. Then
 * completes the trace. Returns an exit status, and leaves the outcome here and with the module.
 */
int session_run(struct session *session, const int *ends, size_t count);

#endif
