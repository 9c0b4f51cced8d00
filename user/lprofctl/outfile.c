// SPDX-License-Identifier: GPL-2.0-only
/* Begins and ends one trace of a recording. */
#include "lprofctl/outfile.h"

#include <errno.h>
#include <unistd.h>

int outfile_open(struct outfile *file, int fd, const struct recording *recording,
		 const struct trace_info *info, struct error *err)
{
	const struct events *events = &recording->events;

	*file = (struct outfile){ .fd = fd, .writer = trace_writer_new(fd, info, err) };
	if (!file->writer)
		return -1;
	tap_init(&file->tap, warnings_take, &file->warnings, trace_writer_consumer(file->writer));
	if (limits_init(&file->limits, &file->tap.consumer, events->formats.data,
			events->formats.len, err))
		return -1;
	vec_for_each(format, &events->formats) {
		if (trace_writer_event_format(file->writer, format, err))
			return -1;
	}
	return 0;
}

void outfile_close(struct outfile *file)
{
	trace_writer_free(file->writer);
	file->writer = NULL;
	vec_free(&file->warnings);
}

int outfile_end_opening(struct outfile *file, struct error *err)
{
	struct trace_writer_totals totals;

	if (trace_writer_flush(file->writer, err))
		return -1;
	totals = trace_writer_totals(file->writer);
	file->opening_bytes = totals.file_bytes;
	file->opening_records = totals.records;
	return 0;
}

int outfile_finish(struct outfile *file, const struct trace_summary *summary, struct error *err)
{
	int copy;

	if (trace_writer_finish(file->writer, summary, err))
		return -1;
	/* Some file systems report a failed write only when a descriptor is closed. */
	copy = dup(file->fd);
	return copy >= 0 && close(copy) ? error_errno(err, errno, "cannot write the trace") : 0;
}

struct trace_writer_totals outfile_totals(const struct outfile *file)
{
	struct trace_writer_totals totals = trace_writer_totals(file->writer);

	totals.records -= file->opening_records;
	return totals;
}
