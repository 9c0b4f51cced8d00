// SPDX-License-Identifier: GPL-2.0-only
/* Runs the jobs in the order of their submission, which is about the order of their use. */
#include "trace/readahead.h"

#include <pthread.h>
#include <sched.h>

#include "base/thread.h"
#include "trace/internal.h"

#define STACK_BYTES (256U << 10)

struct readahead {
	const struct trace *trace;
	struct unpacker unpacker;
	pthread_t thread;

	pthread_mutex_t lock; /* protects the rest, and each job's state */
	pthread_cond_t changed; /* only one of the two threads ever waits */
	TAILQ_HEAD(, readahead_job) queue;
	bool closing;
};

static void *readahead_main(void *context)
{
	struct readahead *readahead = context;

	pthread_mutex_lock(&readahead->lock);
	while (!readahead->closing) {
		struct readahead_job *job = TAILQ_FIRST(&readahead->queue);
		struct error ignored;
		int failed;

		if (!job) {
			pthread_cond_wait(&readahead->changed, &readahead->lock);
			continue;
		}
		TAILQ_REMOVE(&readahead->queue, job, link);
		job->state = READAHEAD_RUNNING;
		pthread_mutex_unlock(&readahead->lock);
		failed = chunk_read_records(readahead->trace, &readahead->unpacker, job->offset,
					    job->room, job->room_bytes, &job->run, &ignored);
		pthread_mutex_lock(&readahead->lock);
		job->state = failed ? READAHEAD_IDLE : READAHEAD_DONE;
		pthread_cond_signal(&readahead->changed);
	}
	pthread_mutex_unlock(&readahead->lock);
	return NULL;
}

static bool has_one_cpu(void)
{
	cpu_set_t cpus;

	return !sched_getaffinity(0, sizeof(cpus), &cpus) && CPU_COUNT(&cpus) == 1;
}

/* A thread that called malloc() would get an arena, which takes 64 MiB of a limited address space. */
static bool readahead_reserve(struct unpacker *unpacker)
{
	return unpacker_init(unpacker) &&
	       vec_reserve(&unpacker->stored, LPROF_FILE_MAX_CHUNK_BYTES) &&
	       vec_reserve(&unpacker->payload, LPROF_FILE_MAX_CHUNK_BYTES);
}

static bool readahead_start(struct readahead *readahead)
{
	pthread_attr_t attributes;
	int code;

	if (pthread_attr_init(&attributes))
		return false;
	pthread_attr_setstacksize(&attributes, STACK_BYTES);
	code = thread_start(&readahead->thread, &attributes, readahead_main, readahead);
	pthread_attr_destroy(&attributes);
	return !code;
}

struct readahead *readahead_new(const struct trace *trace)
{
	struct readahead *readahead = has_one_cpu() ? NULL : malloc(sizeof(*readahead));

	if (!readahead)
		return NULL;
	*readahead = (struct readahead){
		.trace = trace,
		.lock = PTHREAD_MUTEX_INITIALIZER,
		.changed = PTHREAD_COND_INITIALIZER,
		.queue = TAILQ_HEAD_INITIALIZER(readahead->queue),
	};
	if (readahead_reserve(&readahead->unpacker) && readahead_start(readahead))
		return readahead;
	unpacker_release(&readahead->unpacker);
	free(readahead);
	return NULL;
}

void readahead_free(struct readahead *readahead)
{
	if (!readahead)
		return;
	pthread_mutex_lock(&readahead->lock);
	readahead->closing = true;
	pthread_mutex_unlock(&readahead->lock);
	pthread_cond_signal(&readahead->changed);
	pthread_join(readahead->thread, NULL);
	unpacker_release(&readahead->unpacker);
	free(readahead);
}

void readahead_submit(struct readahead *readahead, struct readahead_job *job)
{
	pthread_mutex_lock(&readahead->lock);
	job->state = READAHEAD_QUEUED;
	TAILQ_INSERT_TAIL(&readahead->queue, job, link);
	pthread_mutex_unlock(&readahead->lock);
	pthread_cond_signal(&readahead->changed);
}

bool readahead_collect(struct readahead *readahead, struct readahead_job *job)
{
	bool done;

	pthread_mutex_lock(&readahead->lock);
	if (job->state == READAHEAD_QUEUED)
		TAILQ_REMOVE(&readahead->queue, job, link);
	while (job->state == READAHEAD_RUNNING)
		pthread_cond_wait(&readahead->changed, &readahead->lock);
	done = job->state == READAHEAD_DONE;
	job->state = READAHEAD_IDLE;
	pthread_mutex_unlock(&readahead->lock);
	return done;
}
