/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Takes chunks of records to the file. Any number of threads compress them at once, as chores
 * (base/chore.h) if some are idle, and each CPU's are written in the order in which they began.
 */
#ifndef LPROF_TRACE_CHUNK_JOBS_H
#define LPROF_TRACE_CHUNK_JOBS_H

#include <lprof/file.h>

#include "trace/columns.h"
#include "trace/packer.h"

struct chunk_jobs;
struct chunk_job;

/* Empties @packer into the file. It may run for several CPUs at once. */
typedef int chunk_write_fn(void *context, struct packer *packer, struct lprof_chunk header,
			   struct error *err);

/* Returns NULL if there is no memory. */
struct chunk_jobs *chunk_jobs_new(uint32_t nr_cpus, chunk_write_fn *write, void *context);
/* Waits for the jobs that other threads have. */
void chunk_jobs_free(struct chunk_jobs *jobs);

/*
 * Makes @columns the next chunk of the CPU at @index. In their place it leaves empty ones, which
 * may have no room. The CPU's later chunks wait for this one, so always run the job.
 */
struct chunk_job *chunk_job_begin(struct chunk_jobs *jobs, uint32_t index, struct columns *columns,
				  struct error *err);
/*
 * Compresses the chunk at @level and writes it, or leaves some of that to another thread. Fails if
 * any job has so far, after which nothing more is written.
 */
int chunk_job_run(struct chunk_job *job, int level, struct error *err);

/* Returns once the jobs that began before the call have ended. */
int chunk_jobs_wait(struct chunk_jobs *jobs, struct error *err);

#endif
