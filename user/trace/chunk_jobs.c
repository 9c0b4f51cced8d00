// SPDX-License-Identifier: GPL-2.0-only
/* Keeps a pool of jobs, and puts the chunks that they compress back in order. */
#include "trace/chunk_jobs.h"

#include <pthread.h>

#include "base/chore.h"

/* How many of a CPU's chunks other threads may have at once. More would only queue for the file. */
#define MOST_CHORES 3
/* A chunk with less than this share of its room filled is not worth waking a thread for. */
#define LEAST_CHORE_SHARE 8
/* Each parked job holds its buffers, so beyond this many a thread waits for its job's turn. */
#define MOST_PARKED 8

struct chunk_job {
	struct chore chore;
	struct chunk_jobs *jobs;
	struct packer packer;
	struct columns columns;
	struct lprof_chunk header;
	bool worth_a_chore;
	bool parked; /* it is compressed, and whoever writes the one before it writes it too */
	struct chunk_job *next; /* in its CPU's queue, or among the spares */
};

struct queue {
	struct chunk_job *first, *last;
	uint64_t begun, ended;
};

struct chunk_jobs {
	chunk_write_fn *write;
	void *context;
	uint32_t nr_cpus;

	pthread_mutex_t lock; /* protects the rest, and is not held while a chunk is written */
	pthread_cond_t job_ended;
	struct chunk_job *spares;
	uint32_t parked;
	bool failed;
	struct error failure;
	struct queue queues[];
};

struct chunk_jobs *chunk_jobs_new(uint32_t nr_cpus, chunk_write_fn *write, void *context)
{
	struct chunk_jobs *jobs = calloc(1, sizeof(*jobs) + nr_cpus * sizeof(*jobs->queues));

	if (!jobs)
		return NULL;
	jobs->write = write;
	jobs->context = context;
	jobs->nr_cpus = nr_cpus;
	pthread_mutex_init(&jobs->lock, NULL);
	pthread_cond_init(&jobs->job_ended, NULL);
	return jobs;
}

static void job_free(struct chunk_job *job)
{
	packer_free(&job->packer);
	columns_free(&job->columns);
	free(job);
}

void chunk_jobs_free(struct chunk_jobs *jobs)
{
	struct error ignored;

	if (!jobs)
		return;
	chunk_jobs_wait(jobs, &ignored);
	for (struct chunk_job *job; (job = jobs->spares); job_free(job))
		jobs->spares = job->next;
	pthread_cond_destroy(&jobs->job_ended);
	pthread_mutex_destroy(&jobs->lock);
	free(jobs);
}

/* Call it with the lock. */
static void jobs_fail(struct chunk_jobs *jobs, const struct error *err)
{
	if (!jobs->failed)
		jobs->failure = *err;
	jobs->failed = true;
}

static int jobs_check(struct chunk_jobs *jobs, struct error *err)
{
	bool failed;

	pthread_mutex_lock(&jobs->lock);
	failed = jobs->failed;
	if (failed)
		*err = jobs->failure;
	pthread_mutex_unlock(&jobs->lock);
	return failed ? -1 : 0;
}

/* Call it with the lock, which it drops for the write. */
static void queue_end_first(struct chunk_jobs *jobs, struct queue *queue)
{
	struct chunk_job *job = queue->first;
	struct error err;

	if (!jobs->failed) {
		int failed;

		pthread_mutex_unlock(&jobs->lock);
		failed = jobs->write(jobs->context, &job->packer, job->header, &err);
		pthread_mutex_lock(&jobs->lock);
		if (failed)
			jobs_fail(jobs, &err);
	}
	queue->first = job->next;
	queue->ended++;
	jobs->parked -= job->parked;
	job->parked = false;
	job->next = jobs->spares;
	jobs->spares = job;
	pthread_cond_broadcast(&jobs->job_ended);
}

/* The thread that has an earlier chunk may be kept off its CPU for long, so this avoids waiting. */
static void job_store(struct chore *chore)
{
	struct chunk_job *job = container_of(chore, struct chunk_job, chore);
	struct chunk_jobs *jobs = job->jobs;
	struct queue *queue = &jobs->queues[job->header.index];
	struct error err;
	int failed = columns_store(&job->columns, &job->packer, &job->header, &err);

	pthread_mutex_lock(&jobs->lock);
	if (failed)
		jobs_fail(jobs, &err);
	while (queue->first != job && jobs->parked == MOST_PARKED)
		pthread_cond_wait(&jobs->job_ended, &jobs->lock);
	if (queue->first == job) {
		do
			queue_end_first(jobs, queue);
		while (queue->first && queue->first->parked);
	} else {
		job->parked = true;
		jobs->parked++;
	}
	pthread_mutex_unlock(&jobs->lock);
}

static struct chunk_job *job_borrow(struct chunk_jobs *jobs, struct error *err)
{
	struct chunk_job *job;

	pthread_mutex_lock(&jobs->lock);
	job = jobs->spares;
	if (job)
		jobs->spares = job->next;
	pthread_mutex_unlock(&jobs->lock);
	if (job)
		return job;

	job = malloc(sizeof(*job));
	if (!job) {
		error_no_memory(err);
		return NULL;
	}
	*job = (struct chunk_job){ .chore.run = job_store, .jobs = jobs };
	if (packer_init(&job->packer, err)) {
		job_free(job);
		return NULL;
	}
	return job;
}

struct chunk_job *chunk_job_begin(struct chunk_jobs *jobs, uint32_t index, struct columns *columns,
				  struct error *err)
{
	struct chunk_job *job = job_borrow(jobs, err);
	struct queue *queue = &jobs->queues[index];
	struct columns full = *columns;

	if (!job)
		return NULL;
	*columns = job->columns;
	job->columns = full;
	job->header = (struct lprof_chunk){ .type = LPROF_CHUNK_RECORDS, .index = index };
	job->next = NULL;

	pthread_mutex_lock(&jobs->lock);
	job->worth_a_chore = full.rows >= full.room / LEAST_CHORE_SHARE &&
			     queue->begun - queue->ended < MOST_CHORES;
	*(queue->first ? &queue->last->next : &queue->first) = job;
	queue->last = job;
	queue->begun++;
	pthread_mutex_unlock(&jobs->lock);
	return job;
}

int chunk_job_run(struct chunk_job *job, int level, struct error *err)
{
	struct chunk_jobs *jobs = job->jobs;

	job->packer.level = level;
	if (!job->worth_a_chore || !chore_offer(&job->chore))
		job_store(&job->chore);
	return jobs_check(jobs, err);
}

int chunk_jobs_wait(struct chunk_jobs *jobs, struct error *err)
{
	pthread_mutex_lock(&jobs->lock);
	for (struct queue *queue = jobs->queues; queue < jobs->queues + jobs->nr_cpus; queue++) {
		uint64_t begun = queue->begun;

		while (queue->ended < begun)
			pthread_cond_wait(&jobs->job_ended, &jobs->lock);
	}
	pthread_mutex_unlock(&jobs->lock);
	return jobs_check(jobs, err);
}
