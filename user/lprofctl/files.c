// SPDX-License-Identifier: GPL-2.0-only
/* Gives the saver one file after another, and passes the finished ones to the keeper. */
#include "lprofctl/files.h"

void files_close(struct session *session)
{
	outfile_close(&session->file);
	destination_close(&session->destination);
}

static int files_open(struct session *session, const char *path, struct error *err)
{
	if (destination_open(&session->destination, path, err))
		return -1;
	if (saver_open(&session->saver, &session->file, session->destination.fd, err))
		return error_prefix(err, "%s", session->destination.path);
	return 0;
}

static int files_open_numbered(struct session *session, struct error *err)
{
	session->numbered = series_next(&session->series);
	return files_open(session, series_path(&session->series, &session->numbered).text, err);
}

int files_open_first(struct session *session, struct error *err)
{
	if (!options_want_series(session->options))
		return files_open(session, session->options->output, err);
	if (files_open_numbered(session, err))
		return -1;
	/* A file is named when its trigger fires. This one has only shown that it could be written. */
	if (session->options->request.repeat) {
		files_close(session);
		session->series.last--;
	}
	return 0;
}

int files_open_next(struct session *session, struct error *err)
{
	files_close(session);
	if (!files_open_numbered(session, err) && !destination_commit(&session->destination, err))
		return 0;
	files_close(session);
	return -1;
}

static int files_fill(struct session *session, enum saver_ending ending, struct error *err)
{
	struct recording *recording = &session->recording;

	if (recording->request->mode != LPROF_MODE_STREAM) {
		rings_load_heads(&recording->rings);
		return saver_save(&session->saver, &session->file, &recording->rings, err);
	}
	if (ending != SAVER_STOPPED)
		return 0;
	return recording_drain(recording, session->saver.input, err);
}

int files_finish(struct session *session, enum saver_ending ending, struct error *err)
{
	struct trace_writer_totals totals;

	if (files_fill(session, ending, err) ||
	    saver_finish(&session->saver, &session->file, &session->recording.rings, ending,
			 session->reason, err))
		return -1;
	totals = outfile_totals(&session->file);
	session->files++;
	session->written.file_bytes += totals.file_bytes;
	session->written.records += totals.records;
	session->written.calls += totals.calls;
	vec_for_each(warning, &session->file.warnings) {
		if (warnings_add(&session->warnings, warning, err))
			return -1;
	}
	outfile_close(&session->file);
	return keeper_give(&session->keeper, &session->numbered, err);
}
