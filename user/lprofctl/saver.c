// SPDX-License-Identifier: GPL-2.0-only
/* Connects a recording to one trace after another, and divides its counts among them. */
#include "lprofctl/saver.h"

#include <string.h>
#include <time.h>

#define BACKLOG_BYTES (16U << 20)
#define PROC_STAT "/proc/stat"

static bool saver_streams(const struct saver *saver)
{
	return saver->recording->request->mode == LPROF_MODE_STREAM;
}

static void saver_connect(struct saver *saver, struct consumer *next)
{
	saver->input = recording_attach(saver->recording, budget_attach(&saver->budget, next));
}

int saver_init(struct saver *saver, struct recording *recording, struct error *err)
{
	*saver = (struct saver){
		.recording = recording,
		.steal = steal_read(PROC_STAT, &recording->cpus),
		.cpus = calloc(recording->cpus.len, sizeof(*saver->cpus)),
	};
	if (!saver->cpus)
		return error_no_memory(err);
	if (budget_init(&saver->budget, recording, err))
		return -1;
	if (saver_streams(saver)) {
		saver->names = task_names_new(&recording->info, err);
		return saver->names ? 0 : -1;
	}
	backlog_init(&saver->backlog, recording->request->mode == LPROF_MODE_RING, BACKLOG_BYTES);
	saver_connect(saver, &saver->backlog.consumer);
	return 0;
}

void saver_free(struct saver *saver)
{
	budget_free(&saver->budget);
	task_names_free(saver->names);
	start_rounds_free(&saver->start_rounds);
	backlog_free(&saver->backlog);
	free(saver->cpus);
}

/* Symbols and task names are not among these, as they follow when a record needs them. */
static int saver_carry_over(struct saver *saver, struct outfile *file, struct error *err)
{
	const struct recording *recording = saver->recording;

	if (start_rounds_replay(&saver->start_rounds, outfile_consumer(file), err))
		return -1;
	for (uint32_t index = 0; index < recording->cpus.len; index++) {
		if (rings_restate_cpu(&recording->rings, index, &recording->info, saver->input,
				      err))
			return -1;
	}
	return 0;
}

int saver_open(struct saver *saver, struct outfile *file, int fd, struct error *err)
{
	const struct lprof_status *status = &saver->recording->status;
	bool continued = saver_streams(saver) && saver->cut_time;
	struct trace_info info = saver->recording->info;

	if (saver->cut_time)
		info.date = time(NULL) - (status->clock - saver->cut_time) / status->clock_hz;
	info.flags |= continued ? TRACE_CONTINUED : 0;
	if (outfile_open(file, fd, saver->recording, &info, err))
		return -1;
	if (saver_streams(saver))
		saver_connect(saver,
			      tap_init(&saver->tap, start_rounds_take, &saver->start_rounds,
				       task_names_attach(saver->names, outfile_consumer(file))));
	if (warnings_send(&saver->recording->warnings, outfile_consumer(file), err) ||
	    (continued && saver_carry_over(saver, file, err)))
		return -1;
	return outfile_end_opening(file, err);
}

int saver_save(struct saver *saver, struct outfile *file, struct rings *rings, struct error *err)
{
	struct recording *recording = saver->recording;
	struct task_names *names;
	struct consumer *next;
	bool failed;

	if (recording_drain_side(recording, saver->input, err))
		return -1;
	names = task_names_new(&recording->info, err);
	if (!names)
		return -1;
	next = task_names_attach(names, outfile_consumer(file));
	saver_connect(saver, next);
	failed = backlog_replay(&saver->backlog, next, err) ||
		 drainers_drain(recording->drainers, rings, saver->input, err);
	saver_connect(saver, &saver->backlog.consumer);
	task_names_free(names);
	return failed ? -1 : 0;
}

static uint64_t excess(uint64_t whole, uint64_t part)
{
	return whole - MIN(whole, part);
}

static struct trace_cpu_summary summarise_cpu(const struct saver *saver, const struct outfile *file,
					      const struct rings *rings, uint32_t index,
					      enum saver_ending ending)
{
	const struct lprof_control *control = &rings->control[RING_OF_CPU(index)];
	const struct trace_cpu_summary *before = &saver->cpus[index];
	struct trace_cpu_summary cpu = {
		.records = trace_writer_cpu_records(file->writer, index),
		.lost = excess(control->lost, before->lost),
		.skipped = control->skipped - before->skipped,
	};

	/* A loss that no note has told of yet lies after the cut, and the next file counts it. */
	if (ending == SAVER_ROTATED)
		cpu.lost = trace_writer_cpu_lost(file->writer, index);
	if (saver->recording->request->mode == LPROF_MODE_RING)
		cpu.overwritten = excess(control->records - before->records, cpu.records);
	cpu.records += cpu.overwritten;
	return cpu;
}

static void saver_cut(struct saver *saver, const struct trace_summary *summary)
{
	saver->cut_time = summary->stopped;
	saver->side_lost += summary->side_lost;
	for (uint32_t index = 0; index < saver->recording->cpus.len; index++) {
		saver->cpus[index].records += summary->cpus[index].records;
		saver->cpus[index].lost += summary->cpus[index].lost;
		saver->cpus[index].skipped += summary->cpus[index].skipped;
	}
	backlog_forget_marks(&saver->backlog);
}

int saver_finish(struct saver *saver, struct outfile *file, const struct rings *rings,
		 enum saver_ending ending, const char *reason, struct error *err)
{
	const struct lprof_status *status = &saver->recording->status;
	struct trace_cpu_summary *cpus = calloc(rings->nr_cpus, sizeof(*cpus));
	struct trace_summary summary = {
		.stop = ending == SAVER_STOPPED ? status->stop :
			ending == SAVER_FIRED	? LPROF_STOP_TRIGGER :
						  LPROF_STOP_NONE,
		.reason = reason,
		.started = saver->cut_time ?: status->started,
		.stopped = ending == SAVER_STOPPED ? status->stopped : status->clock,
		.side_lost = status->side_lost - saver->side_lost,
		.cpus = cpus,
	};
	struct steal steal = steal_read(PROC_STAT, &saver->recording->cpus);
	struct warning warning;
	bool failed;

	if (!cpus)
		return error_no_memory(err);
	for (uint32_t index = 0; index < rings->nr_cpus; index++)
		cpus[index] = summarise_cpu(saver, file, rings, index, ending);
	failed = (steal_matters(saver->steal, steal, &warning) &&
		  warning_send(&warning, outfile_consumer(file), err)) ||
		 outfile_finish(file, &summary, err);
	if (ending != SAVER_SNAPSHOT) {
		saver_cut(saver, &summary);
		saver->steal = steal;
	}
	free(cpus);
	return failed ? -1 : 0;
}
